"""Backing up a home's graph and models together, and restoring them."""

import datetime
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from kgplatform.core.errors import InputError
from kgplatform.core.files import check_target
from kgplatform.jobs.context import Context
from kgplatform.jobs.status import Status, status
from kgplatform.store.backups import read_manifest, restore_backup, write_backup
from kgplatform.store.connection import Address
from kgplatform.store.jars import VERSION
from kgplatform.store.server import LocalServer


@dataclass(frozen=True)
class Backup:
    path: Path
    bytes: int
    counts: dict[str, int]


def backup(context: Context, path: Path, overwrite: bool) -> Backup:
    """Neo4j Community dumps only a stopped database. A server that was running is started again."""
    _require_own_server()
    check_target(path, None, overwrite)
    if not context.has_store:
        raise InputError(f"{context.home.path} has no database to back up.")
    server = LocalServer(context.home, context.progress)
    with context.home.writing():
        running = server.running()
        context.close()
        found = status(context)  # starting the server also recovers it, which a dump needs after a crash
        context.close()
        about = {
            "store_format": found.format,
            "kgplatform": version("kgplatform"),
            "neo4j": VERSION,
            "made": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
            "counts": found.counts,
        }
        with server.stopped():
            write_backup(context.home, about, path, context.progress)
        if running:
            server.start()
    return Backup(path, path.stat().st_size, found.counts)


def restore(context: Context, path: Path, replace: bool) -> Status:
    _require_own_server()
    read_manifest(path)
    with context.home.writing():
        if not replace and context.has_store and context.store.value("store.has_content"):
            raise InputError(f"{context.home.path} holds a graph. Name another --home, or pass --replace to lose it.")
        context.close()
        restore_backup(context.home, path, context.progress)
        return status(context)


def _require_own_server() -> None:
    if Address.from_environment():
        raise InputError(
            "KGP_NEO4J_URI names a server of your own. Use its `neo4j-admin database dump` or `load`, "
            "and copy the home's folders runs and graphs."
        )
