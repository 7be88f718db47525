"""`kgp ingest`, `kgp reread` and `kgp remove`."""

from typing import TYPE_CHECKING, Any

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import ingest, kgp
from kgplatform.cli.output import print_json, say
from kgplatform.runtime.reading import Skipped
from kgplatform.runtime.values import as_dict

if TYPE_CHECKING:
    from kgplatform.corpus.ingest import Ingested


@ingest.command()
@options.files
@options.with_text
@options.with_reading
@options.with_platform
def text(platform: Platform, as_json: bool, paths: tuple[str, ...], **settings: Any) -> None:
    """Extract triples from documents, mail, tables, folders, or - for standard input."""
    _report(platform.ingest_text(*paths, **settings), as_json)


@ingest.command()
@options.files
@options.aliases
@options.with_origins
@options.with_reading
@options.with_platform
def triples(platform: Platform, as_json: bool, paths: tuple[str, ...], **settings: Any) -> None:
    """Load tables of subject, relation and object, or parsed NewsSpike."""
    _report(platform.ingest_triples(*paths, **settings), as_json)


@kgp.command()
@click.argument("ids", metavar="ID|PATH...", nargs=-1, required=True)
@options.with_platform
def remove(platform: Platform, as_json: bool, ids: tuple[str, ...]) -> None:
    """Retract documents by id, or those of a file, a table or a folder, and whatever only they supported."""
    removed = platform.remove(*ids)
    if as_json:
        print_json({"removed": id_} for id_ in removed)
    else:
        say(f"Documents removed: {len(removed):,}.")


@kgp.command()
@options.with_platform
def reread(platform: Platform, as_json: bool) -> None:
    """Extract again from the stored sentences, after an upgrade. It needs no files, and resumes."""
    found = platform.reread()
    if as_json:
        print_json([found])
    elif found.documents:
        say(f"Read {found.documents:,} documents again: {found.sentences:,} sentences and {found.mentions:,} mentions.")
    else:
        say("Every document is read by this release's rules.")


def ingest_row(report: Ingested) -> dict[str, Any]:
    return {**as_dict(report), **skipped_row(report.skipped), "left_out": report.left_out.counts}


def skipped_row(skipped: Skipped) -> dict[str, Any]:
    reasons = [{"reason": why, "count": count, "places": skipped.places[why]} for why, count in skipped.counts.items()]
    return {"skipped": skipped.total(), "reasons": reasons, "unread_columns": sorted(skipped.columns)}


def show_ingest(report: Ingested) -> None:
    say(
        f"Read {report.read:,} records ({report.unchanged:,} documents unchanged, {report.replaced:,} replaced), "
        f"skipped {report.skipped.total():,}. Stored {report.sentences:,} sentences and {report.mentions:,} mentions."
    )
    if report.removed or report.kept:
        say(f"Of the documents that the files no longer have, removed {report.removed:,} and kept {report.kept:,}.")
    if report.left_out.counts:
        counts = (f"{count:,} {what}" for what, count in report.left_out.counts.most_common())
        say(f"Not parsed for facts: {', '.join(counts)}.")


def _report(report: Ingested, as_json: bool) -> None:
    if as_json:
        print_json([ingest_row(report)])
    else:
        show_ingest(report)
