"""Adding and deleting documents. Both leave marks for `projection.settle`, which a job calls when it is done."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kgplatform.corpus.records import Part
from kgplatform.language.entities import Entity, Resolver, Spelling, entity_id
from kgplatform.language.names import RANGE_INDEX_BYTES, is_longer
from kgplatform.runtime.ids import content_id, sentence_id, wording_id
from kgplatform.runtime.progress import Advance
from kgplatform.store.connection import Connection, Row, Statements
from kgplatform.store.mentions import MentionRow, entity_row, write_mentions

_DELETE_SENTENCES = 10_000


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
        documents, mentions = _rows(parts, stored_documents(transaction, digests))
        if documents:
            transaction.run("documents.write", documents=documents)
            entities = _provisional_entities(transaction, mentions, resolver)
            write_mentions(transaction, [(row, entities[row.subject], entities[row.object]) for row in mentions])
            transaction.run("store.changed")


def delete_documents(connection: Connection, ids: Sequence[str], advance: Advance = lambda sentences: None) -> None:
    """Delete documents, their sentences and mentions, and the predictions that quote them."""
    while ids:
        with connection.transaction() as transaction:
            transaction.run("store.changed")
            transaction.run("store.residue", residue=True)
            transaction.run("documents.invalidate", ids=ids)
            advance(deleted := transaction.value("documents.delete_sentences", ids=ids, limit=_DELETE_SENTENCES))
            if deleted < _DELETE_SENTENCES:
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


def _rows(parts: Sequence[Part], stored: dict[str, Stored]) -> tuple[list[Row], list[MentionRow]]:
    """Rows for the parts that come next in their documents."""
    documents: dict[str, Row] = {}
    mentions = []
    for document, digest, number, last, sentences in parts:
        state = stored.get(document.id, Stored(digest, 0, 0))
        if (state.digest, state.parts) != (digest, number):
            continue
        stored[document.id] = state = Stored(digest, number + 1, state.sentences + len(sentences))
        row = documents.setdefault(document.id, {"id": document.id, "sentences": []})
        about = {"title": document.title, "source": document.source, "date": document.date}
        row["properties"] = {**about, **state._asdict(), "complete": last}
        for position, sentence in enumerate(sentences, state.sentences - len(sentences)):
            id_ = sentence_id(document.id, position)
            row["sentences"].append((id_, position, sentence.text))
            if sentence.mentions:
                wording = wording_id(sentence.text) if sentence.text else content_id(digest, position)
                date = sentence.date or document.date
                mentions += [MentionRow.of(mention, id_, wording, date) for mention in sentence.mentions]
    return list(documents.values()), mentions


def _provisional_entities(
    transaction: Statements, mentions: list[MentionRow], resolver: Resolver
) -> dict[Spelling, Entity]:
    """Hang each spelling on the entity of its key, and mark the entities that this may have changed."""
    counts = Counter(spelling for row in mentions for spelling in (row.subject, row.object))
    ids = {spelling: entity_id(resolver.key(spelling.text, spelling.kind)) for spelling in counts}
    rows = transaction.value("entities.by_id", ids=list(set(ids.values())))
    stored = {id_: Entity(id_, name, type_, ()) for id_, name, type_ in rows}
    found = resolver.resolve({spelling: counts[spelling] for spelling in counts if ids[spelling] not in stored})
    new = {entity.id: entity for entity in found.values()}
    doubtful = {entity.id for entity in new.values() if not resolver.stands_alone(entity)}
    for spelling, id_ in ids.items():
        if id_ in stored:
            found[spelling] = stored[id_]
            if not resolver.confirms(stored[id_], spelling):
                doubtful.add(id_)
    rows = [entity_row(entity, dirty=entity.id in doubtful) for entity in new.values()]
    transaction.run("entities.create", rows=rows)
    transaction.run("entities.mark", ids=list(doubtful - new.keys()))
    return found
