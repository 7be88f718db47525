"""Whether an answer is right, and precision, recall and F1 over many."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from kgplatform.answers.records import Gold

WRONG, UNMARKED = -1, -2
_SPARE_WORDS = 4


class Marks(NamedTuple):
    right: int = 0  # entities
    wrong: int = 0  # answers
    expected: int = 0

    @classmethod
    def total(cls, each: Iterable[Marks]) -> Marks:
        return cls(*map(sum, zip(*each, strict=True)))

    @property
    def precision(self) -> float:
        return self.right / max(self.right + self.wrong, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.expected, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.right + self.wrong + self.expected, 1)


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def matches(answer: str, spellings: Iterable[str]) -> bool:
    """Whether it holds one of the spellings, and few other words."""
    own = words(answer)
    return any(
        0 <= len(own) - len(some) <= _SPARE_WORDS and f" {' '.join(some)} " in f" {' '.join(own)} "
        for some in map(words, spellings)
    )


def mark(gold: Gold, answer: str, document: str, text_of: Callable[[str], str]) -> list[int]:
    """The right entities that an answer matches; or WRONG; or UNMARKED, as for another document with the same name."""
    if found := [i for i, spellings in enumerate(gold.answers) if matches(answer, spellings)]:
        return found
    names = [end for end in (gold.triple or ())[::2] if end != "?"]
    elsewhere = gold.document not in (None, document) and any(
        name.lower() in text_of(document).lower() for name in names
    )
    return [UNMARKED if elsewhere or any(matches(answer, spellings) for spellings in gold.ignore) else WRONG]


def marks_of(gold: Gold, marked: Sequence[list[int]]) -> Marks:
    return Marks(len({i for some in marked for i in some if i >= 0}), marked.count([WRONG]), len(gold.answers))
