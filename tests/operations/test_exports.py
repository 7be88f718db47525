"""What comes out of a built home: saved queries, frames, networks, files and reports."""

import datetime
import gzip
import json

import networkx
import pandas
import pytest

from kgplatform import TABLES, InputError, Platform

from ..conftest import facts_of, invoke, run_kgp, write_records
from ..news import SINGLE

GIVEN = {
    **{"entity": "quillon", "subject": "Quillon", "object": "Marlow Foods", "relation": "acquire", "document": "done"},
    **{"text": "Dog", "head": "animal", "tail": "dog"},
}
DEAL = {"subject": "Quillon Corp", "relation": "acquire", "object": "Marlow Foods Inc"}
DOG = {"head": "dog", "relation": "IsA", "tail": "animal"}
EXPECTED = {  # some columns of one of the rows; a picture's are named with the property to look at
    "overview": {"a.type": "organization"},
    "entities": {"type": "organization"},
    "relations": {"relation": "own"},
    "facts": {**DEAL, "mentions": 1},
    "timeline": {**DEAL, "date": datetime.date(1987, 3, 2)},
    "neighbourhood": {"f.relation": "acquire", "p.relation": "buy", "other.name": "Marlow Foods Inc"},
    "evidence": {"sentence": SINGLE["done"], "document": "done"},
    "events": {"subject": "Wray Inc", "time": "1985", "place": "Oslo"},
    "naming": {"sentence": SINGLE["done"], "document": "done"},
    "sentences": {"kind": "heading", "sentence": "DOG DAYS"},
    "connection": {"chain": ["Quillon Corp acquire Marlow Foods Inc"]},
    "document": {**DEAL, "sentence": SINGLE["done"]},
    "conflicts": {"subject": "Ada", "relation": "meet", "stated": 1, "denied": 1},
    "predictions": {**DEAL, "relation": "buy", "evidence": SINGLE["done"]},
    "predicted_relation": {**DEAL, "relation": "take over", "evidence": SINGLE["done"], "document": "done"},
    "relation_graph": {"a.name": "Quillon Corp", "p.evidence": SINGLE["done"]},
    "entailments": {"hypothesis": "buy", "reversed": False},
    "premises": {"premise": "buy", "reversed": False},
    "entailment_graph": {"r.text": "acquire", "other.text": "buy"},
    "paraphrases": {"subject_type": "organization"},
    "concept": DOG,
    "knowledge": DOG,
    "runs": {"kind": "predict", "current": True},
}


@pytest.fixture(scope="module")
def full(built, tmp_path_factory):
    """The built home with some knowledge and a denial. It is put back afterwards."""
    folder = tmp_path_factory.mktemp("full")
    triples = [{"subject": "Ada", "relation": relation, "object": "Bo"} for relation in ("meet", "not meet")]
    built.ingest_triples(write_records(folder / "triples.jsonl", triples))
    built.ingest_knowledge(write_records(folder / "knowledge.jsonl", [DOG]))
    (folder / "a.txt").write_text("DOG DAYS\n\nWray Inc hired Ana Lind in Oslo in 1985.")
    built.ingest_text(folder / "a.txt")
    built.reject("Bo", "sue", "Ada")
    run = built.predict(relation="take over", match="RETURN 'Quillon Corp', 'Marlow Foods Inc'")
    yield built
    built.reject("Bo", "sue", "Ada", undo=True)
    built.query("MATCH (r:Run {id: $id}) SET r.current = null", {"id": run.id}, write=True)
    built.remove(folder / "triples.jsonl", folder / "a.txt")
    built.remove_knowledge(folder / "knowledge.jsonl")
    built.build(built.news, preset="cpu")


@pytest.mark.parametrize("name", Platform.saved_queries())
def test_every_saved_query_finds_what_it_should(full, name):
    required = [key for key, default in full.saved_queries()[name].parameters.items() if default is None]
    given = GIVEN | {"entity": "Wray"} if name == "events" else GIVEN
    rows = full.query(name, {key: given[key] for key in required})
    flat = pandas.json_normalize(rows).to_dict("records")
    assert any(all(row.get(key) == value for key, value in EXPECTED[name].items()) for row in flat), rows
    assert invoke(full.home, "query", name, *(f"--param={key}={given[key]}" for key in required)).stdout


