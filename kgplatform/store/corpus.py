"""Pulling the mentions into columns, a page at a time."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from kgplatform.core.corpus import MENTION_COLUMNS, Array, Corpus, TypedRelation, positions
from kgplatform.store.connection import Connection

_PAGE = 100_000


def read_relations(connection: Connection) -> dict[TypedRelation, int]:
    """Every relation, with its number of mentions, in the order of their ids."""
    return {TypedRelation(*row[:4]): row[4] for row in sorted(connection.value("corpus.relations"))}


def read_corpus(connection: Connection) -> Corpus:
    relations = read_relations(connection)
    pages = [_page(connection, ids) for ids in _pages(relations)]
    return Corpus.of(
        {relation.id: relation for relation in relations},
        {name: np.concatenate([np.empty(0, np.int64), *(page[name] for page in pages)]) for name in MENTION_COLUMNS},
        partial(_look_up, connection, "corpus.sentence_texts"),
        partial(_look_up, connection, "corpus.entity_names"),
    )


def _pages(relations: dict[TypedRelation, int]) -> Iterator[list[int]]:
    page, size = [], 0
    for relation, count in relations.items():
        page.append(relation.id)
        if (size := size + count) >= _PAGE:
            yield page
            page, size = [], 0
    yield page


def _page(connection: Connection, ids: list[int]) -> dict[str, Array]:
    with connection.transaction() as transaction:
        mentions, facts = (
            {name: np.array(column, np.int64) for name, column in transaction.rows(statement, ids=ids)[0].items()}
            for statement in ("corpus.mentions", "corpus.facts")
        )
    where = positions(facts.pop("id"), mentions["fact"])
    return {
        **{name: column[where >= 0] for name, column in mentions.items()},
        **{name: column[where[where >= 0]] for name, column in facts.items()},
    }


def _look_up(connection: Connection, statement: str, ids: Sequence[int]) -> list[Any]:
    found: dict[int, Any] = {}
    for start in range(0, len(ids), _PAGE // 4):
        found.update(connection.value(statement, ids=ids[start : start + _PAGE // 4]))
    return [found.get(id_) for id_ in ids]
