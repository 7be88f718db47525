"""Lexical knowledge: its records, and the one vocabulary of relations that every source is mapped to."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from kgplatform.language.names import tidy

CONCEPTNET, PPDB, WORDNET, USER, ENTAILS = SOURCES = ("conceptnet", "ppdb", "wordnet", "user", "entails")
POS, NEG = "pos", "neg"
ENTAILMENT, NEUTRAL, CONTRADICTION = LABELS = ("entailment", "neutral", "contradiction")

# ConceptNet's relations, then those that only other sources have. Models index this, so it grows at its end only.
RELATIONS = tuple(
    "IsA Synonym Antonym DistinctFrom RelatedTo SimilarTo InstanceOf MannerOf Entails FormOf DerivedFrom PartOf HasA "
    "AtLocation LocatedNear DefinedAs HasProperty UsedFor CapableOf Causes CausesDesire MadeOf HasContext HasSubevent "
    "HasFirstSubevent HasLastSubevent HasPrerequisite MotivatedByGoal ReceivesAction Desires CreatedBy SymbolOf "
    "ObstructedBy NotDesires NotCapableOf NotHasProperty NotUsedFor NotIsA "
    "Paraphrase Independent CoHyponym EntailsReversed".split()
)
# What a relation says of the things that its head and tail stand for. The others say nothing so definite.
EQUAL, NARROWER, EXCLUSIVE = "equal", "narrower", "exclusive"
LOGIC = {
    "Synonym": EQUAL,
    **dict.fromkeys(["IsA", "InstanceOf", "MannerOf", "Entails"], NARROWER),
    **dict.fromkeys(["Antonym", "DistinctFrom", "NotIsA"], EXCLUSIVE),
}

_OTHER_NAMES = {
    "IsA": "hypernym hashypernym hyponymof isan is kindof typeof isakindof isatypeof subclassof subtypeof",
    "InstanceOf": "instancehypernym",
    "Synonym": "synonyms synonymof sameas equivalence equivalent equivalentto",
    "Antonym": "antonyms antonymof opposite oppositeof",
    "DistinctFrom": "exclusion differentfrom disjointwith",
    "RelatedTo": "otherrelated related",
    "SimilarTo": "similar",
    "Entails": "entailment forwardentailment",
}
_INVERSE_NAMES = {
    "IsA": "hyponym hashyponym hypernymof superclassof",
    "InstanceOf": "instancehyponym",
    "Entails": "reverseentailment isentailedby",
}
_NAMES = {
    **{relation.lower(): (relation, False) for relation in RELATIONS},
    **{name: (relation, False) for relation, names in _OTHER_NAMES.items() for name in names.split()},
    **{name: (relation, True) for relation, names in _INVERSE_NAMES.items() for name in names.split()},
}

type Pair = tuple[str, str]  # a premise and a hypothesis, or a concept of each

type Partners = Mapping[str, set[str]]  # a concept, and those that it shares a pair of sentences with
# Where the user's rows lead from a word: concept -> IsA or Synonym, and the steps
type Reach = dict[str, tuple[str, int]]


class Fact(NamedTuple):
    """A stored row, or what a chain of `steps` stored rows implies."""

    head: str
    relation: str
    tail: str
    source: str
    polarity: str
    weight: float = 1.0
    steps: int = 1
    sense: float | None = None  # between WordNet's nouns: the share of the head's uses that have the needed sense

    @property
    def triple(self) -> tuple[str, str, str]:
        return self.head, self.relation, self.tail


class Sense(NamedTuple):
    """A WordNet synset of nouns."""

    id: str
    shares: dict[str, float]  # each of its words, with the share of that word's uses that have this sense
    parents: list[str]


def concept(text: str) -> str:
    """A word or phrase as Concept nodes hold it."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", tidy(text)).replace("’", "'")
    return " ".join(text.replace("_", " ").lower().split())


@lru_cache(maxsize=4096)
def relation_named(name: str) -> tuple[str, bool]:
    """The vocabulary's relation, and whether head and tail change places. An unknown name stays as it is."""
    name = name.strip().removeprefix("/r/")
    return _NAMES.get(re.sub(r"[\s_-]", "", name.lower()), (name, False))
