"""Leaving deleted text behind. Neo4j's files, logs and dumps keep it, so the graph is written into a new database."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from kgplatform.runtime.errors import StoreError
from kgplatform.runtime.home import Home
from kgplatform.runtime.memory import rare_collection
from kgplatform.runtime.progress import Progress
from kgplatform.runtime.streams import prefetched
from kgplatform.store.connection import Connection
from kgplatform.store.server import LocalServer

_PAGE = 5_000


@contextmanager
def scratch_home(home: Home) -> Iterator[Home]:
    """On the home's own disk, and under one name, so that the next use clears what a kill left."""
    scratch = Home(home.folder("neo4j") / "scratch")

    def clear() -> None:
        LocalServer(scratch, Progress()).stop()
        shutil.rmtree(scratch.path)

    clear()
    try:
        yield scratch
    finally:
        clear()


def rewrite(source: Connection, scratch: Home, progress: Progress) -> LocalServer:
    """Copy all nodes, edges and indexes, the user's own too, to a new server. Returns that, stopped."""
    server = LocalServer(scratch, Progress())
    with progress.step("Starting a new database"):
        address = server.address(server.start())
    with closing(Connection(address)) as target, rare_collection():
        [extent] = source.rows("copying.extent")
        with progress.step("Rewriting the graph", extent["nodes"] + extent["edges"], "nodes and edges") as advance:
            places = np.zeros(extent["last_node"] + 1, np.int64)
            for rows in _pages(source, "copying.nodes", extent["last_node"]):
                old, new = np.array(target.value("copying.create_nodes", rows=rows)).T
                places[old] = new
                advance(len(rows))
            for rows in _pages(source, "copying.edges", extent["last_edge"]):
                target.value(
                    "copying.create_edges", rows=[(places.item(a), places.item(b), *rest) for a, b, *rest in rows]
                )
                advance(len(rows))
        with progress.step("Indexing"):
            for schema in (*source.value("copying.constraints"), *source.value("copying.indexes")):
                list(target.query(schema, {}, write=True))
            target.value("schema.online")
        target.value("store.residue", residue=False)
        [copied] = target.rows("copying.extent")
    if source.rows("copying.extent") != [extent] or any(copied[key] != extent[key] for key in ("nodes", "edges")):
        raise StoreError("The graph was changed while it was copied, as from Browser. Nothing is lost; run again.")
    server.stop()
    return server


def adopt(server: LocalServer, new: LocalServer) -> None:
    """Exchange the stopped server's graph for the new one's in one rename. Its users and passwords stay."""
    for part in ("databases", "transactions"):
        shutil.rmtree(system := Path(new.folder, "data", part, "system"))
        shutil.copytree(server.folder / "data" / part / "system", system)
    shutil.rmtree(server.folder / "logs", ignore_errors=True)  # an error may quote a value
    server.take(new)


def _pages(source: Connection, statement: str, last: int) -> Iterator[list[list[Any]]]:
    pages = (source.value(statement, low=low, high=low + _PAGE) for low in range(0, last + 1, _PAGE))
    return filter(None, prefetched(pages))
