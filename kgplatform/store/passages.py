"""Finding stored sentences, by the entities that they name or by their words."""

import datetime
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from kgplatform.answers.records import Named, Passage, Scope
from kgplatform.language.names import family_of
from kgplatform.runtime.streams import batches
from kgplatform.store.connection import Connection

_MOST_TERMS = 200  # Lucene refuses 1,024
_ALL = (1 << 31) - 1
_NO_WORD = re.compile(r"[^\w'’.]+|_")  # so none of Lucene's syntax gets through


def scope_parameters(scope: Scope) -> dict[str, Any]:
    """A column that is named as one of a document's own properties is stored with a prefix."""
    cells = [
        *scope.where,
        *[("source", scope.source)] * bool(scope.source),
        *[("id", scope.document)] * bool(scope.document),
    ]
    rows = [[[column, f"column_{column}"], [text := f"{value}".lower(), f"{text}.0"]] for column, value in cells]
    return {"since": scope.since, "until": scope.until, "cells": rows, "document": scope.document}


def unknown_columns(connection: Connection, scope: Scope) -> list[str]:
    known = connection.value("passages.columns") if scope.where else []
    return [column for column, _ in scope.where if column not in known]


def known_keys(connection: Connection, keys: Iterable[str]) -> set[str]:
    return set(connection.value("passages.known", keys=[(key, family_of(key)) for key in keys]))


def naming(connection: Connection, entities: Collection[int], scope: Scope, limit: int) -> list[Passage]:
    """Without their names and dates."""
    name = "passages.naming_in" if scope.document else "passages.naming"
    rows = connection.value(name, entities=list(entities), limit=limit, **scope_parameters(scope))
    return [Passage(*row) for row in rows]


def matching(
    connection: Connection, words: dict[str, float], needed: Sequence[Sequence[str]], scope: Scope, limit: int
) -> list[tuple[Passage, float]]:
    """By BM25 over weighted words, best first, without names and dates. Each has a phrase of every `needed` group."""
    terms = [f'"{term}"^{weight:.2f}' for word, weight in words.items() if (term := _term(word))]
    groups = ([f'"{term}"' for term in map(_term, group) if term] for group in needed)
    clauses = [*(f"+({' '.join(group[:_MOST_TERMS])})" for group in groups if group), *terms[:_MOST_TERMS]]
    if not clauses:
        return []
    given = {"limit": limit, "considered": limit if scope == Scope() else _ALL, **scope_parameters(scope)}
    rows = connection.value("passages.matching", words=" ".join(clauses), **given)
    return [(Passage(*row), score) for *row, score in rows]


def has_phrase(connection: Connection, words: str) -> bool:
    return bool(matching(connection, {}, [[words]], Scope(), 1))


def whole(connection: Connection, ids: Iterable[int]) -> dict[int, Passage]:
    """Those of the sentences that exist and have text."""
    rows = (row for some in batches(ids) for row in connection.value("passages.whole", ids=some))
    return {
        id_: Passage(id_, text, position, document, day_of(day), precision, page, kind, _spanned(names, text))
        for id_, text, position, document, day, precision, page, kind, names in rows
    }


def documents(connection: Connection) -> Iterator[list[list[Passage]]]:
    """All documents that have text, some at a time, each as its sentences in order."""
    after = ""
    while page := connection.value("passages.page", after=after):
        found, after = whole(connection, (id_ for _, ids in page for id_ in ids)), page[-1][0]
        each = ([found[id_] for id_ in ids if id_ in found] for _, ids in page)
        yield [sorted(some, key=lambda passage: passage.position) for some in each if some]


def text_of(connection: Connection, document: str) -> str:
    return " ".join(connection.value("passages.text", document=document))


def day_of(text: str | None) -> datetime.date | None:
    return datetime.date.fromisoformat(text) if text else None


def _spanned(rows: Iterable[Sequence[Any]], text: str) -> tuple[Named, ...]:
    """Each over its whole spelling, where the sentence has that. An amount is stored with the place of its head."""
    found = []
    for named in map(Named._make, rows):
        size = len(named.spelling)
        at = text.find(named.spelling, max(named.end - size, 0), named.start + size)
        found.append(named if at < 0 else named._replace(start=at, end=at + size))
    return tuple(sorted(found))


def _term(text: str) -> str:
    return _NO_WORD.sub(" ", text).strip(" .'’")[:200]
