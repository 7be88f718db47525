"""A parsed sentence as a light tree, in which every proper name is one word."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from kgplatform.language.entities import Spelling
from kgplatform.language.names import SURE, Span


class Referent(NamedTuple):
    """What a word stands for."""

    text: str
    type: str
    kind: str
    gender: str = ""
    sure: bool = False  # whether the document leaves no doubt of its type
    members: tuple[Referent, ...] = ()  # of a "they" that stands for several names

    @property
    def spelling(self) -> Spelling:
        return Spelling(self.text, self.type, SURE if self.sure else self.kind)


class Dated(NamedTuple):
    text: str  # as written, unless that is relative to the document's date
    iso: str | None


@dataclass(slots=True, eq=False)
class Word:
    text: str
    lower: str
    lemma: str
    tag: str  # Penn Treebank
    dep: str  # ClearNLP, as in spaCy's English pipelines
    label: str  # OntoNotes entity label, or ""
    start: int  # offsets into the sentence
    end: int
    head: Word = field(init=False)  # a root is its own head
    before: Word | None = None
    children: list[Word] = field(default_factory=list)
    referent: Referent | None = None  # set for names, and for references that are resolved
    certainty: float = 1.0  # that a reference stands for its referent
    opening: int | None = None  # where its name starts, if that is before the word
    date: Dated | None = None
    aside: Parse | None = None  # what stands in brackets after it, with offsets into the same sentence
    bracket: str = ""  # the text of that

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB")

    @property
    def is_name(self) -> bool:
        return self.tag.startswith("NNP")

    def child(self, *deps: str) -> Word | None:
        for child in self.children:
            if child.dep in deps:
                return child
        return None

    def all(self, *deps: str) -> list[Word]:
        return [child for child in self.children if child.dep in deps]

    def has(self, words: frozenset[str] | set[str]) -> bool:
        """Whether one of these words depends on this one."""
        return any(child.lower in words for child in self.children)

    def via(self, *prepositions: str) -> Word | None:
        """The object of the first of these prepositions that depends on this word."""
        found = (child for child in self.children if child.lower in prepositions)
        # In "a stake in ailing Acme", parsers take the participle for a verb.
        objects = (word.child("pobj") or (word.child("pcomp") or word).child("dobj") for word in found)
        return next(filter(None, objects), None)

    def hang(self, head: Word, dep: str) -> None:
        """Move this word and its branch. A word that hangs on itself is a root."""
        if self.head is not self:
            self.head.children.remove(self)
        self.head, self.dep = head, dep
        if head is not self:
            head.children = sorted([*head.children, self], key=lambda child: child.start)

    def first(self) -> Word:
        """Of its branch."""
        return min(self.subtree(), key=lambda word: word.start)

    def subtree(self) -> Iterator[Word]:
        stack = [self]
        while stack:
            yield (word := stack.pop())
            stack += word.children

    def ancestors(self) -> Iterator[Word]:
        word = self
        while word.head is not word:
            yield (word := word.head)

    def first_conjunct(self) -> Word:
        word = self
        while word.dep == "conj":
            word = word.head
        return word

    def conjuncts(self) -> list[Word]:
        """This word and those coordinated after it."""
        found = [self]
        for word in found:
            found += [child for child in word.all("conj") if child.is_verb == self.is_verb]
        return found


class Parse(NamedTuple):
    text: str
    words: list[Word]
    offset: int = 0  # in its paragraph


def words_of(words: list[Word], text: str) -> str:
    """The sentence's own words, in its order, with one space wherever others are left out."""
    spans: list[list[int]] = []
    for word in sorted(set(words), key=lambda word: word.start):
        if spans and word.start <= spans[-1][1]:
            spans[-1][1] = word.end
        else:
            spans.append([word.start, word.end])
    return " ".join(text[start:end] for start, end in spans)
