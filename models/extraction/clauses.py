"""Triples from verbs."""

from dataclasses import dataclass

from kgplatform.core.phrases import PREPOSITIONS
from kgplatform.core.relation import GERUND_PREPOSITIONS
from kgplatform.models.extraction import vocabulary as v
from kgplatform.models.extraction.stance import Stance, is_negated, is_passive, negate
from kgplatform.models.extraction.triples import Triples
from kgplatform.models.extraction.words import Word

_CLAUSES = frozenset("ROOT conj ccomp xcomp advcl relcl acl pcomp parataxis".split())
_ASIDES = frozenset("despite like per than without".split())
_TIMES = ("DATE", "TIME")


@dataclass(frozen=True)
class Oblique:
    """A preposition, of one or two words, and its object."""

    text: str
    words: list[Word]
    object: Word


def add_clause(triples: Triples, verb: Word) -> None:
    if verb.dep in _CLAUSES:
        clause = triples.stances.of(verb)
        dangling = (
            clause.stance
            and clause.stance[-1] in GERUND_PREPOSITIONS
            and (verb.tag != "VBG" or not verb.lower.endswith("ing"))
        )
        if clause.stance is not None and clause.subject and not dangling:
            _Verb(triples, verb, clause.subject).add()


class _Verb:
    def __init__(self, triples: Triples, verb: Word, subject: Word) -> None:
        self._triples, self._verb, self._subject = triples, verb, subject
        self._clause = clause = triples.stances.of(verb)
        self._stance: Stance = clause.stance
        particles = verb.all("prt")
        self._words = [verb, *particles]
        self._particles = [word.lower for word in particles]
        after_preposition = bool(clause.stance and clause.stance[-1] in GERUND_PREPOSITIONS)
        self._base = " ".join([verb.lower if after_preposition else verb.lemma, *self._particles])
        shared = (
            verb.head
            if verb.dep == "conj" and not verb.child("aux", "auxpass", "nsubj") and verb.tag == verb.head.tag
            else verb
        )
        self._around = [*clause.governors]
        for word in dict.fromkeys((*clause.governors, shared, verb)):
            self._around += word.all("aux", "auxpass", "neg")
        self._around += [
            word
            for word in verb.all("advmod")
            if word.tag != "WRB"
            and subject.start < word.start
            and not word.children
            and (word.start < verb.start or word.before is verb)
        ]
        self._obliques = self._obliques_of(verb)

    def add(self) -> None:
        verb = self._verb
        if verb.child("expl"):
            self._existential()
        elif is_passive(verb):
            self._passive()
        elif complement := verb.child("attr", "acomp") or (None if verb.child("dobj") else verb.child("oprd")):
            for conjunct in complement.conjuncts() if verb.lemma in v.COPULAS or complement.tag[:2] == "NN" else []:
                add_predicate(
                    self._triples, self._subject, self._stance, self._base, conjunct, self._words, self._around
                )
            if complement.tag[:2] == "JJ" and not complement.child("prep"):
                self._intransitive(f"{self._base} {complement.lower}", [complement])
        elif object_ := self._object():
            if verb.lemma == "say" and self._triples.arguments.core(object_).tag[:2] != "PR" and object_.children:
                return  # a clause that the parser took for a noun phrase
            for conjunct in object_.conjuncts():
                self._transitive(self._subject, conjunct)
        else:
            self._intransitive(self._base, [])

    def _add(self, subject: Word, base: str, object_: Word, words: list[Word], around: tuple[Word, ...] = ()) -> None:
        self._triples.add(subject, self._stance, base, object_, [*self._words, *words], [*self._around, *around])

    def _object(self) -> Word | None:
        verb, gap = self._verb, self._clause.gap
        own = verb.child("dobj")
        if own and not (own.tag in v.RELATIVE_TAGS or (own.lower == "that" and gap)):
            return own
        stranded = any(not prep.children or prep.has({"which", "whom"}) for prep in verb.all("prep"))
        if gap and (
            own or not (stranded or verb.child("ccomp", "xcomp") or verb.lemma in v.SPEECH or verb.lemma == "be")
        ):
            return (
                gap
                if own or gap.label not in _TIMES and gap.lemma not in ("way", "time", "reason", "day", "year")
                else None
            )
        partner = verb.child("conj")  # "makes and sells cars"
        adjacent = partner and partner.before and partner.before.before is verb
        return partner.child("dobj") if partner and adjacent else None

    def _obliques_of(self, head: Word) -> list[Oblique]:
        found = obliques(head)
        for adverb in head.all("advmod"):  # "lies north of", "is home to"
            if adverb.start > head.start and adverb.lower.isalpha() and not adverb.lower.endswith("ly"):
                found += [
                    Oblique(f"{adverb.lower} {o.text}", [adverb, *o.words], o.object) for o in obliques(adverb)[:1]
                ]
        found.sort(key=lambda oblique: oblique.words[0].start)
        if gap := self._clause.gap:
            stranded = [prep for prep in head.all("prep") if not prep.children and prep.lower in PREPOSITIONS]
            found += [Oblique(prep.lower, [prep], gap) for prep in stranded]
            found = [Oblique(o.text, o.words, gap) if o.object.tag in v.RELATIVE_TAGS else o for o in found]
        return found

    def _intransitive(self, base: str, words: list[Word]) -> None:
        """The verb's first preposition completes it. Of the others, only a name, date or amount stands by itself."""
        verb = self._verb
        if any(not prep.children for prep in verb.all("prep")) and not self._clause.gap:
            return
        if (
            not is_passive(verb)
            and any(clause.start > verb.start for clause in verb.all("ccomp", "xcomp"))
            or verb.lemma in v.SPEECH
            and verb.child("ccomp")
        ):
            return
        following = [o for o in self._obliques if o.words[0].start > verb.start]
        for oblique in self._obliques:
            alone = len(self._obliques) == 1 and (is_passive(verb) or oblique.object is self._clause.gap)
            if oblique in following[:1] or alone or oblique.object.label or oblique.object.is_name:
                self._add(self._subject, f"{base} {oblique.text}", oblique.object, [*words, *oblique.words])

    def _existential(self) -> None:
        """ "There are wolves in Spain"."""
        noun = self._subject
        for place in (
            o for o in (*obliques(noun), *self._obliques) if o.text in ("in", "at", "on", "between", "among")
        ):
            self._add(noun, f"be {place.text}", place.object, place.words)

    def _passive(self) -> None:
        verb = self._verb
        base = " ".join(["be", verb.lower, *self._particles])
        agent = next(
            (o for o in self._obliques if o.text == "by" and o.object.label not in (*_TIMES, "PERCENT", "MONEY")), None
        )
        if agent and all(
            word.lemma in v.RAISING or word.lemma in v.INTENTS or word.lemma in ("be", "go")
            for word in self._clause.governors
        ):
            self._obliques.remove(agent)
            around, self._around = self._around, [word for word in self._around if word.dep != "auxpass"]
            for conjunct in self._subject.conjuncts():
                if not self._triples.add_deal(
                    agent.object, self._stance, self._base, conjunct, self._words, self._around
                ):
                    self._add_one(agent.object, self._base, conjunct)
            self._around = [word for word in around if word not in agent.words]
        elif complement := verb.child("oprd", "dobj", "attr"):
            self._add(self._subject, base, complement, [])
        self._intransitive(base, [])

    def _add_one(self, subject: Word, base: str, object_: Word) -> None:
        for first in subject.conjuncts():
            self._triples.add(first, self._stance, base, object_, self._words, self._around, apart=True)

    def _transitive(self, subject: Word, object_: Word) -> None:
        triples, verb = self._triples, self._verb
        own = obliques(object_)
        extra = [o for o in self._obliques if o.words[0].start > verb.start]
        if verb.lemma in v.TRANSFERRING:  # the parser often hangs the recipient on the thing handed over
            extra += [
                o
                for word in object_.subtree()
                if word.tag[:2] == "NN"
                for o in obliques(word)
                if o.text in ("to", "from") and o.object.is_name
            ]
        if (dative := verb.child("dative")) and dative.tag not in ("IN", "TO"):
            extra.append(Oblique("to", [], dative))
        if triples.add_deal(subject, self._stance, self._base, object_, self._words, self._around):
            self._parties(subject, [o for o in extra if o.text in ("to", "from")], object_)
            return
        if object_.lemma in v.EVENT_NOUNS and verb.lemma in v.COMPLETING and own:
            return  # "completed the purchase of B" is the purchase, which the rule for event nouns adds
        if triples.arguments.is_plain_noun(object_):
            abstract = object_.lemma in triples.lexicon.abstract or object_.lemma in ("asset", "part", "place")
            own = [
                o
                for o in own[:1]
                if abstract and (verb.lemma in v.LIGHT_VERBS or o.object.is_name or o.object.referent)
            ]
            folded = [o for o in own + extra if o.object.label not in _TIMES]
            light = abstract and folded and (own or verb.lemma in v.LIGHT_VERBS) and not dative
            if not light:
                self._add_one(subject, self._base, object_)
            for oblique in (o for o in folded if (light and o is folded[0]) or o.object.is_name or o.object.referent):
                self._fold(subject, object_, oblique)
            return
        self._add_one(subject, self._base, object_)
        if complement := verb.child("oprd"):
            extra.append(Oblique("", [], complement))
        self._parties(subject, [o for o in extra if o.text in ("to", "from") and verb.lemma in v.TRANSFERRING], object_)
        if self._stance in ((), ("will",), ("agree", "to")) and verb.lemma != "have" and not is_negated(subject):
            base = " ".join(["be", triples.lexicon.participle(verb.lemma), *self._particles])
            stance = self._stance and ("will",)
            for oblique in (
                o
                for o in extra
                if object_.tag != "PRP" or object_.referent
                if o.object.is_name or o.object.label == "MONEY" or o.text in ("as", "") or o.object.lower == "dlrs"
            ):
                words = [*self._words, *oblique.words]
                triples.add(
                    object_,
                    stance,
                    f"{base} {oblique.text}".strip(),
                    oblique.object,
                    words,
                    self._around,
                    apart=not oblique.object.child("conj"),
                )

    def _parties(self, subject: Word, parties: list[Oblique], object_: Word) -> None:
        for party in parties:
            if party.object.is_name or party.object.referent:
                self._add(
                    subject,
                    f"{self._base} {party.text}",
                    party.object,
                    party.words,
                    tuple(object_.subtree()) if not party.words or object_ not in party.object.ancestors() else (),
                )

    def _fold(self, subject: Word, noun: Word, oblique: Oblique) -> None:
        """A common-noun object becomes part of the relation: "declare war on"."""
        inside = set(oblique.object.subtree())
        phrase = [
            word
            for word in noun.subtree()
            if word not in inside and word.dep != "punct" and (word.start < oblique.object.start or not oblique.words)
        ]
        stance = self._stance
        if stance is not None and is_negated(noun):
            stance = negate(stance)
        privative = [word.lower for word in noun.all("amod") if word.lower in v.PRIVATIVE]
        base = " ".join([self._base, *privative, noun.lemma, oblique.text])
        self._triples.add(
            subject, stance, base, oblique.object, [*self._words, noun, *oblique.words], [*self._around, *phrase]
        )


