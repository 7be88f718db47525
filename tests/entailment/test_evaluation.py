"""The areas, the rule baseline, and `kgp eval entailment`."""

import numpy as np
import pytest

from kgplatform import Progress
from kgplatform.entailment import curves
from kgplatform.entailment.records import ParsedTriple, Worded
from kgplatform.entailment.rules import Rules
from kgplatform.loaders.entailments import labelled_files, read_labelled
from kgplatform.loaders.files import Source
from kgplatform.loaders.thesaurus import rule_resources
from kgplatform.runtime.settings import DEFAULT_NLI

from ..conftest import invoke, shared_data

LABELS, SCORES = np.array([1, 1, 0, 1, 0, 0, 0, 0], bool), np.array([1, 0.8, 0.6, 0.4, 0.2, 0, 0, 0])
ROWS = [  # premise, hypothesis, their parses, and the label
    (
        "Ana,moved to,Oslo",
        "Oslo,is the home of,Ana",
        "(move.1,move.to.2) ana::person oslo::location",
        "(home.of.1,home.of.2) oslo::location ana::person",
        True,
    ),
    (
        "Rex,moved to,Ur",
        "Ur,is the home of,Rex",
        "(move.1,move.to.2) rex::thing ur::location",
        "(home.of.1,home.of.2) ur::location rex::thing",
        True,
    ),
    (
        "Ana,quickly left,Oslo",
        "Ana,left,Oslo",
        "(leave.1,leave.2) ana::person oslo::location",
        "(leave.1,leave.2) ana::person oslo::location",
        True,
    ),
    ("Ana,saw,Oslo", "Ana,rules,Oslo", "", "(rule.1,rule.2) ana::person oslo::location", False),
]


def test_the_areas_by_hand():
    assert curves.area_h(LABELS, SCORES) == pytest.approx(0.5694, abs=1e-4)
    assert curves.area_n(LABELS, SCORES) == pytest.approx(0.8444, abs=1e-4)
    assert curves.average_precision(LABELS, SCORES) == pytest.approx((1 + 1 + 3 / 4) / 3)
    assert curves.area_to_a_third(LABELS, SCORES) == pytest.approx(0.33)
    constant = np.zeros(8)
    assert (curves.area_n(LABELS, constant), curves.average_precision(LABELS, constant)) == pytest.approx((0.5, 3 / 8))


def test_breaking_ties_counts_the_area_left_of_the_first_point():
    labels, scores = np.arange(400) < 200, np.repeat([1, 0.5, 0.1], [100, 100, 200])
    assert (curves.area_h(labels, scores), curves.area_c(labels, scores)) == pytest.approx((0.5, 0.995))


def test_a_paired_interval_is_zero_for_equals_and_above_it_for_a_clear_gain():
    random = np.random.default_rng(0)
    labels, noise = random.random(300) < 0.3, random.random(300)
    assert curves.paired_gain(curves.average_precision, labels, noise, noise) == (0, 0, 0)
    gain = curves.paired_gain(curves.average_precision, labels, noise + labels / 2, noise)
    assert 0 < gain.low < gain.value < gain.high


@pytest.fixture(params=["few words", pytest.param("published words", marks=pytest.mark.slow)])
def rules(request, few_rule_words):
    return Rules(*few_rule_words if request.param == "few words" else rule_resources(Progress()))


@pytest.mark.parametrize(
    ("premise", "hypothesis", "expected"),
    [
        ("Ana,has often visited,Oslo", "person,visits,Oslo", 1),
        ("Oslo,was visited by,Ana", "person,visits,Oslo", 1),
        ("Oslo,visited,Ana", "person,visits,Oslo", None),
        ("Ana,never visited,Oslo", "person,visits,Oslo", None),
        ("Ana,visits,Oslo", "person,often visited,Oslo", None),
    ],
)
def test_the_lemma_baseline(rules, premise, hypothesis, expected):
    assert rules.decide(tuple(Worded(*side.split(",")) for side in (premise, hypothesis)), None, None) == expected


@pytest.mark.parametrize(
    ("hypothesis", "arguments", "expected"),
    [
        ("(love.2,love.by.2)", "ab", 1),
        ("NEG__(love.1,love.2)", "ab", 0),
        ("(hate.1,hate.2)", "ab", 0),
        ("(love.1,love.2)", "ba", 0),
        ("(like.1,like.2)", "ab", None),
    ],
)
def test_the_rules_on_parses(rules, hypothesis, arguments, expected):
    claims, types = (Worded("a", "eats", "b"), Worded("a", "sees", "b")), ("person", "person")
    premise = ParsedTriple("(love.1,love.2)", ("a", "b"), types)
    assert rules.decide(claims, premise, ParsedTriple(hypothesis, tuple(arguments), types)) == expected


def test_each_data_set_is_read_in_its_own_order(lexicon):
    def rows(name):
        [source] = labelled_files([Source(shared_data(name), name)])
        return read_labelled(source, lexicon)

    levy_holt, ant = rows("levy_holt/dev.txt"), rows("ant/ant_dev.txt")
    assert [(len(some), sum(row.label for row in some)) for some in (levy_holt, ant)] == [(5486, 1085), (888, 437)]
    assert levy_holt == rows("levy_holt/dev_s.txt")
    assert sum(None in row.parses for row in levy_holt) == 6
    assert {row.label for row in ant if (row.premise.relation, row.hypothesis.relation) == ("shrank", "changed")} == {
        True
    }


def test_rules_graph_back_off_and_model_are_kept_apart(platform, tmp_path, few_rule_words):
    for ending, columns in (("_s", (1, 0, 4)), ("_rels", (3, 2, 4))):
        (tmp_path / f"a{ending}.txt").write_text(
            "".join("\t".join(str(row[i]) for i in columns) + "\n" for row in ROWS)
        )
    (tmp_path / "g_sim.txt").write_text(
        "predicate: (move.1,move.to.2)#person#location\nBInc sims\n(home.of.1,home.of.2)#location#person 0.4\n"
    )
    platform.ingest_graph(tmp_path / "g_sim.txt")
    command = ["eval", "entailment", tmp_path / "a_s.txt", "--nli", DEFAULT_NLI]
    rows = {(row["system"], row["step"]): row for row in invoke(platform.home, *command, "--json").rows}
    systems = "rules, look-up without a graph, look-up, nli, entails without a graph, entails"
    assert [system for system, step in rows if not step] == systems.split(", ")
    steps = [("rules", None), *(("imported", step) for step in ("alone", "with rules", "with rules and back-off"))]
    assert [rows[step]["average_precision"] for step in steps] == pytest.approx([5 / 6, 11 / 12, 11 / 12, 1])
    assert (rows["imported", "alone"]["coverage"], rows["rules", None]["coverage"]) == (0.5, 0.25)
    shown = invoke(platform.home, *command, "--plot", tmp_path / "a.png").stdout
    assert "paired 95% intervals" in shown
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
