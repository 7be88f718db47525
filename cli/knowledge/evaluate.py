"""`kgp eval nli`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import evaluate
from kgplatform.cli.knowledge.nli import told
from kgplatform.cli.knowledge.train import checkpoint, with_training
from kgplatform.cli.parts import Plot, Report, Table
from kgplatform.cli.report import with_report
from kgplatform.knowledge.records import LABELS
from kgplatform.runtime.reading import Reading
from kgplatform.runtime.values import as_dict

if TYPE_CHECKING:
    from kgplatform.knowledge.evaluation import Effect, NliReport
    from kgplatform.knowledge.metrics import NliScores

_COLUMNS = [*reversed(LABELS), "total"]  # in the paper's order
type _Part = Table | Plot | str


@evaluate.command()
@options.files
@click.option("--train", metavar="FILE", help="Run the paper's experiments, training on this file what is lacking.")
@click.option("--seeds", type=click.IntRange(1), help="With --train: for the main comparison. Default: 3.")
@click.option("--first", type=click.IntRange(1), help="With --train: pairs that a plain model learns before every row.")
@click.option("--show", type=click.IntRange(0), default=20, show_default=True, help="The most changed pairs to list.")
@checkpoint
@with_training
@with_report
def nli(
    platform: Platform, paths: tuple[str, ...], show: int, labels: list[str] | None, reading: Reading, **how: Any
) -> Report:
    """Score NLI with and without knowledge, as ERNIE-NLI's Tables 2 to 7 do."""
    if "train" in how:
        found = platform.nli_experiments(*paths, labels=labels, reading=reading, **how)
    elif how:
        raise click.UsageError(f"{min(how)} is a setting of the experiments, which need --train FILE.")
    else:
        found = platform.evaluate_nli(*paths, labels=labels, reading=reading)
    parts = [*_tables(found), *_effect(found.effect, show), *found.notes]
    return Report("Natural language inference", _rows(found), parts)


def _rows(found: NliReport) -> Iterator[dict[str, Any]]:
    """A row for each model of each table, and then one for all that concerns single pairs."""
    sizes = {"pairs": found.pairs, "skipped": found.skipped.total()}
    for table, rows in {3: found.scores, **found.tables}.items():
        yield from ({"table": table, **as_dict(row), **sizes} for row in rows)
    yield {"table": 6, **as_dict(found.effect), **sizes, "notes": found.notes}


def _tables(found: NliReport) -> Iterator[_Part]:
    setups, portions, unseen = (found.tables.get(number, []) for number in (2, 5, 7))
    models = {row.model: row for row in found.scores}
    others = [row for row in setups if row.model not in models]
    yield _accuracy(
        f"Accuracy on {found.pairs:,} pairs, {found.skipped.total():,} skipped (Table 3)", [*models.values(), *others]
    )
    if compared := [row for row in found.scores if row.change]:
        yield _changes("Change in accuracy, with paired 95% intervals", compared)
    if setups:
        yield _changes("Change by setup (Table 2)", setups)
    if compared := setups or compared:
        kinds = list(compared[0].errors or ())
        rows = [[row.model, *(f"{count:+.0f}" for count in (row.errors or {}).values())] for row in compared]
        yield Table(f"Errors beyond those of {compared[0].baseline} (Table 4)", ["model", *kinds], rows)
    if portions:
        title = "Accuracy by the portion of positive knowledge (Table 5)"
        shares = [float(row.model.rstrip("%")) for row in portions]
        lines = {name: (shares, [row.accuracy[name] for row in portions]) for name in portions[0].accuracy}
        yield from (_accuracy(title, portions), Plot(title, "positives, % of all rows", "accuracy", lines))
    if unseen:
        yield _changes("Change with relations unseen in training (Table 7)", unseen)


def _accuracy(title: str, models: Sequence[NliScores]) -> Table:
    rows = [
        [row.model, *(f"{row.accuracy[name]:.2f}" if name in row.accuracy else "" for name in _COLUMNS)]
        for row in models
    ]
    if all(len(row.by_seed) == 1 for row in models):
        return Table(title, ["model", *_COLUMNS], rows)
    seeds = (", ".join(f"{total:.2f}" for total in row.by_seed) for row in models)
    return Table(title, ["model", *_COLUMNS, "by seed"], [[*row, each] for row, each in zip(rows, seeds, strict=True)])


def _changes(title: str, models: Sequence[NliScores]) -> Table:
    def cell(row: NliScores, name: str) -> str:
        return "{:+.2f} ({:+.2f} to {:+.2f})".format(*row.change[name]) if row.change and name in row.change else ""

    rows = [[row.model, row.baseline, *(cell(row, name) for name in _COLUMNS)] for row in models]
    return Table(title, ["model", "against", *_COLUMNS], rows)


def _effect(effect: Effect, show: int) -> Iterator[_Part]:
    if any(move.pairs for move in effect.moves):
        cells: dict[str, dict[str, str]] = {}
        for move in effect.moves:
            cells.setdefault(f"{move.before} → {move.after}", {})[move.present] = f"{move.pairs} ({move.right})"
        title = f"From {effect.baseline} to {effect.model}, by the polarity present: changed (now right) (Table 6)"
        yield Table(title, ["", *next(iter(cells.values()))], [[name, *row.values()] for name, row in cells.items()])
    if shown := effect.changed[:show]:
        fixed, broken = (sum(getattr(c, side) == c.gold for c in effect.changed) for side in ("after", "before"))
        title = f"{len(shown)} of the {len(effect.changed):,} changed pairs ({fixed:,} fixed, {broken:,} broken)"
        columns = ["premise", "hypothesis", "gold", "before", "after", "knowledge used"]
        yield Table(title, columns, [[*texts, told(knowledge)] for *texts, knowledge in shown])
    yield f"Knowledge was found in {effect.found:.1%} of the pairs, and used in {effect.used:.1%}."
    if errors := effect.baseline_errors:
        yield f"It was found for {effect.found_in_errors:.1%} of the baseline's {errors:,} errors."
