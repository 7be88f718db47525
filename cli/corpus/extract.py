"""`kgp extract`."""

import sys
from itertools import groupby
from typing import Any

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.output import plain, print_json


@click.command()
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
                subject, relation, object_ = map(plain, triple[:3])
                flag = "  unresolved, not stored" if triple.unresolved else ""
                types = click.style(f"({triple.subject_type}, {triple.object_type}){flag}", dim=True)
                click.echo(f"  {subject} | {click.style(relation, bold=True)} | {object_}  {types}", sys.stdout)
