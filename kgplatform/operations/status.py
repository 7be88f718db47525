"""What is stored, what is stale, and what is unfinished."""

from dataclasses import dataclass
from typing import Any

from kgplatform.language.entities import Alias
from kgplatform.loaders.polarity import own_polarity
from kgplatform.runtime.context import Context
from kgplatform.store.connection import Address
from kgplatform.store.naming import stored_resolver
from kgplatform.store.outdated import count_outdated
from kgplatform.store.runs import Run, current_run, read_runs
from kgplatform.store.unfinished import unfinished


@dataclass(frozen=True)
class RunStatus:
    id: str
    kind: str
    method: str
    state: str  # current, stale or unfinished
    metrics: dict[str, Any]


@dataclass(frozen=True)
class Status:
    home: str
    server: str
    format: int
    counts: dict[str, int]
    runs: list[RunStatus]
    stale: list[str]  # the runs that the corpus, or a run that they built on, has moved on from
    unfinished: list[str]
    graph: str | None  # the method of the entailment graph that answers questions
    aliases: list[Alias]
    polarity: list[tuple[str, str, str]] | None  # the home's own table of source, relation and polarity
    compaction_due: bool  # whether the database's files may hold removed text
    reread_due: int  # documents that earlier rules read


def status(context: Context) -> Status:
    """What is stored, what is stale, and what is unfinished."""
    store = context.store
    marker, runs = store.value("store.marker"), read_runs(store)
    fresh = _fresh(runs, marker["revision"])
    rows = [
        RunStatus(
            run.id,
            run.kind,
            run.method,
            "current" if run.id in fresh else "stale" if run.current else "unfinished",
            run.metrics,
        )
        for run in reversed(runs)
    ]
    stale, undone = (
        [f"{row.kind} {row.method}" for row in rows if row.state == state] for state in ("stale", "unfinished")
    )
    undone += unfinished(store)
    graph = current_run(store, "graphs")
    counts = {**store.rows("store.counts")[0], **store.rows("runs.counts")[0]}
    return Status(
        str(context.home.path),
        store.address.uri,
        marker["format"],
        counts,
        rows,
        stale,
        undone,
        graph.method if graph else None,
        stored_resolver(store).aliases,
        table.rules if (table := own_polarity(context.home)) else None,
        bool(marker.get("residue")) and not Address.from_environment(),
        count_outdated(store).documents,
    )


def _reads_the_corpus(run: Run) -> bool:
    return run.kind in ("links", "graphs", "predict") and run.method != "imported"


def _fresh(runs: list[Run], revision: int) -> set[str]:
    """The current runs that read the corpus as it is, if they read it at all, and whose parents are fresh too."""
    ready = [run for run in runs if run.current and (run.revision == revision or not _reads_the_corpus(run))]
    while len(kept := [run for run in ready if {other.id for other in ready}.issuperset(run.parents)]) < len(ready):
        ready = kept
    return {run.id for run in ready}
