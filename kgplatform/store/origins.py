"""Which files each document came from."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kgplatform.runtime.streams import batches
from kgplatform.store.connection import Connection

KEPT, EARLIER = "kept", "earlier"


class Origin(NamedTuple):
    document: str
    file: str
    kind: str | None = None  # of ingest: text or triples
    text: int | None = None  # a content id of the document's text, as this file had it
    in_folder: bool = False  # whether the file was ever ingested as part of a folder
    state: str | None = None  # once the file has lost the document: KEPT by the user's word, or of an EARLIER batch

    @property
    def key(self) -> tuple[str, str]:
        return self.document, self.file


class Provenance(NamedTuple):
    """Of a stored document. One that an earlier release stored has no origin."""

    document: str
    digest: str | None
    origins: list[Origin]


def provenance(connection: Connection, ids: Iterable[str]) -> Iterator[Provenance]:
    for some in batches(ids):
        for id_, digest, rows in connection.value("origins.of_documents", ids=some):
            yield Provenance(id_, digest, [Origin(**row) for row in rows])


def origins_within(connection: Connection, path: str) -> dict[Origin, bool]:
    """Those of a file or a folder, each with whether its document is stored, which an interrupted ingest's is not."""
    rows = connection.stream("origins.within", path=path, folder=path.removesuffix(os.sep) + os.sep)
    return {Origin(**origin): stored for origin, stored in rows}


def write_origins(connection: Connection, origins: Iterable[Origin]) -> None:
    for some in batches(origins):
        rows = [origin._asdict() for origin in some]
        with connection.transaction() as transaction:
            transaction.run("origins.delete", rows=rows)
            transaction.run("origins.create", rows=rows)


def delete_origins(connection: Connection, origins: Iterable[Origin]) -> None:
    for some in batches(origins):
        connection.value("origins.delete", rows=[origin._asdict() for origin in some])
