"""A program's own data in, and tables out."""

import datetime

import pandas
import pyarrow
import pytest

from kgplatform import InputError

from ..conftest import clear, facts_of, graph_of

ROWS = [
    {"id": 1, "text": "Acme Corp acquired <b>Zeta</b> Inc.", "date": datetime.date(2024, 3, 1), "page views": 7},
    {"id": 2, "text": "Ana Lind lives in Oslo.", "date": None, "page views": None},
]


def test_records_and_frames_give_the_graph_of_a_file(platform, tmp_path):
    frame = pandas.DataFrame(ROWS).astype({"page views": "Int64"})
    frame.to_parquet(tmp_path / "a.parquet")
    graphs = []
    for data in (tmp_path / "a.parquet", ROWS, iter(ROWS), frame.set_index("id"), pyarrow.Table.from_pylist(ROWS)):
        clear(platform)
        assert platform.ingest_text(data).read == 2
        graphs.append(graph_of(platform))
    assert all(graph == graphs[0] for graph in graphs)


def test_records_replace_by_id_and_are_never_taken_for_lost(platform):
    platform.ingest_text(ROWS)
    assert platform.ingest_text([{"id": 2, "text": "Ana Lind lives in Bergen."}]).replaced == 1
    platform.ingest_text(["Ford sold Jaguar."])
    platform.ingest_triples(
        [("Bo", "know", "Cy")], pandas.DataFrame([{"Subject": "Cy", "Relation": "pay", "Object": "Di"}])
    )
    assert {fact[2] for fact in facts_of(platform)} >= {"Bergen", "Jaguar", "Cy", "Di"}
    assert platform.status().counts["documents"] == 5
    [row] = platform.frame("facts").query("object == 'Bergen'").itertuples()
    assert (row.evidence, row.document) == ("Ana Lind lives in Bergen.", "2")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([__file__], "path of a file"),
        ({"text": ["a", "b"]}, "one record for each row"),
        (7, "got int"),
        ([("a", "b")], "2 parts"),
        ([{"body": "a"}], "records:1"),
    ],
)
def test_what_is_no_table_is_refused(platform, data, message):
    with pytest.raises(InputError, match=message):
        platform.ingest_text(data)


def test_results_are_tables_and_text_stays_text(platform):
    platform.ingest_triples([("<script>x</script>", "know", "Cy")])
    found = platform.ask("?", "know", "Cy", 0)
    assert (list(found.to_frame()["answer"]), "<script>" in found._repr_html_()) == (["<script>x</script>"], False)
    assert "answer" in platform.ask("?", "know", "Nobody", 0).to_frame()
    pairs = platform.nli_pairs(pandas.DataFrame([{"hypothesis": "A man sleeps.", "premise": "A tall man sleeps."}]))
    assert (list(pairs.to_frame()["label"]), next(pairs).premise) == (["entailment"], "A tall man sleeps.")
