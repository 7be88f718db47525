"""Runs, and the edges that belong to them. One run of each kind and method is current."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from kgplatform.store.connection import Connection


@dataclass
class Run:
    id: str
    kind: str  # links, graphs or predict
    method: str
    settings: Mapping[str, Any]
    revision: int  # of the corpus that it read
    parents: Sequence[str] = ()  # the runs that it built on
    metrics: dict[str, Any] = field(default_factory=dict)
    status: str = "unfinished"
    current: bool = False
    models: Sequence[str] = ()  # the fingerprints of the pretrained models that it used
    in_use: bool = False  # whether this graph was chosen to answer questions

    def repeats(self, other: Run) -> bool:
        """Whether the two do the same work. What a user's query selects can change unseen."""
        mine, theirs = ((run.settings, run.revision, [*run.parents], [*run.models]) for run in (self, other))
        return mine == theirs and self.settings.get("match") is None


def revision(connection: Connection) -> int:
    return int(connection.value("store.marker")["revision"])


def corpus_state(connection: Connection) -> tuple[int, int, bool]:
    """The revision, the changes to corrections, and whether it is settled: entities merge within one revision."""
    marker = connection.value("store.marker")
    return marker["revision"], marker.get("corrected", 0), marker["settled"]


def read_runs(connection: Connection) -> list[Run]:
    """The current and the unfinished runs, newest first."""
    rows = connection.rows("runs.open")
    return [
        Run(**{**row, "settings": json.loads(row["settings"]), "metrics": json.loads(row["metrics"])}) for row in rows
    ]


def current_run(connection: Connection, kind: str, method: str | None = None) -> Run | None:
    """With no method, the one in use, or else the one that was completed last."""
    found = (run for run in read_runs(connection) if run.current and run.kind == kind and method in (None, run.method))
    return max(found, key=lambda run: run.in_use, default=None)


@contextmanager
def recorded(connection: Connection, run: Run) -> Iterator[Run]:
    """Record a run while its block writes. It becomes current, in one transaction, only if the block completes."""
    sweep(connection)
    properties: dict[str, Any] = {"kind": run.kind, "method": run.method, "settings": json.dumps(run.settings)}
    properties |= {"parents": run.parents, "models": run.models}
    connection.value("runs.begin", id=run.id, properties=properties, revision=run.revision)
    yield run
    answering = (current_run(connection, "graphs") or run) if run.kind == "graphs" else None
    with connection.transaction() as transaction:
        transaction.run("runs.retire", id=run.id)
        transaction.run(
            "runs.complete", id=run.id, properties=properties, metrics=json.dumps(run.metrics), revision=run.revision
        )
        if answering:
            transaction.run("runs.use", method=answering.method)
            run.in_use = answering.method == run.method
    run.status, run.current = "complete", True
    sweep(connection)


@contextmanager
def amending(connection: Connection, run: Run) -> Iterator[Run]:
    """Mark a current run as partly changed until the block completes."""
    connection.value("runs.amending", id=run.id, amending=True)
    yield run
    connection.value("runs.amending", id=run.id, amending=None)


def sweep(connection: Connection, unfinished: bool = True) -> None:
    """Delete the edges of every run that was replaced, and of those that were never finished."""
    with connection.session() as session:
        session.run("runs.sweep_entailments", unfinished=unfinished)
        session.run("runs.sweep_predictions", unfinished=unfinished)
