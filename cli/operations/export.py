"""`kgp export`."""

from pathlib import Path

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import export
from kgplatform.cli.output import print_json, say
from kgplatform.operations.records import TABLES

_method = click.option("--method", help="The method of the entailment graph. Default: the one that answers questions.")


def _edges(*choices: str) -> options.Command:
    summary = "Default: facts. Give it twice for facts and predictions."
    return click.option("--edges", type=click.Choice(choices), multiple=True, help=summary)


def _exports(table: str, summary: str) -> None:
    @export.command(table, help=f"Write {summary}.")
    @options.target
    @options.overwrite
    @options.with_platform
    def command(platform: Platform, as_json: bool, path: Path, overwrite: bool, method: str | None = None) -> None:
        report(platform.export(table, path, method, overwrite), table, path, as_json)

    if table == "entailments":
        _method(command)


for _table, _summary in TABLES.items():
    _exports(_table, _summary)


@export.command()
@options.target
@_edges("facts", "predictions", "entailments", "knowledge")
@_method
@options.overwrite
@options.with_platform
def graphml(
    platform: Platform, as_json: bool, path: Path, edges: tuple[str, ...], method: str | None, overwrite: bool
) -> None:
    """Write a network as GraphML, for Gephi, Cytoscape or igraph."""
    report(platform.export_graphml(path, *edges, method=method, overwrite=overwrite), "edges", path, as_json)


@export.command()
@options.target
@_edges("facts", "predictions", "knowledge")
@options.overwrite
@options.with_platform
def triples(platform: Platform, as_json: bool, path: Path, edges: tuple[str, ...], overwrite: bool) -> None:
    """Write bare triples, as a .tsv file that PyKEEN reads."""
    report(platform.export_triples(path, *edges, overwrite=overwrite), "triples", path, as_json)


def report(count: int, what: str, path: Path, as_json: bool) -> None:
    if as_json:
        print_json([{"path": path, what: count}])
    else:
        say(f"Wrote {count:,} {'rows of knowledge' if what == 'knowledge' else what} to {path}.")
