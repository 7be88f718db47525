"""Triples from noun phrases: appositions, titles, possessives, and nouns that name an event."""

from kgplatform.core.records import NAME
from kgplatform.models.extraction import vocabulary as v
from kgplatform.models.extraction.clauses import obliques
from kgplatform.models.extraction.stance import Stance, is_negated
from kgplatform.models.extraction.triples import Triples
from kgplatform.models.extraction.words import Word

_AFTER = frozenset("after following since".split())


def add_nominal(triples: Triples, noun: Word) -> None:
    if not triples.stances.holds(noun):
        return
    for apposition in noun.all("appos"):
        _add_apposition(triples, noun, apposition)
    if noun.referent and noun.referent.type == "person" and noun.is_name:
        _add_title(triples, noun)
    _add_place(triples, noun)
    if noun.lemma in v.EVENT_NOUNS and _add_event(triples, noun):
        return
    if noun.lemma in ("offer", "bid") and (target := noun.via("for")):
        _add_bid(triples, noun, target)
    elif owner := noun.child("poss"):
        _add_possessive(triples, owner, noun)


def _add_apposition(triples: Triples, noun: Word, apposition: Word) -> None:
    first = min(apposition.subtree(), key=lambda word: word.start)
    if {"(", ":"} & {first.text, first.before and first.before.text, *(mark.text for mark in noun.all("punct"))}:
        return
    types = [word.referent.type if word.referent and word.is_name else None for word in (noun, apposition)]
    if types == ["location", "location"]:
        triples.add(noun, (), "be in", apposition, [apposition.before or apposition], apart=True)
        return
    name, role = (apposition, noun) if types[1] and not (types[0] and noun.label) else (noun, apposition)
    if (
        name.referent
        and role.tag in ("NN", "NNP")
        and not role.label
        and not (name is apposition and triples.arguments.core(role) is not name and not role.is_name)
    ):
        for conjunct in role.conjuncts() if role is apposition else [role]:
            _add_role(triples, name, conjunct)


def _add_title(triples: Triples, person: Word) -> None:
    """ "Acme chairman Ana Lind"."""
    titles = [
        word
        for word in person.all("compound", "nmod")
        if not word.label
        and (word.lower.rstrip(".") in v.TITLES or triples.lexicon.nouns.get(word.lower) == "person")
        and word.lower not in triples.lexicon.genders
        and word.lower.rstrip(".") not in v.HONORIFICS
        and person.referent
        and word.text not in person.referent.text
    ]
    if titles:
        _add_role(triples, person, titles[-1])


def _add_place(triples: Triples, noun: Word) -> None:
    """ "Its factory in Ohio", "Ohio-based Acme"."""
    for based in (word for word in noun.all("amod") if word.lower == "based"):
        if (base := based.child("npadvmod")) and base.referent and base.referent.type == "location":
            triples.add(noun, (), "be based in", base, [based], apart=True)
    for place in obliques(noun):
        located = (
            place.text in ("in", "at", "near")
            and place.object.referent
            and place.object.referent.type in ("location", "building")
        )
        if located and noun.dep not in ("attr", "appos") and not is_negated(noun):
            argument = triples.arguments.of(noun)
            if argument and (argument.type in v.OWNABLE or argument.type == "location") and argument.type != "finance":
                triples.add(noun, (), f"be {place.text}", place.object, place.words, apart=True)


def _add_role(triples: Triples, name: Word, role: Word) -> None:
    """ "B, a unit of A" and "A's unit B" are `be unit of`; an apposition with no holder is `be`."""
    lemma = v.TITLES.get(role.lower.rstrip("."), role.lemma)
    modifiers = [
        w
        for w in (*role.children, *(name.children if role.head is name and role.start < name.start else ()))
        if w.start < role.start
    ]
    kept = [w.lower for w in sorted(modifiers, key=lambda w: w.start) if w.lower in v.RANKS]
    holder = next((o for o in obliques(role) if o.text in ("of", "for", "at", "to", "in", "from", "with")), None)
    owner = next(
        (
            w
            for w in modifiers
            if w.dep in ("poss", "compound", "nmod")
            and w.referent
            and (w.dep == "poss" or w.referent.type in ("organization", "location"))
        ),
        None,
    )
    if holder:
        around = [w for child in modifiers for w in child.subtree()]
        triples.add(
            name,
            (),
            " ".join(["be", *kept, lemma, holder.text]),
            holder.object,
            [role, *holder.words],
            around,
            apart=not holder.object.child("conj") or bool(name.child("conj")),
        )
    elif owner and (owner.dep == "poss" or role.dep != "appos"):
        triples.add(name, (), " ".join(["be", *kept, lemma, "of"]), owner, [role], apart=True)
    elif role.dep == "appos" or role.has({"a", "an", "the"}):
        triples.add_arguments(triples.arguments.of(name), "be", triples.arguments.role(role), role.span, "")


