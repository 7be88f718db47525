"""The documents that earlier rules read."""

import datetime
from collections.abc import Iterator
from typing import Any, NamedTuple

from kgplatform.runtime.settings import RULES
from kgplatform.store.connection import Connection

_PAGE = 5_000  # sentences


class Outdated(NamedTuple):
    documents: int
    sentences: int


class StoredText(NamedTuple):
    id: str
    title: str | None
    date: datetime.date | None
    precision: str | None
    sentences: list[list[Any]]  # each a text and its setting


def count_outdated(connection: Connection) -> Outdated:
    return Outdated(*connection.value("documents.count_outdated", rules=RULES))


def outdated_texts(connection: Connection) -> Iterator[StoredText]:
    waiting = connection.value("documents.outdated", rules=RULES)[::-1]
    while waiting:
        ids, size = [], 0
        while waiting and size < _PAGE:
            id_, sentences = waiting.pop()
            ids.append(id_)
            size += sentences + 1
        for id_, title, day, *rest in connection.value("documents.texts", ids=ids):
            yield StoredText(id_, title, day and datetime.date.fromisoformat(day), *rest)
