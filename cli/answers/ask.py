"""`kgp ask`."""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

import click

from kgplatform.answers.records import Answers
from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.answers.showing import HEDGED, show_answers, show_explanation, show_hits
from kgplatform.cli.groups import kgp
from kgplatform.cli.output import print_json, say
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.reading import Reading
from kgplatform.runtime.values import as_dict


@kgp.command()
@click.argument("parts", metavar="[QUESTION | SUBJECT RELATION OBJECT]", nargs=-1)
@click.option("--and", "others", nargs=3, multiple=True, metavar="S R O", help="Join another triple, on ?x or ?y.")
@click.option("--questions", metavar="FILE", type=click.Path(readable=False), help="Ask each line or row of a file.")
@click.option(
    "--limit",
    type=click.IntRange(0),
    default=20,
    show_default=True,
    help="The most inferred answers; 0 gives stated ones only.",
)
@click.option(
    "--check/--no-check", default=True, help="Whether models read the text, or the stored edges alone answer."
)
@click.option("--min-score", type=click.FloatRange(0, 1), help="The least score of an answer; 0 shows all.")
@click.option("--hedged", is_flag=True, help="With --json, also print what the text only plans, hedges or denies.")
@click.option("--explain", is_flag=True, help="Show the frame, the passages read and the rejected candidates.")
@options.scope
@options.nli
@options.with_reading
@options.with_platform
def ask(
    platform: Platform,
    as_json: bool,
    parts: tuple[str, ...],
    others: tuple[tuple[str, str, str], ...],
    questions: str | None,
    check: bool,
    hedged: bool,
    reading: Reading,
    **given: Any,
) -> None:
    """Answer a question in English, or a triple with "?" for what is unknown. With neither, open a prompt."""
    if len(parts) not in (0, 1, 3) or (parts and questions) or (others and len(parts) != 3):
        raise click.UsageError("Give one QUESTION in quotes, or SUBJECT RELATION OBJECT, or --questions.")
    if parts.count("?") == 3:
        raise click.UsageError("At least one of SUBJECT, RELATION and OBJECT is not ?.")
    given["nli"] = given["nli"] if check else None
    asking: Callable[..., Answers] = partial(platform.ask, **given)
    if others or any(part[:1] == "?" and part[1:].isidentifier() for part in parts[1:] and parts[::2]):
        del given["explain"]
        _show_join(platform, [parts, *others], as_json, given)
    elif parts:
        _show(asking(*parts), len(parts) == 3, as_json, hedged)
    elif questions:
        for answers in platform.ask_questions(questions, reading=reading, **given):
            if not as_json:
                say(f"\n{answers.question}", "bold underline")
            _show(answers, False, as_json, hedged, named=True)
    else:
        for asked in _prompted():
            try:
                _show(asking(*asked), len(asked) == 3, as_json, hedged, named=True)
            except InputError as error:
                say(str(error), "red", stderr=True)
            sys.stdout.flush()


def _show(answers: Answers, triples: bool, as_json: bool, hedged: bool, named: bool = False) -> None:
    explained = answers.rows or any(note.startswith("No ") for note in answers.notes)
    for note in [*["No answer."] * (not explained), *answers.notes]:
        say(f"{answers.question} {note}" if named and as_json else note, "yellow", stderr=as_json or not named)
    if as_json:
        more: dict[str, Any] = {"question": answers.question} if named else {}
        print_json(more | as_dict(row) | ({"hedged": False} if hedged else {}) for row in answers.rows)
        print_json(more | as_dict(row) | {"hedged": True} for row in answers.hedged * hedged)
        print_json([more | {"explanation": answers.explanation}] * bool(answers.explanation))
        return
    show_answers(answers.rows, triples=triples)
    show_answers(answers.hedged, HEDGED)
    show_hits(answers.passages, "The nearest sentences, which are no answers")
    if answers.explanation:
        show_explanation(answers.explanation)


def _show_join(platform: Platform, triples: list[Any], as_json: bool, given: dict[str, Any]) -> None:
    found = platform.join(*triples, **given)
    for note in found.notes or ["No answer."] * (not found.rows):
        say(note, "yellow", stderr=True)
    if as_json:
        print_json(found.rows)
        return
    for row in found.rows:
        values = ", ".join(f"?{name} = {value}" for name, value in row.values.items())
        show_answers(row.hops, f"{values} ({row.score:.2f})")


def _prompted() -> Iterator[list[str]]:
    """A line is a question in English, or a triple as the shell would take it."""
    if asking := sys.stdin.isatty():
        with suppress(ImportError):
            import_module("readline")
        say('Ask in English, or as SUBJECT RELATION OBJECT with "?". Ctrl-D ends.', "dim", stderr=True)
    with suppress(EOFError):
        while True:
            if line := input("\nask> " * asking).strip():
                parts = []
                with suppress(ValueError):
                    parts = shlex.split(line)
                yield parts if len(parts) == 3 and ("?" in parts or not line.endswith("?")) else [line]
