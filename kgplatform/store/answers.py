"""The reads behind a question."""

import datetime
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from kgplatform.core.corpus import TypedRelation
from kgplatform.core.names import family_of
from kgplatform.core.records import NAME, NOUN
from kgplatform.core.statements import Evidence
from kgplatform.store.connection import Connection
from kgplatform.store.projection import stored_resolver

_ALL = 1 << 40


class Side(NamedTuple):
    """The entities that a fact may go from and to. None is any, and one of the two is given."""

    subjects: list[int] | None
    objects: list[int] | None

    def turned(self) -> "Side":
        return Side(self.objects, self.subjects)

    def parameters(self) -> dict[str, Any]:
        outgoing = self.subjects is not None
        return {
            "outgoing": outgoing,
            "known": self.subjects if outgoing else self.objects,
            "others": self.objects if outgoing else None,
        }


class Link(NamedTuple):
    subject: str
    relation: str
    object: str
    score: float
    evidence: Evidence
    date: datetime.date | None
    document: str


def find_entities(connection: Connection, name: str) -> list[int]:
    """The entities so named, in any spelling. A name in lower case may be a common noun too."""
    resolver = stored_resolver(connection)
    for kinds in ([NAME, NOUN],) if name.islower() else ([NAME], [NOUN]):
        keys = [{"key": key, "family": family_of(key)} for key in {resolver.key(name, kind) for kind in kinds}]
        if ids := connection.value("answers.entities", name=name, keys=keys):
            return list(ids)
    return []


def near_entities(connection: Connection, name: str) -> list[str]:
    words = re.findall(r"[^\W_]{2,40}", name.lower())[:8]  # letters and digits only, so none of Lucene's syntax
    return (
        connection.value("answers.near_entities", words=" ".join(f"{word} {word}~" for word in words)) if words else []
    )


def is_relation(connection: Connection, texts: list[str]) -> bool:
    return bool(connection.value("answers.is_relation", texts=texts))


def common_relations(connection: Connection) -> list[str]:
    return list(connection.value("answers.common_relations"))


def relations_of(connection: Connection, side: Side) -> dict[TypedRelation, int]:
    """The relations of the side's facts, with the number of facts."""
    return {TypedRelation(*row[:4]): row[4] for row in connection.value("answers.relations_of", **side.parameters())}


def premises_of(connection: Connection, run: str, text: str) -> dict[tuple[str, bool], float]:
    """The best score, over all types, of each relation and order that entails `text`."""
    rows = connection.value("answers.premises", run=run, text=text)
    return {(premise, turned): score for premise, turned, score in rows}


def facts(
    connection: Connection, side: Side, scores: Mapping[str, float] | None, limit: int | None = None
) -> list[Link]:
    """Facts of the given relations, or of any: the best-scored and newest first, each with its newest mention."""
    return _links(connection.rows("answers.facts", **side.parameters(), scores=scores, limit=limit or _ALL))


def predictions(connection: Connection, side: Side, text: str | None) -> list[Link]:
    return _links(connection.rows("answers.predictions", **side.parameters(), text=text))


def _links(rows: list[dict[str, Any]]) -> list[Link]:
    return [
        Link(**{**row, "evidence": Evidence(*row["evidence"]), "date": row["date"] and row["date"].to_native()})
        for row in rows
    ]
