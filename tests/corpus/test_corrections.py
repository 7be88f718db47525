import pytest

from kgplatform import InputError

from ..conftest import clear, facts_of, graph_of, invoke

TEXTS = {
    "deal": "Gale Bank acquired Marlow Foods in March.",
    "suit": "Gale Bank sued Marlow Foods.",
    "nma": "The Northern Millers Authority (NMA) fined Orrin Home.",
    "later": "NMA praised Kelp Ltd.",
}
ROWS = [{"id": id_, "text": text} for id_, text in TEXTS.items()]
DEAL = ("Gale Bank", "acquire", "Marlow Foods")


def routes(platform):
    """Whether each way to the deal gives it."""
    asked = [
        *[("Gale Bank", relation, "?") for relation in ("acquire", "own")],
        *[("Who bought Marlow Foods?",), ("Did Gale Bank purchase Marlow Foods?",), ("?", "acquire", "?")],
        *[("Marlow Foods", "was acquired in", "?"), ("Marlow Foods", "?", "?"), ("Gale Bank", "?", "Marlow Foods")],
    ]
    found = [any(row.document == "deal" for row in platform.ask(*question, min_score=0.5).rows) for question in asked]
    queried = platform.query("facts", {"entity": "Gale Bank", "min_confidence": 0})
    return [
        *found,
        platform.check("Gale Bank bought Marlow Foods.").verdict == "supported",
        "acquire" in [row["relation"] for row in queried],
        "acquire" in list(platform.frame("facts")["relation"]),
        "acquire" in [edge["relation"] for *_, edge in platform.to_networkx("facts").edges(data=True)],
        bool(platform.frame("predictions").size),
    ]


def test_a_rejected_fact_gives_no_answer_until_that_is_undone(platform):
    platform.ingest_text(ROWS)
    platform.predict(relation="own")
    before = graph_of(platform)
    assert all(routes(platform))
    assert invoke(platform.home, "reject", "Marlow Foods", "was acquired by", "gale bank", "--json").rows == [
        dict(zip(("action", "subject", "relation", "object"), ("reject", *DEAL), strict=True))
    ]
    platform.remove("deal")
    platform.ingest_text(ROWS)
    platform.predict(relation="own")
    assert not any(routes(platform))
    assert [row.object for row in platform.ask("Gale Bank", "sue", "?").rows] == ["Marlow Foods"]
    invoke(platform.home, "reject", *DEAL, "--undo")
    platform.predict(relation="own")
    assert (all(routes(platform)), graph_of(platform)) == (True, before)
    assert "was not rejected" in invoke(platform.home, "reject", *DEAL, "--undo", status=1).stderr
    assert "No entity" in invoke(platform.home, "reject", "Gail Bnk", "acquire", "Marlow Foods", status=1).stderr


def test_an_answer_that_was_only_read_can_be_rejected_in_any_words(platform):
    platform.ingest_text(["Ines Heron took a degree at Aarhus University."])
    assert platform.ask("Which university did Ines Heron attend?").rows
    platform.reject("Ines Heron", "studied at", "Aarhus University")
    assert (
        platform.ask("Which university did Ines Heron attend?").rows
        == platform.ask("?", "study at", "Aarhus University").rows
        == []
    )


def test_merges_and_splits_last_and_move_to_another_store(platform, tmp_path):
    platform.ingest_text(ROWS)
    before, authority = graph_of(platform), "Northern Millers Authority"
    assert (authority, "praise", "Kelp Ltd") in facts_of(platform)
    invoke(platform.home, "merge", "Orrin Home", "Kelp")
    assert (authority, "praise", "Orrin Home") in facts_of(platform)
    invoke(platform.home, "split", "Kelp Ltd")
    assert (graph_of(platform), platform.corrections()) == (before, [])

    platform.merge("Orrin Home", "Kelp")
    platform.merge("Marlow Foods", "Orrin Home")
    platform.split("NMA")
    platform.reject(*DEAL)
    platform.ingest_text([{"id": "more", "text": "NMA sued Kelp Ltd."}])
    corrected = graph_of(platform)
    assert {("NMA", "sue", "Marlow Foods"), (authority, "fine", "Marlow Foods")} <= facts_of(platform)
    assert [row.relation for row in platform.ask(authority, "?", "Kelp").rows] == ["fine"]
    invoke(platform.home, "export", "corrections", tmp_path / "mine.csv")
    clear(platform)
    assert invoke(platform.home, "ingest", "corrections", tmp_path / "mine.csv", "--json").rows == [{"added": 4}]
    platform.ingest_text([*ROWS, {"id": "more", "text": "NMA sued Kelp Ltd."}])
    assert (graph_of(platform), platform.ingest_corrections(tmp_path / "mine.csv")) == (corrected, [])
    with pytest.raises(InputError, match="records:1: the action is one of"):
        platform.ingest_corrections([("delete", "NMA")])
