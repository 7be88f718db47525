"""Writing lexical knowledge, and reading it in bulk."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from kgplatform.knowledge.records import USER, Fact, Sense
from kgplatform.runtime.progress import Advance
from kgplatform.runtime.streams import batches
from kgplatform.store.connection import Connection

_PAGE = 10_000
_FILTER = 1 << 26  # bytes; after 3.4 million rows, one new row in twenty looks like a repeat


def write_facts(
    connection: Connection, source: str, facts: Iterable[Fact], begin: Callable[[], None], advance: Advance
) -> None:
    """One edge for each head, relation and tail of a source, with its greatest weight. A load is safe to repeat.

    Searching a hub for an edge is the dear part. In a source's first load, a Bloom filter of fixed size tells which
    rows cannot be stored yet, and those need no search. The next batch is read, and its concepts are written, while
    the server writes the edges of this one.
    """
    seen: bytearray | None = None
    with ThreadPoolExecutor(1) as writer:
        pending: Future[None] | None = None
        for batch in batches(facts):
            if not pending:
                begin()
                seen = bytearray(_FILTER) if connection.value("knowledge.claim", source=source) else None
            parameters = _edges(connection, batch, seen)
            if pending:
                pending.result()
            pending = writer.submit(connection.value, "knowledge.relate", **parameters)
            advance(len(batch))
        if pending:
            pending.result()


def _edges(connection: Connection, facts: list[Fact], seen: bytearray | None) -> dict[str, Any]:
    texts = sorted({text for fact in facts for text in (fact.head, fact.tail)})
    numbers, kinds = {text: i for i, text in enumerate(texts)}, dict[tuple[str, str, str], int]()
    new, others = [], []
    for head, relation, tail, source, polarity, weight, _, _ in facts:
        row = (numbers[head], numbers[tail], kinds.setdefault((source, relation, polarity), len(kinds)), weight)
        if seen is None or seen[place := hash((head, relation, tail)) % _FILTER]:
            others.append(row)
        else:
            seen[place] = True
            new.append(row)
    return {
        "concepts": connection.value("knowledge.concepts", texts=texts),
        "kinds": list(kinds),
        "new": new,
        "others": others,
    }


def remove_facts(connection: Connection, facts: Iterable[Fact]) -> int:
    """Delete the user's own rows, and the concepts that only they held. Returns how many were stored."""
    connection.value("store.residue", residue=True)
    return sum(
        connection.value("knowledge.unrelate", rows=[fact.triple for fact in batch], source=USER)
        for batch in batches(facts)
    )


def write_senses(connection: Connection, senses: Iterable[Sense]) -> None:
    for batch in batches(senses):
        kinds = [(sense.id, parent) for sense in batch for parent in sense.parents]
        meanings = [(word, sense.id, share) for sense in batch for word, share in sense.shares.items()]
        with connection.transaction() as transaction:
            transaction.run("knowledge.concepts", texts=sorted({word for word, _, _ in meanings}))
            transaction.run("knowledge.senses", ids=sorted({id_ for s in batch for id_ in (s.id, *s.parents)}))
            transaction.run("knowledge.kinds", rows=kinds)
            transaction.run("knowledge.meanings", rows=meanings)


def write_scores(connection: Connection, scores: Iterable[tuple[str, str, float]], run: str) -> None:
    for batch in batches(scores):
        connection.value("knowledge.score", rows=batch, run=run)


def size(connection: Connection) -> dict[str, int]:
    """How many `concepts` and `related` edges are stored."""
    return connection.rows("knowledge.size")[0]


def loaded_sources(connection: Connection) -> list[str]:
    """Those that were ever loaded."""
    return list(connection.value("knowledge.sources"))


def concept_pages(connection: Connection) -> Iterator[list[str]]:
    """Every concept, in order."""
    after = ""
    while texts := connection.value("knowledge.texts", after=after, limit=_PAGE):
        yield texts
        after = texts[-1]


def facts_from(connection: Connection, heads: Sequence[str]) -> list[Fact]:
    return sorted(Fact(*row) for row in connection.value("knowledge.facts_of", texts=heads))


def siblings_of(connection: Connection, nouns: Sequence[str], share: float) -> list[list[str]]:
    """Each noun with one co-hyponym, in senses that have at least this share of their uses."""
    return sorted(connection.value("knowledge.siblings", texts=nouns, share=share))
