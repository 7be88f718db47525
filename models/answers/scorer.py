"""The probability that a candidate is a right answer. scripts/fit_answers.py writes the weights."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kgplatform.models.answers.candidates import Candidate
from kgplatform.runtime.arrays import Array

PATH = Path(__file__).with_name("scorer.json")
type Features = Mapping[str, float]  # one that is absent is 0, and each source has a flag that says if it spoke


class Scorer(NamedTuple):
    """A network with one hidden layer."""

    columns: dict[str, int]
    hidden: Array  # [features, units]
    biases: Array
    output: Array
    bias: float
    probe: Array  # the weights of a linear model on the NLI model's last state, and then its bias
    passages: dict[str, dict[str, float]]  # the weights that order sentences, for "open" and "closed" questions
    threshold: float  # of an answer that is given, and of a pair of a whole relation
    promising: float  # of a candidate that the NLI model judges
    verdict: float  # of a yes or no
    link: float  # of a predicted link that is stored

    def __call__(self, rows: Sequence[Features]) -> Array:
        inputs = np.zeros((len(rows), len(self.columns) + 1), np.float32)
        for cells, features in zip(inputs, rows, strict=True):
            cells[[self.columns.get(name, -1) for name in features]] = list(features.values())
        logits = np.maximum(inputs[:, :-1] @ self.hidden + self.biases, 0) @ self.output + self.bias
        return np.asarray(1 / (1 + np.exp(-logits.clip(-30, 30))))

    def probed(self, state: Array | None) -> dict[str, float]:
        """The NLI model knows more of whether an answer is right than its one output shows."""
        if state is None or not len(self.probe):
            return {}
        return {"nli:probe:": 1, "nli:probe": float(state @ self.probe[:-1] + self.probe[-1])}

    def score(self, candidates: Sequence[Candidate]) -> None:
        rows = [found.features | self.probed(found.state) for found in candidates]
        for candidate, score in zip(candidates, self(rows).tolist(), strict=True):
            candidate.score = candidate.settled or score


def nli_features(for_: float, against: float, best: float) -> dict[str, float]:
    """From log odds. `best` is the highest `for_` among the question's candidates."""
    sure, denied = (1 / (1 + math.exp(-odds)) for odds in (for_, against))
    return {
        "nli:": 1,
        "nli:for": for_,
        "nli:against": against,
        "nli:sure": sure,
        "nli:denied": denied,
        "nli:best": best,
    }


@cache
def scorer() -> Scorer:
    saved = json.loads(PATH.read_bytes())
    weights = saved.pop("features")
    saved |= {name: np.array(saved[name], np.float32) for name in ("biases", "output", "probe")}
    return Scorer({name: i for i, name in enumerate(weights)}, np.array([*weights.values()], np.float32), **saved)
