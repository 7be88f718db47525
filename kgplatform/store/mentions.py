"""Writing mentions between entities that exist, with the relations and facts that they give."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

from kgplatform.corpus.records import Mention, Naming
from kgplatform.language.entities import Entity, Spelling
from kgplatform.language.relation import parse_relation
from kgplatform.runtime.ids import fact_id, relation_id
from kgplatform.store.connection import Row, Statements

_relation_id = lru_cache(maxsize=1 << 16)(relation_id)


class MentionRow(NamedTuple):
    """A mention as extracted, and where it stands: all that is needed to project it again."""

    sentence: int
    wording: int
    date: date | None
    subject: Spelling
    relation: str
    object: Spelling
    start: int | None
    end: int | None
    spans: list[int] | None  # start and end of the subject's phrase, then of the object's
    confidence: float | None
    circumstances: list[str | None] | None

    @classmethod
    def of(cls, mention: Mention, sentence: int, wording: int, day: Any) -> MentionRow:
        subject, object_ = mention.subject, mention.object
        start, end = mention.span or (None, None)
        spans = [*subject.span, *object_.span] if subject.span and object_.span else None
        first, second = (Spelling(argument.text, argument.type, argument.kind) for argument in (subject, object_))
        about = list(mention.circumstances) if any(mention.circumstances) else None
        return cls(
            sentence, wording, day, first, mention.relation, second, start, end, spans, mention.confidence, about
        )


def write_names(transaction: Statements, placed: Iterable[tuple[int, Naming, Entity]]) -> None:
    """Each is a sentence's id, words of it, and the entity that they name."""
    by_entity = defaultdict(list)
    for sentence, (name, span, short), entity in placed:
        by_entity[entity.id].append((sentence, *span, *name, short))
    if by_entity:
        transaction.run("names.create", entities=list(by_entity.items()))


def entity_row(entity: Entity, dirty: bool = False) -> Row:
    return {**entity._asdict(), "family": entity.family, "dirty": dirty or None}


def write_mentions(transaction: Statements, placed: Sequence[tuple[MentionRow, Entity, Entity]]) -> None:
    """Create each mention between its two entities. A new fact is counted here; a stored one is marked for recount."""
    relations: dict[int, tuple[Any, ...]] = {}
    facts: dict[int, tuple[Any, ...]] = {}
    mentions: dict[int, list[tuple[Any, ...]]] = {}
    for row, subject, object_ in placed:
        relation = _relation_id(row.relation, subject.type, object_.type)
        if relation not in relations:
            marker, base = parse_relation(row.relation)
            relations[relation] = (relation, row.relation, base, marker or None, subject.type, object_.type)
        fact = fact_id(subject.id, relation, object_.id)
        new = (subject.id, object_.id, row.relation, relation, set[int](), set[date | None](), set[float | None]())
        *_, wordings, dates, confidences = facts.setdefault(fact, new)
        confidences.add(row.confidence)
        wordings.add(row.wording)
        dates.add(row.date)
        mentions.setdefault(relation, []).append(
            (
                row.sentence,
                fact,
                row.wording,
                row.date,
                row.start,
                row.end,
                row.spans,
                *row.subject,
                *row.object,
                row.confidence,
                row.circumstances,
            )
        )
    transaction.run("mentions.create", relations=[(*relations[id_], mentions[id_]) for id_ in relations])
    stored = set(transaction.value("facts.stored", ids=list(facts)))
    transaction.run("facts.mark", ids=list(stored))
    by_subject: dict[int, list[tuple[Any, ...]]] = {}
    for id_, (subject_id, *rest, wordings, dates, confidences) in facts.items():
        if id_ not in stored:
            newest, confidence = max(dates - {None}, default=None), None if None in confidences else max(confidences)
            by_subject.setdefault(subject_id, []).append((id_, *rest, len(wordings), newest, confidence))
    transaction.run("facts.create", subjects=list(by_subject.items()))
