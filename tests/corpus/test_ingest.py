import datetime
import gzip
import random

import pytest

from kgplatform import InputError
from kgplatform.corpus.records import Argument, Document, Mention, Naming, Part, Sentence
from kgplatform.language.entities import Resolver, Spelling
from kgplatform.store import documents, projection

from ..conftest import clear, facts_of, graph_of, invoke, write_records

# Spellings that merge, split and change type, depending on which others are present.
ARGUMENTS = [
    *(
        Argument(name, type_, "name")
        for name in ("Apple", "Apple Inc.", "APPLE")
        for type_ in ("organization", "location")
    ),
    *(Argument(name, "person", "name") for name in ("Barack Obama", "Obama", "Michelle Obama")),
    Argument("Obama", "organization", "name"),
    Argument("Barack Obama", "thing", "name"),
    Argument("Apple Ltd", "thing", "given"),
    Argument("Apple", "product", "given"),
    Argument("apple", "food", "noun"),
    Argument("Oslo", "location", "name"),
    *(Argument("Obama", type_, "sure") for type_ in ("person", "location")),
    Argument("Barack H. Obama", "person", "name"),
    *(
        Argument(name, "organization", "name")
        for name in ("Apple GmbH", "App Le", "AFC", "Apple Farm Club", "Air Freight Council")
    ),
]


def random_part(draw, id_):
    sentences = [
        Sentence(
            f"Sentence {draw.randrange(4)}.",
            [
                Mention(
                    draw.choice(ARGUMENTS),
                    draw.choice(["buy", "not buy"]),
                    draw.choice(ARGUMENTS),
                    (0, 1),
                    "",
                    draw.choice([None, 0.2, 0.9]),
                )
            ],
            names=[
                Naming(
                    Spelling(*name[:3]),
                    (0, 1),
                    "name:afc" if draw.random() < 0.5 and name.text.count(" ") > 1 else None,
                )
                for name in draw.sample(ARGUMENTS, 2)
            ],
        )
        for _ in range(draw.randrange(4))
    ]
    return Part(
        Document(id_, "", date=datetime.date(2000, 1, draw.randrange(1, 9))), str(draw.random()), 0, True, sentences
    )


@pytest.mark.parametrize("seed", range(6))
def test_any_sequence_of_adds_replaces_and_removes_equals_a_fresh_load(platform, seed):
    draw, store, remaining = random.Random(seed), platform._context.store, {}
    for _ in range(14):
        id_ = str(draw.randrange(7))
        if id_ in remaining and draw.random() < 0.4:
            documents.delete_documents(store, [remaining.pop(id_).document.id])
        else:
            remaining[id_] = random_part(draw, id_)
            documents.write_parts(store, [remaining[id_]], Resolver())
        if draw.random() < 0.7:  # otherwise, as if the job had been killed here
            projection.settle(store)
    projection.settle(store)
    incremental = graph_of(platform)
    clear(platform)
    documents.write_parts(store, list(remaining.values()), Resolver())
    projection.settle(store)
    assert incremental == graph_of(platform)
    assert incremental["facts"]


@pytest.mark.parametrize("outvoted", [False, True])
def test_a_hub_moves_in_many_transactions_and_an_interrupted_move_is_finished(platform, monkeypatch, outvoted):
    """Piedmont becomes an organization, which a kill cuts short. Then later mentions may make it a place again."""

    def part(id_, type_, count):
        ends = [(Argument("Piedmont", type_, "name"), Argument(f"thing {id_} {i}", kind="noun")) for i in range(count)]
        return Part(Document(id_, ""), "", 0, True, [Sentence(b.text, [Mention(a, "buy", b, (0, 1))]) for a, b in ends])

    def killed(*arguments):
        if moves.append(None) or len(moves) == 3:
            raise KeyboardInterrupt
        move(*arguments)

    store, move, moves = platform._context.store, projection._move, []
    parts = [part("a", "location", 3), part("b", "organization", 5), part("c", "location", 4 * outvoted)]
    for some in parts[:2]:
        documents.write_parts(store, [some], Resolver())
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("kgplatform.runtime.streams._BATCH", 2)
        patch.setattr(projection, "_move", killed)
        projection.settle(store)
    store = platform._context.store
    documents.write_parts(store, parts[2:], Resolver())
    projection.settle(store)
    assert platform.query("MATCH (r:Relation) RETURN r.subject_type AS type") == [
        {"type": "location" if outvoted else "organization"}
    ]
    resumed = graph_of(platform)
    clear(platform)
    documents.write_parts(store, parts, Resolver())
    projection.settle(store)
    assert resumed == graph_of(platform)