def add_predicate(
    triples: Triples, subject: Word, stance: Stance, verb: str, complement: Word, words: list[Word], around: list[Word]
) -> None:
    """ "Is the founder of X" is `be founder of` X, "is bigger than X" is `be bigger than` X, and "is a doctor" is `be`."""
    complement = triples.arguments.core(complement) if complement.lemma in ("one",) else complement
    plain = complement.tag[:2] == "JJ" or complement.tag == "VBN" or triples.arguments.is_plain_noun(complement)
    plain = plain or (complement.is_name and complement.lower in triples.lexicon.nouns and not complement.label)
    found = obliques(complement, frozenset()) if plain else []
    if complement.tag[:2] == "NN":
        found = [o for o in found if o.text == "of" or o.object.is_name]
    if not found and (owner := complement.child("poss")) and plain and owner.referent and complement.tag[:2] == "NN":
        found = [Oblique("of", [], owner)]
    if not found:
        if not complement.child("xcomp", "ccomp"):
            for first in subject.conjuncts():
                triples.add(first, stance, verb, complement, words or [complement], around, apart=True)
        return
    if stance is not None and is_negated(complement):
        stance = negate(stance)
    kept = [word.lower for word in complement.children if word.lower in v.RANKS | {"more", "less", "too"}]
    for oblique in found[:1]:
        inside = set(oblique.object.subtree())
        modifiers = [
            w
            for child in complement.children
            if child.start < complement.start
            for w in child.subtree()
            if w not in inside
        ]
        base = " ".join([verb, *kept, complement.lemma if complement.tag != "VBN" else complement.lower, oblique.text])
        triples.add(subject, stance, base, oblique.object, [*words, complement, *oblique.words], [*around, *modifiers])


def obliques(head: Word, unwanted: frozenset[str] = _ASIDES) -> list[Oblique]:
    found = []
    for first in head.all("prep", "agent", "dative"):
        for preposition in (first, *first.all("conj")):
            words = [preposition]
            if (
                not preposition.child("pobj")
                and (second := preposition.child("prep", "pcomp"))
                and second.lower == "of"
            ):
                words.append(second)  # "out of"
            object_ = words[-1].child("pobj") or (preposition.child("pobj") if len(words) > 1 else None)
            known = preposition.lower in PREPOSITIONS or preposition.lower == "out"
            idiom = object_ and object_.lower in v.IDIOMS and not object_.child("det")
            if (
                object_
                and known
                and not idiom
                and preposition.lower not in unwanted
                and not preposition.has({"such", "not"})
            ):
                found.append(Oblique(" ".join(word.lower for word in words), words, object_))
    return found
