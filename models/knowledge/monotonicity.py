"""Whether a word may give way to a wider one, as in "has a dog", or to a narrower one, as in "has no dog".

Each of some trigger words turns the direction round for a stretch of the words after it. Where that stretch ends is
told from function words and verb forms, with no parse.
"""

from collections.abc import Iterator, Sequence

from kgplatform.language.lexicon import Lexicon

UP, DOWN, NEITHER = range(3)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NO_ONE = _words("no nobody none nothing neither few no-one")
_NEGATIONS = _NO_ONE | _words("not never cannot nowhere rarely seldom hardly scarcely barely impossible unable")
_DENYING_VERBS = _words("deny refuse fail doubt lack avoid forbid prohibit ban")
_DENYING_PHRASES = frozenset(
    tuple(phrase.split())
    for phrase in "false that,untrue that,unlikely that,at most,less than,fewer than,free of,free from".split(",")
)
_UNIVERSALS = _words("every all each")
_SINGLING_OUT = _words("only first last best worst favorite favourite")
_CLAUSE_ENDS = _words(". ; : ! ? and but because although though while whereas so yet however when after since until")
_RELATIVES = _words("who that which whose")
_AUXILIARIES = _words("is are was were am has have had does do did can could will would may might must shall should")
_DETERMINERS = _words("a an the some any no his her its their my your our this these those two three several many")
_PREPOSITIONS = _words("of in on at by for from with to into near under over behind through without during about")
_PRONOUNS = _words("i you he she it we they them us")
_HABITS = _words("can cannot can't must should do don't never always")
_CONTRACTED_SUBJECTS = _words("it's there's he's she's that's i'm they're we're you're")


def direction(words: Sequence[str], position: int, lexicon: Lexicon) -> int:
    """UP, DOWN or NEITHER, for the word at a position of a lower-case sentence."""
    turns = [turn for end, turn in _Sentence(words, lexicon).stretches(position) if position < end]
    return NEITHER if NEITHER in turns else DOWN if len(turns) % 2 else UP


