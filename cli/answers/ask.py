"""`kgp ask`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click
from rich.text import Text

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import kgp
from kgplatform.cli.output import console, plain, print_json, say
from kgplatform.runtime.settings import MIN_CONFIDENCE

if TYPE_CHECKING:
    from kgplatform.answers.ask import Answer

_COLOURS = {"stated": "green", "entailed": "cyan", "predicted": "magenta"}


@kgp.command()
@click.argument("subject")
@click.argument("relation")
@click.argument("object_", metavar="OBJECT")
@click.option(
    "--limit",
    type=click.IntRange(0),
    default=20,
    show_default=True,
    help="The most inferred answers; 0 gives stated ones only.",
)
@click.option(
    "--check/--no-check", default=True, help="Whether the NLI model checks inferred answers against their evidence."
)
@click.option(
    "--min-score",
    type=click.FloatRange(0, 1),
    default=MIN_CONFIDENCE,
    show_default=True,
    help="The least confidence of a fact that is used; 0 uses all.",
)
@options.nli
@options.with_platform
def ask(
    platform: Platform,
    as_json: bool,
    subject: str,
    relation: str,
    object_: str,
    limit: int,
    check: bool,
    nli: str,
    min_score: float,
) -> None:
    """Answer a question. One of its three parts may be "?"."""
    if [subject, relation, object_].count("?") > 1:
        raise click.UsageError("At most one of SUBJECT, RELATION and OBJECT may be ?.")
    answers = platform.ask(subject, relation, object_, limit, nli if check else None, min_score)
    explained = answers.rows or any(note.startswith("No ") for note in answers.notes)
    for note in [*["No answer."] * (not explained), *answers.notes]:
        say(note, "yellow", stderr=True)
    if as_json:
        print_json(answers.rows)
    else:
        show_answers(answers.rows)


def show_answers(rows: Sequence[Answer], title: str | None = None) -> None:
    if title:
        say(f"\n{title}", "bold")
    out = console()
    for row in rows:
        how = row.kind if row.kind == "stated" else f'{row.kind} from "{plain(row.stated)}"'
        how += f" ({row.score:.2f})" * (row.kind != "stated" or row.score < 1)
        date = plain(row.date)[: {"year": 4, "month": 7}.get(row.date_precision or "")]
        place = plain(row.document) + f", page {row.page}" * bool(row.page)
        triple = Text.assemble((plain(row.subject), "bold"), f" {plain(row.relation)} ", (plain(row.object), "bold"))
        out.print(triple, Text(f" {how}", _COLOURS[row.kind]), Text(f" {date}"), soft_wrap=True)
        out.print(Text(f"  {plain(row.evidence)} [{place}]", "dim"), soft_wrap=True)
