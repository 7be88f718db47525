"""Entailment between two triples as a user words them, between the relations in them, and as a stored edge."""

import re
from typing import NamedTuple

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.phrases import normal_form

_ARTICLES = frozenset({"a", "an", "the"})


class Worded(NamedTuple):
    """A triple in any wording, such as `Beats, was bought by, Apple`."""

    subject: str
    relation: str
    object: str

    @property
    def sentence(self) -> str:
        text = " ".join(self).removesuffix(".")
        return f"{text[:1].upper()}{text[1:]}."

    @property
    def arguments(self) -> tuple[str, str]:
        return self.subject, self.object

    def turned(self) -> Worded:
        return Worded(self.object, self.relation, self.subject)

    def normalised(self, lexicon: Lexicon) -> tuple[str, str, str]:
        """The relation's text, and then the subject and object that it takes."""
        text, passive = normal_form(self.relation, lexicon)
        return (text, self.object, self.subject) if passive else (text, self.subject, self.object)


class Implication(NamedTuple):
    """Whether premise(x, y) entails hypothesis(x, y) or, if `reversed`, hypothesis(y, x). Both are relation text."""

    premise: str
    hypothesis: str
    reversed: bool
    types: tuple[str, str] | None = None  # of x and y

    @property
    def texts(self) -> tuple[str, str]:
        return self.premise, self.hypothesis

    def converse(self) -> Implication:
        types = self.types and (self.types[::-1] if self.reversed else self.types)
        return Implication(self.hypothesis, self.premise, self.reversed, types)

    def untyped(self) -> Implication:
        return Implication(self.premise, self.hypothesis, self.reversed)


class ParsedTriple(NamedTuple):
    """A triple as the papers' parser gives it. The arguments and types follow the predicate's slots."""

    predicate: str
    arguments: tuple[str, str]
    types: tuple[str, str]


class Labelled(NamedTuple):
    """A row of a data set. Levy/Holt also has each side with a type word for one argument, and each side's parse."""

    premise: Worded
    hypothesis: Worded
    label: bool
    masked: tuple[Worded, Worded] | None = None
    parses: tuple[ParsedTriple | None, ParsedTriple | None] | None = None

    @property
    def sides(self) -> tuple[Worded, Worded]:
        return self.premise, self.hypothesis


def crossed(premise: Worded, hypothesis: Worded) -> bool:
    """Whether the hypothesis names the premise's arguments in the other order."""
    straight = likeness(premise.subject, hypothesis.subject) + likeness(premise.object, hypothesis.object)
    return likeness(premise.subject, hypothesis.object) + likeness(premise.object, hypothesis.subject) > straight


def likeness(one: str, other: str) -> float:
    """The share of words that two arguments have in common, whatever their case, article and number."""
    first, second = _stems(one), _stems(other)
    return len(first & second) / max(len(first | second), 1)


def implication_of(premise: Worded, hypothesis: Worded, lexicon: Lexicon) -> Implication:
    (first, passive), (second, other_passive) = (normal_form(c.relation, lexicon) for c in (premise, hypothesis))
    return Implication(first, second, crossed(premise, hypothesis) ^ passive ^ other_passive)


def _stems(argument: str) -> set[str]:
    words = re.findall(r"\w+|[^\w\s.,'’-]", argument.casefold())
    return {re.sub(r"(?<=\w\w)(i?e?s|e|y)$", "", word) for word in [w for w in words if w not in _ARTICLES] or words}


class Entailment(NamedTuple):
    """An edge between two relation ids. If `reversed`, premise(x, y) entails hypothesis(y, x)."""

    premise: int
    hypothesis: int
    reversed: bool
    score: float
    local: float | None = None
    nli: float | None = None
    global_: float | None = None
