"""The store's content comes out: as data frames, as a networkx graph, and in files."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgplatform.facade.project import Place, Project

if TYPE_CHECKING:
    import networkx
    import pandas


class Exports(Project):
    """`method` chooses an entailment graph; by default it is the one that answers questions.

    A file is written whole or not at all, in the format that its name gives, and each export returns its row count.
    """

    def frame(self, table: str, method: str | None = None) -> pandas.DataFrame:
        """One of `kgplatform.TABLES`, such as "facts"."""
        from kgplatform.operations.frames import frame

        return frame(self._context, table, method)

    def query_frame(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> pandas.DataFrame:
        """The rows of read-only Cypher, or of a saved query."""
        from kgplatform.operations.frames import query_frame

        return query_frame(self._context, cypher, parameters or {})

    def to_networkx(self, *edges: str, method: str | None = None) -> networkx.MultiDiGraph:
        """Nodes go by name. Edges are "facts" (the default), "predictions" or both; "entailments"; or "knowledge"."""
        from kgplatform.operations.networks import to_networkx

        return to_networkx(self._context, edges or ["facts"], method)

    def export(self, table: str, path: Place, method: str | None = None, overwrite: bool = False) -> int:
        """Write one of `kgplatform.TABLES` as Parquet, CSV, TSV or JSON Lines."""
        from kgplatform.operations.export import export_table

        return export_table(self._context, table, Path(path), method, overwrite)

    def export_mentions(self, path: Place, overwrite: bool = False) -> int:
        """Write every mention with its sentence, spans, types and split, as `train_links_apart` takes it."""
        return self.export("mentions", path, overwrite=overwrite)

    def export_query(
        self, cypher: str, path: Place, parameters: Mapping[str, Any] | None = None, overwrite: bool = False
    ) -> int:
        """Write the rows of read-only Cypher, or of a saved query."""
        from kgplatform.operations.export import export_query

        return export_query(self._context, cypher, parameters or {}, Path(path), overwrite)

    def export_graphml(self, path: Place, *edges: str, method: str | None = None, overwrite: bool = False) -> int:
        """Write the network that `to_networkx` gives, for Gephi, Cytoscape or igraph."""
        from kgplatform.operations.networks import export_graphml

        return export_graphml(self._context, Path(path), edges or ["facts"], method, overwrite)

    def export_triples(self, path: Place, *edges: str, overwrite: bool = False) -> int:
        """Write facts, or other edges, as PyKEEN's `TriplesFactory.from_path` reads them."""
        from kgplatform.operations.networks import export_triples

        return export_triples(self._context, Path(path), edges or ["facts"], overwrite)
