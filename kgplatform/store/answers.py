"""The reads behind a question."""

import datetime
import re
from collections.abc import Iterable
from itertools import product
from typing import Any, NamedTuple

from kgplatform.corpus.records import TypedRelation
from kgplatform.language.names import NAME, NOUN, family_of
from kgplatform.language.statements import Evidence
from kgplatform.runtime.streams import batches
from kgplatform.store.connection import Connection
from kgplatform.store.projection import stored_resolver

_PAGE = 2_000


class Side(NamedTuple):
    """The entities that a fact may go from and to. None is any, and one of the two is given."""

    subjects: tuple[int, ...] | None
    objects: tuple[int, ...] | None

    def turned(self) -> Side:
        return Side(self.objects, self.subjects)

    def parameters(self) -> dict[str, Any]:
        if self.subjects and self.objects:
            return {"subjects": [], "objects": [], "pairs": list(product(self.subjects, self.objects))}
        return {"subjects": self.subjects or [], "objects": self.objects or [], "pairs": []}


class Link(NamedTuple):
    subject: str
    relation: str
    object: str
    score: float
    evidence: Evidence
    date: datetime.date | None
    document: str


def find_entities(connection: Connection, name: str) -> tuple[int, ...]:
    """The entities so named, in any spelling. A name in lower case may be a common noun too."""
    resolver = stored_resolver(connection)
    for kinds in ([NAME, NOUN],) if name.islower() else ([NAME], [NOUN]):
        keys = [{"key": key, "family": family_of(key)} for key in {resolver.key(name, kind) for kind in kinds}]
        if ids := connection.value("answers.entities", name=name, keys=keys):
            return tuple(ids)
    return ()


def near_entities(connection: Connection, name: str) -> list[str]:
    words = re.findall(r"[^\W_]{2,40}", name.lower())[:8]  # letters and digits only, so none of Lucene's syntax
    return (
        connection.value("answers.near_entities", words=" ".join(f"{word} {word}~" for word in words)) if words else []
    )


def is_relation(connection: Connection, texts: list[str]) -> bool:
    return bool(connection.value("answers.is_relation", texts=texts))


def common_relations(connection: Connection) -> list[str]:
    return list(connection.value("answers.common_relations"))


def held(connection: Connection, side: Side, stems: list[str] | None = None) -> dict[TypedRelation, list[int]]:
    """The ids of the side's facts, by relation; with `stems`, of the relations whose text holds one."""
    rows = connection.value("answers.held", **side.parameters(), stems=stems)
    return {TypedRelation(*row[:4]): row[4] for row in rows}


def degree(connection: Connection, side: Side) -> int:
    """The facts, either way, of a side's one given end."""
    return int(connection.value("answers.degree", **side.parameters()))


def premises_of(connection: Connection, run: str, text: str) -> dict[tuple[str, bool], float]:
    """The best score, over all types, of each relation and order that entails `text`."""
    rows = connection.value("answers.premises", run=run, text=text)
    return {(premise, turned): score for premise, turned, score in rows}


def facts(connection: Connection, scored: Iterable[tuple[float, list[int]]], limit: int | None = None) -> list[Link]:
    """The facts with those ids, each with its newest mention; with a limit, the best-scored and newest, in order."""
    rows = [(id_, score) for score, ids in scored for id_ in ids]
    if limit:
        rows = connection.value("answers.best_facts", rows=rows, limit=limit)
    return [link for some in batches(rows, _PAGE) for link in _links(connection.value("answers.facts", rows=some))]


def predictions(connection: Connection, side: Side, text: str | None) -> list[Link]:
    return _links(connection.value("answers.predictions", **side.parameters(), text=text))


def _links(rows: list[list[Any]]) -> list[Link]:
    return [
        Link(subject, relation, object_, score, Evidence(*evidence), day and datetime.date.fromisoformat(day), document)
        for subject, relation, object_, score, evidence, day, document in rows
    ]
