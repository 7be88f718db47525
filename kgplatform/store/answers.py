"""The reads behind a question."""

import datetime
from collections.abc import Iterable
from itertools import product
from typing import Any, NamedTuple

from kgplatform.answers.records import Scope
from kgplatform.corpus.records import TypedRelation
from kgplatform.language.relation import Oriented
from kgplatform.language.statements import Evidence
from kgplatform.runtime.settings import MIN_CONFIDENCE
from kgplatform.runtime.streams import batches
from kgplatform.store.connection import Connection
from kgplatform.store.passages import day_of, scope_parameters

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
    score: float | None  # of a prediction, or the one that the fact was asked for with
    confidence: float | None  # None for the user's own triples
    evidence: Evidence
    date: datetime.date | None
    document: str
    date_precision: str | None
    page: int | None
    sentence: int
    types: list[str]  # of the evidence's subject and object
    read: bool = (
        False  # whether it was read from the sentence, and rests on no mention; `score` is then its probability
    )

    @property
    def triple(self) -> tuple[str, str, str]:
        return self.subject, self.relation, self.object


class Brief(NamedTuple):
    """A fact, as seen from one of its entities."""

    id: int
    relation: str
    outgoing: bool
    other: str
    type: str  # of the other
    named: bool  # whether the other is a name
    mentions: int
    confidence: float


def briefs(connection: Connection, entities: Iterable[int], least: float) -> list[Brief]:
    return [Brief(*row) for row in connection.value("answers.briefs", entities=list(entities), least=least)]


def facts_with(connection: Connection, texts: list[str], least: float) -> list[int]:
    return list(connection.value("answers.facts_with", texts=texts, least=least))


def holders(connection: Connection, text: str, turned: bool) -> set[tuple[int, int]]:
    """Each sentence and subject for which the relation is stated, entailed or predicted; if `turned`, the objects."""
    sought = [
        (premise, reversed_ != turned) for premise, reversed_ in [(text, False), *premises_of(connection, [text])]
    ]
    return set(map(tuple, connection.value("answers.holders", sought=sought, text=text, turned=turned)))


def kinds_of(connection: Connection, names: Iterable[str]) -> list[tuple[str, str]]:
    """Each name with the words after it, where these say what it is."""
    return list(map(tuple, connection.value("answers.kinds", names=list(names))))


def held(connection: Connection, side: Side, stems: list[str] | None = None) -> dict[TypedRelation, list[int]]:
    """The ids of the side's facts, by relation; with `stems`, of the relations whose text holds one."""
    rows = connection.value("answers.held", **side.parameters(), stems=stems)
    return {TypedRelation(*relation): facts for *relation, facts in rows}


def degree(connection: Connection, side: Side) -> int:
    """The facts, either way, of a side's one given end."""
    return int(connection.value("answers.degree", **side.parameters()))


def premises_of(connection: Connection, texts: list[str]) -> dict[Oriented, float]:
    """The best score, over all types, of each relation and order that entails one of the texts in the graph in use."""
    return {
        Oriented(premise, turned): score for premise, turned, score in connection.value("answers.premises", texts=texts)
    }


def facts(
    connection: Connection, scored: Iterable[tuple[float | None, list[int]]], least: float, scope: Scope, limit: int = 0
) -> list[Attested]:
    """The facts with those ids, each with its newest sure mention; with a limit, the best-scored and newest."""
    rows = [(id_, score) for score, ids in scored for id_ in ids]
    if limit and len(rows) > limit and scope == Scope():
        rows = connection.value("answers.best_facts", rows=rows, limit=limit)
    given = {"least": least, **scope_parameters(scope)}
    found = [
        link for some in batches(rows, _PAGE) for link in _links(connection.value("answers.facts", rows=some, **given))
    ]
    return sorted(found, key=lambda link: -(link.score or 0))[:limit] if limit else found


def circumstances(
    connection: Connection, side: Side, scope: Scope, text: str, passive: bool, properties: list[str]
) -> list[Attested]:
    """Links from the doer of an event, or from its object if `passive`, to its time, place or amount."""
    party = Side(side.subjects, None, side.least)
    given = (party.turned() if passive else party).parameters() | {"values": side.objects, "properties": properties}
    return _links(
        connection.value("answers.circumstances", **given, **scope_parameters(scope), text=text, passive=passive)
    )


def predictions(connection: Connection, side: Side | None, scope: Scope, texts: list[str] | None) -> list[Attested]:
    """Best first. With no side, those of all entities."""
    given = (side or Side(None, None)).parameters() | scope_parameters(scope)
    return _links(connection.value("answers.predictions", **given, everywhere=not side, texts=texts))


def _links(rows: list[list[Any]]) -> list[Attested]:
    return [
        Attested(subject, relation, object_, score, confidence, Evidence(*evidence), day_of(day), *rest)
        for subject, relation, object_, score, confidence, evidence, day, *rest in rows
    ]
