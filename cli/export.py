"""`kgp export`."""

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.output import print_json, say


@click.group()
def export() -> None:
    """Write the store's content to files."""


@export.command()
@click.argument("path", metavar="FILE.parquet")
@options.with_platform
def mentions(platform: Platform, as_json: bool, path: str) -> None:
    """Write every mention, with its sentence, span, types and split."""
    count = platform.export_mentions(path)
    if as_json:
        print_json([{"path": path, "mentions": count}])
    else:
        say(f"Wrote {count:,} mentions to {path}.")
