"""`kgp eval questions` and `kgp eval claims`."""

from pathlib import Path

import click

from kgplatform.answers.records import VERDICTS
from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import evaluate
from kgplatform.cli.parts import Plot, Report, Table
from kgplatform.cli.report import with_report

_FORMS = ("english", "triple")
_folder = click.argument("folder", type=click.Path(path_type=Path))


@evaluate.command()
@_folder
@click.option("--form", "forms", type=click.Choice(_FORMS), multiple=True, default=_FORMS, help="Default: both.")
@click.option("--ablation", is_flag=True, help="Ask again without each part of the pipeline.")
@options.nli
@with_report
def questions(platform: Platform, folder: Path, forms: tuple[str, ...], ablation: bool, nli: str) -> Report:
    """Score answers against a folder of labelled questions and their documents."""
    found = platform.evaluate_questions(folder, forms, ablation, nli)
    measures = ["questions", "precision", "recall", "F1", "right in the first three"]
    overall = [(row.form, row.without, *row[3:]) for row in found.scores if not row.relation]
    each = [(row.form, *row[2:]) for row in found.scores if row.relation]
    line = [bin_.score for bin_ in found.calibration], [bin_.right for bin_ in found.calibration]
    parts: list[Table | Plot | str] = [
        *[Table("By relation", ["form", "relation", *measures], each)] * bool(each),
        Table("Calibration", ["mean score", "share right", "answers"], found.calibration),
        Plot("Calibration", "score", "share right", {"answers": line, "ideal": ([0, 1], [0, 1])}, (0, 1), (0, 1)),
        Table("All questions", ["form", "without", *measures], overall),
        f"{found.seconds * 1000:.0f} ms a question, in batches, with the loading of the models.",
    ]
    return Report("Questions", [*found.scores, {"calibration": found.calibration, "seconds": found.seconds}], parts)


@evaluate.command()
@_folder
@options.careful_nli
@with_report
def claims(platform: Platform, folder: Path, nli: str) -> Report:
    """Score verdicts against a folder of labelled claims and their documents."""
    found = platform.evaluate_claims(folder, nli)
    counts = [[right, *(found.confusion.get(right, {}).get(given, 0) for given in VERDICTS)] for right in VERDICTS]
    columns = ["claims", "right", "verdicts on unknown claims", "ms a claim"]
    parts = [
        Table("Verdicts given", ["right verdict", *VERDICTS], counts),
        Table("All claims", columns, [[found.claims, found.accuracy, found.uncovered, round(found.seconds * 1000)]]),
    ]
    return Report("Claims", [found], parts)
