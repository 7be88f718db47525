"""The reads behind a question."""

import datetime
from collections.abc import Iterable
from itertools import product
from typing import Any, NamedTuple

from kgplatform.corpus.records import TypedRelation
from kgplatform.language.relation import Oriented
from kgplatform.language.statements import Evidence
from kgplatform.runtime.settings import MIN_CONFIDENCE
from kgplatform.runtime.streams import batches
from kgplatform.store.connection import Connection

_PAGE = 2_000


class Side(NamedTuple):
    """The entities that a fact may go from and to. None is any, and one of the two is given."""

    subjects: tuple[int, ...] | None
    objects: tuple[int, ...] | None
    least: float = MIN_CONFIDENCE

    def turned(self) -> Side:
        return Side(self.objects, self.subjects, self.least)

    def parameters(self) -> dict[str, Any]:
        if self.subjects and self.objects:
            pairs = list(product(self.subjects, self.objects))
            return {"subjects": [], "objects": [], "pairs": pairs, "least": self.least}
        return {"subjects": self.subjects or [], "objects": self.objects or [], "pairs": [], "least": self.least}


class Attested(NamedTuple):
    """A fact or a predicted link, with the mention that it rests on."""

    subject: str
    relation: str
    object: str
    score: float
    evidence: Evidence
    date: datetime.date | None
    document: str
    date_precision: str | None
    page: int | None

    @property
    def triple(self) -> tuple[str, str, str]:
        return self.subject, self.relation, self.object


def held(connection: Connection, side: Side, stems: list[str] | None = None) -> dict[TypedRelation, list[int]]:
    """The ids of the side's facts, by relation; with `stems`, of the relations whose text holds one."""
    rows = connection.value("answers.held", **side.parameters(), stems=stems)
    return {TypedRelation(*relation): facts for *relation, facts in rows}


def degree(connection: Connection, side: Side) -> int:
    """The facts, either way, of a side's one given end."""
    return int(connection.value("answers.degree", **side.parameters()))


def premises_of(connection: Connection, run: str, text: str) -> dict[Oriented, float]:
    """The best score, over all types, of each relation and order that entails `text`."""
    rows = connection.value("answers.premises", run=run, text=text)
    return {Oriented(premise, turned): score for premise, turned, score in rows}


def facts(
    connection: Connection, scored: Iterable[tuple[float | None, list[int]]], limit: int | None = None
) -> list[Attested]:
    """The facts with those ids, each with its newest mention; with a limit, the best-scored and newest, in order.

    Where no score is given, it is the fact's confidence.
    """
    rows = [(id_, score) for score, ids in scored for id_ in ids]
    if limit:
        rows = connection.value("answers.best_facts", rows=rows, limit=limit)
    pages = (connection.value("answers.facts", rows=some, least=MIN_CONFIDENCE) for some in batches(rows, _PAGE))
    return [link for page in pages for link in _links(page)]


def circumstances(
    connection: Connection, side: Side, text: str, passive: bool, properties: list[str]
) -> list[Attested]:
    """Links from the doer of an event, or from its object if `passive`, to its time, place or amount."""
    party = Side(side.subjects, None, side.least)
    given = (party.turned() if passive else party).parameters() | {"values": side.objects, "properties": properties}
    return _links(connection.value("answers.circumstances", **given, text=text, passive=passive))


def predictions(connection: Connection, side: Side, text: str | None) -> list[Attested]:
    return _links(connection.value("answers.predictions", **side.parameters(), text=text))


def _links(rows: list[list[Any]]) -> list[Attested]:
    return [
        Attested(
            subject, relation, object_, score, Evidence(*evidence), day and datetime.date.fromisoformat(day), *rest
        )
        for subject, relation, object_, score, evidence, day, *rest in rows
    ]
