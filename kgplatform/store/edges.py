"""Writing predicted links and the scores of facts, and reading what that needs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from kgplatform.corpus.records import pair_ids
from kgplatform.language.statements import Evidence
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.progress import Advance
from kgplatform.runtime.streams import batches
from kgplatform.store.connection import Connection
from kgplatform.store.runs import Run


class Prediction(NamedTuple):
    subject: int
    object: int
    relation: str
    relation_id: int
    score: float
    mixture: float | None
    nli: float | None
    evidence: str
    sentence: int
    fact: int  # 0 for a link that was read from its sentence
    probability: float | None = None
    spans: list[int] | None = None  # of such a link's subject and object


class Selection(NamedTuple):
    """Some entity pairs, as two columns of ids."""

    subjects: list[int]
    objects: list[int]

    @property
    def pairs(self) -> Array:
        return pair_ids(np.array(self.subjects, np.int64), np.array(self.objects, np.int64))


class StoredLinks(NamedTuple):
    """Columns of ids."""

    subjects: Array
    objects: Array
    relations: Array

    @property
    def pairs(self) -> Array:
        return pair_ids(self.subjects, self.objects)


def write_predictions(
    connection: Connection, run: Run, links: Sequence[Prediction], replacing: Selection | None, advance: Advance
) -> None:
    """With `replacing`, each of those pairs has its old links exchanged for its new ones in one transaction."""
    by_pair: dict[tuple[int, ...], list[Prediction]] = defaultdict(list)
    for link in links:
        by_pair[tuple(sorted((link.subject, link.object)))].append(link)
    pairs = {tuple(sorted(pair)) for pair in zip(*replacing, strict=True)} if replacing else by_pair.keys()
    for some in batches(pairs):
        rows = [tuple(link) for pair in some for link in by_pair.get(pair, ())]
        with connection.transaction() as transaction:
            if replacing:
                transaction.run("edges.clear_pairs", pairs=some, run=run.id)
            transaction.run("edges.predictions", rows=rows, run=run.id)
        advance(len(rows))


def read_types(connection: Connection, entities: Iterable[int]) -> dict[int, str]:
    return {id_: type_ for some in batches(entities) for id_, _, type_ in connection.value("entities.by_id", ids=some)}


def read_links(connection: Connection, run: str) -> StoredLinks:
    return StoredLinks(*np.array(connection.value("edges.links", run=run), np.int64))


def write_fact_scores(connection: Connection, run: str, scores: Iterable[tuple[int, float]]) -> None:
    for rows in batches(scores):
        connection.value("edges.fact_scores", rows=rows, run=run)


def read_evidence(connection: Connection, mentions: Iterable[tuple[int, int]]) -> list[Evidence | None]:
    """For each sentence id and fact id."""
    found = (connection.value("edges.evidence", rows=rows) for rows in batches(mentions))
    return [Evidence(*row) if row else None for rows in found for row in rows]


def select_pairs(connection: Connection, match: str) -> Selection:
    """The pairs that the user's read-only query returns."""
    rows = [_pair(list(row.values())) for row in connection.query(match, {})]
    pairs = [pair for some in batches(rows) for pair in connection.value("edges.named_pairs", rows=some)]
    return Selection([subject for subject, _ in pairs], [object_ for _, object_ in pairs])


def _pair(values: list[Any]) -> list[int | str]:
    """Two entities as ids or names, or else the id of a fact alone."""
    values = values[0] if len(values) == 1 and isinstance(values[0], list) else values
    entities = [value["id"] for value in values if isinstance(value, dict) and "family" in value]
    facts = [value["id"] for value in values if isinstance(value, dict) and "mentions" in value and "id" in value]
    if len(entities) >= 2 or facts:
        return entities[:2] if len(entities) >= 2 else facts[:1]
    if len(values) == 2 and all(type(value) in (int, str) for value in values):
        return values
    raise InputError("--match must return two entities (as nodes, ids or names) or a FACT edge in each row.")
