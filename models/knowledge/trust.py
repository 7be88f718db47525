"""How far a stored row may overrule the checkpoint: most where the checkpoint is known to fail."""

from collections.abc import Callable

import numpy as np

from kgplatform.knowledge.records import CONTRADICTION, LABELS, LOGIC, NARROWER, USER, WORDNET, Fact
from kgplatform.models.knowledge.operators import UP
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


def trust_at(fact: Fact, directions: tuple[int, int], trust: int, knows: Callable[[str], bool]) -> int:
    """What becomes of a row's trust in its sentences, beside a checkpoint that may know both its words.

    Such a checkpoint gets synonyms and antonyms right, and kinds too until they are negated. Where it then differs
    from WordNet, people mostly side with it: a woman is "a lady" to them, and a boy is not "a man".
    """
    if LOGIC[fact.relation] == NARROWER and directions != (UP, UP):
        return max(trust, SURE)
    if fact.source != WORDNET or not (knows(fact.head) and knows(fact.tail)):
        return trust
    far = fact.relation == "IsA" and fact.steps > 1 and (fact.sense or 0) >= _MAIN_SENSE
    return min(trust, DOUBTFUL if far else HINT)


def share(trust: int, first: Array) -> float:
    """The second reading's share beside the probabilities of the first; 0 where it could not change the label."""
    if trust >= SURE:
        return 1.0
    part = _HINT_SHARE if trust == HINT else 1 - float(first[LABELS.index(CONTRADICTION)])
    second, best = np.sort(first)[-2:]
    return part if part > (1 - part) * (best - second) else 0.0
