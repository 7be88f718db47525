"""Soft transitivity, after Chen et al. (2022): a -> b and b -> c support a -> c."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from kgplatform.entailment.records import Implication

_EPOCHS = 5
_STEP = 0.05
_STEEPEST = 5.0


def chains(scores: Mapping[Implication, float], least: float) -> Iterator[tuple[Implication, Implication, Implication]]:
    """Each a -> b and b -> c that both score above `least`, with the a -> c that they imply."""
    onward: dict[str, list[Implication]] = defaultdict(list)
    for edge, score in scores.items():
        if score > least:
            onward[edge.premise].append(edge)
    for first in (edge for edges in onward.values() for edge in edges):
        for second in onward.get(first.hypothesis, ()):
            implied = Implication(first.premise, second.hypothesis, first.reversed != second.reversed)
            if implied != Implication(first.premise, first.premise, False):
                yield first, second, implied


def soft_transitivity(scores: Mapping[Implication, float], least: float) -> dict[Implication, float]:
    """Gradient steps on sum (w - w0)^2 - sum w_ab w_bc ln w_ac, their loss L3, over chains with w_ab w_bc > w_ac.

    A chain counts only if its a -> c has a score: here a missing edge was never asked about, and is no evidence.
    Each edge follows the mean of its chains, since their sum would grow with the size of a cluster.
    """
    index = {edge: i for i, edge in enumerate(scores)}
    found = [[index[ab], index[bc], index[ac]] for ab, bc, ac in chains(scores, least) if ac in index]
    members = np.array(found, np.int64).reshape(-1, 3).T
    start = np.array(list(scores.values()))
    shares, current = np.maximum(np.bincount(members.ravel(), minlength=len(start)), 1), start
    for _ in range(_EPOCHS):
        ab, bc, ac = np.maximum(current[members], 1e-10)
        broken = (ab > least) & (bc > least) & (ab * bc > ac)
        slopes = np.clip([-bc * np.log(ac), -ab * np.log(ac), -ab * bc / ac], -_STEEPEST, _STEEPEST) * broken
        gradient = 2 * (current - start) + np.bincount(members.ravel(), slopes.ravel(), len(start)) / shares
        current = np.clip(current - _STEP * gradient, 0, 1)
    return dict(zip(scores, current.tolist(), strict=True))
