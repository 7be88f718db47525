"""Kinds of text and of sentence that must give the right facts, and no false one."""

import datetime
import math
import re

import pytest

from kgplatform import Platform
from kgplatform.corpus.records import Block
from kgplatform.models.corpus.cleaning import by_page
from kgplatform.models.corpus.confidence import probability
from kgplatform.models.corpus.extractor import Excerpt
from kgplatform.models.corpus.fitted import Fitted, fitted
from kgplatform.models.corpus.references import Option, likeliest
from kgplatform.models.corpus.times import Day
from kgplatform.runtime.settings import MIN_CONFIDENCE

from ..conftest import clear, facts_of, graph_of, invoke, write_records
from .test_extraction import triples

CLEAN = "In the autumn of that year Tarn Ltd finally purchased Ullock Hotels. Vane Corp didn't sue Wray Inc."


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("Hotels.", "Hotels.[12][citation needed]").replace("Ltd", "Ltd[a]"),
        CLEAN.replace("Hotels.", "Hotels.²³").replace("Ullock", "Ullock™"),
        CLEAN.replace("purchased", "pur-\nchased").replace("Hotels", "Ho\xad\ntels"),
        CLEAN.replace("finally", "ﬁnally").replace("'", "&apos;"),
        CLEAN.replace("'", "&amp;#39;"),
        CLEAN.replace("'", "").replace(". V", ".V"),
        CLEAN.replace("purchased ", "purchased\n\n- 7 -\n\n"),
        "> " + CLEAN.replace("Ullock ", "Ullock\n> "),
        "7  " + CLEAN.replace("purchased ", "purchased\n8  "),
        "WEBVTT\n\n00:01.000 --> 00:02.000\n" + CLEAN.replace("Ullock ", "Ullock\n\n00:02.000 --> 00:04.000\n"),
        "• " + CLEAN.replace(". V", ".\n• V"),
    ],
)
def test_soiled_text_gives_the_sentences_of_clean_text(extractor, text):
    assert " ".join(sentence.text for sentence in extractor.extract([text])[0].sentences) == CLEAN


@pytest.mark.parametrize(
    "text", ["The plot has 40 m² of well-known vines.", "Version 3.2 is at www.Example.org/a.Big now."]
)
def test_cleaning_leaves_what_only_looks_soiled(extractor, text):
    assert extractor.extract([text.replace("well-", "well-\n")])[0].sentences[0].text == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tarn Ltd sued Vane Corp, not Wray Inc.", ["Tarn Ltd | sue | Vane Corp", "Tarn Ltd | not sue | Wray Inc"]),
        (
            "Tarn Ltd sued not only Vane Corp but also Wray Inc.",
            ["Tarn Ltd | sue | Vane Corp", "Tarn Ltd | sue | Wray Inc"],
        ),
        ("Tarn Ltd's takeover of Vane Corp collapsed.", ["Tarn Ltd | plan to take over | Vane Corp"]),
        ("Tarn Ltd's purchase of Vane Corp was vetoed.", ["Tarn Ltd | plan to purchase | Vane Corp"]),
        ("The paper mistakenly reported that Tarn Ltd sued Vane Corp.", []),
        ("Nothing proves that Tarn Ltd paid Vane Corp.", []),
        ("Runners are less likely to need surgery.", ["runner | be less likely to need | surgery"]),
        (
            "Ida Marsh and Jon Kerr joined Volvo and Siemens respectively.",
            ["Ida Marsh | join | Volvo", "Jon Kerr | join | Siemens"],
        ),
        (
            "Tarn Ltd sued Ida Marsh and Vane Foods sued Jon Kerr.",
            ["Tarn Ltd | sue | Ida Marsh", "Vane Foods | sue | Jon Kerr"],
        ),
        ("Ida Marsh bought a house, and Jon Kerr a boat.", ["Ida Marsh | buy | house", "Jon Kerr | buy | boat"]),
        ("Tarn Ltd went on to acquire Vane Corp.", ["Tarn Ltd | acquire | Vane Corp"]),
        (
            "Tarn Ltd sued Vane Corp\nWray Inc hired Ida Marsh",
            ["Tarn Ltd | sue | Vane Corp", "Wray Inc | hire | Ida Marsh"],
        ),
        ("TARNOCK FOODS HIRED VANSTED PARTNERS.", ["Tarnock Foods | hire | Vansted Partners"]),
        ("Tarn Ltd launched Kestrel 4 in March.", ["Tarn Ltd | launch | Kestrel 4"]),
        ("Jon Kerr died on July 31, 1946.", ["Jon Kerr | die on | July 31, 1946"]),
        ("Tarn Ltd dismissed 350 workers.", ["Tarn Ltd | dismiss | 350 workers"]),
        ("Smoking raises the risk of stroke.", ["smoking | raise | risk of stroke"]),
        ("French President Ida Marsh resigned.", ["Ida Marsh | be president of | France"]),
        ("Ida Marsh is a painter who lives in Oslo.", ["Ida Marsh | be | painter", "Ida Marsh | live in | Oslo"]),
        (
            "Jon Kerr (born 4 May 1970 in Oslo) resigned.",
            ["Jon Kerr | be born on | 4 May 1970", "Jon Kerr | be born in | Oslo"],
        ),
    ],
)
def test_all_that_is_stored(extractor, text, expected):
    assert triples(extractor, text) == set(expected)


