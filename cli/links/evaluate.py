"""`kgp eval links`."""

from typing import TYPE_CHECKING, Any

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import evaluate
from kgplatform.cli.parts import Plot, Report, Table
from kgplatform.cli.report import with_report

if TYPE_CHECKING:
    from kgplatform.links.evaluation import LinkReport
    from kgplatform.links.metrics import LinkScores

_SHOWN = 20
_METRICS = {"map": "MAP", "map_novel": "MAP, novel", "mrr": "MRR, all mentions", "hits_at_10": "Hits@10"}


@evaluate.command()
@click.option("--all", "everything", is_flag=True, help="Add the rest of the paper's Table 1, and its Table 2.")
@click.option("--relation", metavar="TEXT", help="Score this one, on a split that has test pairs of it.")
@options.with_settings
@with_report
def links(
    platform: Platform, everything: bool, relation: str | None, preset: str | None, settings: dict[str, Any]
) -> Report:
    """Score link prediction on held-out entity pairs, training what is lacking."""
    found = platform.evaluate_links(everything, preset, relation, **settings)
    rows = ({**_row(row), "pairs": found.pairs, **_extras(row, found)} for row in found.rows)
    parts: list[Table | Plot] = [_scores(found), _by_relation(found), *_calibration(found)]
    if found.corrections:
        parts.append(_corrections(found))
    return Report("Link prediction", rows, parts)


def _scores(found: LinkReport) -> Table:
    rows = [
        [
            row.model + (f" (beta {row.beta})" if row.beta else ""),
            *("{:.3f} ({:.3f}-{:.3f})".format(*getattr(row, name)) for name in _METRICS),
        ]
        for row in found.rows
    ]
    title = f"{found.mentions:,} mentions of {found.pairs:,} held-out pairs, with 95% intervals"
    return Table(title, ["model", *_METRICS.values()], rows)


def _by_relation(found: LinkReport) -> Table:
    rows = [row for row in found.relations if row.model == "default"]
    base = {row.relation: row.mrr for row in found.relations if row.model == "frequency"}
    title = "The default model, by hidden relation" + f": {_SHOWN} of {len(rows):,}; --json has all" * (
        len(rows) > _SHOWN
    )
    columns = ["relation", "pairs", "MRR", "Hits@10", "MRR of frequency"]
    return Table(title, columns, [(*row[1:], base[row.relation]) for row in rows[:_SHOWN]])


def _calibration(found: LinkReport) -> tuple[Table, Plot]:
    title = "Calibration of the default model's top candidates"
    rows = [(f"{low:g} to {high:g}", *rest) for low, high, *rest in found.calibration]
    predicted, observed = [row.predicted for row in found.calibration], [row.observed for row in found.calibration]
    return (
        Table(title, ["probability", "candidates", "predicted", "observed"], rows),
        Plot(title, "predicted", "observed", {"default": (predicted, observed), "perfect": (predicted, predicted)}),
    )


def _corrections(found: LinkReport) -> Table:
    rows = [
        (
            f"{c.better} is right",
            c.stated,
            c.candidate,
            "yes" if c.holds else "no",
            c.model_rank,
            c.graph_rank,
            c.sentence,
        )
        for c in found.corrections
    ]
    columns = ["", "mention", "candidate", "observed", "model's rank", "graph's rank", "sentence"]
    return Table("Where COOCE and its graph disagree", columns, rows)


def _row(scores: LinkScores) -> dict[str, Any]:
    row: dict[str, Any] = {"model": scores.model, "beta": scores.beta}
    for name in _METRICS:
        row[name], *row[f"{name}_interval"] = getattr(scores, name)
    return row


def _extras(scores: LinkScores, report: LinkReport) -> dict[str, Any]:
    extras: dict[str, dict[str, Any]] = {
        "default": {"calibration": report.calibration},
        "cooce": {"corrections": report.corrections},
    }
    own = [row._asdict() for row in report.relations if row.model == scores.model]
    return {**extras.get(scores.model, {}), "relations": own, "seed": report.seed}
