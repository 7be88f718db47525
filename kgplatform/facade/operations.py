"""The store itself: queries, exports and the server."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgplatform.facade.project import Place, Project

if TYPE_CHECKING:
    from kgplatform.jobs.server import Server
    from kgplatform.jobs.status import Status


class Operations(Project):
    def query(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, write: bool = False
    ) -> list[dict[str, Any]]:
        """Run Cypher, which the server keeps read-only unless `write` is set."""
        from kgplatform.jobs.server import query

        return query(self._context, cypher, dict(parameters or {}), write)

    def status(self) -> Status:
        from kgplatform.jobs.status import status

        return status(self._context)

    def export_mentions(self, path: Place) -> int:
        """Write every mention to Parquet, with its sentence, span, types and split."""
        from kgplatform.jobs.export import export_mentions

        return export_mentions(self._context, Path(path))

    def start(self) -> Server:
        """Start the home's server, unless it is running."""
        from kgplatform.jobs.server import start

        return start(self._context)

    def stop(self) -> bool:
        """Stop the home's server. Returns whether it was running."""
        from kgplatform.jobs.server import stop

        return stop(self._context)
