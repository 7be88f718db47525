"""Natural logic (MacCartney and Manning 2009): what swapped concepts do to the label of a pair."""

import numpy as np

from kgplatform.knowledge.records import CONTRADICTION, ENTAILMENT, EQUAL, EXCLUSIVE, LABELS, LOGIC, NEUTRAL
from kgplatform.models.knowledge.operators import DOWN, UP
from kgplatform.models.knowledge.swaps import Swap
from kgplatform.runtime.arrays import Array


def project(label: str, swap: Swap) -> str:
    """The label of a pair, from the label that it would have with the same concept on both sides."""
    logic, (premise, hypothesis) = LOGIC[swap.link.fact.relation], swap.directions
    if logic == EQUAL or label == NEUTRAL:
        return label
    if logic == EXCLUSIVE:
        if label == ENTAILMENT:
            return CONTRADICTION if premise == hypothesis == UP else NEUTRAL
        return ENTAILMENT if (premise, hypothesis) == (UP, DOWN) else NEUTRAL
    onward, back = (UP, DOWN) if swap.link.forward else (DOWN, UP)  # where the premise's concept gives the other
    return label if premise == onward or hypothesis == (onward if label == ENTAILMENT else back) else NEUTRAL


def label_after(label: str, swaps: list[Swap]) -> str | None:
    """None if two swaps have no certain label together: one is exclusive, and something is negated or contradicted."""
    telling = [swap for swap in swaps if LOGIC[swap.link.fact.relation] != EQUAL]
    if len(telling) > 1 and any(LOGIC[swap.link.fact.relation] == EXCLUSIVE for swap in telling):
        if label == CONTRADICTION or any(swap.directions != (UP, UP) for swap in telling):
            return None
        return CONTRADICTION if label == ENTAILMENT else label
    for swap in swaps:
        label = project(label, swap)
    return label


def probabilities_after(probabilities: Array, swaps: list[Swap]) -> Array:
    """Each label's probability goes to the label that the swaps make of it."""
    after = [LABELS.index(label_after(label, swaps) or NEUTRAL) for label in LABELS]
    return np.bincount(after, probabilities, len(LABELS))
