"""Triples as English sentences, for an NLI model to read."""

from typing import NamedTuple

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import name_words
from kgplatform.language.phrases import PREPOSITIONS
from kgplatform.language.relation import MODALS

_STATES = frozenset("own have control include contain belong consist know like love hate want need oppose".split())
_STAND_INS = {
    "person": ("John", "David"),
    "organization": ("Acme", "Zenith"),
    "location": ("Arland", "Bovia"),
    "people": ("the residents", "the visitors"),
    "government": ("the government", "the council"),
    "government_agency": ("the agency", "the commission"),
    "finance": ("the money", "the fund"),
    "written_work": ("the report", "the letter"),
    "time": ("Monday", "Friday"),
    "thing": ("Alpha", "Omega"),
}


class Evidence(NamedTuple):
    """A mention's sentence, with the names of its arguments and where their phrases stand."""

    sentence: str | None
    subject: str
    relation: str
    object: str
    spans: list[int] | None  # start and end of the subject, the object and the relation

    @property
    def text(self) -> str:
        return self.sentence or f"{self.subject} {self.relation} {self.object}"


def statement(subject: str, relation: str, object_: str, lexicon: Lexicon) -> str:
    """An event in the past, and a state in the present: "Acme bought Zeta.", "Acme owns Zeta."."""
    subject, object_ = (_noun_phrase(name, lexicon) for name in (subject, object_))
    return f"{subject[:1].upper()}{subject[1:]} {verb_phrase(relation.split(), lexicon)} {object_}."


def stand_ins(subject_type: str, object_type: str) -> tuple[str, str]:
    """Made-up arguments of the given types."""
    first, second = (
        _STAND_INS.get(type_) or (f"the {type_.replace('_', ' ')}", f"another {type_.replace('_', ' ')}")
        for type_ in (subject_type, object_type)
    )
    return first[0], second[subject_type == object_type]


def premise(evidence: Evidence, lexicon: Lexicon) -> str:
    """The part of the evidence's sentence that holds the triple, with names for pronouns and "the company"."""
    text, subject, relation, object_, spans = evidence
    if not text or not spans:
        return text or statement(subject, relation, object_, lexicon)
    start, end = min(spans), max(spans)
    for first, last, name in sorted([(spans[0], spans[1], subject), (spans[2], spans[3], object_)], reverse=True):
        phrase = text[first:last].lower()
        if len(phrase.split()) <= 2 and not any(word[:4] in phrase for word in name_words(name)):
            name += "'s" * (phrase in ("its", "his", "their"))
            text, end = text[:first] + name + text[last:], end + len(name) - len(phrase)
    return text[start:end].rstrip(".") + "."


def _noun_phrase(name: str, lexicon: Lexicon) -> str:
    common = name.islower() and name[0].isalpha() and name.split()[-1] in lexicon.nouns
    return f"the {name}" if common and not name.startswith(("the ", "another ")) else name


def verb_phrase(words: list[str], lexicon: Lexicon) -> str:
    first, *rest = words
    if first in MODALS:
        return " ".join(words)
    if first == "not" and rest:
        auxiliary = [] if rest[0] == "be" else ["does" if rest[0] in _STATES else "did"]
        verb, *tail = auxiliary + rest if auxiliary else verb_phrase(rest, lexicon).split()
        return " ".join([verb, "not", *tail])
    if first in ("no", "longer", "allegedly", "reportedly") and rest:
        return f"{first} {verb_phrase(rest, lexicon)}"
    if first == "be":
        passive = rest and rest[0] == lexicon.participle(lexicon.verb_lemma(rest[0]))
        noun = (
            len(rest) > 1
            and not passive
            and rest[0] not in PREPOSITIONS
            and rest[-2] in lexicon.nouns
            and rest[-2] not in lexicon.adjectives
        )
        return " ".join(["was" if passive else "is", *["the"] * noun, *rest])
    if first not in lexicon.verbs:
        return " ".join(words)
    return " ".join([lexicon.present(first) if first in _STATES else lexicon.past(first), *rest])
