"""Mending the trees of constructions that a small parser gets wrong, and that would give false facts."""

from copy import copy

from kgplatform.language.lexicon import Lexicon
from kgplatform.models.corpus.grammar import SUBJECTS, TIMES, is_finite, is_title, verb_above
from kgplatform.models.corpus.words import Parse, Word

_OBJECTS = ("dobj", "pobj", "attr")


def repair(parse: Parse, lexicon: Lexicon) -> None:
    words = parse.words
    for i, word in enumerate(words):
        if word.tag == "CC" and i:
            _two_titles(words[i - 1], words[i + 1 : i + 6], lexicon)
            _second_clause(words[i + 1 :], lexicon)
        elif word.lower == "not" and words[i + 1 :] and words[i + 1].lower in ("only", "just", "merely"):
            word.lower, word.dep = "not only", "preconj"
        elif word.lower == "not" and word.before and word.before.lower in (",", "and", "but", "—", "–", "-"):
            _excluded(word, words[:i], words[i + 1 :])
    for i, word in reversed(list(enumerate(words))):
        if word.lower in ("and", ";") and i:
            words += _left_out_verb(words[:i], words[i + 1 :])


def _noun_phrase(words: list[Word]) -> list[Word]:
    """The words of the simple noun phrase that these begin with. A determiner after a noun starts another."""
    found: list[Word] = []
    for word in words:
        nominal = word.tag[:2] in ("NN", "JJ", "CD", "PO", "HY") or word.tag in ("DT", "PRP$")
        after_noun = found and found[-1].tag[:2] == "NN"
        if not nominal or (after_noun and (word.tag in ("DT", "PRP$", "CD") or (word.label and found[-1].label))):
            break
        found.append(word)
    return found if found and found[-1].tag[:2] in ("NN", "CD") else []


def _lift(phrase: list[Word], head: Word, dep: str) -> bool:
    """Hang a phrase on another word, unless that lies below it."""
    if any(word in phrase for word in (head, *head.ancestors())):
        return False
    phrase[-1].hang(head, dep)
    for word in phrase[:-1]:
        if word.head not in phrase:
            word.hang(phrase[-1], "det" if word.tag == "DT" else "compound")
    return True


def _excluded(negation: Word, before: list[Word], after: list[Word]) -> None:
    """ "A, not B" denies B alone."""
    first = next((word for word in reversed(before[-3:]) if word.tag[:2] == "NN"), None)
    phrase = _noun_phrase(after)
    if first and phrase and not negation.children and negation.head is not negation and _lift(phrase, first, "conj"):
        negation.hang(phrase[-1], "neg")


def _two_titles(first: Word, after: list[Word], lexicon: Lexicon) -> None:
    """ "Founder and chairman Ana Lind" is one person."""
    titles = after[: next((i for i, word in enumerate(after) if word.label == "PERSON"), 0)]
    if not titles or first.label or first.tag == "NNS" or first.child("det") or not is_title(first, lexicon):
        return
    person = after[len(titles)]
    if is_title(titles[-1], lexicon) and all(word.tag[:2] in ("NN", "JJ") and not word.label for word in titles):
        if first in person.ancestors():
            if first.head is first:
                return
            person.hang(first.head, first.dep)
        for title in (first, titles[-1]):
            if title not in person.ancestors():
                title.hang(person, "compound")


def _second_clause(after: list[Word], lexicon: Lexicon) -> None:
    """In "A hired B and C hired D", C is no object."""
    phrase = _noun_phrase(after)
    verb = next((word for word in after[len(phrase) :] if word.dep not in ("aux", "auxpass", "neg", "advmod")), None)
    if not phrase or not verb or not verb.is_verb or phrase[-1].dep != "conj":
        return
    partner = phrase[-1].first_conjunct()
    first = partner if partner.is_verb else verb_above(partner)
    taken_for_subject = first is verb and partner.dep in SUBJECTS and partner.first().before is verb.head
    if taken_for_subject and verb.lemma == verb.head.lemma and verb.head is not verb and not verb.head.child("dobj"):
        partner.hang(first := verb.head, "dobj")
    tensed = is_finite(verb) or (verb.tag == "VBN" and verb.child("dobj"))
    if (
        not first
        or first is verb
        or (partner is not first and partner.dep not in _OBJECTS)
        or not tensed
        or verb.child(*SUBJECTS)
    ):
        return
    if verb.lemma == first.lemma or (verb not in first.ancestors() and first.dep in ("ROOT", "ccomp", "conj")):
        if verb in first.ancestors():
            first.hang(first if verb.head is verb else verb.head, verb.dep)
        verb.hang(first, "conj")
        _lift(phrase, verb, "nsubjpass" if verb.child("auxpass") else "nsubj")


def _left_out_verb(before: list[Word], after: list[Word]) -> list[Word]:
    """ "A plays the violin, and B the cello" gets its second verb."""
    subject = _noun_phrase(after)
    object_ = _noun_phrase(after[len(subject) :])
    rest = after[len(subject) + len(object_) :]
    verb = next((word for word in reversed(before) if word.is_verb), None)
    if not subject or not object_ or not subject[-1].is_name or object_[-1].label in TIMES or not verb:
        return []
    first = verb.child("nsubj")
    if not first or not first.is_name or not verb.child("dobj") or any(word.tag not in (".", ",") for word in rest[:1]):
        return []
    if any(word.is_verb for word in rest) or any(word in verb.ancestors() for word in subject + object_):
        return []
    if object_[0].tag not in ("DT", "PRP$", "CD") and first.label != subject[-1].label:
        return []
    second = copy(verb)
    second.children, second.head = [], second
    second.hang(verb, "conj")
    second.children = [copy(word) for word in verb.all("aux", "neg")]
    _lift(object_, second, "dobj")
    _lift(subject, second, "nsubj")
    return [second]
