"""Triples from noun phrases: appositions, titles, possessives and places."""

import re

from kgplatform.corpus.records import Argument, Mention
from kgplatform.language.names import NAME, NOUN
from kgplatform.models.corpus import vocabulary as v
from kgplatform.models.corpus.events import add_bid, add_event
from kgplatform.models.corpus.grammar import SUBJECTS, TIMES, Oblique, is_negated, is_presupposed, is_title, obliques
from kgplatform.models.corpus.times import CALENDAR, absolute
from kgplatform.models.corpus.triples import Predicate, Triples
from kgplatform.models.corpus.words import Referent, Word


def add_nominal(triples: Triples, noun: Word) -> None:
    if not is_presupposed(noun):
        return
    for apposition in noun.all("appos"):
        _add_apposition(triples, noun, apposition)
    if _type(noun) == "person":
        _add_title(triples, noun)
    if noun.aside and noun.referent:
        _add_life(triples, noun, noun.aside.words)
    if not is_negated(noun):
        _add_place(triples, noun)
        if not (add_event(triples, noun) or add_bid(triples, noun)) and (owner := noun.child("poss")):
            _add_possessive(triples, owner, noun)


def _type(word: Word) -> str | None:
    """The type of a name, and None for any other word."""
    return word.referent.type if word.referent and word.is_name else None


def _add_apposition(triples: Triples, noun: Word, apposition: Word) -> None:
    first = apposition.first()
    if {"(", ":"} & {first.text, first.before and first.before.text, *(mark.text for mark in noun.all("punct"))}:
        return
    if _type(noun) == _type(apposition) == "location":
        triples.add([noun], Predicate((), "be in", (apposition.before or apposition,)), [apposition])
    elif _type(apposition) and not (_type(noun) and noun.label):  # "the chairman, Ana Lind"
        if noun.is_name or triples.arguments.core(noun) is apposition:
            _add_role(triples, apposition, noun)
    elif noun.referent and noun.is_name:
        for role in apposition.conjuncts():
            _add_role(triples, noun, role)


def _add_title(triples: Triples, person: Word) -> None:
    """As in "Acme chairman Ana Lind"."""
    name = person.referent.text if person.referent else ""
    for word in reversed(person.all("compound", "nmod")):
        if is_title(word, triples.lexicon) and word.lower.rstrip(".") not in v.HONORIFICS and word.text not in name:
            _add_role(triples, person, word)
            if not word.before or word.before.lower != "and":
                return


def _add_life(triples: Triples, person: Word, words: list[Word]) -> None:
    """As in "Greta Holm (12 June 1920 – 3 April 1999)" and "(born 1963 in Oslo)"."""
    text, start = person.bracket.lower(), person.end + 2
    dates = [match for match in CALENDAR.finditer(text) if absolute(match[0])]
    lifespan = len(dates) == 2 and bool(re.search(r"[-–—]", text[dates[0].end() : dates[1].start()]))
    if lifespan:  # two bare years may be those of a reign
        years = int(dates[1][0][-4:]) - int(dates[0][0][-4:])
        opens = person.dep in SUBJECTS and person.head.lower == "was" and 15 < years < 120
        lifespan = bool(dates[0]["month"] or opens) and not re.search(r"\b(r\.|reign|fl\.)", text)
        lifespan = lifespan and (_type(person) == "person" or _is_said_to_be_a_person(triples, person))
    for i, match in enumerate(dates if words else ()):
        cue = re.findall(r"\b(born|b\.|died|d\.) ", text[: match.start()].rpartition(";")[2])
        if (event := ("born", "died")[i] if lifespan else cue and cue[-1]) and (
            subject := triples.arguments.of(person)
        ):
            verb, span = "be born" if event[0] == "b" else "die", (start + match.start(), start + match.end())
            written, exact = person.bracket[slice(*match.span())], len(absolute(match[0]) or "") == 10
            found = [("on" if exact else "in", Argument(written, "time", NOUN, span), words[0])]
            places = (w for w in words if w.before and w.before.lower == "in" and 0 <= w.before.start - span[1] < 3)
            found += [("in", place, word) for word in places if word.referent and (place := triples.arguments.of(word))]
            for preposition, argument, word in found:
                triples.keep(Mention(subject, f"{verb} {preposition}", argument, span), (person,), (person, word))


def _is_said_to_be_a_person(triples: Triples, name: Word) -> bool:
    return any(triples.lexicon.nouns.get(noun.lemma) == "person" for noun in name.head.all("attr"))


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
    near = [word for word in modifiers if role.dep != "appos" and word.dep != "poss"]
    if titled and role.before and role.before.before and role.before.lower == "and" and not near:  # a second title
        near = role.before.before.children
    owners += [word for word in near if _type(word) in employers][-1:]
    if (
        titled
        and role.before
        and (homeland := triples.lexicon.homelands.get(role.before.lower))
        and role.text.istitle()
    ):
        role.before.referent = Referent(homeland, "location", NAME)
        owners = [role.before]
    if holders:
        link = link._replace(around=tuple(word for child in modifiers for word in child.subtree()))
        triples.add(
            [name],
            link.through(holders[0]),
            [holders[0].object] if name.child("conj") else holders[0].object.conjuncts(),
        )
    elif owners:
        triples.add([name], link.through(Oblique("of", [], owners[0])), owners[:1])
    elif any(word.dep == "poss" for word in modifiers) or (titled and _type(name) != "person" and role.is_name):
        return
    elif (role.child("det") or role.text.islower() or titled) and (subject := triples.arguments.of(name)):
        said = triples.arguments.role(role)
        said = (
            said._replace(text=" ".join(link.base.split()[1:]).lower(), type="person")
            if titled and _type(name) == "person"
            else said
        )
        triples.keep(Mention(subject, "be", said, role.span, "be"), (role,), (name, role))


def _add_place(triples: Triples, noun: Word) -> None:
    """As in "Ohio-based Acme" and "its factory in Ohio"."""
    for based in noun.all("amod"):
        if based.lower == "based" and (base := based.child("npadvmod")) and _type(base) == "location":
            triples.add([noun], Predicate((), "be based in", (based,)), [base])
    acted_on = noun.is_name and noun.first_conjunct().dep != "nsubj" and _type(noun) not in ("location", "building")
    for place in obliques(noun) if noun.dep not in ("attr", "appos") and not acted_on else ():  # or it is the event's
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
        if thing and owner.is_name and thing.type in v.OWNABLE and thing.kind == NOUN:
            triples.add([owner], link, [noun])
