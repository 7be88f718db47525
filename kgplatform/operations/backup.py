"""Backing up a home's graph and models together, restoring them, and compacting its database."""

import datetime
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from kgplatform.operations.status import Status, status
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.files import check_target
from kgplatform.runtime.home import Home
from kgplatform.runtime.reading import Place
from kgplatform.store.backups import dump, read_manifest, restore_backup, write_backup
from kgplatform.store.compaction import adopt, rewrite, scratch_home
from kgplatform.store.connection import Address, Connection
from kgplatform.store.jars import VERSION
from kgplatform.store.projection import settle
from kgplatform.store.server import LocalServer


@dataclass(frozen=True)
class Backup:
    path: Path
    bytes: int
    counts: dict[str, int]


@dataclass(frozen=True)
class Compacted:
    before: int  # bytes of the database and the caches
    after: int


def backup(context: Context, path: Place, overwrite: bool = False) -> Backup:
    """Write the graph and the models to one file. It holds no removed text: after a removal, a copy is dumped."""
    check_target(path := Path(path), None, overwrite)
    with _maintaining(context) as (server, scratch):
        store = _settled(context)  # starting the server also recovers it, which a dump needs after a crash
        found = status(context)
        about = {
            "store_format": found.format,
            "kgplatform": version("kgplatform"),
            "neo4j": VERSION,
            "made": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
            "counts": found.counts,
        }
        if store.value("store.marker").get("residue", True):
            dump(rewrite(store, scratch, context.progress), scratch, context.progress)
        else:
            context.close()
            with server.stopped():  # Neo4j Community dumps only a stopped database
                dump(server, scratch, context.progress)
        write_backup(context.home, scratch, about, path, overwrite, context.progress)
    return Backup(path, path.stat().st_size, found.counts)


def compact(context: Context) -> Compacted:
    """Rewrite the database and empty the models' caches, so that the home's files hold no removed text."""

    def size() -> int:
        folders = (context.home.path / name for name in ("neo4j/data", "cache"))
        return sum(file.stat().st_size for folder in folders for file in folder.rglob("*") if file.is_file())

    with _maintaining(context) as (server, scratch):
        new = rewrite(_settled(context), scratch, context.progress)
        context.close()
        with server.stopped():
            before = size()
            shutil.rmtree(context.home.model_cache(), ignore_errors=True)  # vectors and verdicts of removed sentences
            adopt(server, new)
            return Compacted(before, size())


@contextmanager
def _maintaining(context: Context) -> Iterator[tuple[LocalServer, Home]]:
    """Yield the home's server and a scratch home. The server is left running or stopped, as it was found."""
    _require_own_server()
    if not context.has_store:
        raise InputError(f"{context.home.path} has no database.")
    server = LocalServer(context.home, context.progress)
    with context.home.writing():
        running = server.running()
        context.close()
        with scratch_home(context.home) as scratch:
            yield server, scratch
        context.close()
        server.start() if running else server.stop()


def _settled(context: Context) -> Connection:
    """An interrupted removal may have left names and facts that no sentence has."""
    with context.writing() as store:
        settle(store, context.progress)
    return store


def restore(context: Context, path: Place, replace: bool = False) -> Status:
    """Restore a backup, whole or not at all. A home that holds a graph is refused unless `replace` is set."""
    _require_own_server()
    read_manifest(path := Path(path))
    with context.home.writing():
        if not replace and context.has_store and context.store.value("store.has_content"):
            raise InputError(f"{context.home.path} holds a graph. Name another --home, or pass --replace to lose it.")
        context.close()
        restore_backup(context.home, path, context.progress)
        return status(context)


def _require_own_server() -> None:
    if Address.from_environment():
        raise InputError(
            "KGP_NEO4J_URI names a server of your own. Use its `neo4j-admin database dump`, `load` or `copy`, "
            "and copy the home's folders runs and graphs."
        )
