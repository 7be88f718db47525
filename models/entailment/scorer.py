"""The probability that one relation entails another. scripts/fit_entailment.py writes its numbers."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from kgplatform.entailment.records import Implication
from kgplatform.models.entailment.wording import Features, Wording
from kgplatform.runtime.arrays import Array

PATH = Path(__file__).with_name("scorer.json")
type Columns = Mapping[str, Array]  # by feature, a value or a row for each implication


class RelationScorer(NamedTuple):
    """A logistic regression for each use, since each has other things at hand.

    `entails` has the default NLI model's odds and last state; `another model` odds alone; `look-up` a graph;
    `screen` a quick model and a corpus; and `edge` both models and a corpus.
    """

    weights: dict[str, dict[str, float | list[float]]]
    promising: float  # the least `screen` score of what the careful model reads
    accepted: float  # the least `edge` score of what is stored
    of_edge: float  # the share of a stored edge's score that counts against an NLI model that knows the words
    of_near_edge: float

    def __call__(self, use: str, columns: Columns) -> Array:
        given = {**columns, "bias": np.array(1)}
        return np.asarray(expit(sum(np.dot(given[name], weight) for name, weight in self.weights[use].items())))


def wording_columns(implications: Sequence[Implication], wording: Wording) -> dict[str, Array]:
    values = np.array([wording.features(implication) for implication in implications], float)
    return dict(zip(Features._fields, values.reshape(-1, len(Features._fields)).T, strict=True))


@cache
def scorer() -> RelationScorer:
    return RelationScorer(**json.loads(PATH.read_bytes()))
