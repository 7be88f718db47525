"""Sessions and transactions over the official driver, with its failures turned into one-line errors."""

import os
import ssl
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError, ServiceUnavailable, SessionExpired

from kgplatform.cypher import statement
from kgplatform.runtime.errors import InputError, StoreError, first_line

type Row = dict[str, Any]

_HALTED = {f"Neo.DatabaseError.Transaction.{name}" for name in ("TransactionLogError", "TransactionStartFailed")}


class LostError(StoreError):
    """The server is gone, or it could not write and refuses everything until it is restarted."""


@dataclass(frozen=True)
class Address:
    uri: str
    user: str
    password: str = field(repr=False)
    database: str | None = "neo4j"  # None is the user's home database

    @classmethod
    def from_environment(cls) -> Address | None:
        if not (uri := os.environ.get("KGP_NEO4J_URI")):
            return None
        if "@" in uri:
            raise InputError("KGP_NEO4J_URI must hold no user or password: set KGP_NEO4J_USER and KGP_NEO4J_PASSWORD.")
        user, password, database = (os.environ.get(f"KGP_NEO4J_{name}") for name in ("USER", "PASSWORD", "DATABASE"))
        return cls(uri, user or "neo4j", password or "", database or None)


class Statements:
    """Runs the named statements of the `cypher` package, in a transaction or each in one of its own."""

    def __init__(self, runner: neo4j.Session | neo4j.Transaction) -> None:
        self._runner = runner

    def rows(self, name: str, /, **parameters: Any) -> list[Row]:
        return [dict(record) for record in self._runner.run(statement(name), parameters)]

    def value(self, name: str, /, **parameters: Any) -> Any:
        """The first column of the first row, or None."""
        records = list(self._runner.run(statement(name), parameters))
        return records[0][0] if records else None

    def run(self, name: str, /, **parameters: Any) -> None:
        self._runner.run(statement(name), parameters).consume()


class Connection:
    """Nothing is retried: a commit can land without its acknowledgement, so it is the job that is run again."""

    def __init__(self, address: Address, on_halt: Callable[[], None] = lambda: None) -> None:
        self.address = address
        self._on_halt = on_halt
        self.lost = False  # whether this connection has broken, and a new one is needed
        # On a cluster, bookmarks let a read see our writes. On our own server they would outlive a compacted database.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager() if Address.from_environment() else None
        with self._explained():
            self._driver = _driver(address)
        if not address.database:
            with ExitStack() as on_failure:
                on_failure.callback(self.close)
                self.address = replace(address, database=self.value("store.database"))
                on_failure.pop_all()

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def session(self) -> Iterator[Statements]:
        """Statements that each commit by themselves, as schema changes and `IN TRANSACTIONS` need."""
        with self._session(neo4j.WRITE_ACCESS) as session:
            yield Statements(session)

    @contextmanager
    def transaction(self) -> Iterator[Statements]:
        """Statements that commit together or not at all."""
        with self._session(neo4j.WRITE_ACCESS) as session:
            transaction = session.begin_transaction()
            yield Statements(transaction)
            transaction.commit()  # or else the session's end rolls it back

    def rows(self, name: str, /, **parameters: Any) -> list[Row]:
        with self.session() as session:
            return session.rows(name, **parameters)

    def value(self, name: str, /, **parameters: Any) -> Any:
        with self.session() as session:
            return session.value(name, **parameters)

    def query(self, cypher: str, parameters: Row, write: bool = False) -> Iterator[Row]:
        """Run the user's own Cypher. Unless `write` is set, the server itself refuses every change."""
        with self._session(neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS) as session:
            for record in session.run(cypher, parameters):
                yield {key: _plain(value) for key, value in record.items()}

    def stream(self, name: str, /, **parameters: Any) -> Iterator[neo4j.Record]:
        """The rows of a statement that may return more than memory holds."""
        with self._session(neo4j.READ_ACCESS) as session:
            yield from session.run(statement(name), parameters)

    @contextmanager
    def sole_writer(self) -> Iterator[None]:
        """Turn away every other writer of this database, from whichever home or machine."""
        with self._session(neo4j.WRITE_ACCESS) as session:
            claim = session.begin_transaction(metadata={"kgplatform": "writer"}, timeout=0)
            try:
                if self.value("store.writers", database=self.address.database) > 1:
                    raise StoreError(
                        f"Another command is writing to {self.address.uri}. Try again when it has finished."
                    )
                yield
            finally:
                with suppress(DriverError, Neo4jError):  # an idle connection may have been dropped
                    claim.close()

    @contextmanager
    def _session(self, mode: str) -> Iterator[neo4j.Session]:
        with (
            self._explained(),
            self._driver.session(
                database=self.address.database, default_access_mode=mode, bookmark_manager=self._bookmarks
            ) as session,
        ):
            try:
                yield session
            except KeyboardInterrupt:
                # Ending the session would wait for its query, on a half-read socket. Hanging up ends the query too.
                self.lost = True
                self._driver.close()
                raise

    @contextmanager
    def _explained(self) -> Iterator[None]:
        uri = self.address.uri
        try:
            yield
        except AuthError as error:
            raise StoreError(f"Neo4j at {uri} refused the user or password (KGP_NEO4J_PASSWORD).") from error
        except (ServiceUnavailable, SessionExpired) as error:
            self.lost = True
            if tls := _tls_failure(error):
                raise StoreError(
                    f"No TLS connection to Neo4j at {uri}: {first_line(tls)}. In KGP_NEO4J_URI, neo4j+s:// needs a "
                    "trusted certificate, neo4j+ssc:// takes a self-signed one, and neo4j:// uses no TLS."
                ) from error
            raise LostError(f"Cannot reach Neo4j at {uri}. Is it running?") from error
        except Neo4jError as error:
            if error.code == "Neo.ClientError.Statement.AccessMode":
                raise StoreError("This query would change the database. `kgp query --write` allows that.") from error
            if error.code in _HALTED:
                self.lost = True
                self._on_halt()
                raise LostError(
                    f"Neo4j at {uri} has halted, as it does when its disk is full. Free some space and run the command "
                    "again; a server of your own needs a restart first."
                ) from error
            raise StoreError(f"Neo4j: {first_line(Exception(error.message))}") from error
        except (OverflowError, UnicodeEncodeError) as error:
            raise InputError(f"Neo4j cannot take one of the given values: {first_line(error)}") from error
        except DriverError as error:
            raise StoreError(f"Cannot use Neo4j at {uri}: {first_line(error)}") from error


