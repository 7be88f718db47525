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

    @property
    def start(self) -> int:
        return [*self.words, self.object][0].start


def obliques(head: Word, unwanted: frozenset[str] = _ASIDES) -> list[Oblique]:
    found = []
    for first in head.all("prep", "agent", "dative"):
        for preposition in (first, *first.all("conj")):
            second = None if preposition.child("pobj") else preposition.child("prep", "pcomp")
            words = [preposition, second] if second and second.lower == "of" else [preposition]  # "out of"
            object_ = words[-1].child("pobj")
            known = preposition.lower in PREPOSITIONS or preposition.lower == "out"
            if (
                not object_
                or not known
                or preposition.lower in unwanted
                or preposition.has({"such"})
                or denied(preposition)
            ):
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
    excluded = denied(noun) or (noun.dep == "conj" and any(cc.lower == "than" for cc in noun.head.all("cc")))
    return excluded or (noun.has({"few", "little"}) and not noun.child("det", "poss") and noun.tag != "NNP")


def is_presupposed(word: Word) -> bool:
    """Whether what a phrase takes for granted can be trusted: it stands in no condition or denial."""
    return not any(
        is_condition(verb) or (verb.dep == "ccomp" and verb.head.lemma in v.DENYING) for verb in word.ancestors()
    )


def is_title(word: Word, lexicon: Lexicon) -> bool:
    bare = word.lower.rstrip(".")
    if bare in v.TITLES or bare in v.HONORIFICS or bare == "dr":
        return True
    role = lexicon.nouns.get(bare) == "person" or (word.text.islower() and bare in lexicon.roles)
    return role and (bare not in lexicon.genders or word.text.islower()) and not word.label


def verb_above(word: Word) -> Word | None:
    return next((verb for verb in word.ancestors() if verb.is_verb), None)


def is_the_company(word: Word) -> bool:
    """A bare "the company", "the bank" or the like."""
    return (
        word.lower in v.COMPANY_NOUNS
        and word.has({"the"})
        and not word.child("compound", "amod", "nmod", "appos")
        and not word.via("of")
        and word.dep not in ("attr", "appos")
    )


def is_empty_it(word: Word) -> bool:
    """As in "it is likely that" and "it seems"."""
    verb = word.head
    if verb.lemma in ("seem", "appear", "rain", "turn") or (
        (verb.lemma == "be" or is_passive(verb)) and verb.child("ccomp")
    ):
        return True
    adjectives = verb.all("acomp")
    bare = adjectives and not verb.child("prep") and not any(word.child("prep", "xcomp") for word in adjectives)
    return verb.lemma == "be" and bool(bare or verb.child("xcomp"))


def denied(word: Word) -> bool:
    """Whether "not" stands before it, and is not "not only"."""
    return any(child.lower == "not" and child.start < word.start for child in word.children) and not word.has(
        {"only", "just"}
    )
