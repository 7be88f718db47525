"""Finding entities and relations by name, and saying what is near a name that none has."""

import re
from difflib import get_close_matches

from kgplatform.language.names import NAME, NOUN, family_of
from kgplatform.store.connection import Connection
from kgplatform.store.projection import stored_resolver


def find_entities(connection: Connection, name: str) -> tuple[int, ...]:
    """The entities so named, in any spelling. A name in lower case may be a common noun too."""
    resolver = stored_resolver(connection)
    for kinds in ([NAME, NOUN],) if name.islower() else ([NAME], [NOUN]):
        keys = [{"key": key, "family": family_of(key)} for key in {resolver.key(name, kind) for kind in kinds}]
        if ids := connection.value("answers.entities", name=name, keys=keys):
            return tuple(ids)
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
