"""Ranking metrics. Each is its expected value when ties are broken at random, so a constant scorer gains nothing."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kgplatform.runtime.arrays import Array


class Estimate(NamedTuple):
    """A mean, with its 95% bootstrap interval."""

    value: float
    low: float
    high: float


def average_precisions(scores: Array, positives: sparse.csr_array, own: Array) -> Array:
    """[2, rows]: with each row's own column forced to the top, as in the COOCE paper; and with it left out.

    The second is NaN for a row that has no other positive. Ties follow McSherry and Najork (2008).
    """
    scores = scores.copy()
    scores[np.arange(len(own)), own] = -np.inf
    ordered, harmonic = np.sort(scores, axis=1), _harmonic(scores.shape[1] + 1)
    found = np.full((2, len(own)), [[1.0], [np.nan]])
    for i in range(len(own)):
        columns = positives.indices[positives.indptr[i] : positives.indptr[i + 1]]
        values = np.sort(scores[i, columns[columns != own[i]]])
        if len(values):
            above, tied = _above_and_tied(ordered[i], values)
            hits_above, hits_tied = _above_and_tied(values, values)
            density = (hits_tied - 1) / np.maximum(tied - 1, 1)
            for forced in (0, 1):
                span = harmonic[above + forced + tied] - harmonic[above + forced]
                precisions = density + (hits_above + forced + 1 - density * (above + forced + 1)) * span / tied
                found[1 - forced, i] = (precisions.sum() + forced) / (len(values) + forced)
    return found


def reciprocal_ranks(scores: Array, targets: Array, k: int = 10) -> Array:
    """[2, rows]: the reciprocal rank of each row's target, and whether it is among the first k."""
    wanted = scores[np.arange(len(targets)), targets][:, None]
    above, tied = (scores > wanted).sum(1), (scores == wanted).sum(1)
    harmonic = _harmonic(scores.shape[1])
    return np.stack([(harmonic[above + tied] - harmonic[above]) / tied, np.clip((k - above) / tied, 0, 1)])


def estimate(values: Array, groups: Array, draws: int = 1000) -> Estimate:
    """The mean of the values that are not NaN. Whole groups are resampled: a pair's mentions go together."""
    known = ~np.isnan(values)
    group = np.unique(groups[known], return_inverse=True)[1]
    sums, counts = np.bincount(group, values[known]), np.bincount(group)
    if not len(counts):
        return Estimate(0.0, 0.0, 0.0)
    random = np.random.default_rng(0)
    samples = (random.integers(len(counts), size=len(counts)) for _ in range(draws))
    low, high = np.quantile([sums[sample].sum() / counts[sample].sum() for sample in samples], [0.025, 0.975])
    return Estimate(float(sums.sum() / counts.sum()), float(low), float(high))


def _above_and_tied(ordered: Array, values: Array) -> tuple[Array, Array]:
    right = ordered.searchsorted(values, "right")
    return len(ordered) - right, right - ordered.searchsorted(values, "left")


@lru_cache(maxsize=8)
def _harmonic(count: int) -> Array:
    return np.concatenate([[0], np.cumsum(1 / np.arange(1, count + 1))])
