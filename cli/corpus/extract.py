"""`kgp extract` and `kgp eval extraction`."""

import sys
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import evaluate, kgp
from kgplatform.cli.output import plain, print_json
from kgplatform.cli.parts import Report, Table
from kgplatform.cli.report import with_report
from kgplatform.runtime.values import as_dict


@kgp.command()
@options.files
@options.pipeline
@options.with_reading
@options.with_platform
def extract(platform: Platform, as_json: bool, paths: tuple[str, ...], **settings: Any) -> None:
    """Print the triples of some files, with no database."""
    triples = platform.extract(*paths, **settings)
    if as_json:
        print_json(triples)
    else:
        for sentence, found in groupby(triples, key=lambda triple: triple.sentence):
            click.secho(plain(sentence), dim=True, file=sys.stdout)  # which a bar redirects, to stay below the rows
            for triple in found:
                subject, relation, object_ = map(plain, (triple.subject, triple.relation, triple.object))
                flag = "  unresolved, not stored" if triple.unresolved else ""
                about = "".join(f"; {plain(part)}" for part in (triple.time, triple.place, triple.amount) if part)
                types = click.style(
                    f"({triple.subject_type}, {triple.object_type}) {triple.confidence:.2f}{about}{flag}", dim=True
                )
                click.echo(f"  {subject} | {click.style(relation, bold=True)} | {object_}  {types}", sys.stdout)


@evaluate.command()
@click.argument("gold", type=click.Path(path_type=Path))
@options.pipeline
@with_report
def extraction(platform: Platform, gold: Path, pipeline: str) -> Report:
    """Score extraction against a gold file: of triples in CaRB's format, of references, or of factuality."""
    row = as_dict(platform.evaluate_extraction(gold, pipeline))
    return Report("Extraction", [row], [Table(None, list(row), [list(row.values())])])
