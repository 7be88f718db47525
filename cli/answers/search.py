"""`kgp search`."""

from typing import Any

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.answers.showing import show_hits
from kgplatform.cli.groups import kgp
from kgplatform.cli.output import print_json, say


@kgp.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1), default=10, show_default=True, help="The most sentences.")
@options.scope
@options.with_platform
def search(platform: Platform, as_json: bool, words: tuple[str, ...], **given: Any) -> None:
    """Find the sentences that best match a text. No model is loaded."""
    hits = platform.search(" ".join(words), **given)
    if not hits:
        say("No sentence has these words.", "yellow", stderr=True)
    (print_json if as_json else show_hits)(hits)
