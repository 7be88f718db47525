"""Accuracy by label, and what changes between two models, as ERNIE-NLI's tables count it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

import numpy as np
from scipy import stats

from kgplatform.knowledge.records import LABELS
from kgplatform.runtime.arrays import Array

TOTAL = "total"
_CONFIDENCE = 0.95
_MOVES = list(permutations(range(len(LABELS)), 2))


class Change(NamedTuple):
    """In points of accuracy, with its 95% interval."""

    points: float
    low: float
    high: float


class Moved(NamedTuple):
    """Pairs whose prediction went from one label to another, where knowledge of one kind was present."""

    present: str
    before: str
    after: str
    pairs: int
    right: int  # those that are right after the move


@dataclass(frozen=True)
class NliScores:
    model: str
    accuracy: dict[str, float]  # in percent, for each gold label and in total; the mean over the seeds
    by_seed: list[float]  # the total
    baseline: str | None = None
    change: dict[str, Change] | None = None  # from the baseline
    errors: dict[str, float] | None = None  # Table 4: "gold as predicted" -> how many more than the baseline makes


def scores(model: str, gold: Array, predicted: Array, baseline: tuple[str, Array] | None = None) -> NliScores:
    """Predictions are [seeds, pairs]. A baseline with more seeds than the model is compared on the shared ones."""
    right = predicted == gold
    groups = {label: gold == i for i, label in enumerate(LABELS)} | {TOTAL: np.ones(len(gold), bool)}
    groups = {name: members for name, members in groups.items() if members.any()}
    accuracy = {name: 100 * float(right[:, members].mean()) for name, members in groups.items()}
    by_seed = (100 * right.mean(1)).tolist()
    if not baseline:
        return NliScores(model, accuracy, by_seed)
    other = baseline[1][: len(predicted)]
    gains = right.astype(float) - (other == gold)
    change = {name: paired_change(gains[:, members]) for name, members in groups.items()}
    errors = {
        f"{LABELS[true]} as {LABELS[said]}": float(
            ((predicted[:, gold == true] == said).sum() - (other[:, gold == true] == said).sum()) / len(predicted)
        )
        for true, said in _MOVES
    }
    return NliScores(model, accuracy, by_seed, baseline[0], change, errors)


def paired_change(gains: Array) -> Change:
    """`gains` is [seeds, pairs]: 1 where only the model is right, and -1 where only the baseline is.

    The variance of the mean is that over the pairs plus that over the seeds, and the interval is Student's with
    Welch and Satterthwaite's degrees of freedom. With one seed it says nothing of how another training would do.
    """
    mean = float(gains.mean())
    parts = [
        (means.var(ddof=1) / len(means), len(means) - 1) for means in (gains.mean(0), gains.mean(1)) if means[1:].size
    ]
    variance = sum(part for part, _ in parts)
    if not variance:
        return Change(*[100 * mean] * 3)
    freedom = variance**2 / sum(part**2 / degrees for part, degrees in parts)
    margin = float(stats.t.ppf((1 + _CONFIDENCE) / 2, freedom) * np.sqrt(variance))
    return Change(100 * mean, 100 * (mean - margin), 100 * (mean + margin))


def moves(gold: Array, before: Array, after: Array, polarities: Sequence[set[str]]) -> list[Moved]:
    """Table 6. `polarities` are those of the knowledge found in each pair."""
    kinds = np.array([" and ".join(sorted(found, reverse=True)) or "none" for found in polarities])
    rows = []
    for kind in ("pos", "neg", "pos and neg", "none"):
        for old, new in _MOVES:
            moved = (kinds == kind) & (before == old) & (after == new)
            rows.append(Moved(kind, LABELS[old], LABELS[new], int(moved.sum()), int((gold[moved] == new).sum())))
    return rows
