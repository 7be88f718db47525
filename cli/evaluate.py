"""`kgp eval`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.output import as_dict, print_json, print_table

if TYPE_CHECKING:
    from kgplatform.evaluation.links import LinkScores
    from kgplatform.jobs.eval_links import LinkReport

_METRICS = {"map": "MAP", "map_novel": "MAP, novel", "mrr": "MRR, all mentions", "hits_at_10": "Hits@10"}


@click.group("eval")
def evaluate() -> None:
    """Measure a stage on held-out data."""


@evaluate.command()
@click.argument("gold", type=click.Path(path_type=Path))
@options.pipeline
@options.with_platform
def extraction(platform: Platform, as_json: bool, gold: Path, pipeline: str) -> None:
    """Score extraction against a gold file in CaRB's format."""
    row = as_dict(platform.evaluate_extraction(gold, pipeline))
    if as_json:
        print_json([row])
    else:
        print_table(list(row), [list(row.values())])


@evaluate.command()
@click.option("--all", "everything", is_flag=True, help="Add the rest of the paper's Table 1, and its Table 2.")
@options.with_settings
@options.with_platform
def links(platform: Platform, as_json: bool, everything: bool, preset: str | None, settings: dict[str, Any]) -> None:
    """Score link prediction on held-out entity pairs, training what is lacking."""
    report = platform.evaluate_links(everything, preset, **settings)
    if as_json:
        print_json({**_row(row), "pairs": report.pairs, **_extras(row, report)} for row in report.rows)
        return
    rows = (
        [
            row.model + (f" (beta {row.beta})" if row.beta else ""),
            *("{:.3f} ({:.3f}-{:.3f})".format(*getattr(row, name)) for name in _METRICS),
        ]
        for row in report.rows
    )
    title = f"{report.mentions:,} mentions of {report.pairs:,} held-out pairs, with 95% intervals"
    print_table(["model", *_METRICS.values()], rows, title)
    bins = ((f"{low:g} to {high:g}", *rest) for low, high, *rest in report.calibration)
    print_table(
        ["probability", "candidates", "predicted", "observed"],
        bins,
        "Calibration of the default model's top candidates",
    )
    if report.corrections:
        cases = (
            (
                f"{c.better} is right",
                c.stated,
                c.candidate,
                "yes" if c.holds else "no",
                c.model_rank,
                c.graph_rank,
                c.sentence,
            )
            for c in report.corrections
        )
        print_table(
            ["", "mention", "candidate", "observed", "model's rank", "graph's rank", "sentence"],
            cases,
            "Where COOCE and its graph disagree",
        )


def _row(scores: "LinkScores") -> dict[str, Any]:
    row: dict[str, Any] = {"model": scores.model, "beta": scores.beta}
    for name in _METRICS:
        row[name], *row[f"{name}_interval"] = getattr(scores, name)
    return row


def _extras(scores: "LinkScores", report: "LinkReport") -> dict[str, Any]:
    extras: dict[str, dict[str, Any]] = {
        "default": {"calibration": report.calibration},
        "cooce": {"corrections": report.corrections},
    }
    return extras.get(scores.model, {})
