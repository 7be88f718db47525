"""Precision-recall curves, and the areas under them that work on entailment graphs reports. They are not comparable."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from kgplatform.links.ranking import Estimate
from kgplatform.runtime.arrays import Array

_DRAWS = 50
_RESAMPLES = 300
_DIRECTIONAL_RECALL = 0.33


class Curve(NamedTuple):
    """A point for each distinct score, from the highest down."""

    recall: Array
    precision: Array

    @classmethod
    def of(cls, labels: Array, scores: Array) -> Curve:
        order = np.argsort(-scores, kind="stable")
        ends = np.flatnonzero(np.diff(scores[order], append=-np.inf))
        hits = np.cumsum(labels[order])[ends]
        return cls(hits / max(hits[-1], 1), hits / (ends + 1))

    def area(self, kept: Array) -> float:
        return float(np.trapezoid(self.precision[kept], self.recall[kept]))


def area_h(labels: Array, scores: Array) -> float:
    """Hosseini et al.: the points with precision of at least 0.5. Nothing left of the first point counts."""
    curve = Curve.of(labels, scores)
    return curve.area(curve.precision >= 0.5)


def area_c(labels: Array, scores: Array, draws: int = _DRAWS) -> float:
    """Chen et al.: the same after ties at 0 and at 1 are broken at random, so that the curve starts near recall 0."""
    return float(np.mean([area_h(labels, drawn) for drawn in _untied(scores, draws)]))


def _untied(scores: Array, draws: int) -> Iterator[Array]:
    random, scores = np.random.default_rng(0), scores.astype(np.float64)
    for _ in range(draws if np.isin(scores, (0, 1)).any() else 1):
        yield scores + random.random(len(scores)) * (1e-6 * (scores == 0) - 1e-7 * (scores == 1))


def area_n(labels: Array, scores: Array) -> float:
    """Li et al. (2022): the area above chance, from the point (0, 1), as a share of the most there could be.

    A constant scorer gets 0.5, so read it beside average precision.
    """
    curve, chance = Curve.of(labels, scores), labels.mean()
    gain = np.maximum(np.r_[1, curve.precision] - chance, 0)
    return float(np.trapezoid(gain, np.r_[0, curve.recall]) / (1 - chance))


def area_to_a_third(labels: Array, scores: Array) -> float:
    """The COOCE paper's Table 4: the area for recall up to 0.33, where chance on a balanced set gives 0.165.

    Ties are broken as for convention C. The curve is held level left of its first point, and cut at that recall.
    """
    areas = []
    for recall, precision in (Curve.of(labels, drawn) for drawn in _untied(scores, _DRAWS)):
        before = recall < _DIRECTIONAL_RECALL
        heights = np.r_[precision[0], precision[before], np.interp(_DIRECTIONAL_RECALL, recall, precision)]
        areas.append(np.trapezoid(heights, np.r_[0, recall[before], _DIRECTIONAL_RECALL]))
    return float(np.mean(areas))


def average_precision(labels: Array, scores: Array) -> float:
    """Tied rows enter together, so a constant scorer gets the share of positives."""
    recall, precision = Curve.of(labels, scores)
    return float(np.diff(recall, prepend=0) @ precision)


def paired_gain(measure: Callable[[Array, Array], float], labels: Array, scores: Array, baseline: Array) -> Estimate:
    """How far one scorer is above another, with a 95% interval from resampling the rows for both at once."""
    random = np.random.default_rng(0)
    samples = [np.arange(len(labels)), *(random.integers(len(labels), size=len(labels)) for _ in range(_RESAMPLES))]
    gain, *others = (measure(labels[s], scores[s]) - measure(labels[s], baseline[s]) for s in samples)
    return Estimate(gain, *map(float, np.quantile(others, [0.025, 0.975])))
