"""Which questions are worth asking, learned from whether those that were asked had answers."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from kgplatform.runtime.arrays import Array

_FIRST = 2  # batches that are asked whatever they give
_STEPS = 30


def worth_asking(cues: Array, types: Sequence[str], outcomes: Array, least: float, batch: int) -> Array:
    """The next ones, as indexes. `outcomes` is 1, 0, or NaN for what was not asked.

    A logistic regression starts from equal weights on the cues, and learns these and a weight for each type.
    """
    asked, open_ = ~np.isnan(outcomes), np.flatnonzero(np.isnan(outcomes))
    if not len(open_):
        return open_
    kinds, kind = np.unique(types, return_inverse=True)
    inputs = np.c_[cues, np.ones(len(cues))].astype(np.float32)
    known = np.c_[inputs[asked], np.eye(len(kinds))[kind[asked]]]
    weights = prior = np.r_[np.ones(cues.shape[1]), -np.quantile(cues.sum(1), 0.95), np.zeros(len(kinds))]
    for _ in range(_STEPS):  # Newton's method, with the curvature's bound so that no step overshoots
        gradient = known.T @ (expit(known @ weights) - outcomes[asked]) + weights - prior
        weights = weights - np.linalg.solve(known.T @ known / 4 + np.eye(len(weights)), gradient)
    chances = expit(inputs[open_] @ weights[: inputs.shape[1]] + weights[inputs.shape[1] :][kind[open_]])
    best = np.argsort(-chances, kind="stable")[:batch]
    return np.asarray(open_[best if asked.sum() < _FIRST * batch else best[chances[best] >= least]])
