"""`kgp reject`, `merge`, `split`, `corrections` and `ingest corrections`."""

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import ingest, kgp
from kgplatform.cli.output import print_json, print_table, say
from kgplatform.runtime.reading import Reading


@kgp.command()
@click.argument("triple", metavar="SUBJECT RELATION OBJECT", nargs=3)
@click.option("--undo", is_flag=True, help="Let the fact answer again.")
@options.with_platform
def reject(platform: Platform, as_json: bool, triple: tuple[str, str, str], undo: bool) -> None:
    """Let a fact give no answer. The correction outlasts any ingest or build."""
    row = platform.reject(*triple, undo=undo)
    _done(row, f"{'No longer rejected' if undo else 'Rejected'}: {row.subject} {row.relation} {row.object}.", as_json)


@kgp.command()
@click.argument("name")
@click.argument("other")
@options.with_platform
def merge(platform: Platform, as_json: bool, name: str, other: str) -> None:
    """Make two names one entity, under the first."""
    row = platform.merge(name, other)
    _done(row, f"{row.object} is now {row.subject}.", as_json)


@kgp.command()
@click.argument("name")
@options.with_platform
def split(platform: Platform, as_json: bool, name: str) -> None:
    """Undo a merge of this name, or make this spelling an entity of its own."""
    _done(row := platform.split(name), f"{row.subject} is now an entity of its own.", as_json)


@kgp.command()
@options.with_platform
def corrections(platform: Platform, as_json: bool) -> None:
    """List your rejections, merges and splits."""
    rows = platform.corrections()
    if as_json:
        print_json(rows)
    elif rows:
        print_table(["action", "subject", "relation", "object"], rows)
    else:
        say("None are stored. `kgp reject`, `merge` and `split` make them.")


@ingest.command("corrections")
@options.files
@options.with_reading
@options.with_platform
def load(platform: Platform, as_json: bool, paths: tuple[str, ...], reading: Reading) -> None:
    """Load tables of corrections, as `export corrections` writes them."""
    added = len(platform.ingest_corrections(*paths, reading=reading))
    _done({"added": added}, f"New corrections: {added:,}.", as_json)


def _done(row: object, message: str, as_json: bool) -> None:
    if as_json:
        print_json([row])
    else:
        say(message)
