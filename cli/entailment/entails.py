"""`kgp entails` and `kgp eval entailment`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.entailment.graphs import update
from kgplatform.cli.groups import evaluate, kgp
from kgplatform.cli.output import print_json, print_pairs
from kgplatform.cli.parts import Plot, Report, Table
from kgplatform.cli.report import with_report
from kgplatform.runtime.reading import Reading
from kgplatform.runtime.settings import CAREFUL_NLI
from kgplatform.runtime.values import as_dict

if TYPE_CHECKING:
    from kgplatform.entailment.evaluation import EntailmentReport, SystemScores

_nli = click.option("--nli", help=f"An NLI model: a Hugging Face name or a folder. Default: {CAREFUL_NLI}.")
_COLUMNS = ["area H", "area C", "area N", "to recall .33", "AP", "coverage"]
_PLOTTED = 6


@kgp.command()
@click.argument("triples", metavar="[PREMISE HYPOTHESIS]", nargs=-1)
@click.option("--pairs", metavar="FILE", help="A table with the columns premise and hypothesis.")
@click.option("--graph/--no-graph", default=True, help="Whether the stored entailment graph has a say.")
@click.option("--read/--no-read", default=True, help="Whether an NLI model reads, or the graph and WordNet decide.")
@_nli
@options.with_reading
@options.with_platform
def entails(
    platform: Platform, as_json: bool, triples: tuple[str, ...], pairs: str | None, reading: Reading, **settings: Any
) -> None:
    """Score whether one triple entails another. Each is written "argument, relation, argument"."""
    if len(triples) != (0 if pairs else 2):
        raise click.UsageError("Give PREMISE and HYPOTHESIS, or else --pairs.")
    if pairs:
        rows = list(platform.entails_pairs(pairs, reading=reading, **settings))
    else:
        rows = [platform.entails(triples[0], triples[1], **settings)]
    if as_json:
        print_json(rows)
    else:
        cells = [
            (
                row.premise,
                row.hypothesis,
                row.score,
                row.error or f"{row.decided_by} {row.through or ''}".strip(),
                row.nli,
                row.graph,
            )
            for row in rows
        ]
        print_pairs(["premise", "hypothesis", "score", "decided by", "NLI model", "edge"], cells, rows)


@evaluate.command()
@options.files
@click.option("--all", "everything", is_flag=True, help="Compute every method of the paper's Table 3 that has no run.")
@click.option("--graphs-only", is_flag=True, help="Leave out the NLI model and `entails`, which take longest.")
@update
@_nli
@options.with_reading
@with_report
def entailment(platform: Platform, paths: tuple[str, ...], **settings: Any) -> Report:
    """Score rules, graphs and `entails` on Levy/Holt, ANT, or a table of premise, hypothesis and label."""
    reports = platform.evaluate_entailment(*paths, **settings)
    rows = [
        {"data": report.data, "pairs": report.pairs, "skipped": report.skipped.total(), **as_dict(row)}
        | ({"model": report.nli, "gains": report.gains} if row.system == "entails" else {})
        for report in reports
        for row in report.rows
    ]
    return Report("Entailment", rows, [part for report in reports for part in _parts(report)])


def _parts(report: EntailmentReport) -> Iterator[Table | Plot | str]:
    title = f"{report.data}: {report.pairs:,} pairs, {report.positives:,} positive"
    yield Table(title, ["system", *_COLUMNS], [(row.system, *_measures(row)) for row in report.rows if not row.scores])
    if report.gains:
        gains = [
            (
                gain.over,
                *("{:+.3f} ({:+.3f} to {:+.3f})".format(*each) for each in (gain.area_c, gain.average_precision)),
            )
            for gain in report.gains
        ]
        yield Table(
            f"The gain of entails with {report.nli}, with paired 95% intervals", ["over", "area C", "AP"], gains
        )
    graphs = [row for row in report.rows if row.scores]
    for step in dict.fromkeys(row.step for row in graphs):
        rows = [
            (f"{row.system} {row.scores}", *_measures(row), row.covered_precision, row.covered_nli)
            for row in graphs
            if row.step == step
        ]
        columns = ["graph", *_COLUMNS, *["AP where covered", "NLI model's AP there"] * (step == "alone")]
        yield Table(f"Each graph {step}", columns, [row[: len(columns)] for row in rows])
    if graphs:
        yield (
            "The paper's Table 3 is area H: local with rules, and global with rules and back-off. "
            "Its Table 4 is the area to recall .33, on the directional portion."
        )
    best = sorted(report.curves.items(), key=lambda item: -item[1].area(item[1].recall >= 0))[:_PLOTTED]
    if lines := {name: (curve.recall.tolist(), curve.precision.tolist()) for name, curve in best}:
        yield Plot(report.data, "recall", "precision", lines, (0, 1), (0, 1))


def _measures(row: SystemScores) -> tuple[float, ...]:
    return row.area_h, row.area_c, row.area_n, row.area_to_a_third, row.average_precision, row.coverage
