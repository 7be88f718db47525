"""What a word's place in the tree says about it: voice, finiteness, negation, and the phrases that hang on it."""

from typing import NamedTuple

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.phrases import PREPOSITIONS
from kgplatform.models.corpus import vocabulary as v
from kgplatform.models.corpus.words import Word

SUBJECTS = ("nsubj", "nsubjpass")
TIMES = ("DATE", "TIME")
_FINITE = ("VBD", "VBZ", "VBP", "MD")
_ASIDES = frozenset("despite like per than without".split())


class Oblique(NamedTuple):
    """A preposition, of one or two words, and its object."""

    text: str
    words: list[Word]
    object: Word


def obliques(head: Word, unwanted: frozenset[str] = _ASIDES) -> list[Oblique]:
    found = []
    for first in head.all("prep", "agent", "dative"):
        for preposition in (first, *first.all("conj")):
            second = None if preposition.child("pobj") else preposition.child("prep", "pcomp")
            words = [preposition, second] if second and second.lower == "of" else [preposition]  # "out of"
            object_ = words[-1].child("pobj")
            known = preposition.lower in PREPOSITIONS or preposition.lower == "out"
            if not object_ or not known or preposition.lower in unwanted or preposition.has({"such", "not"}):
                continue
            if object_.lower not in v.IDIOMS or object_.child("det"):
                found.append(Oblique(" ".join(word.lower for word in words), words, object_))
    return found


def is_passive(verb: Word) -> bool:
    if verb.tag not in ("VBN", "VBD"):
        return False
    if verb.child("auxpass", "agent") or (verb.child("nsubjpass") and not verb.child("dobj")):
        return True
    if verb.child("aux", "nsubj", "dobj") or (verb.tag == "VBD" and verb.dep != "acl"):
        return False
    return is_passive(verb.head) if verb.dep == "conj" else verb.dep in ("acl", "advcl")


def is_infinitive(verb: Word) -> bool:
    return any(aux.tag == "TO" for aux in verb.children)


def is_finite(verb: Word) -> bool:
    if verb.tag in _FINITE or any(aux.tag in _FINITE for aux in verb.all("aux", "auxpass")):
        return True
    return verb.tag == "VBN" and verb.child("nsubj") is not None  # a past tense, mistagged


def is_condition(verb: Word) -> bool:
    marks = {mark.lower for mark in verb.all("mark")}
    if marks & v.CONDITIONS or ("until" in marks and verb.tag != "VBD"):
        return True
    return verb.lower in v.CONDITIONS and verb.dep in ("advcl", "prep")  # "provided that"


def is_negated(noun: Word) -> bool:
    if noun.first_conjunct().has(v.NEGATIVE_DETERMINERS) or noun.lower in v.NEGATIVE_PRONOUNS:
        return True
    excluded = noun.has({"not"}) and not noun.has({"only", "just"}) and not noun.child("relcl")
    return excluded or (noun.has({"few"}) and not noun.has({"a", "the"}))


def is_presupposed(word: Word) -> bool:
    """Whether what a phrase takes for granted can be trusted: it stands in no condition or denial."""
    return not any(
        is_condition(verb) or (verb.dep == "ccomp" and verb.head.lemma in v.DENYING) for verb in word.ancestors()
    )


def is_title(word: Word, lexicon: Lexicon) -> bool:
    bare = word.lower.rstrip(".")
    if bare in v.TITLES or bare in v.HONORIFICS or bare == "dr":
        return True
    return lexicon.nouns.get(bare) == "person" and bare not in lexicon.genders and not word.label


def verb_above(word: Word) -> Word | None:
    return next((verb for verb in word.ancestors() if verb.is_verb), None)
