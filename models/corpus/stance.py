"""Whether a sentence asserts a clause, read from the clause that governs it; and who that clause is about."""

from typing import NamedTuple

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.relation import GERUND_PREPOSITIONS
from kgplatform.models.corpus import vocabulary as v
from kgplatform.models.corpus.grammar import (
    SUBJECTS,
    is_condition,
    is_finite,
    is_infinitive,
    is_negated,
    is_passive,
    is_presupposed,
    verb_above,
)
from kgplatform.models.corpus.markers import Stance, attributed, join, own_marker
from kgplatform.models.corpus.words import Parse, Word

_NO_ANY = v.NEGATIVE_DETERMINERS | {"any"}


class Clause(NamedTuple):
    stance: Stance
    subject: Word | None = None
    governors: tuple[Word, ...] = ()  # the words that the marker stands for
    gap: Word | None = None  # the noun that a relative clause has as its object


_LEFT_OUT = Clause(None)


class Stances:
    """Reads the clauses of one sentence."""

    def __init__(self, parse: Parse, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.is_question = parse.text.rstrip("\"'”’) ").endswith("?")
        self._clauses: dict[Word, Clause] = {}

    def of(self, verb: Word) -> Clause:
        if verb not in self._clauses:
            subjects = verb.all("attr") if verb.child("expl") else verb.all(*SUBJECTS)
            subject = subjects[-1] if subjects else None  # where a caption runs on into a sentence, the nearer
            clause = self._inherited(verb, subject)
            stance = None if self.is_question else join(clause.stance, own_marker(verb))
            self._clauses[verb] = clause._replace(stance=stance, subject=clause.subject or subject)
        return self._clauses[verb]

    def intent(self, noun: Word) -> tuple[Stance, Word | None]:
        """The stance that a noun such as "agreement" gives to what it is about, and whose it is."""
        marker = tuple(v.INTENTS[noun.lemma].split())
        owner, governor = noun.child("poss") or noun.via("by", "from"), verb_above(noun)
        if not governor:
            return marker, owner
        stance, subject, _, _ = self.of(governor)
        if not owner and governor.lemma not in v.RESPONDING and subject is not noun:
            owner = subject
        if governor.lemma in v.CANCELLING or noun.has(v.CALLED_OFF):
            return ("no", "longer", *marker) if stance == () else None, owner
        if governor.lemma in v.DENYING or noun.has(v.NEGATIVE_DETERMINERS) or stance is None or "not" in stance:
            return ("not", *marker) if stance == () and governor.lemma == "have" else None, owner
        carried_out = governor.lemma in v.COMPLETING and noun.lemma in v.EXECUTABLE
        return () if carried_out and stance == () and noun.dep in ("dobj", "nsubjpass") else marker, owner

    def _inherited(self, verb: Word, subject: Word | None) -> Clause:
        """The clause, apart from what the verb's own words do to it."""
        head, mark = verb.head, verb.child("mark")
        if is_condition(verb) or (mark and mark.lower == "so") or verb.child("csubj"):
            return _LEFT_OUT
        if verb.dep in ("ROOT", "parataxis"):
            return Clause(attributed(verb) if is_finite(verb) else None, subject)
        if verb.dep == "conj":
            return self._conjunct(verb, subject)
        if is_infinitive(verb):
            return self._after_noun(head, subject) if head.tag[:2] == "NN" else self._infinitive(verb, subject)
        if verb.dep == "relcl" or (verb.dep == "acl" and is_finite(verb) and not mark):
            return self._about(head, _relative(verb, subject))
        if verb.dep == "acl" and not is_finite(verb):
            wished = verb.tag == "VBG" and any(above.tag == "VB" for above in head.ancestors())
            unreal = (
                wished
                or head.has(_NO_ANY)
                or head.lemma in v.EMPTY_NOUNS
                or head.lemma in v.EFFORTS
                or (head.lemma in v.INTENTS and verb.tag != "VBN")
            )
            return self._about(head, Clause(() if is_presupposed(verb) and not unreal else None, subject or head))
        if verb.dep in ("acl", "ccomp") and not head.is_verb:
            known = head.lemma in v.FACT_NOUNS and not is_negated(head) and not head.has(self._lexicon.untrue)
            return Clause(() if known and is_presupposed(verb) else None, subject)
        if verb.dep in ("xcomp", "ccomp") and head.lemma == "help" and verb.tag == "VB" and not subject:
            above = self.of(head)
            return Clause(join(above.stance, ("help", "to")), above.subject, (*above.governors, head))
        if verb.dep == "ccomp":
            return Clause(self._complement(verb), subject)
        if verb.dep == "advcl" and is_finite(verb) and head.is_verb:
            future = verb.has(v.TEMPORAL) and verb.tag != "VBD" and self.of(head).stance != ()
            inverted = subject and any(
                aux.start < subject.start for aux in verb.all("aux", "auxpass")
            )  # "had A bought"
            return Clause(() if is_presupposed(verb) and not future and not inverted else None, subject)
        return self._participle(verb, subject) if verb.tag in ("VBG", "VBN") else _LEFT_OUT

    def _about(self, noun: Word, clause: Clause) -> Clause:
        """In "Ana is a painter who lives in Oslo", it is Ana who does."""
        described = noun.first_conjunct()
        if clause.subject is not noun or noun.referent:
            return clause
        if described.dep == "attr" and described.head.lemma in ("be", "become") and not described.head.child("expl"):
            above = self.of(described.head)
            if above.stance != () or is_negated(described):
                return _LEFT_OUT
            if above.subject and above.subject.referent:
                return clause._replace(subject=above.subject)
        return clause

    def _conjunct(self, verb: Word, subject: Word | None) -> Clause:
        first = verb.head
        if not first.is_verb:
            return Clause(() if subject and is_finite(verb) and is_presupposed(verb) else None, subject)
        if not subject and verb.tag in ("VB", "VBP") and not verb.child("aux"):
            follows = any(is_infinitive(word) and first.start < word.start < verb.start for word in first.children)
            if first.tag == "VBZ" or (follows and not is_infinitive(first)):
                return _LEFT_OUT  # it goes with an infinitive, or gives an order
        if subject or (is_finite(verb) and not is_infinitive(verb)):
            if not is_finite(first) and first.dep != "conj":  # attached too low: it goes with a verb above
                first = next((word for word in first.ancestors() if word.is_verb and is_finite(word)), first)
            clause = self._inherited(first, first.child(*SUBJECTS))._replace(governors=())
        elif verb.tag == "VB" and first.tag in ("VBZ", "VBD") and not first.child("aux"):
            return _LEFT_OUT  # it goes with some infinitive, and not with this verb
        else:  # it shares the first verb's auxiliaries too
            clause = self._inherited(first, first.child(*SUBJECTS)) if first.has({"but"}) else self.of(first)
        if subject:
            return Clause(clause.stance, subject)
        return clause._replace(stance=("may",)) if first.has({"or", "either"}) and clause.stance == () else clause

    def _complement(self, verb: Word) -> Stance:
        head = verb.head
        above = self.of(head).stance
        asks = any(word.tag in ("WRB", "WP") and word.lower != "when" for word in verb.children)
        source = self.of(head).subject
        untrue = any(word.lower in self._lexicon.untrue for by in (head, source) if by for word in by.children)
        unsaid = any(map(is_negated, head.all(*SUBJECTS, "dobj", "attr"))) or (source and is_negated(source))
        if not is_finite(verb) or asks or head.lemma in v.DENYING or untrue or unsaid:
            return None
        if head.lemma in v.ASSERTING:
            above = () if above == ("can",) and head.lemma in v.SPEECH else above  # "we can confirm that"
            return above if above in ((), ("reportedly",)) else None
        if head.lemma in v.ATTITUDES:
            return (v.ATTITUDES[head.lemma],) if above == () else None
        if verb.start > head.start:  # "the fact is that", "it was so big that"
            factual = any(word.lemma in v.FACT_NOUNS or word.has({"so", "such"}) for word in head.children)
            return () if head.lemma == "be" and factual and above == () else None
        side_by_side = not verb.child("mark") and head.child("dobj", "attr", "acomp", "prep", "xcomp")
        return () if side_by_side and is_presupposed(head) else None

    def _participle(self, verb: Word, subject: Word | None) -> Clause:
        head = verb.head
        if verb.dep == "pcomp" and head.lower == "with" and subject:  # "with the rest living in Oslo"
            return Clause(() if is_presupposed(verb) else None, subject)
        if subject or verb.dep not in ("advcl", "pcomp", "xcomp"):
            return _LEFT_OUT
        if verb.dep == "pcomp" and head.lower in GERUND_PREPOSITIONS:
            return self._gerund(head) if verb.tag == "VBG" else _LEFT_OUT
        governor = head.head if verb.dep == "pcomp" and head.lower in v.PRESUPPOSING else head
        if not governor.is_verb or (above := self.of(governor)).stance != ():
            return _LEFT_OUT
        if verb.dep == "xcomp" and governor.lemma in v.WEIGHING:
            return Clause(("may",), above.subject)
        return Clause(() if verb.dep != "xcomp" or governor.lemma in v.IMPLICATIVE else None, above.subject)

    def _gerund(self, preposition: Word) -> Clause:
        """Both "was accused of buying" and "accused B of buying" have the marker `be accused of`."""
        adjective = preposition.head if preposition.head.dep == "acomp" else None
        governor = adjective.head if adjective else preposition.head
        if not governor.is_verb or preposition.start < governor.start:
            return _LEFT_OUT
        above, object_ = self.of(governor), governor.child("dobj")
        if object_ and (preposition.lower in ("in", "on") or not (object_.is_name or object_.tag == "PRP")):
            return _LEFT_OUT
        state = adjective.lower if adjective else self._lexicon.participle(governor.lemma)
        marker = ("be", state) if adjective or object_ or is_passive(governor) else (governor.lemma,)
        governors = (*above.governors, governor, *filter(None, [adjective]), preposition)
        return Clause(join(above.stance, (*marker, preposition.lower)), object_ or above.subject, governors)

    def _infinitive(self, verb: Word, subject: Word | None) -> Clause:
        head = verb.head
        adjective = head if head.tag[:2] == "JJ" or (head.lower == "about" and head.dep == "acomp") else None
        governor = head.head if adjective else head
        if not governor.is_verb or governor is verb:
            return _LEFT_OUT
        noun = governor.child("dobj", "attr") or governor.via("in", "into")
        if noun and noun.lemma in v.INTENTS:  # "signed an agreement to buy", with the infinitive hung on the verb
            return self._after_noun(noun, subject)
        above = self.of(governor)
        governors = (*above.governors, governor, *filter(None, [adjective]))
        if governor.lemma == "go" and governor.has({"on", "ahead"}):  # "went on to buy"
            return Clause(above.stance, above.subject, governors)
        if verb.dep == "advcl" and not adjective:  # a purpose
            aim = None if above.stance != () or governor.lemma == "be" else ("may",) if subject else ("aim", "to")
            return Clause(aim, subject or above.subject, governors)
        if verb.dep == "xcomp" and any(governor.start < prep.start < verb.start for prep in governor.all("prep")):
            return _LEFT_OUT  # "called on X to resign": who is to act is not certain
        if adjective and adjective.has({"too", "enough"}):
            return _LEFT_OUT
        object_ = None if adjective or governor.lemma == "promise" else subject or governor.child("dobj")
        lesser = [word.lower for word in adjective.children if word.lower in ("less", "least")] if adjective else []
        lesser = lesser or [word.lower for word in governor.children if adjective and word.lower in ("less", "least")]
        marker = ("be", *lesser, adjective.lower, "to") if adjective else self._governed(verb, governor, bool(object_))
        return Clause(join(above.stance, marker), object_ or above.subject, governors, None if object_ else above.gap)

    def _governed(self, verb: Word, governor: Word, has_object: bool) -> Stance:
        """The marker that a verb gives its infinitive. "Managed to" gives none; a deal that is only begun keeps one."""
        entailing = governor.lemma in v.IMPLICATIVE or (has_object and governor.lemma in v.CAUSATIVE)
        if entailing and (verb.lemma not in v.DEALING or governor.lemma in ("manage", "proceed")):
            return ()
        if has_object or is_passive(governor):
            controls = not has_object or governor.lemma in v.CONTROLLING
            return ("be", self._lexicon.participle(governor.lemma), "to") if controls else None
        if governor.lemma == "be" and not any(word.referent for word in governor.all("nsubj")):
            return None  # "the aim is to buy"
        if governor.lemma in ("go", "be") and governor.tag != "VBD":
            return ("will",)
        return ("not",) if governor.has({"yet"}) or verb.has({"yet"}) else (governor.lemma, "to")

    def _after_noun(self, noun: Word, subject: Word | None) -> Clause:
        """As in "its plan to buy", "a letter of intent to buy" and "an agreement for A to buy"."""
        intent = next(
            (word for word in [noun, *noun.ancestors()][:5] if word.lemma in v.INTENTS and not word.is_verb), None
        )
        if not intent:
            return _LEFT_OUT
        stance, controller = self.intent(intent)
        return Clause(stance, subject or controller, (intent,))


def _relative(verb: Word, subject: Word | None) -> Clause:
    noun = verb.head
    if not is_presupposed(verb) or noun.has(_NO_ANY) or (noun.lemma in v.EMPTY_NOUNS and noun.lemma != "one"):
        return _LEFT_OUT
    if (
        subject
        and subject.lower == "which"
        and subject.before
        and subject.before.text == ","
        and noun.dep == "pobj"
        and not noun.is_name
    ):
        return _LEFT_OUT  # it is as likely to be about an earlier noun, or the whole clause
    if subject is None or subject.tag in v.RELATIVE_TAGS or subject.lower == "that":
        return Clause((), noun)
    if (whole := subject.via("of")) and whole.tag in v.RELATIVE_TAGS and noun.tag == "NNS" and not is_negated(subject):
        return Clause((), noun)  # "voters, many of whom"
    adverbial = verb.has({"where", "when", "why", "how"}) or subject.has({"whose"})
    return Clause((), subject, gap=None if adverbial else noun)
