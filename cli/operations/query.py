"""`kgp query`."""

from pathlib import Path

import click
from click.shell_completion import CompletionItem

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import kgp
from kgplatform.cli.operations.export import report
from kgplatform.cli.output import print_json, print_table, say


def complete_name(context: click.Context, parameter: click.Parameter, start: str) -> list[CompletionItem]:
    found = Platform.saved_queries().values()
    return [CompletionItem(saved.name, help=saved.description) for saved in found if saved.name.startswith(start)]


@kgp.command()
@click.argument("cypher", metavar="[CYPHER|NAME]", required=False, shell_complete=complete_name)
@click.option(
    "--param",
    "assignments",
    metavar="KEY=VALUE",
    multiple=True,
    help="Sets $KEY. For your own Cypher, quote a number to keep it text.",
)
@click.option("--write", is_flag=True, help="Allow the query to change the database.")
@click.option("--output", type=click.Path(path_type=Path), help="Write the rows to .parquet, .csv, .tsv or .jsonl.")
@options.overwrite
@options.with_platform
def query(
    platform: Platform,
    as_json: bool,
    cypher: str | None,
    assignments: tuple[str, ...],
    write: bool,
    output: Path | None,
    overwrite: bool,
) -> None:
    """Run Cypher, read-only unless --write; or a saved query. With neither, list the saved queries."""
    if cypher is None:
        _list(as_json)
        return
    parameters = (options.texts_of if cypher in platform.saved_queries() else options.values_of)(assignments)
    if output and write:
        raise click.UsageError("--output is for queries that only read.")
    if output:
        report(platform.export_query(cypher, output, parameters, overwrite), "rows", output, as_json)
        return
    rows = platform.query(cypher, parameters, write)
    if as_json:
        print_json(rows)
    elif rows:
        rounded = cypher in platform.saved_queries()  # whose only fractions are scores
        print_table(list(rows[0]), (list(row.values()) for row in rows), exact=(int,) if rounded else (int, float))
    else:
        say("No rows.", stderr=True)


def _list(as_json: bool) -> None:
    found = Platform.saved_queries().values()
    if as_json:
        print_json(found)
        return
    rows = (
        (
            saved.name,
            " ".join(key if default is None else f"[{key}]" for key, default in saved.parameters.items()),
            saved.description,
        )
        for saved in found
    )
    print_table(["name", "parameters", "gives"], rows)
