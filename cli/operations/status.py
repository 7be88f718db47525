"""`kgp status`."""

from typing import TYPE_CHECKING

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import kgp
from kgplatform.cli.output import plain, print_json, print_table, say
from kgplatform.operations.records import REREAD_DUE
from kgplatform.runtime.values import as_dict

if TYPE_CHECKING:
    from kgplatform.operations.status import RunStatus, Status
    from kgplatform.store.runs import Run

_MOST_ROWS = 10


@kgp.command()
@options.with_platform
def status(platform: Platform, as_json: bool) -> None:
    """Show what is stored, and what is stale or unfinished."""
    report_status(platform.status(), as_json)


def report_status(found: Status, as_json: bool) -> None:
    if as_json:
        row = as_dict(found)
        print_json([{**row.pop("counts"), **row}])
    else:
        say(f"{found.home}, on {found.server}")
        show_status(found)


def show_status(found: Status) -> None:
    counts = {name: count for name, count in found.counts.items() if count or name == "documents"}
    print_table(list(counts), [list(counts.values())], "Stored")
    if found.runs:
        rows = (
            (run.kind, run.method, run.state + ", in use" * _in_use(run, found), _metrics(run.metrics))
            for run in found.runs
        )
        print_table(["run", "method", "state", ""], rows, "Runs")
    for title, columns, stored in (
        ("Aliases", ["name", "alias", "type"], found.aliases),
        ("Polarity", ["source", "relation", "polarity"], found.polarity),
    ):
        if stored:
            more = f": {_MOST_ROWS} of {len(stored):,}, and --json has all" if len(stored) > _MOST_ROWS else ""
            print_table(columns, stored[:_MOST_ROWS], title + more)
    if found.compaction_due:
        say("\nThe database's files may hold removed or replaced text. `kgp db compact` clears it.", "yellow")
    if found.reread_due:
        say(f"\n{REREAD_DUE.format(found.reread_due)}", "yellow")
    if found.stale:
        say(f"\nStale: {', '.join(found.stale)}. `kgp build` renews them, with their settings.", "yellow")
    if found.unfinished:
        say(f"\nUnfinished: {', '.join(found.unfinished)}. The same command again finishes it.", "yellow")


def show_run(run: Run, as_json: bool) -> None:
    if as_json:
        print_json([{"run": run.id, "kind": run.kind, "method": run.method, **run.metrics}])
    else:
        say(f"{run.id}: {_metrics(run.metrics)}")


def _in_use(run: RunStatus, found: Status) -> bool:
    return (run.kind, run.method) == ("graphs", found.graph) and run.state != "unfinished"


def _metrics(metrics: dict[str, object]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {plain(value)}" for name, value in metrics.items())
