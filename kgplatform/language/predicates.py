"""Relation text to and from the papers' predicates, such as `(bear.2,bear.in.2)` (Hosseini et al. 2018).

A predicate has two slots, sorted as strings, and its arguments follow the slots. Both functions therefore also say
whether the arguments change places.
"""

import re

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.phrases import PREPOSITIONS
from kgplatform.language.relation import MODALS, Oriented, parse_relation

_PREDICATE = re.compile(r"((?:[^()]+?__)*)\(([^(),]+)\.([123]),([^(),]+)\.([123])\)")
_PARTICLES = frozenset("up down out off away back".split())


def to_predicate(text: str, lexicon: Lexicon) -> tuple[str, bool]:
    """Modals are lost, as in the papers; `not` becomes `NEG__`, and a governing verb a prefix."""
    marker, base = parse_relation(text)
    governors = [word for word in marker.split() if word not in MODALS and word not in ("be", "to", "longer")]
    prefix = "".join("NEG__" if word in ("not", "no") else f"{word}__" for word in governors)
    verb, *rest = base.split()
    role = 1
    if verb == "be" and rest and rest[0] not in PREPOSITIONS:
        verb, *rest = rest
        lemma = lexicon.verb_lemma(verb)
        if lemma in lexicon.verbs and verb == lexicon.participle(lemma) and (verb != lemma or rest != ["of"]):
            verb, role = lemma, 2
        elif rest and (len(rest) > 1 or _reads_as_noun(verb, rest, lexicon)):
            verb, rest = ".".join([verb, *rest]), []  # a noun keeps its preposition in both slots
    if rest and rest[0] in _PARTICLES:
        verb += f".{rest.pop(0)}"
    slots = [f"{verb}.{role}", f"{'.'.join([verb, *rest])}.2"]
    return f"{prefix}({','.join(sorted(slots))})", slots != sorted(slots)


def _reads_as_noun(word: str, rest: list[str], lexicon: Lexicon) -> bool:
    """ "Home of" does, though "home" is an adjective too: in an adjective's shape it would read back as a verb."""
    return word in lexicon.nouns and (word not in lexicon.adjectives or (rest == ["of"] and word in lexicon.verbs))


def from_predicate(predicate: str, lexicon: Lexicon) -> Oriented | None:
    """None for a predicate with no reading as subject, relation and object, such as one of two prepositions."""
    if not (match := _PREDICATE.fullmatch(predicate)):
        return None
    prefix, *fields = match.groups()
    slots = [(fields[0].split("."), fields[1]), (fields[2].split("."), fields[3])]
    ordered = sorted(slots, key=lambda slot: (slot[1] != "1", len(slot[0]), slot[1]))
    (head, role), (words, second_role) = ordered
    if second_role == "1" or words[: len(head)] != head or slots[0] == slots[1]:
        return None
    swapped = ordered != slots
    rest = words[len(head) :] or (["to"] if second_role == "3" else [])
    verb, *tail = head
    if verb in ("'s", "'"):
        base, swapped = ["have"], not swapped  # the thing owned comes first
    elif role != "1" and rest == ["by"]:
        base, swapped = head, not swapped
    elif role != "1":
        base = ["be", lexicon.participle(verb), *tail, *rest]
    elif not (tail or rest or verb in lexicon.nouns or verb in lexicon.adjectives):
        base = head  # a verb, even if WordNet lacks it
    elif verb not in lexicon.verbs or (tail and tail[-1] not in _PARTICLES and not rest and verb in lexicon.nouns):
        base = ["be", *head, *rest]
    else:
        base = [*head, *rest]
    marker = ["not" if word == "NEG" else f"{word.replace('.', ' ')} to" for word in prefix.split("__")[:-1]]
    return Oriented(" ".join(marker + base), swapped)
