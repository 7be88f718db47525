"""`kgp build` and `kgp demo`."""

import shlex
from typing import TYPE_CHECKING, Any

import click

from kgplatform.answers.records import Verdict
from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.answers.check import show_verdict
from kgplatform.cli.answers.showing import HEDGED, show_answers
from kgplatform.cli.corpus.ingest import ingest_row, show_ingest
from kgplatform.cli.groups import kgp
from kgplatform.cli.operations.status import show_status
from kgplatform.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from kgplatform.build import Built


@kgp.command()
@options.files
@options.with_text
@options.with_reading
@options.with_settings
@options.with_platform
def build(
    platform: Platform, as_json: bool, paths: tuple[str, ...], preset: str | None, settings: dict[str, Any], **how: Any
) -> None:
    """Do the main job: ingest text, train, build graphs, predict."""
    _report(platform.build(*paths, preset=preset, **how, **settings), as_json)


@kgp.command()
@click.option("--full", is_flag=True, help="Also build on Reuters news, which takes some ten minutes.")
@click.option("--articles", type=click.IntRange(1), help="Do that with only so many of the 10,788.")
@options.with_platform
def demo(platform: Platform, as_json: bool, full: bool, articles: int | None) -> None:
    """Ask a few questions, check a claim and teach a fact, in a home of its own."""
    found = platform.demo(articles, full)
    terms = [f"{name}: {text}." for name, text in found.terms.items()]
    if found.built:
        _report(found.built, as_json)
    if as_json:
        print_json([{"home": found.home, "terms": terms}, *found.shown])
        return
    for point, asked, result in found.shown:
        say(f"\n{point}", "bold")
        say(f"$ kgp {'check' if isinstance(result, Verdict) else 'ask'} {shlex.join(asked)}", "cyan")
        if isinstance(result, Verdict):
            show_verdict(result)
            continue
        show_answers(result.rows, triples=len(asked) == 3)
        if not result.rows:
            say("No answer.", "yellow")
        show_answers(result.hedged, HEDGED)
    say("\nTerms of the data", "bold")
    say("\n".join(terms))
    command = f"kgp --home {shlex.quote(str(found.home))}"
    say(f"\nAsk your own with `{command} ask`, and end the server with `{command} db stop`.")


def _report(built: Built, as_json: bool) -> None:
    if built.untrained:
        say(f"Nothing was trained. {built.untrained} Stated facts can still be asked.", "yellow", stderr=as_json)
    if as_json:
        row = {**ingest_row(built.ingested), "stored": built.status.counts, "runs": built.status.runs}
        print_json([{**row, "seconds": built.seconds, "untrained": built.untrained}])
        return
    show_ingest(built.ingested)
    show_status(built.status)
    if built.entailments:
        rows = (
            (
                f"A {row['premise']} B",
                f" {row['hypothesis']} ".join("BA" if row["reversed"] else "AB"),
                row["type"],
                row["score"],
            )
            for row in built.entailments
        )
        print_table(["if", "then", "between", "score"], rows, "Some entailments")
    if built.predictions:
        print_table(
            list(built.predictions[0]), (list(row.values()) for row in built.predictions), "Some predicted links"
        )
    say(f"\nTook {', '.join(f'{seconds:.0f} s for {stage}' for stage, seconds in built.seconds.items())}.", "dim")
