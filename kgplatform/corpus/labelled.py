"""Tokens with labels as running text, and the way back from an extracted sentence to its tokens."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate

from kgplatform.language.phrases import FUNCTION_WORDS

_CLINGS = re.compile(r"(?i)[.,;:!?%)\]”’]+|n['’]t|['’](s|re|m|ve|d|ll)?|-")
_OPENS = frozenset("([“‘$-")


class Tokens:
    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens = tokens
        self._letters = _letters("".join(tokens))
        self._ends = list(accumulate(len(_letters(token)) for token in tokens))
        self._at = 0

    @property
    def text(self) -> str:
        pieces, opened, quoted = [], True, False
        for token in self.tokens:
            quoted ^= token == '"'
            pieces.append(token if opened or _CLINGS.fullmatch(token) or (token == '"' and not quoted) else f" {token}")
            opened = token in _OPENS or (token == '"' and quoted)
        return "".join(pieces)

    def locate(self, sentence: str) -> Callable[[int], int]:
        """The token of each letter of the next sentence, or -1. Only letters count, since cleaning drops the rest."""
        if (start := self._letters.find(_letters(sentence), self._at)) < 0:
            return lambda _: -1
        self._at = start + len(_letters(sentence))
        return lambda offset: bisect_right(self._ends, start + len(_letters(sentence[:offset])))

    def name_words(self, cluster: Sequence[Sequence[int]]) -> set[str]:
        """Of the cluster's mentions that are names: in capitals throughout, and not only by opening a sentence."""
        found = set()
        for first, last in cluster:
            words = [
                word
                for word in self.tokens[first : last + 1]
                if word[:1].isalpha() and word.lower() not in FUNCTION_WORDS
            ]
            opens = first == last and (not first or self.tokens[first - 1] in '.!?:"“')
            if all(word[0].isupper() for word in words) and not opens:
                found |= {word.lower() for word in words}
        return found


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text)).lower()
