"""The store's edges as a network: for networkx, as GraphML, and as triples for PyKEEN."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow
from pyarrow.compute import index_in, is_in

from kgplatform.loaders.networks import Network, write_graphml, write_triples
from kgplatform.operations.export import whole_table
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.files import check_target, replacing
from kgplatform.runtime.reading import Place
from kgplatform.store.tables import unchanged

if TYPE_CHECKING:
    import networkx

# For each table of edges: the table of its nodes, the columns that point to those, and the columns that it keeps.
_EDGES = {
    "facts": ("entities", ("subject_id", "object_id"), "relation mentions date score run"),
    "predictions": ("entities", ("subject_id", "object_id"), "relation score evidence run"),
    "entailments": ("relations", ("premise_id", "hypothesis_id"), "reversed score local global nli method run"),
    "knowledge": ("concepts", ("head", "tail"), "relation source polarity weight score run"),
}
_LABELS = {"entities": "{name}", "relations": "{text} ({subject_type}, {object_type})", "concepts": "{text}"}


def to_networkx(context: Context, *edges: str, method: str | None = None) -> "networkx.MultiDiGraph":  # noqa: UP037
    """Nodes go by name. Edges are "facts" (the default), "predictions" or both; "entailments"; or "knowledge"."""
    import networkx

    graph, network = networkx.MultiDiGraph(), _network(context, edges, method)
    graph.add_nodes_from(network.nodes())
    graph.add_edges_from(network.edges())
    return graph


def export_graphml(
    context: Context, path: Place, *edges: str, method: str | None = None, overwrite: bool = False
) -> int:
    """Write the network that `to_networkx` gives, for Gephi, Cytoscape or igraph."""
    check_target(path := Path(path), [".graphml"], overwrite)
    network = _network(context, edges, method)
    with (
        replacing(path, overwrite) as scratch,
        context.progress.step("Writing GraphML", len(network.links), "edges") as advance,
    ):
        write_graphml(network, scratch, advance)
    return len(network.links)


def export_triples(context: Context, path: Place, *edges: str, overwrite: bool = False) -> int:
    """Write facts, or other edges, as PyKEEN's `TriplesFactory.from_path` reads them."""
    check_target(path := Path(path), [".tsv", ".txt"], overwrite)
    if "entailments" in edges:
        raise InputError("Entailments are no triples. `kgp export entailments` writes them as a table.")
    network = _network(context, edges, None)
    with replacing(path, overwrite) as scratch:
        return write_triples(network, scratch)


def _network(context: Context, edges: Sequence[str], method: str | None) -> Network:
    """The edges of some tables, and the nodes that they touch."""
    edges = edges or ["facts"]
    if not _EDGES.keys() >= set(edges) or len({_EDGES[name][0] for name in edges}) != 1:
        raise InputError("A network's edges are facts, predictions or both; or else entailments; or else knowledge.")
    of_nodes = _EDGES[edges[0]][0]
    with unchanged(context.store):
        nodes = whole_table(context, of_nodes, None)
        keys = nodes["id" if "id" in nodes.column_names else "text"]
        labels = _labels(_LABELS[of_nodes], nodes, keys)
        tables = []
        for name in dict.fromkeys(edges):
            table, (_, ends, kept) = whole_table(context, name, method), _EDGES[name]
            source, target = (labels.take(index_in(table[end], keys)) for end in ends)
            columns = {"from": source, "to": target, "kind": pyarrow.repeat(name, len(table))}
            tables.append(pyarrow.table(columns | {column: table[column] for column in kept.split()}))
    links = pyarrow.concat_tables(tables, promote_options="default")
    touched = is_in(labels, pyarrow.chunked_array([*links["from"].chunks, *links["to"].chunks], labels.type))
    return Network(nodes.add_column(0, "label", labels).filter(touched), links)


def _labels(template: str, nodes: pyarrow.Table, keys: pyarrow.ChunkedArray) -> pyarrow.Array:
    """Two entities can have one name, as a common noun and a proper name can. Each then gets its id too."""
    labels = [template.format_map(row) for batch in nodes.to_batches() for row in batch.to_pylist()]
    counts, pairs = Counter(labels), zip(labels, keys.to_pylist(), strict=True)
    return pyarrow.array([label if counts[label] == 1 else f"{label} #{key}" for label, key in pairs], "string")
