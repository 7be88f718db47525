from kgplatform.language.entities import Alias, Resolver, Spelling, entity_id
from kgplatform.language.names import name_key
from kgplatform.runtime.ids import fact_id, relation_id, sentence_id, wording_id


def resolve(*rows, aliases=()):
    found = Resolver(list(aliases)).resolve({Spelling(text, type_, kind): count for text, type_, kind, count in rows})
    return {spelling.text: (entity.name, entity.type) for spelling, entity in found.items()}


def test_variants_merge_under_their_commonest_spelling_and_one_type():
    found = resolve(
        ("Apple Inc.", "organization", "name", 1),
        ("Apple", "location", "name", 2),
        ("APPLE's", "thing", "name", 1),
        ("apple", "food", "noun", 9),
    )
    company = ("Apple", "organization")
    assert found == {"Apple Inc.": company, "Apple": company, "APPLE's": company, "apple": ("apple", "food")}


def test_a_surname_joins_its_one_bearer_only():
    people = ("Barack Obama", "Obama", "Bill Clinton", "Hillary Clinton", "Clinton")
    found = resolve(*((name, "person", "name", 3) for name in people))
    assert [found[name][0] for name in people] == ["Barack Obama", "Barack Obama", *people[2:]]


def test_a_company_does_not_join_a_person():
    found = resolve(("Henry Ford", "person", "name", 5), ("Ford", "organization", "name", 5))
    assert found["Ford"] == ("Ford", "organization")


def test_given_names_are_never_rewritten():
    found = resolve(
        ("Acme Inc.", "thing", "given", 1), ("Acme", "thing", "given", 1), ("ACME", "organization", "name", 9)
    )
    assert found == {
        "Acme Inc.": ("Acme Inc.", "thing"),
        "Acme": ("Acme", "organization"),
        "ACME": ("Acme", "organization"),
    }


def test_aliases_and_types_outrank_the_text():
    found = resolve(("Big Blue", "person", "name", 9), aliases=[Alias("IBM", "Big Blue", "organization")])
    assert found == {"Big Blue": ("IBM", "organization")}


def test_the_ids_of_format_1():
    """Stores hold these. If this fails, the change needs a new format and a migration."""
    assert [
        sentence_id("doc", 3),
        relation_id("buy", "person", "thing"),
        fact_id(1, 2, 3),
        wording_id("A  b."),
        entity_id(name_key("The U.S. Steel Corp.'s", "name")),
    ] == [-8209674124314210839, 4865491973578233515, -5354580793949536810, 7462357773495441813, 2495902462938654780]
