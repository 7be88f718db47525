"""Whether a sentence asserts a clause, and if not, which marker says so.

A stance is a tuple of marker words: empty for what is asserted, and None for what is left out.
"""

from typing import NamedTuple

from kgplatform.core.lexicon import Lexicon
from kgplatform.core.relation import GERUND_PREPOSITIONS
from kgplatform.models.extraction import vocabulary as v
from kgplatform.models.extraction.words import Parse, Word

Stance = tuple[str, ...] | None

_SUBJECTS = ("nsubj", "nsubjpass")
_FINITE = ("VBD", "VBZ", "VBP", "MD")
_PRESUPPOSING = frozenset("after by since despite while upon following before".split())


class Clause(NamedTuple):
    stance: Stance
    subject: Word | None
    governors: tuple[Word, ...] = ()  # the verbs that the marker stands for
    gap: Word | None = None  # the noun that a relative clause has as its object


class Stances:
    """Reads the clauses of one sentence, each from the clause that governs it."""

    def __init__(self, parse: Parse, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._question = parse.text.rstrip("\"'”’) ").endswith("?")
        self._clauses: dict[Word, Clause] = {}

    def of(self, verb: Word) -> Clause:
        if verb not in self._clauses:
            clause = self._inherited(verb)
            own = _own_marker(verb)
            stance = None if clause.stance is None or own is None or self._question else _join(clause.stance, own)
            self._clauses[verb] = clause._replace(stance=stance)
        return self._clauses[verb]

    def holds(self, word: Word) -> bool:
        """Whether what a noun phrase presupposes can be trusted: it stands in no condition or denial."""
        for verb in word.ancestors():
            if _is_condition(verb) or (verb.dep == "ccomp" and verb.head.lemma in v.DENYING):
                return False
        return True

    def _inherited(self, verb: Word) -> Clause:
        subject, head = verb.child(*_SUBJECTS) or (verb.child("attr") if verb.child("expl") else None), verb.head
        mark = verb.child("mark")
        if _is_condition(verb) or (mark and mark.lower == "so") or verb.child("csubj"):
            return Clause(None, subject)
        if verb.dep == "ROOT":
            return Clause(_attributed(verb) if _is_finite(verb) else None, subject)
        if verb.dep == "conj":
            return self._conjunct(verb, subject)
        if _is_infinitive(verb):
            return self._infinitive(verb, subject)
        if verb.dep == "relcl" or (verb.dep == "acl" and _is_finite(verb) and not mark):
            return self._relative(verb, subject)
        if verb.dep == "acl" and not _is_finite(verb):
            presupposed = (
                self.holds(verb)
                and not head.has(v.NEGATIVE_DETERMINERS | {"any"})
                and (head.lemma not in v.INTENTS or verb.tag == "VBN")
            )
            presupposed = presupposed and head.lemma not in (
                "difficulty",
                "trouble",
                "time",
                "problem",
                "job",
                "way",
                "luck",
            )
            return Clause(() if presupposed else None, subject or head)
        if verb.dep in ("acl", "ccomp") and not head.is_verb:
            return Clause(() if head.lemma in v.FACT_NOUNS and self.holds(verb) else None, subject)
        if verb.dep == "ccomp":
            return Clause(self._complement(verb), subject)
        if verb.dep == "parataxis":
            return Clause(() if _is_finite(verb) else None, subject)
        if verb.dep == "advcl" and _is_finite(verb) and head.is_verb:
            main = self.of(head).stance
            future = verb.has(v.TEMPORAL) and verb.tag != "VBD" and main != ()
            inverted = subject and any(aux.start < subject.start for aux in verb.all("aux", "auxpass"))
            return Clause(None if future or inverted or not self.holds(verb) else (), subject)
        if verb.dep == "pcomp" and head.lower == "with" and subject:  # "with the rest living in Oslo"
            return Clause(() if self.holds(verb) else None, subject)
        if verb.dep == "pcomp" and head.lower in GERUND_PREPOSITIONS and verb.tag == "VBG" and not subject:
            return self._gerund(verb)
        if verb.dep in ("xcomp", "ccomp") and head.lemma == "help" and verb.tag == "VB" and not subject:
            above = self.of(head)
            return Clause(
                None if above.stance is None else (*above.stance, "help", "to"), above.subject, (*above.governors, head)
            )
        governor = head.head if verb.dep == "pcomp" and head.lower in _PRESUPPOSING else head
        if governor.is_verb and governor is not verb and not subject and verb.tag in ("VBG", "VBN"):
            above = self.of(governor)
            if verb.dep == "xcomp" and governor.lemma in ("consider", "discuss", "contemplate", "explore", "study"):
                return above._replace(stance=None if above.stance != () else ("may",))
            realised = verb.dep != "xcomp" or governor.lemma in v.IMPLICATIVE | {
                "keep",
                "finish",
                "complete",
                "spend",
                "end",
            }
            if realised and verb.dep in ("advcl", "pcomp", "xcomp"):
                return Clause(() if above.stance == () else None, above.subject)
        return Clause(None, subject)

    def _gerund(self, verb: Word) -> Clause:
        """ "Was accused of buying" and "accused B of buying" both have the marker `be accused of`."""
        preposition, governor = verb.head, verb.head.head
        adjective = governor if governor.dep == "acomp" else None
        governor = governor.head if adjective else governor
        above = self.of(governor) if governor.is_verb and preposition.start > governor.start else None
        if not above or above.stance is None:
            return Clause(None, None)
        object_ = governor.child("dobj")
        if object_ and (preposition.lower in ("in", "on") or not (object_.is_name or object_.tag == "PRP")):
            return Clause(None, None)
        state = adjective.lower if adjective else self._lexicon.participle(governor.lemma)
        marker = ("be", state) if adjective or object_ or is_passive(governor) else (governor.lemma,)
        governors = (*above.governors, governor, *filter(None, [adjective]), preposition)
        return Clause((*above.stance, *marker, preposition.lower), object_ or above.subject, governors)

    def _conjunct(self, verb: Word, subject: Word | None) -> Clause:
        if not verb.head.is_verb:
            return Clause(() if subject and _is_finite(verb) and self.holds(verb) else None, subject)
        first = verb.head
        own_tense = subject or (_is_finite(verb) and not _is_infinitive(verb))
        clause = self._inherited(first) if own_tense or first.has({"but"}) else self.of(first)
        if own_tense and not _is_finite(first) and first.dep != "conj":  # attached too low: it belongs to a verb above
            above = next((word for word in first.ancestors() if word.is_verb and _is_finite(word)), None)
            clause = self._inherited(above) if above else clause
        if not subject and (first.has({"or"}) or first.has({"either"})) and clause.stance == ():
            clause = clause._replace(stance=("may",))
        return Clause(
            clause.stance,
            subject or clause.subject,
            () if own_tense else clause.governors,
            None if subject else clause.gap,
        )

    def _relative(self, verb: Word, subject: Word | None) -> Clause:
        noun = verb.head
        if not self.holds(verb) or noun.has(v.NEGATIVE_DETERMINERS | {"any"}) or noun.lemma in v.EMPTY_NOUNS - {"one"}:
            return Clause(None, subject)
        partitive = (
            subject and not is_negated(subject) and (whole := subject.via("of")) and whole.tag in v.RELATIVE_TAGS
        )
        if (
            subject is None
            or subject.tag in v.RELATIVE_TAGS
            or subject.lower == "that"
            or (partitive and noun.tag == "NNS")
        ):
            return Clause((), noun)
        adverbial = verb.has({"where", "when", "why", "how"}) or any(w.lower == "whose" for w in subject.children)
        return Clause((), subject, gap=None if adverbial else noun)

    def _complement(self, verb: Word) -> Stance:
        head = verb.head
        above = self.of(head).stance
        if not _is_finite(verb) or any(w.tag in ("WRB", "WP") and w.lower != "when" for w in verb.children):
            return None
        if head.lemma in v.DENYING:
            return None
        if head.lemma in v.ASSERTING:
            return () if above == () else ("reportedly",) if above == ("reportedly",) else None
        if (
            head.lemma == "be"
            and verb.start > head.start
            and (topic := head.child("nsubj"))
            and topic.lemma in v.FACT_NOUNS
        ):
            return above
        if head.lemma in v.ATTITUDES:
            return (v.ATTITUDES[head.lemma],) if above == () else None
        side_by_side = (
            verb.start < head.start and not verb.child("mark") and head.child("dobj", "attr", "acomp", "prep", "xcomp")
        )
        result = (
            head.lemma == "be" and verb.start > head.start and any(word.has({"so", "such"}) for word in head.children)
        )
        return () if (side_by_side or (result and above == ())) and self.holds(head) else None

    def _infinitive(self, verb: Word, subject: Word | None) -> Clause:
        head = verb.head
        if head.tag[:2] == "NN":
            return self._after_noun(verb, head, subject)
        adjective = head if head.tag[:2] == "JJ" or (head.lower == "about" and head.dep == "acomp") else None
        governor = head.head if adjective else head
        if not governor.is_verb or governor is verb:
            return Clause(None, subject)
        above = self.of(governor)
        governors = (*above.governors, governor, *filter(None, [adjective]))
        object_ = subject or governor.child("dobj")
        intent = (
            object_
            if object_ and object_.lemma in v.INTENTS
            else governor.child("dobj", "attr") or governor.via("in", "into")
        )
        if intent and intent.lemma in v.INTENTS:
            return self._after_noun(verb, intent, subject if subject is not intent else None)
        if above.stance is None or not above.subject:
            return Clause(None, subject)
        controller = above.subject
        marker: tuple[str, ...] = (governor.lemma, "to")
        if (
            any(governor.start < prep.start < verb.start for prep in governor.all("prep"))
            and verb.dep == "xcomp"
            or (governor.lemma == "use" and not is_passive(governor))
        ):
            return Clause(None, subject)  # "called on X to resign": who is to act is not certain
        if adjective:
            marker = ("be", adjective.lower, "to")
        elif verb.dep == "advcl":
            controller, marker = (
                subject or controller,
                ("aim", "to") if not subject and above.stance == () else ("may",),
            )
            return Clause(marker if above.stance == () else None, controller, governors)
        elif object_ and governor.lemma != "promise":
            controller, marker = object_, ("be", self._lexicon.participle(governor.lemma), "to")
        elif is_passive(governor):
            marker = ("be", governor.lower, "to")
        elif governor.lemma in ("go", "be") and governor.tag != "VBD":
            marker = ("will",)
        elif governor.has({"yet"}) or verb.has({"yet"}):
            marker = ("not",)
        if governor.lemma in v.IMPLICATIVE - {"go"} or (governor.lemma in v.CAUSATIVE and object_ and not adjective):
            marker = marker if verb.lemma in v.DEALING and governor.lemma != "manage" else ()
        return Clause(_join(above.stance, marker), controller, governors)

    def _after_noun(self, verb: Word, noun: Word, subject: Word | None) -> Clause:
        """ "Signed an agreement to buy", "its plan to buy", "terminated an agreement for A to buy"."""
        noun = next((w for w in (noun, *list(noun.ancestors())[:4]) if w.lemma in v.INTENTS), noun)
        if noun.lemma not in v.INTENTS:
            return Clause(None, subject)
        stance, controller = self.intent(noun)
        return Clause(stance, subject or controller, (noun,))

    def intent(self, noun: Word) -> tuple[Stance, Word | None]:
        """The stance that a noun such as "agreement" gives to what it is about, and whose it is."""
        marker = tuple(v.INTENTS[noun.lemma].split())
        owner = noun.child("poss") or noun.via("by", "from")
        governor = next((word for word in noun.ancestors() if word.is_verb), None)
        if not governor:
            return marker if self.holds(noun) else None, owner
        above = self.of(governor)
        if not owner and governor.lemma not in (
            "reject",
            "receive",
            "accept",
            "approve",
            "oppose",
            "block",
            "consider",
        ):
            owner = above.subject if above.subject is not noun else None
        if governor.lemma in v.CANCELLING or noun.has(v.CALLED_OFF):
            return ("no", "longer", *marker) if above.stance == () else None, owner
        if (
            governor.lemma in v.DENYING
            or noun.has(v.NEGATIVE_DETERMINERS)
            or above.stance is None
            or "not" in above.stance
        ):
            return ("not", *marker) if above.stance == () and governor.lemma == "have" else None, owner
        done = governor.lemma == "exercise" or (
            governor.lemma in ("complete", "consummate", "close")
            and noun.lemma != "talk"
            and noun.lemma not in ("agreement", "negotiation", "discussion", "plan", "letter")
        )
        return () if done and above.stance == () and noun.dep in ("dobj", "nsubjpass") else marker, owner


def is_passive(verb: Word) -> bool:
    if verb.tag not in ("VBN", "VBD"):
        return False
    if verb.child("auxpass", "agent") or (verb.child("nsubjpass") and not verb.child("dobj")):
        return True
    if verb.child("aux", "nsubj", "dobj") or verb.tag == "VBD" and verb.dep != "acl":
        return False
    return is_passive(verb.head) if verb.dep == "conj" else verb.dep in ("acl", "advcl")


def is_negated(noun: Word) -> bool:
    first = noun.first_conjunct()
    return (
        first.has(v.NEGATIVE_DETERMINERS)
        or noun.lower in v.NEGATIVE_PRONOUNS
        or (noun.has({"not"}) and not noun.has({"only", "just"}))
        or noun.lower == "few"
        or (noun.has({"few"}) and not noun.has({"a", "the"}))
    )


def negate(stance: tuple[str, ...]) -> Stance:
    return (
        stance
        if "not" in stance or "no" in stance
        else _join(stance, ("not",))
        if len(stance) < 2
        else ("not", *stance)
    )


def _own_marker(verb: Word) -> Stance:
    """What the verb's own auxiliaries, adverbs and conditions do to it."""
    marker: list[str] = []
    modifiers = [word for child in verb.children for word in (child, *(child.children if child.dep == "aux" else ()))]
    for word in modifiers:
        if word.tag == "MD":
            marker.append(v.MODAL_FORMS.get(word.lower, word.lower))
        elif word.lower == "longer" and (word.has({"no"}) or verb.has({"no"})):
            marker += ["no", "longer"]
        elif word.dep in ("neg", "advmod", "preconj") and word.lower in v.NEGATIVE_ADVERBS:
            if not verb.has({"only", "just"}) and not word.has({"only", "just"}):
                marker.append("not")
        elif word.lower in v.HEDGES and word.dep == "advmod":
            marker.append(v.HEDGES[word.lower])
    if verb.dep == "conj" and verb.head.has({"nor"}) and "not" not in marker and verb.child(*_SUBJECTS):
        marker.append("not")
    if not set(marker) - {"not"}:
        conditional = any(_is_condition(clause) and not clause.has({"even", "until"}) for clause in verb.all("advcl"))
        under_way = verb.lemma in v.DEALING and verb.tag == "VBG" and any(aux.lemma == "be" for aux in verb.all("aux"))
        being = verb.lemma in v.DEALING and verb.has({"being"})
        if conditional or verb.has({"subject"}) and verb.lemma != "be":
            marker.insert(0, "may")
        elif under_way or being:
            marker.insert(0, "will")
    return None if marker.count("not") > 1 else tuple(dict.fromkeys(marker))


def _attributed(verb: Word) -> Stance:
    """A main clause may carry its source in an aside: "A, critics claim, bought B"."""
    for aside in verb.all("parataxis"):
        if aside.lemma in v.DENYING:
            return None
        if aside.lemma in v.ATTITUDES:
            return (v.ATTITUDES[aside.lemma],)
    sources = (word for prep in verb.children if prep.lower == "according" for word in prep.subtree())
    return (
        ("allegedly",)
        if any(word.lemma in ("rumor", "rumour", "speculation", "allegation") for word in sources)
        else ()
    )


def _join(outer: tuple[str, ...], inner: tuple[str, ...]) -> Stance:
    """One marker inside another. A modal of the clause's own says enough, and two negations are left out."""
    if "not" in outer and "not" in inner:
        return inner if outer == inner else None
    if (
        len(outer) == 1
        and outer != ("not",)
        and inner[:1]
        and inner[0] in ("will", "would", "may", "might", "could", "can", "should", "must")
    ):
        return inner if outer != ("allegedly",) else outer + inner
    return outer + inner


def _is_condition(verb: Word) -> bool:
    marks = {mark.lower for mark in verb.all("mark")}
    return bool(marks & v.CONDITIONS or ("until" in marks and verb.tag != "VBD")) or (
        verb.lower in v.CONDITIONS and verb.dep in ("advcl", "prep")
    )


def _is_infinitive(verb: Word) -> bool:
    return any(aux.tag == "TO" for aux in verb.children)


def _is_finite(verb: Word) -> bool:
    if verb.tag in _FINITE or any(aux.tag in _FINITE for aux in verb.all("aux", "auxpass")):
        return True
    return verb.tag == "VBN" and verb.child("nsubj") is not None  # a past tense, mistagged
