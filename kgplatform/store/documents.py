"""Adding and deleting documents. Both leave marks for `projection.settle`, which a job calls when it is done."""

import datetime
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kgplatform.corpus.records import Part, Sentence
from kgplatform.language.entities import Entity, Resolver, Spelling
from kgplatform.language.names import RANGE_INDEX_BYTES, is_longer
from kgplatform.runtime.ids import content_id, sentence_id, wording_id
from kgplatform.runtime.progress import Advance
from kgplatform.runtime.settings import RULES
from kgplatform.store.connection import Connection, Row, Statements
from kgplatform.store.mentions import MentionRow, entity_row, write_mentions, write_names

_DELETE_SENTENCES = 10_000
_OWN_PROPERTIES = frozenset("id title source date date_precision digest parts sentences complete rules columns".split())


class Stored(NamedTuple):
    """How far a document is stored."""

    digest: str | None  # None while it is being deleted
    parts: int
    sentences: int


def stored_documents(runner: Connection | Statements, ids: Iterable[str]) -> dict[str, Stored]:
    return {id_: Stored(*state) for id_, *state in runner.value("documents.stored", ids=list(ids))}


def write_parts(connection: Connection, parts: Sequence[Part], resolver: Resolver) -> None:
    """Store parts in one transaction, with their entities, relations and facts. Replaying a batch changes nothing.

    A document whose digest differs from the stored one replaces it.
    """
    _make_room_for_names(connection, parts)
    digests = {part.document.id: part.digest for part in parts}
    stored = stored_documents(connection, digests)
    delete_documents(connection, [id_ for id_ in stored if stored[id_].digest != digests[id_]])
    with connection.transaction() as transaction:
        transaction.run("store.lock")
        documents, sentences = _rows(parts, stored_documents(transaction, digests))
        if documents:
            transaction.run("documents.write", documents=documents)
            _write_readings(transaction, sentences, resolver)


def rewrite_parts(connection: Connection, parts: Sequence[Part], resolver: Resolver, done: Counter[str]) -> None:
    """Put a new reading of stored sentences in place of the old, in one transaction. The sentences themselves stay.

    `done` counts the sentences of each document that earlier parts held.
    """
    sentences = []
    for part in parts:
        sentences += _placed(part, done[part.document.id])
        done[part.document.id] += len(part.sentences)
    with connection.transaction() as transaction:
        transaction.run("store.lock")
        transaction.run("documents.retract", ids=(ids := [placed.id for placed in sentences]))
        transaction.run("documents.reword", rows=[(placed.id, placed.sentence.text) for placed in sentences])
        _write_readings(transaction, sentences, resolver)
        transaction.run("documents.unquote", ids=ids)
        transaction.run("documents.reread", ids=[part.document.id for part in parts if part.last], rules=RULES)


def delete_documents(connection: Connection, ids: Sequence[str], advance: Advance = lambda sentences: None) -> None:
    """Delete documents, their sentences and mentions, and the predictions that quote them."""
    while ids:
        with connection.transaction() as transaction:
            transaction.run("store.changed")
            transaction.run("store.residue", residue=True)
            transaction.run("documents.invalidate", ids=ids)
            sentences = transaction.value("documents.some_sentences", ids=ids, limit=_DELETE_SENTENCES)
            for step in ("retract", "unquote", "delete_sentences"):
                transaction.run(f"documents.{step}", ids=sentences)
            advance(len(sentences))
            if len(sentences) < _DELETE_SENTENCES:
                transaction.run("documents.delete", ids=ids)
                return


def _make_room_for_names(connection: Connection, parts: Sequence[Part]) -> None:
    """A range index holds no name over 8 KB. A text index does, but serves fewer queries, so it comes on demand."""
    mentions = (mention for part in parts for sentence in part.sentences for mention in sentence.mentions)
    needed = any(
        is_longer(m.subject.text, RANGE_INDEX_BYTES) or is_longer(m.object.text, RANGE_INDEX_BYTES) for m in mentions
    )
    if needed and connection.value("store.names_in_range_index"):
        with connection.transaction() as transaction:
            transaction.run("store.drop_name_index")
            transaction.run("store.index_names_as_text")
        connection.value("schema.online")