def test_paraphrases_entail_each_other(full):
    [row] = full.query("paraphrases", {"relation": "acquire"})
    assert "buy" in row["paraphrases"]
    assert "sell" not in row["paraphrases"]
    assert not full.query("paraphrases", {"min_score": "1.1"})


def test_mistakes_with_a_saved_query_are_named(full):
    for arguments, said in {
        ("evidense",): "Try evidence",
        ("facts",): "--param entity=",
        ("facts", "--param", "entity=A", "--param", "name=A"): "and not name",
        ("runs", "--param", "limit=few"): "takes a number",
    }.items():
        assert said in invoke(full.home, "query", *arguments, status=1).stderr
    assert "Near matches: Quillon Corp" in invoke(full.home, "query", "facts", "--param", "entity=Quilon").stderr
    assert len(invoke(full.home, "query", "runs", "--param", "limit=1", "--json").rows) == 1
    assert [row["name"] for row in invoke(full.home, "query", "--json").rows] == list(EXPECTED)


@pytest.mark.parametrize("table", TABLES)
def test_every_table_is_the_same_in_every_format(full, tmp_path, table):
    frame = full.frame(table)
    for name in ("a.parquet", "a.csv", "a.jsonl.gz"):
        assert invoke(full.home, "export", table, tmp_path / name, "--json").rows[0][table] == len(frame) > 0
    lines = [json.loads(line) for line in gzip.decompress((tmp_path / "a.jsonl.gz").read_bytes()).splitlines()]
    for found in (
        pandas.read_parquet(tmp_path / "a.parquet"),
        pandas.read_csv(tmp_path / "a.csv"),
        pandas.DataFrame(lines),
    ):
        assert list(found.columns) == list(frame.columns)
        assert sorted(found.iloc[:, 0]) == sorted(frame.iloc[:, 0])


def test_frames_have_exact_ids_dates_and_scores(full):
    facts = full.frame("facts").set_index("subject")
    [stored] = full.query("MATCH (:Entity {name: 'Quillon Corp'})-[f:FACT]->() RETURN f")
    assert all(facts.loc["Quillon Corp", name] == stored["f"][name] for name in ("id", "score"))
    assert facts.loc["Quillon Corp", "date"] == pandas.Timestamp("1987-03-02")
    assert full.query_frame("UNWIND [9007199254740993, null] AS id RETURN id")["id"][0] == 9007199254740993
    assert full.query_frame("facts", {"entity": "Quillon"})["object"].tolist() == ["Marlow Foods Inc"]


def test_mentions_have_their_sentence_spans_types_and_split(full):
    mentions = full.frame("mentions")
    row = mentions.set_index("document").loc["done"]
    words = [row.sentence[int(row[f"{part}start"]) : int(row[f"{part}end"])] for part in ("subject_", "", "object_")]
    assert [words[0], words[1], words[2].rstrip(".")] == ["it", "acquired", "Marlow Foods Inc"]
    assert (row.subject, row.subject_type) == ("Quillon Corp", "organization")
    assert set(mentions.split) == {"train", "dev", "test"}
    assert mentions.groupby(["subject_id", "object_id"]).split.nunique().max() == 1


def test_networks(full, tmp_path):
    graph, counts = full.to_networkx("facts", "predictions"), full.status().counts
    kinds = {(edge["relation"], edge["kind"]) for edge in graph["Quillon Corp"]["Marlow Foods Inc"].values()}
    assert {("acquire", "facts"), ("buy", "predictions")} <= kinds
    assert graph.number_of_edges() == counts["facts"] + counts["predictions"]
    assert graph.nodes["Quillon Corp"]["type"] == "organization"
    assert full.to_networkx("entailments").has_edge(
        *(f"{text} (organization, organization)" for text in ("acquire", "buy"))
    )
    for edges in ("entailments", "knowledge", "predictions"):
        invoke(full.home, "export", "graphml", tmp_path / "a.graphml", "--edges", edges, "--overwrite")
        found, held = networkx.read_graphml(tmp_path / "a.graphml"), full.to_networkx(edges)
        assert {label for _, label in found.nodes(data="label")} == set(held)
        assert sorted(s for *_, s in found.edges(data="score", default=0)) == sorted(
            s for *_, s in held.edges(data="score", default=0)
        )
    invoke(full.home, "export", "triples", tmp_path / "a.tsv")
    assert {tuple(line.split("\t")) for line in (tmp_path / "a.tsv").read_text().splitlines()} == facts_of(full)


