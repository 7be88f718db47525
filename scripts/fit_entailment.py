"""Fit the scorer of relation entailment, and write models/entailment/scorer.json.

    python scripts/fit_entailment.py DATA HOME

DATA has the dev sets of Levy/Holt and ANT. HOME is a built home: the one called `big` that fit_answers.py makes.
`edges.csv` has 600 of the candidates that the careful model read there. They are model-labelled: 1 if, from the premise
in its usual sense, a reader would conclude the hypothesis. Build the home's graphs again afterwards, and run this once
more, since `look-up` learns from their edges.
"""

import csv
import json
import re
import sys
from pathlib import Path

import numpy as np
from fitting import best_threshold, logistic

from kgplatform import Platform
from kgplatform.entailment import curves, judges
from kgplatform.entailment.entails import in_graph
from kgplatform.entailment.graph_runs import scores_of
from kgplatform.entailment.graphs import rescorer_of
from kgplatform.entailment.settings import GraphSettings
from kgplatform.loaders.entailments import read_labelled
from kgplatform.loaders.files import sources
from kgplatform.models.entailment.comparison import Comparison
from kgplatform.models.entailment.scorer import PATH, RelationScorer
from kgplatform.models.entailment.wording import Features
from kgplatform.runtime.ids import content_id
from kgplatform.runtime.reading import READING, Skipped
from kgplatform.runtime.settings import CAREFUL_NLI
from kgplatform.store.runs import current_run

SETS = {"levy_holt/dev_s.txt": 1, "levy_holt/dev_dir_s.txt": 2, "ant/ant_dev.txt": 1}  # with the weight of a row
STATE_SCALE = 0.11
FOLDS = 10
CONFIRMED_OF_RIGHT = 0.95  # the share of the right edges that the screen must let through


def fit(columns, right, weights=None):
    """A state's many columns are scaled down, so that the penalty holds them closer to 0."""
    weights, state = (
        np.ones(len(right)) if weights is None else weights,
        columns.get("state", np.zeros((len(right), 0))),
    )
    plain = {name: column for name, column in columns.items() if name != "state"}
    mean, scale = state.mean(0), STATE_SCALE / state.std(0)
    found = logistic(np.column_stack([*plain.values(), (state - mean) * scale]), right, weights)
    probe = found[len(plain) : -1] * scale
    fitted = {**dict(zip(plain, found, strict=False)), "bias": found[-1] - probe @ mean, "state": probe}
    return {name: fitted[name].round(4).tolist() for name in (*columns, "bias")}


def scores(weights, columns):
    return RelationScorer({"": weights}, 0, 0, 0, 0)("", columns)


def edges(context):
    """The weights of `screen` and `edge`, and their thresholds from folds that share no premise."""
    graph = scores_of(context, current_run(context.store, "graphs")).global_
    rescorer = rescorer_of(context, graph, GraphSettings())
    with Path(__file__).with_name("edges.csv").open() as file:
        rows = list(csv.DictReader(file))
    asked = [rescorer.vocabulary.implication(row["premise"], row["hypothesis"], row["reversed"] == "1") for row in rows]
    right, folds = np.array([(row["right"] == "1", content_id(row["premise"]) % FOLDS) for row in rows]).T
    weights, held_out = {}, {}
    for use, columns in (("screen", rescorer.screening(asked)), ("edge", rescorer.confirming(asked))):
        weights[use], held_out[use] = fit(columns, right), np.zeros(len(rows))
        for own in (folds == fold for fold in range(FOLDS)):
            others = fit({name: column[~own] for name, column in columns.items()}, right[~own])
            held_out[use][own] = scores(others, columns)[own]
    promising = float(np.quantile(held_out["screen"][right == 1], 1 - CONFIRMED_OF_RIGHT))
    return weights, promising, best_threshold(held_out["edge"], right)


def table(context, path, weight):
    """The columns of a labelled set, less the rows that a rule decides."""
    with sources([path], READING, Skipped()) as files:
        rows = read_labelled(next(iter(files)), context.lexicon)
    comparison = Comparison(pairs := [row.sides for row in rows], judges.wording(context))
    comparison.compare_words(judges.embedder(context))
    found, right = in_graph(context, comparison, pairs), np.array([row.label for row in rows])
    columns = {"edge": comparison.trust() * found.edges, "near edge": comparison.trust() * found.near, "right": right}
    comparison.read(judges.judge(context, CAREFUL_NLI))
    columns |= {"trusted edge": comparison.trust() * found.edges, "trusted near edge": comparison.trust() * found.near}
    free = np.array([reason is None for reason in comparison.objections])
    columns |= comparison.columns | {"weight": np.full(len(rows), weight)}
    return {name: column[free] for name, column in columns.items()}


def main(data, home):
    with Platform(home) as platform:
        weights, promising, accepted = edges(platform._context)
        tables = [table(platform._context, data / name, weight) for name, weight in SETS.items()]
    whole = {name: np.concatenate([one[name] for one in tables]) for name in tables[0]}
    odds = ["entails", "contradicts"]
    uses = {"entails": [*odds, "state"], "another model": odds, "look-up": ["similarity", "edge", "near edge"]}
    for use, own in uses.items():
        weights[use] = fit({name: whole[name] for name in (*own, *Features._fields)}, whole["right"], whole["weight"])
        found = (curves.average_precision(one["right"], scores(weights[use], one)) for one in tables)
        print(f"{use}: average precision on the rows that it was fitted to", *(f"{value:.3f}" for value in found))
    # An edge's score times its share estimates the label where it would decide: least squares, with one row's pull to 1
    read = scores(weights["entails"], whole)
    deciding = (whole[name] * (whole[name] > read) for name in ("trusted edge", "trusted near edge"))
    shares = (min((column @ whole["right"] + 1) / (column @ column + 1), 1) for column in deciding)
    numbers = (round(float(number), 3) for number in (promising, accepted, *shares))
    text = json.dumps(RelationScorer(weights, *numbers)._asdict(), indent=1)
    PATH.write_text(re.sub(r"\n {4}", " ", text) + "\n")  # the state's weights on one line


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
