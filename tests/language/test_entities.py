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


def test_namesakes_of_other_kinds_and_legal_forms_stay_apart():
    rows = [("Lincoln", "person", "sure", 1), ("Lincoln", "location", "sure", 3), ("Lincoln", "thing", "name", 1)]
    rows += [(name, "organization", "name", 1) for name in ("Orla Ltd", "Orla Limited", "Orla AG", "Orla Co")]
    found = Resolver().resolve({Spelling(*row[:3]): row[3] for row in rows})
    person, town, bare, ltd, limited, ag, co = (found[Spelling(*row[:3])].id for row in rows)
    assert person != town == bare
    assert ag != ltd == limited == co


def test_accents_spaces_and_one_initial_make_no_other_entity():
    for type_, *names in (
        ("person", "Zoë Søren", "Zoe Soren", "Zoe K. Soren"),
        ("organization", "Sun Field", "SunField"),
    ):
        assert len(set(resolve(*((name, type_, "name", 1) for name in names)).values())) == 1
    bushes = ("George Bush", "George W. Bush", "George H. W. Bush")
    assert len(set(resolve(*((name, "person", "name", 1) for name in bushes)).values())) == 3
