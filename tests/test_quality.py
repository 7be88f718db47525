"""Floors on public data, a little under what docs/results.md reports for the same samples."""

import gzip
import re

import pytest

from .conftest import invoke, shared_data


def test_extraction_keeps_its_f1_on_carb(tmp_path):
    [row] = invoke(tmp_path, "eval", "extraction", shared_data("carb/dev_gold.tsv"), "--json").rows
    assert row["f1"] >= 0.51
    assert row["stored_f1"] >= 0.455


def test_references_and_factuality_keep_their_scores(tmp_path):
    [row] = invoke(tmp_path, "eval", "extraction", shared_data("references/dev.jsonl.gz"), "--json").rows
    assert row["named"] >= 0.56
    assert row["precision"] >= 0.83
    [row] = invoke(tmp_path, "eval", "extraction", shared_data("factuality/dev.jsonl.gz"), "--json").rows
    assert row["stored"] >= 0.26
    assert row["wrong"] <= 0.115


@pytest.mark.slow
def test_link_predictors_keep_their_map_on_reuters_deals(platform, tmp_path):
    with gzip.open(shared_data("news/reuters21578.jsonl.gz"), "rt") as lines:
        (path := tmp_path / "deals.jsonl").write_text("".join(filter(re.compile("acquire|acquisition").search, lines)))
    platform.ingest_text(path)
    rows = {row.model: row.map_novel.value for row in platform.evaluate_links(preset="cpu", held_out=0.2).rows}
    assert rows["cooce"] >= 0.15
    assert rows["default"] >= max(0.25, 2 * rows["frequency"])


@pytest.mark.slow
def test_entails_keeps_its_average_precision(tmp_path):
    found = {}
    for name, step in (("ant/ant_dev.txt", 3), ("levy_holt/dev_s.txt", 15)):
        (path := tmp_path / "sample.txt").write_text("".join(shared_data(name).read_text().splitlines(True)[::step]))
        rows = invoke(tmp_path, "eval", "entailment", path, "--json").rows
        [found[name]] = [row["average_precision"] for row in rows if row["system"] == "entails"]
    assert found["ant/ant_dev.txt"] >= 0.95
    assert found["levy_holt/dev_s.txt"] >= 0.9
