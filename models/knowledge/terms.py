"""Finding concepts in sentences, inflected or not, with a table of lemmas and no parse."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from kgplatform.knowledge.records import Fact, Pair, concept
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import Span

# Words that are no concept by themselves, though a store has `a` (a vitamin), `in` (an inch) and `he` (helium).
FUNCTION_WORDS = frozenset(
    "a an the this that these those some any all every each no not never nor neither none nobody nothing one there "
    "here i me my you your he him his she her it its we us our they them their who whom whose which what when where "
    "be am is are was were been being have has had having do does did can could may might must shall should will would "
    "cannot can't don't doesn't didn't isn't aren't wasn't weren't won't hasn't haven't hadn't it's "
    "and or but if so as than then of to in on at by for from with about".split()
)
_UNLISTED = FUNCTION_WORDS | frozenset(  # a wordnet has only nouns, verbs, adjectives and adverbs
    "because although whereas whether unless until since during without into onto upon among amongst against toward "
    "towards beside via per how why else anyone anybody anything everyone everybody everything something others "
    "myself yourself himself herself itself ourselves themselves ours yours hers theirs "
    "whoever whatever whenever".split()
)
_DETERMINERS = frozenset("a an the my your his her its our their some".split())
_WORD = re.compile(r"\w+(?:[-'’./&]\w+)*[+#]*|[^\w\s]")


@dataclass
class Text:
    """A sentence, and the concepts in it with the positions of their first and after their last word."""

    text: str
    words: list[str]  # in the store's spelling; a punctuation mark is a word
    terms: dict[str, list[Span]] = field(default_factory=dict)
    inflected: set[str] = field(default_factory=set)  # the terms that it has only in another form of their lemma

    @cached_property
    def _spans(self) -> list[Span]:
        return [match.span() for match in _WORD.finditer(self.text)]

    def characters(self, words: Span) -> Span:
        return self._spans[words[0]][0], self._spans[words[1] - 1][1]


class Bridge(NamedTuple):
    """A fact with one end in the premise and the other in the hypothesis."""

    fact: Fact
    forward: bool  # whether the premise has the head

    @property
    def concepts(self) -> Pair:
        """That of the premise, and that of the hypothesis."""
        return (self.fact.head, self.fact.tail) if self.forward else (self.fact.tail, self.fact.head)


class Found(NamedTuple):
    premise: Text
    hypothesis: Text
    links: list[Bridge]

    @property
    def pair(self) -> Pair:
        return self.premise.text, self.hypothesis.text

    def keeping(self, wanted: Callable[[Fact], bool]) -> Found:
        return self._replace(links=[link for link in self.links if wanted(link.fact)])


class Spotter:
    """Cuts sentences into words, and marks the concepts that it is given in them."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.forms = cache(self._forms)
        self.inflections = cache(self._inflections)
        self.is_new = cache(self._is_new)
        self._spelling = cache(concept)

    def read(self, sentence: str) -> Text:
        return Text(sentence, list(map(self._spelling, _WORD.findall(sentence))))

    def _is_new(self, text: str) -> bool:
        """Whether a concept has a word that no English dictionary has, and so no checkpoint is likely to know."""
        return any(
            word[0].isalpha() and word not in _UNLISTED and not any(map(self.lexicon.lists, self.forms(word)))
            for word in re.findall(r"\w+", re.sub(r"n't|'\w+", "", text))
        )

    def mark(self, texts: Iterable[Text], concepts: set[str]) -> None:
        """Any word of a phrase may be inflected, or follow a determiner. Concepts may overlap: `ice cream`, `cream`."""
        starts, level = set[str](), concepts
        while level := {text.rpartition(" ")[0] for text in level if " " in text}:
            starts |= level
        singles = concepts - FUNCTION_WORDS
        for text in texts:
            begun: list[tuple[str, int]] = []  # phrases that the next word may go on with, and their first word
            for i, word in enumerate(text.words):
                earlier = begun
                begun = [one for one in earlier if self._is_verb(text, *one)] if word in _DETERMINERS else []
                for form in self.forms(word):
                    if form in singles and word not in FUNCTION_WORDS:
                        text.terms.setdefault(form, []).append((i, i + 1))
                    if form in starts:
                        begun.append((form, i))
                    for start, first in earlier:
                        if (phrase := f"{start} {form}") in concepts:
                            text.terms.setdefault(phrase, []).append((first, i + 1))
                        if phrase in starts:
                            begun.append((phrase, first))

    def _is_verb(self, text: Text, phrase: str, first: int) -> bool:
        return phrase.partition(" ")[0] in self.lexicon.verbs and not _DETERMINERS & {*text.words[first - 1 : first]}

    def _inflections(self, word: str) -> tuple[str, ...]:
        """The other forms of its lemmas, under which PPDB may hold it."""
        lexicon, found = self.lexicon, set[str]()
        for lemma in self.forms(word) if word not in FUNCTION_WORDS else ():
            if lemma in lexicon.verbs:
                found |= {lexicon.past(lemma), lexicon.participle(lemma), f"{lemma.removesuffix('e')}ing"}
            if lemma in lexicon.verbs or lemma in lexicon.nouns:
                found.add(lexicon.present(lemma))
        return tuple(sorted(found - {*self.forms(word)} - FUNCTION_WORDS))

    def mark_inflections(self, texts: Iterable[Text], concepts: set[str]) -> None:
        for text in texts:
            for i, word in enumerate(text.words):
                for form in self.inflections(word):
                    if form in concepts and (form in text.inflected or form not in text.terms):
                        text.inflected.add(form)
                        text.terms.setdefault(form, []).append((i, i + 1))

    def _forms(self, word: str) -> tuple[str, ...]:
        """The spellings under which the store may hold a word."""
        if not word[:1].isalnum():
            return ()
        bare = word.removesuffix("'s")
        lemmas = self.lexicon.lemmas(bare)
        forms = [word, bare, *(lemma for lemma in lemmas if len(lemma) > 1), *([f"{word}."] * ("." in word))]
        return tuple(dict.fromkeys([*forms, *(form.replace("-", " ") for form in forms)]))
