"""Scores as probabilities: that a relation is the next to be stated of an entity pair."""

from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from kgplatform.models.links.top import top_columns
from kgplatform.runtime.arrays import Array

CANDIDATES = 5


def shares(scores: Array) -> Array:
    """Each relation's share of its row's scores. Observed relations are marked negative, and get none."""
    scores = np.maximum(scores, 0)
    found: Array = scores / np.maximum(scores.sum(1, keepdims=True), 1e-30)
    return found


def top_candidates(scores: Array, targets: Array) -> tuple[Array, Array]:
    """The shares of each row's best few relations, and whether each is the row's target."""
    best = top_columns(scores, CANDIDATES)
    unobserved = np.take_along_axis(scores, best, 1) >= 0
    return np.take_along_axis(shares(scores), best, 1)[unobserved], (best == targets[:, None])[unobserved]


class Calibration(NamedTuple):
    """Platt scaling of a share's log-odds."""

    slope: float = 1.0
    offset: float = 0.0

    @classmethod
    def fit(cls, found: Array, right: Array) -> Calibration:
        """A weak pull towards the identity keeps the fit finite on few cases."""
        odds = _log_odds(found)

        def loss(point: Array) -> float:
            logits = point[0] * odds + point[1]
            return float((np.logaddexp(0, logits) - right * logits).sum() + ((point - cls()) ** 2).sum())

        return cls(*optimize.minimize(loss, cls()).x.tolist())

    def probability(self, found: Array) -> Array:
        probability: Array = special.expit(self.slope * _log_odds(found) + self.offset)
        return probability


def _log_odds(found: Array) -> Array:
    odds: Array = special.logit(np.clip(found.astype(np.float64), 1e-6, 1 - 1e-6))
    return odds
