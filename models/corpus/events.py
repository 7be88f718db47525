"""Triples from nouns that name an event: "A's purchase of B", "its offer for B"."""

from kgplatform.models.corpus import vocabulary as v
from kgplatform.models.corpus.grammar import obliques, verb_above
from kgplatform.models.corpus.markers import Stance
from kgplatform.models.corpus.triples import Predicate, Triples
from kgplatform.models.corpus.words import Word

_PLANNED = ("plan", "to")


def add_event(triples: Triples, noun: Word) -> bool:
    """Returns whether the noun names an event with two parties."""
    if noun.lemma not in v.EVENT_NOUNS:
        return False
    base, preposition = v.EVENT_NOUNS[noun.lemma]
    stance, doer = event_stance(triples, noun, base)
    link = Predicate(stance, base, (noun, *[word for word in noun.children if word.lower == preposition][:1]))
    object_, owner = noun.via(preposition), noun.child("poss")
    nearby = [o for word in (noun, object_, noun.head if noun.dep == "dobj" else None) if word for o in obliques(word)]
    if noun.lemma == "merger" and (first := noun.via("of", "between")):
        partners = [o.object for o in obliques(first) + nearby if o.text in ("with", "into")]
        triples.add([first], link, (first.all("conj") or partners)[:1])
        return True
    agent = next((o.object for o in nearby if o.text == "by" and o.object.referent), None)
    if agent and not object_:
        object_ = owner or doer  # "its acquisition by A"
    if not object_ or not (agent := agent or owner or doer):
        return False
    if not triples.add_stake(agent.conjuncts(), link, object_):
        triples.add(agent.conjuncts(), link, object_.conjuncts())
        if base == "sell" and stance == ():
            for buyer in (o for word in (noun.head, *noun.subtree()) for o in obliques(word)):
                if buyer.text == "to" and buyer.object.referent:
                    triples.add([object_], Predicate((), "be sold", (noun,)).through(buyer), buyer.object.conjuncts())
    return True


def add_bid(triples: Triples, noun: Word) -> bool:
    """Returns whether the noun is an offer for something."""
    if noun.lemma not in ("offer", "bid") or not (target := noun.via("for")):
        return False
    stance, bidder = triples.stances.intent(noun)
    link = Predicate(stance, "buy", (noun,))
    if bidder and not triples.add_stake([bidder], link, target) and triples.arguments.core(target).referent:
        triples.add([bidder], link, [target])
    return True


def event_stance(triples: Triples, noun: Word, base: str) -> tuple[Stance, Word | None]:
    """Whether the event has happened, and who does it if the noun phrase does not say.

    A noun does not say that a deal is done, and in the news most are not. So a deal needs a reason to count.
    """
    if noun.has(v.CALLED_OFF):
        return ("fail", "to"), None
    pending, noun = noun.has(v.PENDING), noun.first_conjunct()
    head, verb = noun.head, verb_above(noun)
    above = head.head if noun.dep == "pobj" else None  # the noun in "the completion of ..." or "an agreement on ..."
    if above and above.lemma in v.INTENTS:
        return triples.stances.intent(above)
    if not verb or verb.lemma in v.DENYING:
        return _PLANNED if pending else None, None
    stance, subject, _, _ = triples.stances.of(verb)
    if head is verb and verb.lemma in v.COMPLETING:
        return stance, subject if noun.dep == "dobj" else None
    if above and above.lemma in ("completion", "closing", "consummation") and above.head.lemma == "announce":
        return stance, subject
    if head is verb and verb.lemma in v.CANCELLING:
        return ("no", "longer", *_PLANNED) if stance == () else None, None
    if pending:
        return _PLANNED, None
    if head is verb and (stance != () or _comes_to_nothing(triples, noun, verb)):
        return _PLANNED if stance is not None and base.removesuffix(" with") in v.DEALING else None, None
    past = stance == () and (verb.tag == "VBD" or verb.has({"has", "had", "have", "was", "were"}))
    dated = noun.has({"recent", "completed"}) or any(
        word.label == "DATE" for word in noun.all("nummod", "poss", "npadvmod")
    )
    if dated or (past and (head.lower in v.AFTER or (head is verb and verb.lemma not in v.UNREALISING))):
        return (), None
    if base.removesuffix(" with") not in v.DEALING:
        return () if stance == () and verb.lemma not in v.UNREALISING - {"be", "have"} else None, None
    return _PLANNED if head is verb and verb.lemma in ("announce", "approve", "propose", "plan") else None, None


def _comes_to_nothing(triples: Triples, noun: Word, verb: Word) -> bool:
    """Whether the verb leaves it open that the event happened: "fell through", "was vetoed", "hit a snag"."""
    phrasal = " ".join([verb.lemma, *(word.lower for word in verb.all("prt"))])
    if noun.dep != "nsubj" or noun.lemma not in v.EVENT_NOUNS:
        return not {verb.lemma, phrasal}.isdisjoint(triples.lexicon.thwarting) or verb.has({"off"})
    object_ = verb.child("dobj", "ccomp")
    if verb.lemma in v.OCCURRING or (object_ and object_.lemma == "place"):
        return False
    return not object_ or (object_.lemma in triples.lexicon.abstract and v.EVENT_NOUNS[noun.lemma][0] in v.DEALING)