def answers(address: Address) -> bool:
    """Whether the database runs a query, which an open port does not show. Raises if it never will."""
    try:
        with _driver(address) as driver:
            with driver.session(database="system") as session:
                if failure := Statements(session).value("store.failure", database=address.database):
                    raise StoreError(first_line(Exception(failure)))
            with driver.session(database=address.database) as session:
                Statements(session).run("store.ping")
    except AuthError as error:
        raise StoreError("It refused the password in its `password` file.") from error
    except DriverError, Neo4jError:
        return False
    return True


def _driver(address: Address) -> neo4j.Driver:
    try:
        return neo4j.GraphDatabase.driver(
            address.uri,
            auth=(address.user, address.password),
            telemetry_disabled=True,
            notifications_min_severity="OFF",
            connection_timeout=10,
            fetch_size=10_000,
            liveness_check_timeout=2,  # seconds idle; the server may have been restarted meanwhile
        )
    except ValueError as error:
        raise InputError(f"KGP_NEO4J_URI is no address: {first_line(error)}") from error


def _tls_failure(error: BaseException | None) -> BaseException | None:
    """The driver wraps it once for each address and each router that it tried."""
    if error is None or isinstance(error, ssl.SSLError):
        return error
    inner = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__]
    return next(filter(None, map(_tls_failure, inner)), error if type(error).__name__ == "BoltSecurityError" else None)


def _plain(value: Any) -> Any:
    """A driver value as plain Python: nodes and edges become their properties, and a path the list of those."""
    if isinstance(value, neo4j.graph.Path):
        steps = (step for pair in zip(value.relationships, value.nodes[1:], strict=True) for step in pair)
        return [_plain(step) for step in (value.start_node, *steps)]
    if isinstance(value, dict | neo4j.graph.Node | neo4j.graph.Relationship):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, neo4j.time.Duration):
        return value.iso_format()
    return value.to_native() if hasattr(value, "to_native") else value
