"""A run of entailment graphs as it is kept: its best edges in the store, and all its scores in files."""

import shutil
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from kgplatform.entailment.records import Entailment
from kgplatform.models.entailment.edges import annotated
from kgplatform.models.entailment.graph import Graph
from kgplatform.models.links.labels import Labels
from kgplatform.runtime.context import Context
from kgplatform.store import entailments
from kgplatform.store.connection import Connection
from kgplatform.store.runs import Run, read_runs, recorded, revision


class GraphScores(NamedTuple):
    local: Graph | None
    global_: Graph | None


def keep(context: Context, run: Run, scores: GraphScores, edges: Iterable[Entailment]) -> Run:
    """Write a run and make it current. Its files go before the switch, and those of the run it replaces after."""
    rows = annotated(edges, *scores)
    with recorded(context.store, run):
        for graph, path in zip(scores, _paths(context, run), strict=True):
            if graph:
                path.parent.mkdir(exist_ok=True)
                graph.save(path)
        with context.progress.step("Writing entailments", len(rows), "edges") as advance:
            entailments.write_entailments(context.store, run, rows, advance)
        run.metrics = {"edges": len(rows), **run.metrics}
    kept = {other.id for other in read_runs(context.store)}
    for path in context.home.folder("graphs").iterdir():
        if path.stem not in kept:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    return run


def told_if_unused(context: Context, run: Run) -> Run:
    if not run.in_use:
        context.progress.warn(f"Another graph answers questions, until you run `kgp graphs use {run.method}`.")
    return run


def scores_of(context: Context, run: Run) -> GraphScores:
    return GraphScores(*(Graph.load(path) if path.exists() else None for path in _paths(context, run)))


def stored_graph(context: Context, run: Run) -> Graph:
    """The run's ENTAILS edges. Its nodes are the relations that have one."""
    return _stored(context.store, run.id, revision(context.store))


@lru_cache(maxsize=1)
def _stored(store: Connection, run: str, revision: int) -> Graph:
    relations, edges = entailments.read_entailments(store, run)
    return Graph.of_edges(Labels(relations), edges)


def _paths(context: Context, run: Run) -> list[Path]:
    return [context.home.folder("graphs") / run.id / f"{name}.npz" for name in ("local", "global")]
