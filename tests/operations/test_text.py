"""Users' text stays text: in Cypher, on the terminal, in pages, and in every file that is written."""

import csv
import json
from html.parser import HTMLParser

import networkx
import pandas
import pytest

from kgplatform.cli.pages import save_page
from kgplatform.cli.parts import Plot, Report, Table

from ..conftest import clear, facts_of, invoke, write_records

NAMES = [
    "'}) DETACH DELETE n //",
    "[bold]x[/red]",
    "<script>alert(1)</script>",
    "=SUM(A1)",
    "@a;+b",
    "🙂 :smile: $\\x$",
    '"quoted", \\u0027\tand\r\nbroken',
    "NA",
    "1987",
    "é" * 2_000,
]
LONG = ["x" * 10_000, "Long " + "名" * 9_995]


@pytest.fixture(scope="module")
def odd(server, tmp_path_factory):
    """Each name is the subject of one fact and its sentence; the shorter ones are also its relation."""
    clear(server)
    rows = [{"subject": name, "relation": relation_of(name), "object": "B", "sentence": name} for name in NAMES + LONG]
    report = server.ingest_triples(write_records(tmp_path_factory.mktemp("odd") / "a.jsonl", rows))
    assert not report.skipped.total()
    yield server
    clear(server)
    for change in (
        "DROP INDEX entity_name",
        "CREATE INDEX entity_name FOR (n:Entity) ON (n.name)",
        "CALL db.awaitIndexes",
    ):
        server.query(change, write=True)


def relation_of(name):
    return "buy" if name in LONG else " ".join(name.split())


FACTS = {(name, relation_of(name), "B") for name in NAMES + LONG}


@pytest.mark.parametrize("name", NAMES + LONG, ids=lambda name: ascii(name[:12]))
def test_in_questions_and_queries(odd, name):
    shown = name.replace("\r", "\\r")
    assert facts_of(odd) == FACTS
    assert odd.ask(name, "?", "B").rows[0][:3] == (name, relation_of(name), "B")
    [row] = invoke(odd.home, "query", "evidence", "--param", f"subject={name}", "--param", "object=B", "--json").rows
    assert row["sentence"] == name
    assert not invoke(odd.home, "ask", f"{name[:999]} unknown", "buy", "?", "--limit", 0, "--json").rows
    for command in (["ask", name, "?", "B"], ["query", "facts", "--param", f"entity={name}"]):
        assert all(word in invoke(odd.home, *command).stdout for word in shown.split())


def test_in_tables_and_frames(odd, tmp_path):
    for name in ("facts.parquet", "facts.jsonl", "facts.csv", "facts.tsv"):
        odd.export("facts", tmp_path / name)
    lines = [json.loads(line) for line in (tmp_path / "facts.jsonl").read_text().splitlines()]
    for frame in (odd.frame("facts"), pandas.read_parquet(tmp_path / "facts.parquet"), pandas.DataFrame(lines)):
        assert set(frame[["subject", "relation", "object"]].itertuples(index=False, name=None)) == FACTS
    for name, separator in (("facts.csv", ","), ("facts.tsv", "\t")):
        with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file, delimiter=separator))
        assert {row["subject"] for row in rows} == {f"'{name}" if name[0] in "=@" else name for name in NAMES + LONG}
        assert {row["id"] for row in rows} == {f"'{line['id']}" for line in lines}
        assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]


def test_in_networks(odd, tmp_path):
    assert {(a, relation, b) for a, b, relation in odd.to_networkx().edges(data="relation")} == FACTS
    odd.export_graphml(tmp_path / "a.graphml")
    graph = networkx.read_graphml(tmp_path / "a.graphml")
    assert {
        (graph.nodes[a]["name"], text, graph.nodes[b]["name"]) for a, b, text in graph.edges(data="relation")
    } == FACTS
    odd.export_triples(tmp_path / "a.tsv")
    frame = pandas.read_csv(
        tmp_path / "a.tsv", sep="\t", dtype=str, header=None, keep_default_na=False
    )  # as PyKEEN does
    assert set(frame.itertuples(index=False, name=None)) == FACTS


def test_a_name_that_no_index_holds_is_skipped_and_counted(odd, tmp_path):
    rows = [{"subject": name, "relation": "buy", "object": "B"} for name in ("x" * 32_001, "y" * 32_000)]
    report = odd.ingest_triples(path := write_records(tmp_path / "a.jsonl", rows))
    assert (report.mentions, report.skipped.lines()[0][:32]) == (1, "1 x a name of over 32,000 bytes ")
    odd.remove(str(path))


def test_in_a_page(tmp_path):
    class Page(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.add(tag)
            links.extend(value for name, value in attributes if name in ("src", "href"))

        def handle_data(self, data):
            texts.append(data)

    tags, links, texts = set(), [], []
    names = [name for name in NAMES if name.isprintable()]
    plot = Plot(names[2], "x", "y", dict.fromkeys(["$\\x$", "_<b>"], ([0, 1], [1, 0])))
    report = Report(names[2], [], [Table(names[2], names, [names]), *names, Table(None, ["a"], [[LONG[0]]]), plot])
    save_page(report, {names[2]: names[2]}, tmp_path / "a.html", overwrite=False)
    Page().feed((tmp_path / "a.html").read_text())
    assert all(texts.count(name) >= 3 for name in names)
    assert LONG[0] in texts
    assert not tags & {"script", "link", "b"}
    assert [link[:19] for link in links] == ["data:image/svg+xml;"]
