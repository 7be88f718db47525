"""py2neo's object classes for our nodes, to use with `Platform.py2neo()`. Needs the extra `py2neo`.

They are for reading. Pushing an object back would merge the parallel edges that a graph of facts has. ENTAILS and
PREDICTED are not mapped, since only those of the current run count: use the saved queries for them.
"""

from py2neo.ogm import Model, Property, RelatedFrom, RelatedTo


class Document(Model):  # type: ignore[misc]
    __primarykey__ = "id"

    id = Property()
    title = Property()
    source = Property()
    date = Property()
    sentences = RelatedTo("Sentence", "CONTAINS")


class Sentence(Model):  # type: ignore[misc]
    __primarykey__ = "id"

    id = Property()
    position = Property()
    text = Property()
    documents = RelatedFrom("Document", "CONTAINS")
    relations = RelatedTo("Relation", "MENTIONS")
    entities = RelatedTo("Entity", "NAMES")


class Relation(Model):  # type: ignore[misc]
    __primarykey__ = "id"

    id = Property()
    text = Property()
    base = Property()
    marker = Property()
    subject_type = Property()
    object_type = Property()
    sentences = RelatedFrom("Sentence", "MENTIONS")


class Entity(Model):  # type: ignore[misc]
    __primarykey__ = "id"

    id = Property()
    name = Property()
    type = Property()
    objects = RelatedTo("Entity", "FACT")
    subjects = RelatedFrom("Entity", "FACT")


class Concept(Model):  # type: ignore[misc]
    __primarykey__ = "text"

    text = Property()
    tails = RelatedTo("Concept", "RELATED")
    heads = RelatedFrom("Concept", "RELATED")


class Run(Model):  # type: ignore[misc]
    __primarykey__ = "id"

    id = Property()
    kind = Property()
    method = Property()
    status = Property()
    current = Property(default=False)
    settings = Property()
    metrics = Property()
