"""What chains of IsA rows imply. A chain keeps to one sense of each word, or else everything would be everything."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

from kgplatform.knowledge.records import USER, WORDNET, Fact, Partners, Reach

USUAL = 0.3  # the least share of a word's uses that makes a sense one of its usual ones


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

    def facts(self, partners: Partners) -> Iterator[Fact]:
        """Between each word and its partners: IsA at any distance, Synonym, and CoHyponym."""
        meant = _inverted(partners, lambda word: self._senses.get(word, ()))
        members = _inverted(partners, self._families)
        for head, tails in partners.items():
            source = USER if head in self._taught else WORDNET
            for (tail, relation), (share, steps) in self._links(head, tails, meant).items():
                if tail != head and (polarity := self._polarity(source, relation)):
                    sense = share if source == WORDNET else None
                    yield Fact(head, relation, tail, source, polarity, 1.0, max(steps, 1), sense)
            # Co-hyponyms have one parent above their usual senses. Stored, they would be millions of rows.
            if polarity := self._polarity(WORDNET, "CoHyponym"):
                for tail in {tail for kind in self._families(head) for tail in members[kind] & tails}:
                    if head < tail and self._senses[head].keys().isdisjoint(self._senses[tail]):
                        yield Fact(head, "CoHyponym", tail, WORDNET, polarity, steps=2)

    def _links(self, head: str, tails: set[str], meant: Partners) -> dict[tuple[str, str], tuple[float, int]]:
        """For each tail and relation, the share of the likeliest sense that gives it, and the steps."""
        links = []
        for sense, (share, steps) in self._kinds_of(head).items():
            for tail in meant[sense] & tails if sense in meant else ():
                likely = share if steps else min(share, self._senses[tail][sense])
                links.append((likely, -steps, tail, "IsA" if steps else "Synonym"))
        links += [
            (1.0, -steps, tail, name) for tail, (name, steps) in self._taught.get(head, {}).items() if tail in tails
        ]
        return {(tail, relation): (share, -steps) for share, steps, tail, relation in sorted(links)}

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

    def _families(self, word: str) -> set[str]:
        usual = (sense for sense, share in self._senses.get(word, {}).items() if share >= USUAL)
        return {parent for sense in usual for parent in self._parents.get(sense, ())}


def _inverted(words: Iterable[str], keys: Callable[[str], Iterable[str]]) -> Partners:
    index = defaultdict(set)
    for word in words:
        for key in keys(word):
            index[key].add(word)
    return index
