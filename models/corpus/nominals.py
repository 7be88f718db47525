"""Triples from noun phrases: appositions, titles, possessives and places."""

from kgplatform.corpus.records import Mention
from kgplatform.language.names import NAME
from kgplatform.models.corpus import vocabulary as v
from kgplatform.models.corpus.events import add_bid, add_event
from kgplatform.models.corpus.grammar import TIMES, Oblique, is_negated, is_presupposed, is_title, obliques
from kgplatform.models.corpus.triples import Predicate, Triples
from kgplatform.models.corpus.words import Word


def add_nominal(triples: Triples, noun: Word) -> None:
    if not is_presupposed(noun):
        return
    for apposition in noun.all("appos"):
        _add_apposition(triples, noun, apposition)
    if _type(noun) == "person":
        _add_title(triples, noun)
    if not is_negated(noun):
        _add_place(triples, noun)
        if not (add_event(triples, noun) or add_bid(triples, noun)) and (owner := noun.child("poss")):
            _add_possessive(triples, owner, noun)


def _type(word: Word) -> str | None:
    """The type of a name, and None for any other word."""
    return word.referent.type if word.referent and word.is_name else None


def _add_apposition(triples: Triples, noun: Word, apposition: Word) -> None:
    first = min(apposition.subtree(), key=lambda word: word.start)
    if {"(", ":"} & {first.text, first.before and first.before.text, *(mark.text for mark in noun.all("punct"))}:
        return
    if _type(noun) == _type(apposition) == "location":
        triples.add([noun], Predicate((), "be in", (apposition.before or apposition,)), [apposition])
    elif _type(apposition) and not (_type(noun) and noun.label):  # "the chairman, Ana Lind"
        if noun.is_name or triples.arguments.core(noun) is apposition:
            _add_role(triples, apposition, noun)
    elif noun.referent:
        for role in apposition.conjuncts():
            _add_role(triples, noun, role)


def _add_title(triples: Triples, person: Word) -> None:
    """As in "Acme chairman Ana Lind"."""
    name = person.referent.text if person.referent else ""
    for word in reversed(person.all("compound", "nmod")):
        if is_title(word, triples.lexicon) and word.lower.rstrip(".") not in v.HONORIFICS and word.text not in name:
            _add_role(triples, person, word)
            return


def _add_role(triples: Triples, name: Word, role: Word) -> None:
    """Both "B, a unit of A" and "A's unit B" give `be unit of`. A role that nobody has is the object of `be`."""
    if (
        role.tag not in ("NN", "NNP")
        or role.label
        or not role.text[0].isalpha()
        or (role.before and role.before.text == "-" and role.is_name)
    ):
        return
    titled = role.head is name and role.start < name.start  # its modifiers may then hang on the name
    modifiers = [word for word in (*role.children, *(name.children if titled else ())) if word.start < role.start]
    ranks = [word.lower for word in sorted(modifiers, key=lambda word: word.start) if word.lower in v.RANKS]
    link = Predicate((), " ".join(["be", *ranks, v.TITLES.get(role.lower.rstrip("."), role.lemma)]), (role,))
    holders = [o for o in obliques(role) if o.text in ("of", "for", "at", "to", "in", "from", "with")]
    owners = [word for word in modifiers if word.dep == "poss" and word.referent]
    employers = ("organization", "location") if _type(name) == "person" else ("organization",)
    owners += [word for word in modifiers if role.dep != "appos" and _type(word) in employers]
    if holders:
        link = link._replace(around=tuple(word for child in modifiers for word in child.subtree()))
        triples.add(
            [name],
            link.through(holders[0]),
            [holders[0].object] if name.child("conj") else holders[0].object.conjuncts(),
        )
    elif owners:
        triples.add([name], link.through(Oblique("of", [], owners[0])), owners[:1])
    elif role.dep == "appos" and role.child("det") and (subject := triples.arguments.of(name)):
        triples.keep(Mention(subject, "be", triples.arguments.role(role), role.span))


def _add_place(triples: Triples, noun: Word) -> None:
    """As in "Ohio-based Acme" and "its factory in Ohio"."""
    for based in noun.all("amod"):
        if based.lower == "based" and (base := based.child("npadvmod")) and _type(base) == "location":
            triples.add([noun], Predicate((), "be based in", (based,)), [base])
    for place in obliques(noun) if noun.dep not in ("attr", "appos") else ():
        if place.text in ("in", "at", "near") and _type(place.object) in ("location", "building"):
            thing = triples.arguments.of(noun)
            if thing and thing.type in v.OWNABLE - {"finance"} | {"location"}:
                triples.add([noun], Predicate((), f"be {place.text}", tuple(place.words)), [place.object])


def _add_possessive(triples: Triples, owner: Word, noun: Word) -> None:
    if not owner.referent or owner.label in TIMES:
        return
    mark, core = owner.child("case") or owner, triples.arguments.core(noun)
    link = Predicate((), "have", (mark,))
    if core is not noun:
        if core.is_name and noun.lemma in v.COMPANY_PARTS and core.dep != "appos":  # "A's Zeta unit"
            triples.add([core], Predicate((), f"be {noun.lemma} of", (noun,), (mark,)), [owner])
    elif noun.dep not in ("attr", "appos") and not (noun.lemma in v.STAKES and triples.add_stake([owner], link, noun)):
        thing = triples.arguments.of(noun)
        if thing and owner.is_name and thing.type in v.OWNABLE and thing.kind != NAME:
            triples.add([owner], link, [noun])
