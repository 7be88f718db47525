"""What is stored, what is stale, and what is unfinished."""

from dataclasses import dataclass
from typing import Any

from kgplatform.jobs.context import Context
from kgplatform.store.runs import read_runs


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


def status(context: Context) -> Status:
    store = context.store
    marker, runs = store.value("store.marker"), read_runs(store)
    fresh: set[str] = set()
    for kind in ("links", "graphs", "predict"):
        ready = (run for run in runs if run.kind == kind and run.current and run.revision == marker["revision"])
        fresh |= {run.id for run in ready if fresh.issuperset(run.parents)}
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
    stale, unfinished = (
        [f"{row.kind} {row.method}" for row in rows if row.state == state] for state in ("stale", "unfinished")
    )
    if not marker["settled"]:
        unfinished.append("an ingest or a removal")
    unfinished += [f"the document {id_}" for id_ in store.value("documents.incomplete")]
    counts = {**store.rows("store.counts")[0], **store.rows("runs.counts")[0]}
    return Status(str(context.home.path), store.address.uri, marker["format"], counts, rows, stale, unfinished)
