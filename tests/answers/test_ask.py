import pandas
import pytest

from kgplatform import InputError
from kgplatform.knowledge.parsing import trees_of
from kgplatform.models.answers.filler import Filler
from kgplatform.models.answers.gate import Gate
from kgplatform.models.pretrained import held
from kgplatform.runtime.settings import FILLER

from ..conftest import invoke, write_records
from .conftest import answers


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (["Where did Ines Heron study?"], {"Aarhus University"}),
        (["When was Ines Heron born?"], {"1974"}),
        (["Who is Ines Heron married to?"], {"Tomas Brill"}),
        (["who founded lantern works"], {"Priya Raman"}),
        (["What does Lantern Works make?"], {"solar buoys"}),
        (["How much did Gale Bank pay for Marlow Foods?"], {"84 million euros"}),
        (["Who led the choir?"], {"Ola Berg", "Mina Roy", "Tom Aske"}),
        (["What did Kelp Group buy?"], {"Brightwater Turbines", "Corvid Software"}),
        (["Northern Millers Authority", "is a subsidiary of", "?"], set()),
        (["Who will buy Omicron?"], {"Zeta Inc"}),
        (["Who bought Omicron?"], set()),
        (["When did Ola Berg move to Bergen?"], {"2011"}),
        (["Who agreed to buy Skerry Ferries?"], {"Vantor Shipping"}),
        (["Where was Tomas Brill born?"], set()),
        (["Did Gale Bank buy Marlow Foods?"], {"yes"}),
        (["Does Tern Energy own Kestrel Cables?"], {"no"}),
        (["Did Gale Bank buy Lantern Works?"], set()),
        (["?", "own", "Marlow Foods"], {"Gale Bank"}),
        (["Ines Heron", "study at", "?"], {"Aarhus University"}),
        (["Marlow Foods", "own", "Gale Bank"], set()),
    ],
)
def test_answers(town, question, expected):
    assert answers(town, *question) == expected


def test_a_row_marks_its_answer_in_the_evidence(town):
    [row] = town.ask("Where did Ines Heron study?").rows
    assert (row.evidence[slice(*row.span)], row.kind, row.document) == (
        "Aarhus University",
        "entailed",
        "heron-profile",
    )
    assert 0.7 < row.score < 1


def test_a_plan_and_a_stake_are_shown_apart_with_the_nearest_sentences(town):
    found = town.ask("Who bought Skerry Ferries?")
    assert (found.rows, len(found.passages)) == ([], 3)
    assert {(row.answer, row.relation) for row in found.hedged} == {
        ("Vantor Shipping", "agree to buy"),
        ("Haldane Capital", "buy stake in"),
    }
    assert invoke(town.home, "ask", found.question, "--json").rows == []
    assert [row["hedged"] for row in invoke(town.home, "ask", found.question, "--json", "--hedged").rows] == [True] * 2


@pytest.mark.parametrize("limit", [0, 20])
def test_a_later_sentence_ends_an_answer(town, limit):
    def ended(**scope):
        return {row.answer: row.ended for row in town.ask("?", "work for", "Gale Bank", limit, **scope).rows}

    assert ended() == {"Dana Okafor": True, "Luis Ferreira": False}
    assert ended(until="2024-02") == {"Dana Okafor": False, "Luis Ferreira": False}


def test_filters_choose_the_documents(town):
    def documents(**scope):
        return {hit.document for hit in town.search("recalling", **scope)}

    assert documents() == {"recall", "bexo"}
    assert documents(since=2023, until="2023-06-19") == documents(source="port ansel gazette") == {"recall"}
    assert (documents(where={"Desk": "Wire"}), documents(since="2023-07")) == ({"bexo"}, set())
    assert answers(town, "Who founded Lantern Works?", where={"desk": "wire"}) == set()
    for bad in (["--since", "soon"], ["--where", "colour=red"], ["--since", "2024", "--until", "2023"]):
        invoke(town.home, "search", "recall", *bad, status=1)


def test_search_finds_references_and_takes_no_syntax(town):
    assert any(hit.text.startswith("She is married") for hit in town.search("Ines Heron"))
    assert town.search('glass" OR (* AND text:[a TO')[0].document == "recall"
    assert "[bold]Tides[/bold]" in invoke(town.home, "search", "Ulla Vik").stdout