def test_what_is_kept_of_a_hub_follows_a_merge(platform, monkeypatch):
    monkeypatch.setattr("kgplatform.answers.holdings._HUB", 1)
    monkeypatch.setattr("kgplatform.answers.holdings._WORTH_A_SCAN", 0)
    visits = [
        Sentence(f"{name} visited {city}.", [Mention(Argument(name, "person", "name"), "visit", Argument(city))])
        for name, city in (("Barack Obama", "Paris"), ("Obama", "Berlin"))
    ]

    def visited():
        return {row.object for row in platform.ask("Barack Obama", "visited", "?", limit=0).rows}

    for visit in visits:  # within one batch, the two names would meet at once
        documents.write_parts(
            platform._context.store, [Part(Document(visit.text, ""), "", 0, True, [visit])], Resolver()
        )
    assert visited() == {"Paris"}
    projection.settle(platform._context.store)
    assert visited() == {"Paris", "Berlin"}


def test_replaying_any_batch_changes_nothing(platform):
    draw, store = random.Random(0), platform._context.store
    long = [random_part(draw, "long")._replace(digest="one", number=i, last=i == 2) for i in range(3)]
    batches = [[random_part(draw, "a"), long[0]], [long[1]], [long[2], random_part(draw, "b")]]
    for done, batch in enumerate(batches, 1):
        documents.write_parts(store, batch, Resolver())
        before = graph_of(platform), store.value("store.marker")
        for again in batches[:done]:
            documents.write_parts(store, again, Resolver())
            assert (graph_of(platform), store.value("store.marker")) == before


def test_the_stored_graph_has_the_designed_shape(platform, tmp_path):
    record = {
        "id": " Doc 1",
        "title": "T",
        "source": "S",
        "date": "2014-05-28",
        "text": "Apple Inc. agreed to buy Zeta Corp.",
    }
    platform.ingest_text(write_records(tmp_path / "a.jsonl", [record]))
    [row] = platform.query(
        "MATCH (d:Document)-[:CONTAINS]->(s:Sentence)-[m:MENTIONS]->(r:Relation) "
        "MATCH (a:Entity)-[f:FACT {id: m.fact, relation_id: r.id}]->(b:Entity) "
        "RETURN d.id, d.title, d.source, s.position, substring(s.text, m.start, m.end - m.start), m.subject, "
        "r.text, r.base, r.marker, r.subject_type, a.name, b.name, b.type, f.relation, f.mentions, f.date"
    )
    assert list(row.values()) == [
        *(" Doc 1", "T", "S", 0, "buy", "Apple Inc."),
        *("agree to buy", "buy", "agree to", "organization"),
        *("Apple Inc.", "Zeta Corp", "organization", "agree to buy", 1, datetime.date(2014, 5, 28)),
    ]


def test_add_replace_and_remove(platform, tmp_path):
    path = tmp_path / "a.jsonl"
    texts = {"1": "Barack Obama visited Paris.", "2": "Mr Obama visited Berlin."}
    platform.ingest_text(write_records(path, [{"id": id_, "text": text} for id_, text in texts.items()]))
    assert facts_of(platform) == {("Barack Obama", "visit", "Paris"), ("Barack Obama", "visit", "Berlin")}
    again = platform.ingest_text(path)
    assert (again.read, again.unchanged, again.sentences) == (2, 2, 0)
    write_records(path, [{"id": "2", "text": "Mr Obama visited Rome."}])
    assert platform.ingest_text(path, keep=True).replaced == 1
    with pytest.raises(InputError, match="Nothing was removed"):
        platform.remove("1", "unknown")
    platform.remove("1")
    assert facts_of(platform) == {("Obama", "visit", "Rome")}
    platform.remove("2")
    assert not any(graph_of(platform).values())


def test_boilerplate_counts_once_and_a_fact_has_its_newest_date(platform, tmp_path):
    texts = ["Apple bought Beats.", "Apple bought Beats.", "Beats was bought by Apple."]
    records = [{"id": i, "text": text, "date": f"2014-05-0{3 - i}"} for i, text in enumerate(texts)]
    platform.ingest_text(write_records(tmp_path / "a.jsonl", records))
    assert platform.query("MATCH ()-[f:FACT]->() RETURN f.mentions AS n, toString(f.date) AS day") == [
        {"n": 2, "day": "2014-05-03"}
    ]


