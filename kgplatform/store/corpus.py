"""Pulling the mentions into columns, a page at a time."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from kgplatform.corpus.records import Corpus, TypedRelation
from kgplatform.runtime.arrays import Array, positions
from kgplatform.runtime.memory import rare_collection
from kgplatform.runtime.progress import Advance, Progress
from kgplatform.runtime.settings import MIN_CONFIDENCE
from kgplatform.runtime.streams import batches
from kgplatform.store.connection import Connection

_PAGE = 100_000


@rare_collection()
def read_corpus(connection: Connection, progress: Progress) -> Corpus:
    """Without the mentions that are under the default confidence."""
    total = connection.rows("store.counts")[0]["mentions"]
    with progress.step("Reading mentions", total, "mentions") as advance, ThreadPoolExecutor(1) as pool:
        coming = pool.submit(_columns, connection, "fact", lambda _: None)
        mentions, facts = _columns(connection, "mention", advance), coming.result()
        where = positions(facts.pop("id"), mentions["fact"])
        columns = {name: mentions.pop(name)[where >= 0] for name in list(mentions)}
        return Corpus.of(
            _relations(connection),
            columns | {name: column[where[where >= 0]] for name, column in facts.items()},
            partial(_look_up, connection, "corpus.sentence_texts"),
            partial(_look_up, connection, "corpus.entity_names"),
        )


def _relations(connection: Connection) -> dict[int, TypedRelation]:
    """In the order of their ids."""
    found, least = dict[int, TypedRelation](), -(1 << 63)
    while rows := connection.value("corpus.relations", least=least, limit=_PAGE):
        found.update((row[0], TypedRelation(*row)) for row in rows)
        least = rows[-1][0] + 1
    return found


def id_ranges(connection: Connection, edge: str) -> list[dict[str, int]]:
    """The `low` and `high` of each page of the server's ids, up to the last `mention` or `fact`. At least one."""
    end = (connection.value(f"corpus.last_{edge}") or 0) + 1
    return [{"low": low, "high": min(low + _PAGE, end)} for low in range(0, end, _PAGE)]


def _columns(connection: Connection, edge: str, advance: Advance) -> dict[str, Array]:
    pages = []
    for bounds in id_ranges(connection, edge):
        [page] = connection.rows(f"corpus.{edge}s", **bounds, least=MIN_CONFIDENCE)
        pages.append({name: np.array(column, np.int64) for name, column in page.items()})
        advance(len(next(iter(page.values()))))
    return {name: np.concatenate([page[name] for page in pages]) for name in pages[0]}


def _look_up(connection: Connection, statement: str, ids: Sequence[int]) -> list[Any]:
    found: dict[int, Any] = {}
    for some in batches(ids):
        found.update(connection.value(statement, ids=some))
    return [found.get(id_) for id_ in ids]
