"""What chains of IsA rows imply. A chain keeps to one sense of each word, or else everything would be everything."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

from kgplatform.core.knowledge import USER, WORDNET, Fact

USUAL = 0.3  # the least share of a word's uses that makes a sense one of its usual ones

Reach = dict[str, tuple[str, int]]  # where the user's rows lead from a word: concept -> IsA or Synonym, and the steps


class Taxonomy:
    """WordNet's nouns above some words, and the user's own chains into them."""

    def __init__(
        self,
        senses: Mapping[str, dict[str, float]],
        parents: Mapping[str, Sequence[str]],
        taught: Mapping[str, Reach],
        polarity: Callable[[str, str], str | None],
    ) -> None:
        self._senses, self._parents, self._taught, self._polarity = senses, parents, taught, polarity
        self._above = cache(self._climb)
        self._kinds = cache(self._kinds_of)
        self._families = cache(self._families_of)

    def between(self, heads: Iterable[str], tails: Iterable[str]) -> Iterator[Fact]:
        """IsA at any distance, and Synonym. Between WordNet's words, each is given for its likeliest sense."""
        tails = list(tails)
        meant = _inverted(tails, lambda tail: self._senses.get(tail, ()))
        for head in heads:
            taught, kinds = self._taught.get(head), self._kinds(head)
            best: dict[tuple[str, str], tuple[float, int]] = {}
            for sense in kinds.keys() & meant.keys():
                share, steps = kinds[sense]
                for tail in meant[sense]:
                    key = (tail, "IsA" if steps else "Synonym")
                    likely = share if steps else min(share, self._senses[tail][sense])
                    best[key] = max(best.get(key, (0.0, 0)), (likely, -steps))
            for tail in filter(taught.__contains__, tails) if taught else ():
                best[tail, self._taught[head][tail][0]] = (1.0, -self._taught[head][tail][1])
            source = USER if taught else WORDNET
            for (tail, relation), (share, steps) in sorted(best.items()):
                if tail != head and (polarity := self._polarity(source, relation)):
                    yield Fact(head, relation, tail, source, polarity, 1.0, max(-steps, 1), None if taught else share)

    def siblings(self, heads: Iterable[str], tails: Iterable[str]) -> Iterator[Fact]:
        """Co-hyponyms: words whose usual senses differ and have one parent. Stored, they would be millions of rows."""
        if polarity := self._polarity(WORDNET, "CoHyponym"):
            members = _inverted(tails, self._families)
            for head in heads:
                for tail in sorted({tail for kind in self._families(head) for tail in members.get(kind, ())}):
                    if self._senses[head].keys().isdisjoint(self._senses[tail]):
                        yield Fact(head, "CoHyponym", tail, WORDNET, polarity, steps=2)

    def _kinds_of(self, word: str) -> dict[str, tuple[float, int]]:
        """Every sense at or above the word's, with the share of its likeliest sense that leads there, and the steps."""
        starts = [(share, 0, sense) for sense, share in self._senses.get(word, {}).items()]
        for other, (_, steps) in self._taught.get(word, {}).items():
            shares = self._senses.get(other, {})
            usual = min(USUAL, max(shares.values(), default=0))
            starts += [(1.0, steps, sense) for sense, share in shares.items() if share >= usual]
        kinds: dict[str, tuple[float, int]] = {}
        for share, before, sense in sorted(starts):
            kinds |= {kind: (share, before + steps) for kind, steps in self._above(sense).items()}
        return kinds

    def _climb(self, sense: str) -> dict[str, int]:
        above: dict[str, int] = {}
        level, steps = {sense}, 0
        while level:
            above |= dict.fromkeys(level, steps)
            level = {parent for child in level for parent in self._parents.get(child, ())} - above.keys()
            steps += 1
        return above

    def _families_of(self, word: str) -> set[str]:
        usual = (sense for sense, share in self._senses.get(word, {}).items() if share >= USUAL)
        return {parent for sense in usual for parent in self._parents.get(sense, ())}


def _inverted(words: Iterable[str], keys: Callable[[str], Iterable[str]]) -> dict[str, list[str]]:
    index = defaultdict(list)
    for word in words:
        for key in keys(word):
            index[key].append(word)
    return index
