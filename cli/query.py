"""`kgp query`."""

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.output import print_json, print_table, say


@click.command()
@click.argument("cypher")
@click.option(
    "--param", "parameters", metavar="KEY=VALUE", multiple=True, help="Sets $KEY. Quote a number to keep it text."
)
@click.option("--write", is_flag=True, help="Allow the query to change the database.")
@options.with_platform
def query(platform: Platform, as_json: bool, cypher: str, parameters: tuple[str, ...], write: bool) -> None:
    """Run Cypher, read-only unless --write."""
    rows = platform.query(cypher, options.values_of(parameters), write)
    if as_json:
        print_json(rows)
    elif rows:
        print_table(list(rows[0]), (list(row.values()) for row in rows))
    else:
        say("No rows.", stderr=True)
