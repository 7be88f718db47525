"""Finding entities and relations by name, and saying what is near a name that none has."""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import NamedTuple

from kgplatform.language.entities import Alias, Resolver
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import NAME, NOUN, UNTYPED, family_of, legal_form, written_otherwise
from kgplatform.store.connection import Connection


class _Candidate(NamedTuple):
    id: int
    name: str
    type: str


def stored_resolver(connection: Connection) -> Resolver:
    aliases, merges, splits = connection.value("entities.corrected")
    return Resolver([Alias(*row) for row in aliases], [(name, other) for name, other in merges], frozenset(splits))


def find_entities(connection: Connection, name: str, lexicon: Callable[[], Lexicon] | None) -> tuple[int, ...]:
    """The entities so named, in any spelling, and those that documents call so for short.

    A name in lower case may be a common noun too, and a noun may be in the plural, if there is a lexicon.
    """
    resolver, name = stored_resolver(connection), name.strip("®™")
    as_name, as_noun = (resolver.key(name, kind) for kind in (NAME, NOUN))

    def tries() -> Iterator[list[str]]:
        *first, last = re.sub("^(the|an?) ", "", name.casefold()).split(" ")
        yield from [[as_name, as_noun]] if name.islower() else [[as_name], [as_noun]]
        if not lexicon:
            return
        yield ["noun:" + " ".join([*first, lemma]) for lemma in (last, lexicon().noun_lemma(last))]
        words = as_name.split()
        yield written_otherwise(as_name) + [f"{words[0]} {words[-1]}"] * (
            len(words) > 2 and max(map(len, words[1:-1])) == 1
        )
        if len(words) > 1 and words[0][5:] in lexicon().roles and not legal_form(name):  # "Emperor Gojong"
            yield ["name:" + " ".join(words[1:])] * (not lexicon().knows(words[-1]) or len(words) > 2)

    for keys in filter(None, tries()):
        homes = [{"key": key, "family": family_of(other)} for key in keys for other in (key, key.replace(" ", ""))]
        own, longer = (
            [_Candidate(*row) for row in rows] for rows in connection.value("answers.entities", name=name, keys=homes)
        )
        if name in resolver.splits and (alone := tuple(entity.id for entity in own if entity.name == name)):
            return alone
        own, longer = ([entity for entity in some if entity.name not in resolver.splits] for some in (own, longer))
        if form := legal_form(name):
            companies = [entity for entity in own if entity.type not in ("person", "location")]
            own = [entity for entity in own if legal_form(entity.name) == form] or companies or own
        types = {entity.type for entity in own} - {UNTYPED}
        fitting = (
            e for e in longer if not (form and own) and (not types or e.type in types or keys[-1][:5] == "noun:")
        )
        if ids := tuple(dict.fromkeys(entity.id for entity in (*own, *fitting))):
            return ids
    return ()


def unknown_entity(connection: Connection, name: str) -> str:
    words = re.findall(r"[^\W_]{2,40}", name.lower())[:8]  # letters and digits only, so none of Lucene's syntax
    search = " ".join(f"{word} {word}~" for word in words)
    return _unknown("entity", name, connection.value("answers.near_entities", words=search) if words else [])


def unknown_relation(connection: Connection, given: str, normal: str) -> list[str]:
    """A note with near matches, unless a relation has one of the two spellings."""
    if connection.value("answers.is_relation", texts=[given, normal]):
        return []
    return [_unknown("relation", given, get_close_matches(normal, connection.value("answers.common_relations"), 5))]


def _unknown(what: str, name: str, near: list[str]) -> str:
    return f"No {what} is called {name}." + (f" Near matches: {'; '.join(near)}." if near else "")
