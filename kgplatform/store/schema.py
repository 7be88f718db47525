"""Opening a store: it must be ours, or empty, and of a format that this release reads."""

import time

from filelock import FileLock

from kgplatform.cypher import statements
from kgplatform.runtime.errors import StoreError
from kgplatform.runtime.home import Home
from kgplatform.runtime.ids import content_digest
from kgplatform.runtime.progress import Progress
from kgplatform.store.connection import Address, Connection, LostError
from kgplatform.store.migration import migrate_from_1
from kgplatform.store.server import LocalServer

FORMAT = 2


def open_store(home: Home, progress: Progress) -> Connection:
    """Connect to the server that KGP_NEO4J_URI names, or else to the home's own, which is started if need be."""
    if address := Address.from_environment():
        return _opened(home, Connection(address))
    server = LocalServer(home, progress)

    def connect() -> Connection:
        process = server.start()
        return _opened(home, Connection(server.address(process), on_halt=lambda: server.kill(process)))

    try:
        return connect()
    except LostError:  # it had halted, and has now been ended; or it was killed a moment ago
        time.sleep(2)
        return connect()


def check_format(what: str, found: int, known: int = FORMAT) -> None:
    if found > known:
        raise StoreError(f"{what} has format {found}, and this release reads {known}. Upgrade kgp.")


def _opened(home: Home, connection: Connection) -> Connection:
    try:
        with FileLock(home.folder("locks") / "schema"):
            _prepare(connection)
    except BaseException:
        connection.close()
        raise
    return connection


def _prepare(connection: Connection) -> None:
    schema = statements("schema")
    fingerprint = content_digest(*schema.values())
    with connection.session() as session:
        store = session.value("store.marker")
        if store is None and session.value("store.has_nodes"):
            raise StoreError(
                f"The database at {connection.address.uri} holds data that is not kgplatform's, and was left alone. "
                "Name an empty one, or unset KGP_NEO4J_URI."
            )
        check_format("This store", store["format"] if store else FORMAT)
        if not store or store["schema"] != fingerprint:
            for name in schema:
                session.run(f"schema.{name}")
            session.run("store.mark", format=FORMAT, schema=fingerprint)
    if store and store["format"] == 1:
        migrate_from_1(connection)
