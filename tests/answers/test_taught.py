from .conftest import answers

ROWS = [
    ("zorvatin", "IsA", "antibiotic"),
    ("antibiotic", "IsA", "drug"),
    ("snarf", "Synonym", "acquire"),
    ("NMA", "Synonym", "Northern Millers Authority"),
]
ASKED = {
    ("?", "recall", "an antibiotic"): ({"Bexo Labs"}, {"Bexo Labs", "Pellam Pharma"}),
    ("?", "buy", "Pindle"): (set(), {"Quill Corp"}),
    ("NMA", "fine", "?"): (set(), {"Orrin Home"}),
    ("?", "not sell", "zorvatin"): (set(), {"Dunmore Stores"}),
    ("?", "sell", "zorvatin"): (set(), set()),
}


def test_a_row_decides_from_when_it_is_stored_until_it_is_removed(town):
    town.ingest_knowledge(ROWS)
    assert {asked: answers(town, *asked) for asked in ASKED} == {asked: after for asked, (_, after) in ASKED.items()}
    used = {row.answer: row.knowledge for row in town.ask("Who recalled a drug?").rows}
    assert used == {
        "Pellam Pharma": ("zorvatin IsA drug, in 2 steps",),
        "Bexo Labs": ("tavomycin IsA antibiotic, by the text", "antibiotic IsA drug"),
    }
    assert town.ask("NMA", "fine", "?", 0).rows[0].knowledge == ("nma Synonym northern millers authority",)
    town.remove_knowledge(ROWS)
    assert {asked: answers(town, *asked) for asked in ASKED} == {asked: before for asked, (before, _) in ASKED.items()}


def test_look_up_finds_phrases_across_a_determiner_and_paraphrases_in_any_form(town, tmp_path):
    (tmp_path / "ppdb").write_text("[VBD] ||| purchased ||| bought ||| PPDB2.0Score=5 ||| 0-0 ||| Equivalence\n")
    town.ingest_ppdb(tmp_path / "ppdb")
    town.ingest_knowledge(
        [("play guitar", "Entails", "make music"), ("dog house", "IsA", "shelter"), ("saw", "IsA", "tool")]
    )
    pairs = {
        ("He plays the guitar.", "He makes music."): ["play guitar"],
        ("She purchases a car.", "She buys a car."): ["purchased"],
        ("He gave the dog a house.", "He has a shelter."): [],
        ("She sees it.", "She has a tool."): [],
    }
    assert {tuple(pair): [row.head for row in rows] for pair, rows in town.look_up(pairs.keys())} == pairs