class _Placed(NamedTuple):
    id: int
    position: int
    wording: int
    date: datetime.date | None
    sentence: Sentence


def _placed(part: Part, start: int) -> list[_Placed]:
    return [
        _Placed(
            sentence_id(part.document.id, position),
            position,
            wording_id(sentence.text) if sentence.text and sentence.mentions else content_id(part.digest, position),
            sentence.date or part.document.date,
            sentence,
        )
        for position, sentence in enumerate(part.sentences, start)
    ]


def _rows(parts: Sequence[Part], stored: dict[str, Stored]) -> tuple[list[Row], list[_Placed]]:
    """Rows for the parts that come next in their documents."""
    documents: dict[str, Row] = {}
    sentences = []
    for part in parts:
        document = part.document
        before = stored.get(document.id, Stored(part.digest, 0, 0))
        if (before.digest, before.parts) != (part.digest, part.number):
            continue
        stored[document.id] = state = Stored(part.digest, part.number + 1, before.sentences + len(part.sentences))
        row = documents.setdefault(document.id, {"id": document.id, "sentences": []})
        columns = {f"column_{name}" if name in _OWN_PROPERTIES else name: value for name, value in document.columns}
        row["properties"] = {
            **{**columns, "columns": list(columns) or None, "title": document.title, "source": document.source},
            **{"date": document.date, "date_precision": document.precision, "complete": part.last, "rules": part.rules},
            **state._asdict(),
        }
        sentences += (new := _placed(part, before.sentences))
        row["sentences"] += [(id_, position, sentence.text, *sentence.setting) for id_, position, *_, sentence in new]
    return list(documents.values()), sentences


def _write_readings(transaction: Statements, sentences: Sequence[_Placed], resolver: Resolver) -> None:
    mentions = [MentionRow.of(mention, s.id, s.wording, s.date) for s in sentences for mention in s.sentence.mentions]
    names = [(placed.id, naming) for placed in sentences for naming in placed.sentence.names]
    counts = Counter(spelling for row in mentions for spelling in (row.subject, row.object))
    counts.update(naming.name for _, naming in names)
    entities = _provisional_entities(transaction, counts, resolver)
    write_mentions(transaction, [(row, entities[row.subject], entities[row.object]) for row in mentions])
    write_names(transaction, ((sentence, naming, entities[naming.name]) for sentence, naming in names))
    transaction.run("store.changed")


def _provisional_entities(
    transaction: Statements, counts: Counter[Spelling], resolver: Resolver
) -> dict[Spelling, Entity]:
    """Hang each spelling on the entity of its key, and mark the entities that this may have changed."""
    ids = {spelling: resolver.provisional_id(spelling) for spelling in counts}
    rows = transaction.value("entities.by_id", ids=list(set(ids.values())))
    stored = {id_: Entity(id_, name, type_, ()) for id_, name, type_ in rows}
    found = resolver.provisional({spelling: counts[spelling] for spelling in counts if ids[spelling] not in stored})
    new = {entity.id: entity for entity in found.values()}
    doubtful = {entity.id for spelling, entity in found.items() if not resolver.stands_alone(entity, spelling)}
    for spelling, id_ in ids.items():
        if id_ in stored:
            found[spelling] = stored[id_]
            if not resolver.confirms(stored[id_], spelling):
                doubtful.add(id_)
    rows = [entity_row(entity, dirty=entity.id in doubtful) for entity in new.values()]
    transaction.run("entities.create", rows=rows)
    transaction.run("entities.mark", ids=list(doubtful - new.keys()))
    return found
