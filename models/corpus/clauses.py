"""Triples from verbs."""

from collections.abc import Iterable

from kgplatform.language.phrases import PREPOSITIONS
from kgplatform.language.relation import GERUND_PREPOSITIONS
from kgplatform.models.corpus import vocabulary as v
from kgplatform.models.corpus.grammar import TIMES, Oblique, is_negated, is_passive, obliques
from kgplatform.models.corpus.markers import negate
from kgplatform.models.corpus.triples import Predicate, Triples
from kgplatform.models.corpus.words import Word

_CLAUSES = frozenset("ROOT conj ccomp xcomp advcl relcl acl pcomp parataxis".split())
_DEGREES = frozenset({"more", "less", "too"})


def add_clause(triples: Triples, verb: Word) -> None:
    if verb.dep in _CLAUSES:
        stance, subject, _, _ = triples.stances.of(verb)
        if stance is not None and subject and subject.tag != "VBG":
            gerund = bool(stance) and stance[-1] in GERUND_PREPOSITIONS  # "be accused of buying"
            if not gerund or verb.lower.endswith("ing"):
                _Verb(triples, verb, subject, verb.lower if gerund else verb.lemma).add()


class _Verb:
    def __init__(self, triples: Triples, verb: Word, subject: Word, form: str) -> None:
        self._triples, self._verb, self._subject = triples, verb, subject
        self._clause = clause = triples.stances.of(verb)
        self._particles = verb.all("prt")
        shares_auxiliaries = (
            verb.dep == "conj" and not verb.child("aux", "auxpass", "nsubj") and verb.tag == verb.head.tag
        )
        verbs = (*clause.governors, *[verb.head] * shares_auxiliaries, verb)
        adverbs = (word for word in verb.all("advmod") if word.tag != "WRB" and not word.children)
        around = (
            *clause.governors,
            *(word for other in verbs for word in other.all("aux", "auxpass", "neg", "prt")),
            *(word for word in adverbs if subject.start < word.start < verb.start or word.before is verb),
        )
        self._link = Predicate(clause.stance, form, (verb,), around).then(*self._particles)
        self._obliques = self._find_obliques()

    def add(self) -> None:
        verb = self._verb
        if verb.child("expl"):
            self._existential()
        elif is_passive(verb):
            self._passive()
        elif complement := verb.child("attr", "acomp") or (None if verb.child("dobj") else verb.child("oprd")):
            self._copula(complement)
        elif not (object_ := self._object()):
            self._intransitive(self._link)
        elif verb.lemma != "say" or not object_.children:  # or else a clause that the parser took for a noun phrase
            for conjunct in object_.conjuncts():
                self._transitive(conjunct)

    def _object(self) -> Word | None:
        verb, gap, own = self._verb, self._clause.gap, self._verb.child("dobj")
        if own:
            return gap if own.tag in v.RELATIVE_TAGS or (own.lower == "that" and gap) else own
        stranded = any(not prep.children or prep.has({"which", "whom"}) for prep in verb.all("prep"))
        if gap and not (stranded or verb.child("ccomp", "xcomp") or verb.lemma in v.SPEECH or verb.lemma == "be"):
            return None if gap.label in TIMES or gap.lemma in v.CIRCUMSTANCES else gap
        partner = verb.child("conj")  # "makes and sells cars"
        return partner.child("dobj") if partner and partner.before and partner.before.before is verb else None

    def _find_obliques(self) -> list[Oblique]:
        verb, found = self._verb, obliques(self._verb)
        for adverb in verb.all("advmod"):  # "lies north of", "is home to"
            if adverb.start > verb.start and adverb.lower.isalpha() and not adverb.lower.endswith("ly"):
                found += [
                    Oblique(f"{adverb.lower} {o.text}", [adverb, *o.words], o.object) for o in obliques(adverb)[:1]
                ]
        for word in verb.all("npadvmod") if verb.lemma != "be" else ():  # "last year", "Monday"
            if word.date:
                found.append(
                    Oblique("on" if len(word.date.iso or "") == 10 or word.lower.endswith("day") else "in", [], word)
                )
        if any(o.text == "for" and o.object.is_name for o in found):  # "played for a year for Leeds"
            found = [o for o in found if o.text != "for" or o.object.label not in TIMES]
        if verb.lemma == "be" and any(not o.object.date for o in found):  # "was in Leeds on Monday"
            found = [o for o in found if o.object.label not in TIMES]
        if gap := self._clause.gap:
            found = [o._replace(object=gap) if o.object.tag in v.RELATIVE_TAGS else o for o in found]
            found += [
                Oblique(p.lower, [p], gap) for p in verb.all("prep") if not p.children and p.lower in PREPOSITIONS
            ]
        return sorted(found, key=lambda oblique: oblique.start)

    def _following(self) -> list[Oblique]:
        return [oblique for oblique in self._obliques if oblique.start > self._verb.start]

    def _as_passive(self) -> Predicate:
        verb = self._verb
        participle = verb.lower if is_passive(verb) else self._triples.lexicon.participle(verb.lemma)
        return self._link._replace(base=" ".join(["be", participle, *(word.lower for word in self._particles)]))

    def _intransitive(self, link: Predicate) -> None:
        """The verb's first preposition completes it. Of the others, only a name, date or amount stands by itself."""
        verb, gap = self._verb, self._clause.gap
        stranded = not gap and any(not prep.children for prep in verb.all("prep"))
        takes_clause = not is_passive(verb) and any(clause.start > verb.start for clause in verb.all("ccomp", "xcomp"))
        if stranded or takes_clause or (verb.lemma in v.SPEECH and verb.child("ccomp")):
            return
        for oblique in self._obliques:
            alone = len(self._obliques) == 1 and (is_passive(verb) or oblique.object is gap)
            vague = oblique.object.label in TIMES and oblique.text not in ("in", "on") and self._following()
            if (
                alone
                or oblique in self._following()[:1]
                or oblique.object.is_name
                or (oblique.object.label and not vague)
            ):
                self._triples.add(self._subject.conjuncts(), link.through(oblique), oblique.object.conjuncts())

    def _existential(self) -> None:
        """As in "there are wolves in Spain"."""
        for place in (*obliques(self._subject), *self._obliques):
            if place.text in ("in", "at", "on", "between", "among"):
                self._triples.add(self._subject.conjuncts(), self._link.through(place), place.object.conjuncts())

    def _passive(self) -> None:
        """With an agent it is made active, unless the marker is about the patient: "refused to be bought by"."""
        triples, passive = self._triples, self._as_passive()
        agent = next((o for o in self._obliques if o.text == "by" and _can_act(o.object)), None)
        if agent and all(word.lemma in v.RAISING or word.lemma in v.INTENTS for word in self._clause.governors):
            self._obliques = [o for o in self._obliques if o is not agent and (o.object.is_name or o.object.label)]
            active = self._link._replace(around=tuple(word for word in self._link.around if word.dep != "auxpass"))
            for patient in self._subject.conjuncts():
                if not triples.add_stake(agent.object.conjuncts(), active, patient):
                    triples.add(agent.object.conjuncts(), active, [patient])
        elif complement := self._verb.child("oprd", "dobj", "attr"):
            triples.add(self._subject.conjuncts(), passive, complement.conjuncts())
        self._intransitive(passive)

    def _copula(self, complement: Word) -> None:
        if self._verb.lemma in v.COPULAS or complement.tag[:2] == "NN":
            for conjunct in complement.conjuncts():
                self._predicate(self._triples.arguments.core(conjunct) if conjunct.lemma == "one" else conjunct)
        if complement.tag[:2] == "JJ" and not complement.child("prep"):
            self._intransitive(self._link.then(complement))

    def _predicate(self, complement: Word) -> None:
        """A complement with a preposition joins the relation (`be founder of`); one without is the object of `be`."""
        triples, subjects = self._triples, self._subject.conjuncts()
        title = complement.is_name and complement.lower in triples.lexicon.nouns and not complement.label
        found = []
        if complement.tag[:2] == "JJ" or complement.tag == "VBN":
            found = obliques(complement, frozenset())
        elif title or triples.arguments.is_plain_noun(complement):
            found = [o for o in obliques(complement) if o.text == "of" or o.object.is_name]
            found += [Oblique("of", [], owner) for owner in complement.all("poss") if owner.referent]
        if found:
            kept = [word for word in complement.children if word.lower in v.RANKS or word.lower in _DEGREES]
            self._fold(
                complement, kept, found[0], (word for word in complement.subtree() if word.start < complement.start)
            )
        elif not complement.child("xcomp", "ccomp"):
            triples.add(subjects, self._link, [complement])

    def _transitive(self, object_: Word) -> None:
        triples, verb, subjects = self._triples, self._verb, self._subject.conjuncts()
        extra = self._following()
        if verb.lemma in v.TRANSFERRING:  # the parser often hangs the recipient on the thing handed over
            nouns = (word for word in object_.subtree() if word.tag[:2] == "NN")
            extra += [o for noun in nouns for o in obliques(noun) if o.text in ("to", "from") and o.object.is_name]
        datives = [Oblique("to", [], word) for word in verb.all("dative") if word.tag not in ("IN", "TO")]
        extra += datives
        if triples.add_stake(subjects, self._link, object_):
            self._other_parties(object_, extra)
        elif object_.lemma in v.EVENT_NOUNS and verb.lemma in v.COMPLETING and obliques(object_):
            pass  # "completed the purchase of B" is the purchase, which the rule for event nouns adds
        elif object_.tag[:2] == "JJ" and not object_.label and triples.arguments.core(object_) is object_:
            pass  # "has little", "wrote the first"
        elif completing := self._completing(extra):  # to see a plan as a threat is not to see a plan
            if triples.arguments.is_plain_noun(object_):
                self._fold(object_, [], completing[0], object_.subtree())
            else:
                self._about_object(object_, completing)
        elif triples.arguments.is_plain_noun(object_):
            self._common_object(object_, [o for o in extra if o.object.label not in TIMES], bool(datives))
        else:
            triples.add(subjects, self._link, [object_])
            self._other_parties(object_, extra)
            self._about_object(object_, extra)

    def _completing(self, extra: list[Oblique]) -> list[Oblique]:
        """What the verb says its object is."""
        found = [Oblique("", [], word) for word in self._verb.all("oprd") + self._verb.all("dobj")[1:]]
        return found + [o for o in extra if o.text == v.REGARDING.get(self._verb.lemma)]

    def _common_object(self, noun: Word, extra: list[Oblique], dative: bool) -> None:
        """An abstract noun and its preposition make one relation with the verb ("declare war on"), and no other triple.

        Any other noun is an object, and joins the relation only towards a name: `open factory in` Ohio.
        """
        light = self._verb.lemma in v.LIGHT_VERBS
        abstract = noun.lemma in self._triples.lexicon.abstract or noun.lemma in ("asset", "part", "place")
        own = [
            o for o in obliques(noun)[:1] if abstract and (light or o.object.referent) and o.object.label not in TIMES
        ]
        fused = (own + extra)[:1] if abstract and (own or light) and not dative else []
        if not fused:
            self._triples.add(self._subject.conjuncts(), self._link, [noun])
        kept = [word for word in noun.all("amod") if word.lower in v.PRIVATIVE]
        for oblique in own + extra:
            if oblique in fused or oblique.object.referent:
                before = (word for word in noun.subtree() if word.start < oblique.object.start or not oblique.words)
                self._fold(noun, kept, oblique, before)

    def _fold(self, head: Word, kept: list[Word], oblique: Oblique, phrase: Iterable[Word]) -> None:
        inside = set(oblique.object.subtree())
        link = self._link.then(*kept, head).through(oblique)
        link = link._replace(
            around=(*link.around, *(word for word in phrase if word not in inside and word.dep != "punct"))
        )
        link = link._replace(stance=negate(link.stance)) if is_negated(head) else link
        self._triples.add(self._subject.conjuncts(), link, oblique.object.conjuncts())

    def _other_parties(self, object_: Word, extra: list[Oblique]) -> None:
        """Selling B to C is selling to C."""
        for party in extra:
            if party.text in ("to", "from") and party.object.referent and self._verb.lemma in v.TRANSFERRING:
                link = self._link.through(party)
                if object_ not in party.object.ancestors():
                    link = link._replace(around=(*link.around, *object_.subtree()))
                self._triples.add(self._subject.conjuncts(), link, party.object.conjuncts())

    def _about_object(self, object_: Word, extra: list[Oblique]) -> None:
        """Selling B to C is also B being sold to C."""
        stance = self._link.stance
        if stance not in ((), ("will",), ("agree", "to")) or self._verb.lemma == "have" or is_negated(self._subject):
            return
        if object_.label in TIMES:
            return
        link = self._as_passive()._replace(stance=stance and ("will",))
        for oblique in extra if object_.tag != "PRP" or object_.referent else ():
            price = oblique.object.label == "MONEY" or (oblique.text == "for" and oblique.object.child("nummod"))
            if oblique.object.is_name or price or oblique.text in ("as", "", v.REGARDING.get(self._verb.lemma)):
                self._triples.add([object_], link.through(oblique), oblique.object.conjuncts())


def _can_act(noun: Word) -> bool:
    """Not as in "by Monday", "by 5 pct" or "by phone"."""
    means = noun.tag == "NN" and not noun.children
    return (
        noun.label not in (*TIMES, "PERCENT", "MONEY")
        and noun.lower != "pct"
        and not (means and noun.lemma not in ("police", "government"))
    )