class _Sentence:
    def __init__(self, words: Sequence[str], lexicon: Lexicon) -> None:
        self._words, self._lexicon = words, lexicon

    def stretches(self, limit: int) -> Iterator[tuple[int, int]]:
        """The end and the effect of each stretch that starts before the limit."""
        if self._is_generic(limit):
            yield limit + 1, DOWN
        for i, word in enumerate(self._words[:limit]):
            before, after = self._at(i - 1), self._at(i + 1)
            if self._negates(i):
                yield self._negation_end(i), DOWN
            elif word == "without":
                yield self._phrase_end(i), DOWN
            elif word in ("if", "whenever") and before != "as":
                yield self._next(i, _words(", then . ;")), DOWN
            elif word in _UNIVERSALS or (word == "any" and not i):
                floats = before in _PRONOUNS or before == "at" or (before in _AUXILIARIES and self._verb_of(after))
                if not floats and after not in ("day", "night", "over", "other"):
                    yield self._phrase_end(i), DOWN
            elif self._counts_or_ranks(i):
                yield self._clause_end(i) if word == "exactly" else self._phrase_end(i), NEITHER

    def _is_generic(self, i: int) -> bool:
        """A bare plural stands for all in "dogs are not allowed" and "dogs can swim", and for some in "dogs ran"."""
        if i or not _is_plural(self._at(0)):
            return False
        said = self._at(3 if self._at(2) == "not" else 2)
        quality = said.endswith("ed") or (said in self._lexicon.adjectives and not said.endswith(("ing", "side")))
        return self._at(1) in _HABITS or (self._at(1) in ("are", "aren't") and quality and said not in _PREPOSITIONS)

    def _negates(self, i: int) -> bool:
        before, word, after = self._at(i - 1), self._at(i), self._at(i + 1)
        if word in _NEGATIONS or word.endswith("n't"):
            return (word, after) not in (("not", "only"), ("not", "just")) and (before, word) != ("a", "few")
        if word == "nor":  # after "neither", it goes on with the same denial
            return before in (",", ";", "")
        denies = before not in _DETERMINERS and self._lexicon.verb_lemma(word) in _DENYING_VERBS
        return denies or (before, word) in _DENYING_PHRASES

    def _counts_or_ranks(self, i: int) -> bool:
        before, word = self._at(i - 1), self._at(i)
        if word in ("most", "exactly"):
            return True
        superlative = word.endswith("est") and not self._lexicon.adjectives.isdisjoint(self._lexicon.lemmas(word))
        return before == "the" and (word in _SINGLING_OUT or (superlative and word not in self._lexicon.nouns))

    def _negation_end(self, i: int) -> int:
        """In "the man who has no dog is sad" and "a man not wearing a hat runs", the main verb ends it."""
        end, start = self._clause_end(i), self._clause_start(i)
        relative = next((j for j in range(start + 1, i) if self._at(j) in _RELATIVES), None)
        inside = relative is not None or self._at(i + 1).endswith("ing") or self._at(i - 1) == "with"
        if inside and i > start and self._in_subject(relative or i) and (relative or not self._is_finite(i)):
            return next((j for j in range(i + 2, end) if self._is_finite(j)), end)
        return end

    def _phrase_end(self, i: int) -> int:
        """Of the noun phrase after a word, with its relative clause and, in a subject, its prepositional phrases."""
        subject, owed, end = self._in_subject(i), 0, self._clause_end(i)
        for j in range(i + 2, end):
            word, before = self._at(j), self._at(j - 1)
            if word in _RELATIVES:
                owed += 1
            elif self._is_finite(j):
                if not owed:
                    return j
                owed -= 1
            elif not subject and not _RELATIVES.intersection(self._words[i:j]):
                new_phrase = word in _DETERMINERS and before not in _PREPOSITIONS and before != "or"
                if new_phrase or word in _PREPOSITIONS - {"of"}:
                    return j
        return end

    def _clause_end(self, i: int) -> int:
        """A comma ends a clause unless a list goes on after it."""
        for j in range(i + 1, len(self._words)):
            if self._at(j) in _CLAUSE_ENDS or (self._at(j) == "," and not {"or", "nor"} & {*self._words[j : j + 7]}):
                return j
        return len(self._words)

    def _clause_start(self, i: int) -> int:
        return next((j + 1 for j in range(i - 1, -1, -1) if self._at(j) in _CLAUSE_ENDS - {"and"}), 0)

    def _in_subject(self, i: int) -> bool:
        return not any(map(self._is_finite, range(self._clause_start(i), i)))

    def _is_finite(self, i: int) -> bool:
        before, word = self._at(i - 1), self._at(i)
        if word in _AUXILIARIES or word in _CONTRACTED_SUBJECTS or word.endswith("n't"):
            return before not in ("to", "not")
        if not (verb := self._verb_of(word)) or word.endswith("ing") or not i:
            return False
        if before in _PRONOUNS or before in _RELATIVES:
            return True
        if any(before in words for words in (_DETERMINERS, _PREPOSITIONS, _AUXILIARIES, _UNIVERSALS, _NO_ONE, ["not"])):
            return before in ("nobody", "nothing", "none")
        if verb == word:  # "dogs bark", and not "dog bark"
            return before == "people" or before in self._lexicon.irregular_nouns or _is_plural(before)
        after = self._at(i + 1)  # "dog treats are" and "big dogs bark" have a plural noun here
        return not (word.endswith("s") and (after in _AUXILIARIES or before in self._lexicon.adjectives)) or (
            after in _DETERMINERS
        )

    def _verb_of(self, word: str) -> str | None:
        return next((verb for verb in (*self._lexicon.lemmas(word), word) if verb in self._lexicon.verbs), None)

    def _next(self, i: int, wanted: frozenset[str]) -> int:
        return next((j for j in range(i + 1, len(self._words)) if self._words[j] in wanted), len(self._words))

    def _at(self, i: int) -> str:
        return self._words[i] if 0 <= i < len(self._words) else ""


def _is_plural(word: str) -> bool:
    return word.endswith(("s", "men")) and not word.endswith(("ss", "'s"))