def test_many_questions_from_a_file_a_frame_and_a_prompt(town, tmp_path):
    asked = ["Who founded Lantern Works?", "x" * 2001, "Where was Priya Raman born?"]
    (tmp_path / "asked.txt").write_text("\n\n".join(asked))
    result = invoke(town.home, "ask", "--questions", tmp_path / "asked.txt", "--json")
    assert [(row["question"], row["answer"]) for row in result.rows] == [
        (asked[0], "Priya Raman"),
        (asked[2], "Chennai"),
    ]
    assert "at most 2,000 characters" in result.stderr
    frame = town.ask_questions(pandas.DataFrame({"Question": asked})).to_frame()
    assert list(frame["answer"]) == ["Priya Raman", "Chennai"]
    typed = invoke(town.home, "ask", "--json", input=f"{asked[0]}\n???\n? recall zorvatin\n")
    assert ([row["answer"] for row in typed.rows], "no words" in typed.stderr) == (
        ["Priya Raman", "Pellam Pharma"],
        True,
    )


def test_an_unknown_name_and_an_explanation(town):
    assert town.ask("Where did Inez Herron study?").notes[0].startswith("No entity is called Inez Herron")
    shown = invoke(town.home, "ask", "Where did Ines Heron study?", "--explain").stdout
    assert "Ines Heron took a degree" in shown and "Nordvik Dairies" in shown.partition("Candidates")[2]


def test_a_join_and_a_nested_description(town):
    [row] = town.join(("?x", "be born in", "?y"), ("Lantern Works", "was founded by", "?x")).rows
    assert (row.values, row.score) == ({"x": "Priya Raman", "y": "Chennai"}, row.hops[0].score * row.hops[1].score)
    [typed] = invoke(town.home, "ask", "?x", "found", "Lantern Works", "--and", "?x", "be born in", "?y", "--json").rows
    assert typed["values"] == row.values
    [nested] = town.ask("Where was the founder of Lantern Works born?").rows
    assert (nested.answer, [hop.answer for hop in nested.via]) == ("Chennai", ["Priya Raman"])
    with pytest.raises(InputError, match="shares no variable"):
        town.join(("?x", "found", "Lantern Works"), ("?y", "recall", "zorvatin"))


def test_an_entity_at_a_glance_has_its_links_to_names_first_and_each_once(town):
    others = [row.object for row in town.ask("Ines Heron", "?", "?").rows]
    assert (set(others[:3]), len(others)) == ({"Marlow Foods", "Tomas Brill", "Tromsø"}, len(set(others)))


def test_an_evaluation_by_hand(town, tmp_path):
    born, led = {"question": "Where was Priya Raman born?"}, {"question": "Who led the choir?"}
    rows = [{**born, "answers": [["Chennai", "Madras"], ["India"]]}, {**led, "answers": ["Berg"], "ignore": ["Roy"]}]
    found = town.evaluate_questions(write_records(tmp_path / "questions.jsonl", rows), ablation=True)
    whole, *others = found.scores  # Chennai and Berg are right, Aske is wrong, and India is missed
    assert whole[3:] == pytest.approx((2, 2 / 3, 2 / 3, 2 / 3, 2))
    assert [row.without for row in others] == ["reader", "nli", "graph", "links", "knowledge"]
    assert sum(bin_.answers for bin_ in found.calibration) == 3


@pytest.mark.parametrize(
    ("relation", "type_"), [("be citizen of", "location"), ("marry", "person"), ("take part in", "event")]
)
def test_a_relation_has_a_kind_of_answer(lexicon, relation, type_):
    assert held(Filler, FILLER, lexicon).expected(relation, False, True).types[0][0] == type_


@pytest.mark.parametrize(
    ("text", "marker"),
    [
        ("Acme said it is in talks on the acquisition of Zeta and its Borex subsidiary.", "may"),
        ("Acme is negotiating to acquire Zeta, its largest supplier.", "negotiate to"),
        ("Acme acquired Zeta, its largest supplier.", ""),
    ],
)
def test_a_nearer_pronoun_does_not_hide_the_plan(town, text, marker):
    known = [(0, 4), (at := text.index("its"), at + 3)]
    gate, answer = Gate(trees_of(town._context)), (at := text.index("Zeta"), at + 4)
    assert gate.link(text, answer, known, lambda verb: verb == "acquire").marker == marker


@pytest.mark.parametrize(("name", "parted"), [("Acme", True), ("Borex", False)])
def test_the_seller_has_parted_with_what_the_buyer_has_not(town, name, parted):
    text = "Acme said it sold Zeta to Borex."
    spans = [(at := text.index(word), at + len(word)) for word in (name, "Zeta")]
    assert Gate(trees_of(town._context)).link(text, spans[0], spans[1:]).parted == parted