@pytest.mark.parametrize(
    ("text", "subjects"),
    [
        ("Peter Kerr met Susan Marsh. She later founded Zeta Inc.", ["Susan Marsh"]),
        ("Susan Marsh and Peter Kerr are chemists. They founded Zeta Inc.", ["Susan Marsh", "Peter Kerr"]),
        ("Tarn Ltd and Vane Corp compete. The former founded Zeta Inc.", ["Tarn Ltd"]),
        ("Tarn Ltd, a unit of Vane Corp, makes glass. The firm founded Zeta Inc.", ["Tarn Ltd"]),
        ('Susan Marsh said, "I founded Zeta Inc."', ["Susan Marsh"]),
        ("PETER KERR: Good evening.\nSUSAN MARSH: I founded Zeta Inc.", ["Susan Marsh"]),
        ("We at Tarn Ltd founded Zeta Inc.", ["Tarn Ltd"]),
        (
            'Tarn Ltd, a company with offices in Leeds (the "Seller"), makes glass. The Seller founded Zeta Inc.',
            ["Tarn Ltd"],
        ),
        ("The Coastal Glass Guild (CGG) makes rules. The CGG founded Zeta Inc.", ["Coastal Glass Guild"]),
    ],
)
def test_references(extractor, text, subjects):
    assert {t for t in triples(extractor, text) if "Zeta" in t} == {f"{name} | found | Zeta Inc" for name in subjects}


@pytest.mark.parametrize(
    ("words", "precision", "time", "iso"),
    [
        ("last year", None, "2020", "2020"),
        ("last month", None, "May 2021", "2021-05"),
        ("yesterday", None, "9 June 2021", "2021-06-09"),
        ("on Monday", None, "7 June 2021", "2021-06-07"),
        ("in November", None, "November 2020", "2020-11"),
        ("three years ago", "year", "2018", "2018"),
        ("on Monday", "month", "Monday", None),
        ("on March 4, 2011", None, "March 4, 2011", "2011-03-04"),
    ],
)
def test_a_date_follows_from_the_documents(extractor, words, precision, time, iso):
    text = Excerpt([Block(f"Tarn Ltd bought Vane Corp {words}.")], day=Day(datetime.date(2021, 6, 10), precision))
    [mention] = extractor.extract([text])[0].sentences[0].mentions
    assert mention.circumstances[:2] == (time, iso)


def test_a_figure_at_the_foot_of_a_page_is_no_page_number():
    pages = by_page(Block("Tarn Report 1\nIt was built in\n1920.\n1\fTarn Report 2\nCosts\n$450\n- 2 -"))
    assert [(block.text, block.setting.page) for block in pages] == [("It was built in\n1920.", 1), ("Costs\n$450", 2)]


def test_the_fitted_models_by_hand(monkeypatch):
    for module in ("confidence", "references"):
        monkeypatch.setattr(f"kgplatform.models.corpus.{module}.fitted", lambda _: Fitted({"a": math.log(3)}, 0.5))
    assert probability(["a", "unknown"]) == 0.75
    assert likeliest(None, None, [Option(None, []), Option("x", ["a"]), Option("y", [])]) == ("x", pytest.approx(0.6))


def test_every_default_confidence_is_the_fitted_one():
    defaults = {query.parameters.get("min_confidence") for query in Platform.saved_queries().values()} - {None}
    assert defaults == {MIN_CONFIDENCE} == {fitted("confidence").threshold}


def answers(platform, *question, **options):
    return {row[question.index("?")] for row in platform.ask(*question, limit=0, **options).rows}