def _add_possessive(triples: Triples, owner: Word, noun: Word) -> None:
    if not owner.referent and owner.tag[:2] != "NN" or owner.label in ("DATE", "TIME") or is_negated(noun):
        return
    marker = owner.child("case") or owner
    core = triples.arguments.core(noun)
    if core is not noun and core.is_name and noun.lemma in v.COMPANY_PARTS and core.dep != "appos":
        triples.add(core, (), f"be {noun.lemma} of", owner, [noun], [marker], apart=True)
    elif (
        core is noun
        and noun.dep not in ("attr", "appos")
        and not (noun.lemma in v.STAKES and triples.add_deal(owner, (), "have", noun, [marker]))
    ):
        argument = triples.arguments.of(noun)
        if argument and owner.referent and argument.type in v.OWNABLE and argument.kind != NAME and owner.is_name:
            triples.add(owner, (), "have", noun, [marker], apart=True)


def _add_bid(triples: Triples, noun: Word, target: Word) -> None:
    """ "Its offer for B"."""
    stance, bidder = triples.stances.intent(noun)
    if (
        bidder
        and not triples.add_deal(bidder, stance, "buy", target, [noun])
        and triples.arguments.core(target).referent
    ):
        triples.add(bidder, stance, "buy", target, [noun])


def _add_event(triples: Triples, noun: Word) -> bool:
    """ "A's purchase of B", "the purchase of B by A", "A completed the purchase of B"."""
    base, preposition = v.EVENT_NOUNS[noun.lemma]
    stance, doer = _event_stance(triples, noun)
    object_ = noun.via(preposition)
    owner = noun.child("poss")
    nearby = [o for word in (noun, object_) if word for o in obliques(word)]
    nearby += obliques(noun.head) if noun.dep == "dobj" else []
    agent = next((o.object for o in nearby if o.text == "by" and o.object.referent), None)
    if noun.lemma == "merger" and not object_ and (first := noun.via("of", "between")):
        agent, object_ = (
            first,
            first.child("conj")
            or next((o.object for o in obliques(first) + nearby if o.text in ("with", "into")), None),
        )
        if object_:
            triples.add(agent, stance, base, object_, [noun], apart=True)
        return bool(object_)
    if not object_ and agent:
        object_ = owner or doer  # "its acquisition by A"
    agent = agent or owner or doer
    if not object_ or not agent:
        return False
    words = [noun, *(word for word in noun.children if word.lower == preposition)][:2]
    if not triples.add_deal(agent, stance, base, object_, words):
        triples.add(agent, stance, base, object_, words)
        if base == "sell" and stance == ():
            for buyer in (
                o
                for word in (noun.head, *noun.subtree())
                for o in obliques(word)
                if o.text == "to" and o.object.referent
            ):
                triples.add(object_, stance, "be sold to", buyer.object, [noun, *buyer.words])
    return True


def _event_stance(triples: Triples, noun: Word) -> tuple[Stance, Word | None]:
    """Whether the event has happened, and who does it if the noun phrase does not say."""
    noun = noun.first_conjunct()
    head = noun.head
    if noun.has(v.CALLED_OFF):
        return ("fail", "to"), None
    if (
        noun.dep == "pobj"
        and head.head.lemma in ("completion", "closing", "consummation")
        and head.head.head.lemma == "announce"
    ):
        above = triples.stances.of(head.head.head)
        return above.stance, above.subject
    if noun.dep == "pobj" and head.head.lemma in v.INTENTS:
        return triples.stances.intent(head.head)
    verb = next((word for word in noun.ancestors() if word.is_verb), None)
    clause = triples.stances.of(verb) if verb else None
    if verb and clause and verb.lemma in v.COMPLETING and head is verb:
        return clause.stance, clause.subject if noun.dep == "dobj" else None
    if verb and verb.lemma in v.CANCELLING and head is verb:
        return ("no", "longer", "plan", "to") if clause and clause.stance == () else None, None
    if noun.has(v.PENDING):
        return ("plan", "to"), None
    if not verb or not clause or is_negated(noun) or verb.lemma in v.DENYING:
        return None, None
    past = clause.stance == () and (verb.tag == "VBD" or verb.has({"has", "had", "have", "was", "were"}))
    if noun.has({"recent", "completed"}) or any(
        word.label == "DATE" for word in noun.all("nummod", "poss", "npadvmod")
    ):
        return (), None
    if past and ((noun.dep == "pobj" and head.lower in _AFTER) or (head is verb and verb.lemma not in v.UNREALISING)):
        return (), None
    if v.EVENT_NOUNS[noun.lemma][0].split(" with")[0] not in v.DEALING if noun.lemma in v.EVENT_NOUNS else False:
        return () if clause.stance == () and verb.lemma not in v.UNREALISING - {"be", "have"} else None, None
    return ("plan", "to") if head is verb and verb.lemma in ("announce", "approve", "propose", "plan") else None, None
