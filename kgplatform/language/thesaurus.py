"""What WordNet says of two verbs: whether one is the other, a way of doing it, or its opposite."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

type Senses = dict[int, float]  # a synset's number, and the share of the verb's uses that it has


@dataclass(frozen=True)
class Thesaurus:
    verbs: dict[str, list[tuple[int, float]]]  # with phrasal ones, such as "take over"
    above: list[list[int]]  # for each synset, those that it entails, causes or is a kind of, at any distance
    opposite: list[list[int]]
    uses: dict[str, int]  # how often a word, of any class, was tagged in SemCor
    derived: dict[str, list[str]]  # the words formed from a word, and those it was formed from

    def senses(self, words: list[str]) -> Senses:
        """Of the verb that starts a relation. A phrasal verb keeps its plain senses, at half their weight."""
        plain = dict(self.verbs.get(words[0], ())) if words else {}
        phrasal = next(filter(None, (self.verbs.get(" ".join(words[:n])) for n in (3, 2) if len(words) >= n)), None)
        return {**{sense: share / 2 for sense, share in plain.items()}, **dict(phrasal)} if phrasal else plain

    def synonymy(self, premise: Senses, hypothesis: Senses) -> float:
        return _strongest(premise, hypothesis, lambda sense: [sense])

    def hypernymy(self, premise: Senses, hypothesis: Senses) -> float:
        return _strongest(premise, hypothesis, self.above.__getitem__)

    def antonymy(self, premise: Senses, hypothesis: Senses) -> float:
        return _strongest(premise, hypothesis, self.opposite.__getitem__)

    def entailed(self, premise: Senses) -> dict[str, float]:
        """The synonyms and hypernyms of a verb, each with the strength of the link."""
        found: dict[str, float] = {}
        for sense, share in premise.items():
            for verb, other in (member for to in (sense, *self.above[sense]) for member in self._members[to]):
                found[verb] = max(found.get(verb, 0), _strength(share, other))
        return found

    @cached_property
    def _members(self) -> list[list[tuple[str, float]]]:
        members: list[list[tuple[str, float]]] = [[] for _ in self.above]
        for verb, senses in self.verbs.items():
            for sense, share in senses:
                members[sense].append((verb, share))
        return members


def _strongest(premise: Senses, hypothesis: Senses, linked: Callable[[int], Iterable[int]]) -> float:
    pairs = ((share, hypothesis[to]) for sense, share in premise.items() for to in linked(sense) if to in hypothesis)
    return max((_strength(*pair) for pair in pairs), default=0.0)


def _strength(one: float, other: float) -> float:
    """1 for a link between two verbs' only senses. It falls slowly, since a rare sense may be the one in use."""
    return float((one * other) ** 0.25)
