"""CaRB's scoring of open information extraction (Bhardwaj, Aggarwal and Mausam 2019)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

type Phrases = tuple[str, str, str]  # first argument, relation, the other arguments

_FORMS_OF_BE = ("be", "is", "am", "are", "was", "were", "been", "being")
_SAYING = ("said", "told", "added", "adds", "says")


class CarbScores(NamedTuple):
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall) if self.recall else 0.0


def match(gold: Phrases, found: Phrases) -> CarbScores:
    """Words shared slot by slot, over the words found and over the gold words."""
    scores = _match(gold, found)
    if any(verb in gold[1] for verb in _SAYING):
        return max(scores, _match(gold, (found[2], found[1], found[0])))
    return scores


def _match(gold: Phrases, found: Phrases) -> CarbScores:
    wanted, got = ([Counter(slot.split()) for slot in triple] for triple in (gold, found))
    shared = [(one & other).total() for one, other in zip(wanted, got, strict=True)]
    if (got[1] - wanted[1])["be"] and any((wanted[1] - got[1])[form] for form in _FORMS_OF_BE):
        shared[1] += 1
    if not shared[1]:
        return CarbScores(0.0, 0.0)
    sizes = [sum(slot.total() for slot, asked in zip(triple, wanted, strict=True) if asked) for triple in (got, wanted)]
    return CarbScores(sum(shared) / sizes[0], sum(shared) / sizes[1])


def score(gold: Mapping[str, Sequence[Phrases]], found: Mapping[str, Sequence[Phrases]]) -> CarbScores:
    """Recall takes each gold tuple's best match; precision pairs found and gold one to one, best first."""
    precision = recall = 0.0
    for sentence, tuples in gold.items():
        table = [[match(wanted, triple) for triple in found.get(sentence, [])] for wanted in tuples]
        recall += sum(max((cell.recall for cell in row), default=0) for row in table)
        cells = [(cell.precision, i, j) for i, row in enumerate(table) for j, cell in enumerate(row)]
        while cells:
            best, row, column = max(cells, key=lambda cell: cell[0])
            precision += best
            cells = [cell for cell in cells if cell[1] != row and cell[2] != column]
    return CarbScores(
        precision / max(sum(len(found.get(sentence, [])) for sentence in gold), 1),
        recall / max(sum(map(len, gold.values())), 1),
    )
