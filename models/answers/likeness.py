"""How near the words of a text are to those of a question, by WordNet and by small vectors."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

import numpy as np

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.phrases import content_words
from kgplatform.language.thesaurus import Thesaurus
from kgplatform.runtime.arrays import Array

_MOST_KEPT = 50_000  # vectors
_KIN = 0.45
_DERIVED, _ENTAILED = 0.9, 0.8  # the most that such a word counts for


class Likeness:
    def __init__(self, vectors: Callable[[Sequence[str]], Array], lexicon: Lexicon, thesaurus: Thesaurus) -> None:
        self._compute, self._lexicon, self._thesaurus = vectors, lexicon, thesaurus
        self._vectors: dict[str, Array] = {}
        self.lemma = lru_cache(maxsize=1 << 17)(self._lemma)
        self.related = lru_cache(maxsize=1 << 12)(self._related)

    def lemmas(self, text: str) -> list[str]:
        return list(dict.fromkeys(map(self.lemma, content_words(text))))

    def kin(self, lemma: str) -> list[str]:
        """The word, and those that are related enough to be searched for."""
        return [word for word, near in self.related(lemma).items() if near >= _KIN]

    def weight(self, lemma: str) -> float:
        """Rare words weigh more."""
        return 1 / (1 + math.log1p(self._thesaurus.uses.get(lemma, 0)) / 4)

    def of(self, asked: Sequence[str], texts: Iterable[str]) -> Array:
        """For each text, the weighted mean over the asked lemmas of their likeness to its nearest word."""
        nearest = self._nearest(asked, texts)
        return np.asarray(nearest @ (weights := np.array([*map(self.weight, asked)])) / (weights.sum() or 1))

    def rare(self, asked: Sequence[str], texts: Iterable[str]) -> list[float]:
        """The same, where a lemma weighs more the fewer of these texts have it."""
        nearest = self._nearest(asked, texts) ** 2
        weights = np.log((len(nearest) + 2) / (nearest.sum(0) + 1))
        return list((nearest @ weights / (weights.sum() or 1)).tolist())

    def _nearest(self, asked: Sequence[str], texts: Iterable[str]) -> Array:
        """[texts, asked]"""
        each = [self.lemmas(text) or [""] for text in texts]
        if not asked or not each:
            return np.zeros((len(each), len(asked)))
        words, where = np.unique([word for some in each for word in some], return_inverse=True)
        vectors = self._known([*asked, *(listed := words.tolist())])
        near = np.maximum(vectors[len(asked) :] @ vectors[: len(asked)].T, 0)  # [words, asked]
        near = np.maximum(near, np.array([[self.related(lemma).get(word, 0) for word in listed] for lemma in asked]).T)
        return np.asarray(np.maximum.reduceat(near[where], np.cumsum([0, *map(len, each[:-1])])))

    def _lemma(self, word: str) -> str:
        noun = self._lexicon.noun_lemma(word)
        listed = word in self._lexicon.verbs or (word in self._lexicon.nouns and not word.endswith(("ed", "ing", "s")))
        return (
            noun
            if noun != word or (listed and word not in self._lexicon.irregular_verbs)
            else self._lexicon.verb_lemma(word)
        )

    def _related(self, lemma: str) -> dict[str, float]:
        """The word, its synonyms and hypernyms as a verb, and what is formed from these."""
        entailed = self._thesaurus.entailed(self._thesaurus.senses([lemma]))
        found = {verb: _ENTAILED * strength for verb, strength in entailed.items() if " " not in verb} | {lemma: 1.0}
        derived = {
            other: _DERIVED * near
            for word, near in sorted(found.items(), key=lambda item: item[1])
            for other in self._thesaurus.derived.get(word, ())
        }
        return {word: max(found.get(word, 0), derived.get(word, 0)) for word in found | derived}

    def _known(self, words: list[str]) -> Array:
        kept = self._vectors = self._vectors if len(self._vectors) < _MOST_KEPT else {}
        if new := list({word for word in words if word not in kept}):
            kept.update(zip(new, self._compute(new), strict=True))
        return np.array([kept[word] for word in words])
