"""`kgp build` and `kgp demo`."""

import shlex
from typing import TYPE_CHECKING, Any

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.answers.ask import show_answers
from kgplatform.cli.corpus.ingest import ingest_row, show_ingest
from kgplatform.cli.groups import kgp
from kgplatform.cli.knowledge.nli import told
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
@click.option("--articles", type=click.IntRange(1), help="Use only so many of the 10,788.")
@options.with_platform
def demo(platform: Platform, as_json: bool, articles: int | None) -> None:
    """Build on Reuters news, in a home of its own, ask a few questions, and teach a fact."""
    shown = platform.demo(articles)
    terms = [f"{name}: {text}." for name, text in shown.terms.items()]
    _report(shown.built, as_json)
    if as_json:
        print_json([{"home": shown.home, "terms": terms}, *(row for rows in shown.answers.values() for row in rows)])
        print_json({"fact": shown.fact, "before": before, "after": after} for before, after in shown.taught)
        return
    command = f"kgp --home {shlex.quote(str(shown.home))}"
    for question, rows in shown.answers.items():
        show_answers(rows, f"kgp ask {shlex.join(question)}")
    say("\nTerms of the data", "bold")
    say("\n".join(terms))
    taught = (
        (new.premise, new.hypothesis, old.label, new.label, told([row for row in new.knowledge if row.used]))
        for old, new in shown.taught
    )
    title = "A taught fact: `kgp ingest knowledge` stores {1}({0}, {2}), and nothing is trained again".format(
        *shown.fact
    )
    print_table(["premise", "hypothesis", "before", "after", "by"], taught, title)
    say(f"\nAsk your own with `{command} ask ...` or `nli ...`, and end the server with `{command} db stop`.")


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