def test_an_interrupted_ingest_resumes_without_parsing_what_is_stored(platform, tmp_path, monkeypatch):
    path = tmp_path / "long.txt"
    path.write_text("Apple bought Beats.\n\n" * 12_000)  # three parts
    monkeypatch.setattr("kgplatform.corpus.ingest.BATCH_SENTENCES", 1)
    write = documents.write_parts

    def write_one_then_stop(*arguments):
        write(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(documents, "write_parts", write_one_then_stop)
        platform.ingest_text(path)
    status = platform.status()
    assert f"the document {path}" in status.unfinished
    assert platform.ingest_text(path).sentences == 12_000 - status.counts["sentences"] < 12_000
    assert (platform.status().counts["sentences"], platform.status().unfinished) == (12_000, [])


def test_a_truncated_file_is_reported_and_a_rerun_completes_it(platform, tmp_path):
    whole = gzip.compress(b'{"text": "Apple bought Beats."}\n{"text": "Ford sold Jaguar."}\n')
    (path := tmp_path / "a.jsonl.gz").write_bytes(whole[:-12])
    assert "a.jsonl.gz cannot be read to its end" in invoke(platform.home, "ingest", "text", path, status=1).stderr
    path.write_bytes(whole)
    platform.ingest_text(path)
    assert facts_of(platform) == {("Apple", "buy", "Beats"), ("Ford", "sell", "Jaguar")}


def test_aliases_apply_to_what_is_stored_and_can_be_taken_back(platform, tmp_path):
    (triples := tmp_path / "a.csv").write_text("subject,relation,object\nBig Blue,buy,Lotus\nIBM,buy,Lotus\n")
    platform.ingest_triples(triples)
    before = graph_of(platform)
    (aliases := tmp_path / "aliases.csv").write_text("name,alias,type\nIBM,Big Blue,organization\n")
    platform.ingest_triples(triples, aliases=aliases)
    rows = platform.query("MATCH (e)-[f:FACT]->() RETURN e.name AS name, e.type AS type, f.mentions AS mentions")
    assert rows == [{"name": "IBM", "type": "organization", "mentions": 2}]
    assert [row.object for row in platform.ask("Big Blue", "buy", "?", limit=0).rows] == ["Lotus"]
    assert platform.status().aliases == [("IBM", "Big Blue", "organization")]
    assert "Big Blue" in invoke(platform.home, "status").stdout
    aliases.write_text("name,alias,type\n")
    platform.ingest_triples(triples, aliases=aliases)
    assert graph_of(platform) == before


def test_a_changed_file_of_triples_replaces_the_old_unless_it_is_broken(platform, tmp_path):
    (path := tmp_path / "a.csv").write_text("subject,relation,object\nA,buy,B\n")
    platform.ingest_triples(path)
    path.write_text("from,to\nA,C\n")
    with pytest.raises(InputError):
        platform.ingest_triples(path)
    assert facts_of(platform) == {("A", "buy", "B")}
    path.write_text("subject,relation,object\nA,buy,C\n")
    platform.ingest_triples(path)
    assert facts_of(platform) == {("A", "buy", "C")}


def test_extract_prints_what_ingest_stores_and_flags_the_rest(platform):
    text = "Acme Corp said it bought Zeta Inc. They sued Omega Ltd."
    rows = invoke(platform.home, "extract", "-", "--json", input=text).rows
    [report] = invoke(platform.home, "ingest", "text", "-", "--json", input=text).rows
    assert (report["read"], report["skipped"]) == (1, 0)
    assert [(row["subject_phrase"], row["unresolved"]) for row in rows] == [("it", False), ("They", True)]
    assert facts_of(platform) == {(rows[0]["subject"], rows[0]["relation"], rows[0]["object"])}


@pytest.mark.slow
def test_an_entity_may_have_thirty_thousand_answers(platform, tmp_path):
    rows = "".join(f"Acme,buy,thing {i}\n" for i in range(30_000))
    (path := tmp_path / "a.csv").write_text(f"subject,relation,object\n{rows}")
    platform.ingest_triples(path)
    assert len({row.object for row in platform.ask("Acme", "buy", "?", nli=None).rows}) == 30_000
