"""Writing lexical knowledge, and reading it in bulk."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

from kgplatform.core.knowledge import USER, Fact, Sense
from kgplatform.core.progress import Advance
from kgplatform.store.connection import Connection

_BATCH = 20_000
_T = TypeVar("_T")


def write_facts(connection: Connection, facts: Iterable[Fact], begin: Callable[[], None], advance: Advance) -> None:
    """One edge for each head, relation, tail and source, with its greatest weight. A batch is safe to repeat.

    The next batch is read while the server writes this one.
    """
    with ThreadPoolExecutor(1) as writer:
        pending: Future[None] | None = None
        for batch in _batches(facts):
            begin()
            if pending:
                pending.result()
            pending = writer.submit(_write, connection, batch)
            advance(len(batch))
        if pending:
            pending.result()


def _write(connection: Connection, facts: list[Fact]) -> None:
    groups: dict[tuple[str, str, str], dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for fact in facts:
        tails = groups[fact.source, fact.relation, fact.polarity][fact.head]
        tails[fact.tail] = max(fact.weight, tails.get(fact.tail, 0.0))
    with connection.transaction() as transaction:
        transaction.run("knowledge.concepts", texts=sorted({text for f in facts for text in (f.head, f.tail)}))
        for (source, relation, polarity), heads in groups.items():
            rows = [[head, list(tails), list(tails.values())] for head, tails in heads.items()]
            transaction.run("knowledge.relate", rows=rows, source=source, relation=relation, polarity=polarity)


def remove_facts(connection: Connection, facts: Iterable[Fact]) -> int:
    """Delete the user's own rows, and the concepts that only they held. Returns how many were stored."""
    return sum(
        connection.value("knowledge.unrelate", rows=[list(fact[:3]) for fact in batch], source=USER)
        for batch in _batches(facts)
    )


def write_senses(connection: Connection, senses: Iterable[Sense]) -> None:
    for batch in _batches(senses):
        kinds = [(sense.id, parent) for sense in batch for parent in sense.parents]
        meanings = [(word, sense.id, share) for sense in batch for word, share in sense.shares.items()]
        with connection.transaction() as transaction:
            transaction.run("knowledge.concepts", texts=sorted({word for word, _, _ in meanings}))
            transaction.run("knowledge.senses", ids=sorted({id_ for s in batch for id_ in (s.id, *s.parents)}))
            transaction.run("knowledge.kinds", rows=kinds)
            transaction.run("knowledge.meanings", rows=meanings)


def write_scores(connection: Connection, scores: Iterable[tuple[str, str, float]], run: str) -> None:
    for batch in _batches(scores):
        connection.value("knowledge.score", rows=batch, run=run)


def size(connection: Connection) -> dict[str, int]:
    """How many `concepts` and `related` edges are stored."""
    return connection.rows("knowledge.size")[0]


def concept_pages(connection: Connection) -> Iterator[list[str]]:
    """Every concept, in order."""
    after = ""
    while texts := connection.value("knowledge.texts", after=after, limit=_BATCH):
        yield texts
        after = texts[-1]


def facts_from(connection: Connection, heads: Sequence[str]) -> list[Fact]:
    return sorted(Fact(*row) for row in connection.value("knowledge.facts_of", texts=heads))


def siblings_of(connection: Connection, nouns: Sequence[str], share: float) -> list[list[str]]:
    """Each noun with one co-hyponym, in senses that have at least this share of their uses."""
    return sorted(connection.value("knowledge.siblings", texts=nouns, share=share))


def _batches(items: Iterable[_T]) -> Iterator[list[_T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        yield batch
