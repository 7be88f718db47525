"""The rules that every published Levy/Holt figure applies before it looks at a graph (Hosseini et al. 2018)."""

import re
from collections.abc import Collection
from functools import cache
from typing import Any

from kgplatform.entailment.records import ParsedTriple, Worded

_NEGATIONS = {"no", "not", "never"}
_KEPT = {"own", "do", "does", "doing"}


class Rules:
    def __init__(self, wordnet: Any, stop_words: Collection[str], transitive: Collection[str]) -> None:
        """`transitive` holds the verbs whose first VerbNet frame is."""
        self._wordnet, self._stop_words, self._transitive = wordnet, set(stop_words) - _KEPT, transitive
        self._lemma = cache(lambda word, kind: wordnet.morphy(word, kind) or word)

    def decide(
        self, triples: tuple[Worded, Worded], premise: ParsedTriple | None, hypothesis: ParsedTriple | None
    ) -> float | None:
        """1 or 0 by the first rule that fires, or None to leave the row to a graph."""
        if self._lemma_baseline(*triples):
            return 1.0
        if not (premise and hypothesis):
            return None
        first, second = (parse.predicate.removeprefix("NEG__") for parse in (premise, hypothesis))
        polarities_agree = (first == premise.predicate) == (second == hypothesis.predicate)
        if self.swapped(premise, hypothesis):
            return 0.0 if premise.predicate == hypothesis.predicate and _words(first)[0] in self._transitive else None
        if _active(first) == _active(second):
            return float(polarities_agree)
        return 0.0 if polarities_agree and self._antonyms(_words(first), _words(second)) else None

    def swapped(self, premise: ParsedTriple, hypothesis: ParsedTriple) -> bool:
        (p1, p2), (h1, h2) = ([self._lemma(word, "n") for word in side.arguments] for side in (premise, hypothesis))
        return bool(h1 != p1 and (h1 == p2 or h2 == p1))

    def _lemma_baseline(self, premise: Worded, hypothesis: Worded) -> bool:
        first, second = (self._lemmas(triple.relation, "v") for triple in (premise, hypothesis))
        return (
            any(self._wordnet.synsets(word, "v") for word in set(first) & set(second))
            and set(second) - self._stop_words <= set(first)
            and (_passive(first) == _passive(second)) == self._aligned(premise, hypothesis)
            and _NEGATIONS.isdisjoint(first) == _NEGATIONS.isdisjoint(second)
        )

    def _aligned(self, premise: Worded, hypothesis: Worded) -> bool:
        (p1, p2), (h1, h2) = (
            [set(self._lemmas(argument, "n")) - self._stop_words for argument in triple.arguments]
            for triple in (premise, hypothesis)
        )
        return h2 == p2 or (h2 != p1 and p2 != h1)

    def _lemmas(self, text: str, kind: str) -> list[str]:
        return [self._lemma(word, kind) for word in text.lower().split()]

    def _antonyms(self, first: list[str], second: list[str]) -> bool:
        differing = {(a, b) for a, b in zip(first, second, strict=False) if a != b}
        return len(first) == len(second) and all(b == self._antonym(a) or a == self._antonym(b) for a, b in differing)

    def _antonym(self, word: str) -> str | None:
        """The first antonym of the first sense."""
        lemmas = self._wordnet.lemmas(word)[:1]
        return next((str(antonym.name()) for lemma in lemmas for antonym in lemma.antonyms()), None)


def _passive(lemmas: list[str]) -> bool:
    return "by" in lemmas and ("be" in lemmas or len(lemmas) == 2)


def _active(predicate: str) -> str:
    return re.sub(r"^\((.+)\.2,\1\.by\.2\)$", r"(\1.1,\1.2)", predicate)


def _words(predicate: str) -> list[str]:
    return re.split(r"[.,]", predicate.strip("()"))
