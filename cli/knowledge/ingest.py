"""`kgp fetch`, and the commands of `kgp ingest` that load lexical knowledge."""

from typing import TYPE_CHECKING, Any

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.corpus.ingest import skipped_row
from kgplatform.cli.groups import ingest, kgp
from kgplatform.cli.output import print_json, print_table, say
from kgplatform.runtime.reading import Reading
from kgplatform.runtime.values import as_dict

if TYPE_CHECKING:
    from kgplatform.knowledge.ingest import Loaded

_polarity = click.option(
    "--polarity", metavar="FILE", help="A table of relation and polarity. The home keeps it for later loads."
)
_language = click.option("--language", default="en", show_default=True, help="The language to keep.")


@kgp.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--mirror", metavar="URL", envvar="KGP_MIRROR", help="Where the same files lie under their own names.")
@options.with_platform
def fetch(platform: Platform, as_json: bool, names: tuple[str, ...], mirror: str | None) -> None:
    """List the public resources with their terms, or download some. An interrupted download resumes."""
    rows = [platform.fetch(name, mirror) for name in names] or platform.resources()
    if as_json:
        print_json(rows)
    elif names:
        for row in rows:
            say(f"{row.what} is at {row.path}. Next: {row.command}")
    else:
        print_table(
            ["name", "what", "terms", "at hand"], [(r.name, r.what, r.terms, "yes" if r.path else "") for r in rows]
        )


@ingest.command()
@options.files
@_language
@_polarity
@options.with_platform
def conceptnet(platform: Platform, as_json: bool, paths: tuple[str, ...], **how: Any) -> None:
    """Load ConceptNet's assertions dump."""
    _report(platform.ingest_conceptnet(*paths, **how), as_json)


@ingest.command()
@options.files
@_polarity
@options.with_platform
def ppdb(platform: Platform, as_json: bool, paths: tuple[str, ...], polarity: str | None) -> None:
    """Load the rules of PPDB 1.0 or 2.0."""
    _report(platform.ingest_ppdb(*paths, polarity=polarity), as_json)


@ingest.command()
@click.argument("paths", metavar="[FILE]...", nargs=-1)
@_language
@_polarity
@options.with_platform
def wordnet(platform: Platform, as_json: bool, paths: tuple[str, ...], **how: Any) -> None:
    """Load a folder of WordNet's database files, or WN-LMF files. With none, WordNet 3.0 is fetched."""
    _report(platform.ingest_wordnet(*paths, **how), as_json)


@ingest.command()
@options.files
@click.option("--remove", is_flag=True, help="Take these rows back.")
@_polarity
@options.with_reading
@options.with_platform
def knowledge(
    platform: Platform, as_json: bool, paths: tuple[str, ...], remove: bool, polarity: str | None, reading: Reading
) -> None:
    """Load your own tables of head, relation and tail. A trained NLI model uses them at once."""
    if remove:
        report = platform.remove_knowledge(*paths, reading=reading)
    else:
        report = platform.ingest_knowledge(*paths, reading=reading, polarity=polarity)
    _report(report, as_json)


def _report(report: Loaded, as_json: bool) -> None:
    skipped = report.skipped
    if as_json:
        print_json([{**as_dict(report), **skipped_row(skipped)}])
        return
    edges = f"{'Removed' if report.added < 0 else 'New'} edges: {abs(report.added):,}."
    say(f"Read {report.read:,} rows, kept {report.kept:,}, skipped {skipped.total():,}. {edges}")
    if report.relations:
        say(", ".join(f"{name} {count:,}" for name, count in report.relations.most_common(12)), "dim")
