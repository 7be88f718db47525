"""The store itself: queries, its state, its server and its backups."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgplatform.facade.project import Place, Project

if TYPE_CHECKING:
    import py2neo

    from kgplatform.operations.backup import Backup, Compacted
    from kgplatform.operations.server import Browser, Server
    from kgplatform.operations.status import Status
    from kgplatform.store.saved import SavedQuery


class Operations(Project):
    def query(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, write: bool = False
    ) -> list[dict[str, Any]]:
        """Run Cypher, or the saved query of that name. The server keeps it read-only unless `write` is set."""
        from kgplatform.operations.query import query

        return query(self._context, cypher, parameters or {}, write)

    @staticmethod
    def saved_queries() -> dict[str, SavedQuery]:
        """Each saved query by name, with its description, parameters and Cypher."""
        from kgplatform.store.saved import saved_queries

        return dict(saved_queries())

    def status(self) -> Status:
        """What is stored, what is stale, and what is unfinished."""
        from kgplatform.operations.status import status

        return status(self._context)

    def start(self) -> Server:
        """Start the home's server, unless it is running."""
        from kgplatform.operations.server import start

        return start(self._context)

    def stop(self) -> bool:
        """Stop the home's server. Returns whether it was running."""
        from kgplatform.operations.server import stop

        return stop(self._context)

    def browser(self, query: str = "overview") -> Browser:
        """The address of Neo4j Browser, with a saved query in its editor, and how to sign in. Opens no window."""
        from kgplatform.operations.server import browser

        return browser(self._context, query)

    def backup(self, path: Place, overwrite: bool = False) -> Backup:
        """Write the graph and the models to one file. It holds no removed text."""
        from kgplatform.operations.backup import backup

        return backup(self._context, Path(path), overwrite)

    def restore(self, path: Place, replace: bool = False) -> Status:
        """Restore a backup, whole or not at all. A home that holds a graph is refused unless `replace` is set."""
        from kgplatform.operations.backup import restore

        return restore(self._context, Path(path), replace)

    def compact(self) -> Compacted:
        """Rewrite the database and empty the models' caches, so that the home's files hold no removed text."""
        from kgplatform.operations.backup import compact

        return compact(self._context)

    def py2neo(self) -> py2neo.Graph:
        """A connected py2neo Graph, for the classes of `kgplatform.ogm`. It is not read-only."""
        from kgplatform.store.connection import py2neo_graph

        return py2neo_graph(self._context.store.address)
