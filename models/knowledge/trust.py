"""How far a stored row may overrule the checkpoint: most where the checkpoint is known to fail."""

from collections.abc import Callable

import numpy as np

from kgplatform.knowledge.records import CONTRADICTION, LABELS, USER, WORDNET, Fact
from kgplatform.models.knowledge.monotonicity import UP
from kgplatform.models.knowledge.terms import Spotter
from kgplatform.runtime.arrays import Array

# A HINT only tips a close call, and a DOUBTFUL row cannot undo a contradiction.
HINT, DOUBTFUL, SURE, TAUGHT = range(4)

_LIKELY_SENSE, _MAIN_SENSE = 0.1, 0.5
_HINT_SHARE = 0.3


def trust_in(fact: Fact, spotter: Spotter) -> int:
    """By the row alone."""
    if fact.source != WORDNET and (spotter.is_new(fact.head) or spotter.is_new(fact.tail)):
        return TAUGHT if fact.source == USER else SURE
    if fact.sense is not None:
        return SURE if fact.sense >= _LIKELY_SENSE else DOUBTFUL
    return SURE if fact.source == USER or (fact.source, fact.relation) == (WORDNET, "Antonym") else HINT


def trust_beside(fact: Fact, directions: tuple[int, int], knows: Callable[[str], bool]) -> int:
    """The most trust that a row can have beside a checkpoint that knows both its words.

    Such a checkpoint gets synonyms and antonyms right, and kinds too until they are negated. Where it then differs
    from WordNet, people mostly side with it: a woman is "a lady" to them, and a boy is not "a man".
    """
    if fact.source != WORDNET or not (knows(fact.head) and knows(fact.tail)):
        return TAUGHT
    if fact.relation != "IsA" or fact.sense is None:
        return HINT
    if directions != (UP, UP):
        return SURE
    return DOUBTFUL if fact.steps > 1 and fact.sense >= _MAIN_SENSE else HINT


def share(trust: int, first: Array) -> float:
    """The second reading's share beside the probabilities of the first; 0 where it could not change the label."""
    if trust >= SURE:
        return 1.0
    part = _HINT_SHARE if trust == HINT else 1 - float(first[LABELS.index(CONTRADICTION)])
    second, best = np.sort(first)[-2:]
    return part if part > (1 - part) * (best - second) else 0.0
