"""`kgp check`."""

from typing import Any

import click

from kgplatform.answers.records import REFUTED, SUPPORTED, UNKNOWN, Verdict
from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.answers.showing import show_evidence, show_hits
from kgplatform.cli.groups import kgp
from kgplatform.cli.output import print_json, say
from kgplatform.runtime.reading import Reading

_COLOURS = {SUPPORTED: "green", REFUTED: "red", UNKNOWN: "yellow"}


@kgp.command()
@click.argument("claim", required=False)
@click.option("--claims", metavar="FILE", type=click.Path(readable=False), help="Check each line or row of a file.")
@options.scope
@options.careful_nli
@options.with_reading
@options.with_platform
def check(
    platform: Platform, as_json: bool, claim: str | None, claims: str | None, reading: Reading, **given: Any
) -> None:
    """Say whether the text supports a claim, refutes it, or leaves it unknown."""
    if (claim is None) == (claims is None):
        raise click.UsageError("Give one CLAIM in quotes, or --claims.")
    found = (
        platform.check_claims(claims, reading=reading, **given) if claims else [platform.check(claim or "", **given)]
    )
    if as_json:
        print_json(found)
        return
    for verdict in found:
        show_verdict(verdict, verdict.claim if claims else None)


def show_verdict(found: Verdict, title: str | None = None) -> None:
    if title:
        say(f"\n{title}", "bold")
    both = ", but the text disagrees with itself" * bool(found.supporting and found.refuting)
    say(f"{found.verdict} ({found.score:.2f}){both}", f"bold {_COLOURS[found.verdict]}")
    for note in found.notes:
        say(note, "yellow", stderr=True)
    for name, rows in (
        ("For", found.supporting),
        ("Against", found.refuting),
        ("Only planned or hedged", found.hedged),
    ):
        if rows:
            say(name, "bold")
        for row in rows:
            show_evidence(row, dated=True)
    show_hits(found.passages, "The nearest sentences")
