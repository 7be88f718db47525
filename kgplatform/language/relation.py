"""The form of a relation: readable text, made of an optional marker and a base."""

import re
from functools import lru_cache
from typing import NamedTuple

MODALS = frozenset("can could may might must shall should will would".split())
GERUND_PREPOSITIONS = frozenset("of with on for from about in".split())
OWNING = ("own", "have", "hold", "control", "possess")
_HEDGES = MODALS | {"allegedly", "reportedly"}
_NEGATION = re.compile(r"not|no|never|cannot|\w+n['’]t")
_REFUSAL = re.compile(r"\b(fail|refus|declin|forg[eo]t|neglect|unable|unwilling|unlikely|forbid|ceas|less\b|least\b)")
_STAKE = re.compile(r"\b(invest|stake|investment|interest|share|holding|shareholder|pct) (in|of)$")
_OWNERSHIP = frozenset("buy acquire purchase own control hold have take get obtain possess sell".split())

ASSERTED, UNREALISED, NEGATED = 0, 1, 2


class Relation(NamedTuple):
    """`agree to buy` has the marker `agree to` and the base `buy`. What the text asserts has no marker."""

    marker: str
    base: str

    @property
    def text(self) -> str:
        return f"{self.marker} {self.base}".lstrip()

    @property
    def standing(self) -> int:
        marker = self.marker.lower()
        if not marker:
            return ASSERTED
        return NEGATED if _REFUSAL.search(marker) or any(map(_NEGATION.fullmatch, marker.split())) else UNREALISED

    @property
    def partial(self) -> bool:
        """About a stake in the object, such as `buy stake in`."""
        return bool(_STAKE.search(self.base))

    @property
    def whole(self) -> bool:
        """About owning all of the object, such as `buy` or `take control of`."""
        return self.base in _OWNERSHIP or self.base.endswith((" over", " control of", " owner of", " parent of"))

    @property
    def holding(self) -> bool:
        """About having the object now, such as `own`."""
        return self.base in OWNING or self.base.endswith((" owner of", " parent of"))


class Oriented(NamedTuple):
    """Relation text, and whether its subject and object are the other way round from those at hand."""

    text: str
    reversed: bool


@lru_cache(maxsize=1 << 16)
def parse_relation(text: str) -> Relation:
    """Split relation text. The marker runs to the last word that governs a verb, and on over any modals."""
    words = text.split()
    lower = [word.lower() for word in words[:-1]]
    cut = max((i + 1 for i, word in enumerate(lower) if _ends_marker(word, words[i + 1], i)), default=0)
    while cut < len(lower) and (lower[cut] in _HEDGES or lower[max(cut - 1, 0) : cut + 1] == ["no", "longer"]):
        cut += 1
    return Relation(" ".join(words[:cut]), " ".join(words[cut:]))


def _ends_marker(word: str, following: str, position: int) -> bool:
    """`not buy`, `agree to buy`, `be accused of buying`."""
    governs = word == "to" or (word in GERUND_PREPOSITIONS and following.endswith("ing"))
    return (governs and position > 0) or bool(_NEGATION.fullmatch(word))


def may_lead_to(premise: Relation, hypothesis: Relation) -> bool:
    """Whether an edge, prediction or answer may go from one relation to the other.

    A plan, a denial and the deed share entity pairs, so statistics link them, and NLI models accept "agreed to buy"
    as "bought". Inference therefore stays within one standing, and never turns a stake into ownership.
    """
    return premise.standing == hypothesis.standing and not (premise.partial and hypothesis.whole)
