"""What the words of two relations say of entailment, before any model reads them."""

import math
import re
from typing import NamedTuple

from kgplatform.entailment.records import Implication
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.phrases import PREPOSITIONS
from kgplatform.language.relation import ASSERTED, MODALS, NEGATED, OWNING, may_lead_to, parse_relation
from kgplatform.language.thesaurus import Thesaurus

_EMPTY = PREPOSITIONS | MODALS | set("be not no up down out off away back his her its their it them and or".split())
_INTENT = re.compile(
    r"\b(agree|aim|ask|attempt|bid|consider|decide|expect|hope|intend|need|offer|plan|pledge|prepar|pretend|promis|"
    r"propos|seek|threaten|try|vow|want|willing|wish)"
)
_LIGHT = frozenset("have take get make give do put go come".split())
_SYMMETRIC = re.compile(
    r"marry|wed|divorce|meet|date|debate|resemble|equal|border|be (near|beside|different from)|"
    r"(meet|merge|negotiate|talk|speak|compete|clash|collaborate|cooperate|partner|ally|team up|shake hands?) with|"
    r"be (married|engaged|related|similar|equal|identical|next|adjacent|linked|connected) to|"
    r"be (friend|ally|rival|partner|neighbou?r|sibling|cousin|spouse|colleague|competitor)s? (of|with)"
)
_MAY_BE_MUTUAL = re.compile(r"be|fight|battle|face|play|match|.* (with|against|like|close to|talk to|speak to)")


class Features(NamedTuple):
    synonym: float
    hypernym: float  # the hypothesis's verb is a more general one, or one that the premise's entails
    commoner: float  # how far the hypothesis's rarest word is commoner than the premise's, in logs
    same_words: float
    modal: float  # only the premise has one
    governed: float  # only the premise has a governor, such as "begin to"
    polarity: float  # only one side is negated


class Wording:
    def __init__(self, lexicon: Lexicon, thesaurus: Thesaurus) -> None:
        self.lexicon, self.thesaurus = lexicon, thesaurus

    def features(self, implication: Implication) -> Features:
        premise, hypothesis = map(parse_relation, implication.texts)
        words = [self._content(text) for text in implication.texts]
        verbs = [self.verb(text) for text in implication.texts]
        senses = [self.thesaurus.senses(verb) for verb in verbs]
        other_verb = verbs[0][:1] != verbs[1][:1]
        rarest = [min((math.log1p(self.thesaurus.uses.get(word, 0)) for word in some), default=9) for some in words]
        hedged = premise.standing not in (ASSERTED, NEGATED) and hypothesis.standing == ASSERTED
        return Features(
            other_verb * self.thesaurus.synonymy(*senses),
            other_verb * self.thesaurus.hypernymy(*senses),
            max(min(rarest[1] - rarest[0], 4), -4),
            bool(words[0]) and all({word, *self.thesaurus.derived.get(word, ())} & {*words[1]} for word in words[0]),
            hedged and premise.marker in MODALS,
            hedged and premise.marker not in MODALS,
            (premise.standing == NEGATED) != (hypothesis.standing == NEGATED),
        )

    def verb(self, text: str) -> list[str]:
        """The words of a relation's base from its verb on. A passive has its own verb, and a copula has none."""
        first, *rest = parse_relation(text).base.split() or [""]
        if first != "be":
            return [first, *rest]
        passive = rest and rest[0] == self.lexicon.participle(self.lexicon.verb_lemma(rest[0]))
        return [self.lexicon.verb_lemma(rest[0]), *rest[1:]] if passive else []

    def plausible(self, implication: Implication) -> bool:
        """Whether a stored edge or an answer may follow this implication, should a model accept it."""
        allowed = may_lead_to(parse_relation(implication.premise), parse_relation(implication.hypothesis))
        itself = implication.premise == implication.hypothesis and not implication.reversed
        return allowed and not (itself or objection(implication) or self._changes_roles(implication))

    def _changes_roles(self, implication: Implication) -> bool:
        """Whether the hypothesis is about another party or event: what one sells is not whom one sells to.

        NLI models accept these for their shared words, and link a bare "is" with nearly anything.
        """
        premise, hypothesis = map(parse_relation, implication.texts)
        first, second = premise.base.split(), hypothesis.base.split()
        if ["be"] in (first, second):
            return first not in (["become"], ["remain"])
        if second[0] == "do" and set(second[1:]) <= PREPOSITIONS:
            return True  # stands for any verb
        if first[0] in OWNING and hypothesis.whole and second[0] not in (*OWNING, "be"):
            return True  # what one owns one need not have bought
        if implication.reversed:
            return False
        verbs = [self.verb(text) for text in implication.texts]
        same_verb = bool(verbs[0]) and verbs[0][:1] == verbs[1][:1]
        if same_verb and (first[0] == "be") != (second[0] == "be"):
            return True  # active and passive
        ends = [w[-1] if w[-1] in PREPOSITIONS and w[-2:] != ["take", "over"] else "" for w in (first, second)]
        if ends[0] == ends[1]:
            return False
        recipient = second[0] != "be" and ends in (["", "to"], ["", "from"], ["to", ""], ["from", ""])
        return recipient or (same_verb and max(map(len, verbs)) == 2)

    def is_light(self, text: str) -> bool:
        """Whether the relation is a bare verb that takes its meaning from its object."""
        return parse_relation(text).base in _LIGHT

    def knows(self, text: str) -> bool:
        """Whether the relation is in ordinary English words, of which an NLI model can have an opinion."""
        known = (self.lexicon.verbs, self.lexicon.nouns, self.lexicon.adjectives)
        return all(any(word in words for words in known) for word in self._content(text))

    def _content(self, text: str) -> list[str]:
        words = [word for word in text.split() if word not in _EMPTY]
        verbs = [self.lexicon.verb_lemma(word) for word in words]
        return [v if v in self.lexicon.verbs else self.lexicon.noun_lemma(w) for w, v in zip(words, verbs, strict=True)]


def contrapositive(implication: Implication) -> Implication | None:
    """For two negations: "not own" entails "not buy" as far as "buy" entails "own". NLI models miss the turn."""
    premise, hypothesis = map(parse_relation, implication.texts)
    if premise.marker == hypothesis.marker == "not":
        return implication.converse()._replace(premise=hypothesis.base, hypothesis=premise.base)
    return None


def objection(implication: Implication) -> str | None:
    """Why the entailment fails, in the cases that NLI models accept for their shared words."""
    premise, hypothesis = map(parse_relation, implication.texts)
    if premise.base == hypothesis.base:
        if (premise.standing == NEGATED) != (hypothesis.standing == NEGATED):
            return "negation"
        if implication.reversed and one_way(premise.base):
            return "argument order"
    planned = _INTENT.search(premise.marker) and not hypothesis.marker
    if (planned and (premise.base == hypothesis.base or hypothesis.whole)) or (premise.partial and hypothesis.whole):
        return "marker"
    return None


def symmetric(implication: Implication) -> bool:
    """Whether the order of the arguments makes no difference, because one of the relations holds both ways."""
    return any(_SYMMETRIC.fullmatch(parse_relation(text).base) for text in implication.texts)


def one_way(text: str) -> bool:
    """Whether a relation is of a kind that seldom holds both ways at once."""
    base = parse_relation(text).base
    return not (_SYMMETRIC.fullmatch(base) or _MAY_BE_MUTUAL.fullmatch(base))