def test_what_is_named_and_what_surrounds_an_event_can_be_asked_for(platform, tmp_path):
    texts = [
        "Tarn Ltd bought Vane Corp for $40 million in 2011. Tarn AG hired Ida Marsh in Oslo. Tarn Ltd hired Jon Kerr.",
        "Treatment with velprazine causes headaches. Wray Inc dismissed 350 workers. Neutrons have mass.",
        "Susan Orme slept.",
    ]
    platform.ingest_text(write_records(tmp_path / "a.jsonl", [{"text": text, "date": "2012"} for text in texts]))
    assert answers(platform, "Vane Corp", "was bought in", "?") == {"2011"}
    assert answers(platform, "?", "was bought in", "2011") == {"Vane Corp"}
    assert answers(platform, "Vane Corp", "was bought for", "?") == {"$40 million"}
    assert answers(platform, "Ida Marsh", "was hired in", "?") == {"Oslo"}
    assert answers(platform, "Tarn AG", "hired", "?") == {"Ida Marsh"}
    assert answers(platform, "Tarn", "hired", "?") == {"Ida Marsh", "Jon Kerr"}
    assert answers(platform, "velprazine", "causes", "?") == {"headache"}
    assert answers(platform, "?", "dismissed", "workers") == {"Wray Inc"}
    assert platform.ask("Susan Orme", "?", "Oslo").notes == []
    assert re.search(
        r"stated \(0\.\d\d\) +2012\n", invoke(platform.home, "ask", "neutrons", "have", "?", "--limit=0").stdout
    )


def test_a_doubtful_fact_is_stored_but_not_used(platform, tmp_path):
    (path := tmp_path / "a.txt").write_text("Tarn Ltd bought Vane Corp.")
    platform.ingest_text(path)
    [row] = platform.ask("Tarn", "buy", "?", limit=0).rows
    [stored] = platform.query("facts", {"entity": "Tarn"})
    assert min(row.score, stored["confidence"]) > 0.75
    platform.query("MATCH ()-[e:FACT|MENTIONS]->() SET e.confidence = 0.1", write=True)
    assert (answers(platform, "Tarn", "buy", "?"), platform.query("facts", {"entity": "Tarn"})) == (set(), [])
    assert (answers(platform, "Tarn", "buy", "?", min_score=0), len(platform.frame("mentions"))) == ({"Vane Corp"}, 0)


def test_an_acronym_belongs_to_its_name_while_the_corpus_has_one_expansion(platform, tmp_path):
    texts = {
        "bare": "CGG fined Tarn Ltd.",
        "guild": "The Coastal Glass Guild (CGG) hired Ida Marsh.",
        "group": "The Central Grain Group (CGG) hired Jon Kerr.",
    }
    states = []
    for id_, text in texts.items():
        platform.ingest_text(write_records(tmp_path / f"{id_}.jsonl", [{"id": id_, "text": text}]))
        states.append((graph_of(platform), {s for s, relation, _ in facts_of(platform) if relation == "fine"}))
    assert [who for _, who in states] == [{"CGG"}, {"Coastal Glass Guild"}, {"CGG"}]
    assert answers(platform, "CGG", "hire", "?") == {"Ida Marsh", "Jon Kerr"}
    for id_, (graph, _) in zip(("group", "guild"), states[1::-1], strict=True):
        platform.remove(id_)
        assert graph_of(platform) == graph


def test_a_name_of_format_1_meets_its_unaccented_spelling(platform, tmp_path):
    (triples_ := tmp_path / "a.csv").write_text("subject,relation,object,sentence\nAda,knows,Bo,Ada knows Bo.\n")
    (first := tmp_path / "a.txt").write_text("Renée Aubé founded Tarn Ltd.")
    (second := tmp_path / "b.txt").write_text("Renee Aube founded Vane Corp.")
    platform.ingest_triples(triples_)
    platform.ingest_text(first)
    for statement in (
        "MATCH (e:Entity {name: 'Renée Aubé'}) SET e += {id: 1, keys: ['name:renée aubé'], family: 'name:aubé'}",
        "MATCH (d:Document) REMOVE d.rules",
        "MATCH (s:Store) SET s.format = 1",
    ):
        platform.query(statement, write=True)
    platform.close()
    assert (platform.status().reread_due, answers(platform, "Renee Aube", "founded", "?")) == (1, {"Tarn Ltd"})
    platform.ingest_text(second)
    platform.reread()
    migrated = graph_of(platform)
    clear(platform)
    platform.ingest_triples(triples_)
    platform.ingest_text(first, second)
    assert migrated == graph_of(platform)