def test_entities_of_one_name_stay_apart(platform):
    platform.query(
        "CREATE (:Entity {id: 1, name: 'A'})-[:FACT {relation: 'r'}]->(:Entity {id: 2, name: 'A'})", write=True
    )
    assert list(platform.to_networkx().edges()) == [("A #1", "A #2")]


def test_an_empty_store_gives_columns_and_no_rows(platform, tmp_path):
    for table in TABLES:
        assert platform.export(table, tmp_path / f"{table}.csv") == 0
        assert list(pandas.read_csv(tmp_path / f"{table}.csv").columns) == list(platform.frame(table).columns) != []
    assert platform.export_graphml(tmp_path / "a.graphml") == platform.export_triples(tmp_path / "a.tsv") == 0


def test_edges_that_were_never_built_are_explained(platform, tmp_path):
    assert "kgp graphs build" in invoke(platform.home, "query", "paraphrases").stderr
    assert "kgp predict" in invoke(platform.home, "export", "predictions", tmp_path / "a.csv").stderr


def test_an_export_replaces_no_file_unasked(platform, tmp_path):
    (path := tmp_path / "mine.csv").write_text("mine")
    for name, said in (("mine.csv", "--overwrite"), ("a.xlsx", "must end in"), ("none/a.csv", "no folder")):
        with pytest.raises(InputError, match=said):
            platform.export("facts", tmp_path / name)
    assert path.read_text() == "mine"
    invoke(platform.home, "query", "RETURN '-a' AS `=b`, -1 AS c", "--output", path, "--overwrite")
    assert path.read_text("utf-8-sig") == '"\'=b","c"\n"\'-a",-1\n'


def test_py2neo(full):
    pytest.importorskip("py2neo")
    from kgplatform import ogm

    graph = full.py2neo()
    quillon = ogm.Entity.match(graph).where(name="Quillon Corp").first()
    [marlow] = quillon.objects
    assert (marlow.name, quillon.objects.get(marlow, "relation")) == ("Marlow Foods Inc", "acquire")
    assert "Vantor Corp" in {entity.name for entity in marlow.subjects}
    [sentence] = ogm.Document.match(graph, "done").first().sentences
    assert (sentence.text, [relation.text for relation in sentence.relations]) == (SINGLE["done"], ["acquire"])
    assert [concept.text for concept in ogm.Concept.match(graph, "dog").first().tails] == ["animal"]
    assert ogm.Run.match(graph).where(kind="predict", current=True).first().status == "complete"
    assert (
        graph.run("MATCH (d:Document) RETURN count(d) AS n").to_data_frame()["n"][0]
        == full.status().counts["documents"]
    )


def test_an_evaluation_is_saved_as_a_page_and_an_image(built, tmp_path):
    page, image = tmp_path / "a.html", tmp_path / "a.png"
    rows = invoke(built.home, "eval", "links", "--json", "--html", page, "--plot", image).rows
    assert all(f"<td>{row['map']:.3f} (" in page.read_text() for row in rows)
    assert ("data:image/svg+xml" in page.read_text(), image.read_bytes()[1:4]) == (True, b"PNG")
    assert "no folder" in invoke(built.home, "eval", "links", "--html", tmp_path / "none" / "a.html", status=2).stderr


def test_the_api_never_prints_and_piped_output_is_plain(full, tmp_path, capfd):
    full.export("facts", tmp_path / "a.csv"), full.status(), full.query("facts", {"entity": "Nobody"})
    assert tuple(capfd.readouterr()) == ("", "")
    done = run_kgp("--home", full.home, "status")
    assert ("documents" in done.stdout, "\x1b" in done.stdout + done.stderr) == (True, False)
