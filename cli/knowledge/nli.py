"""`kgp nli` and `kgp lookup`."""

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any

import click
from rich.text import Text

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import kgp
from kgplatform.cli.output import console, plain, print_json, print_pairs, print_table, say
from kgplatform.knowledge.records import LABELS, Pair
from kgplatform.runtime.reading import Reading

if TYPE_CHECKING:
    from kgplatform.knowledge.lookup import KnowledgeRow
    from kgplatform.knowledge.nli import Inference

_COLOURS = dict(zip(LABELS, ("green", "yellow", "red"), strict=True))
_MOST_UNUSED = 8


def _with_pairs(command: Callable[..., None]) -> options.Command:
    """Hand the command its pairs, from the arguments or from `--pairs`, and whether there is just the one."""

    @click.argument("sentences", metavar="[PREMISE HYPOTHESIS]", nargs=-1)
    @click.option("--pairs", "path", metavar="FILE", help="A table of premise and hypothesis. Its order is kept.")
    @options.with_reading
    @options.with_platform
    @wraps(command)
    def run(
        platform: Platform, as_json: bool, sentences: tuple[str, ...], path: str | None, reading: Reading, **rest: Any
    ) -> None:
        if len(sentences) != (0 if path else 2):
            raise click.UsageError("Give a premise and a hypothesis, each in quotes, or --pairs FILE.")
        pairs = platform.read_pairs(path, reading=reading) if path else [sentences]
        command(platform, as_json, pairs, not path, **rest)

    return run


@kgp.command()
@click.option("--checkpoint", help="Let this NLI model answer alone: a Hugging Face name or a folder.")
@_with_pairs
def nli(platform: Platform, as_json: bool, pairs: Iterable[Pair], single: bool, checkpoint: str | None) -> None:
    """Say whether a premise entails or contradicts a hypothesis, and by what knowledge."""
    inferences = [platform.nli(*next(iter(pairs)), checkpoint)] if single else platform.nli_pairs(pairs, checkpoint)
    if as_json:
        print_json(inferences)
    elif single:
        show_inference(*inferences)
    else:
        found = list(inferences)
        rows = [
            (
                i.premise,
                i.hypothesis,
                _label(i),
                *map(i.probabilities.get, LABELS),
                told([r for r in i.knowledge if r.used]),
            )
            for i in found
        ]
        print_pairs(["premise", "hypothesis", "label", *LABELS, "knowledge used"], rows, found)


@kgp.command()
@_with_pairs
def lookup(platform: Platform, as_json: bool, pairs: Iterable[Pair], single: bool) -> None:
    """Show the stored knowledge that links a premise to a hypothesis."""
    found = platform.look_up(pairs)
    if as_json:
        print_json({"premise": pair[0], "hypothesis": pair[1], "knowledge": rows, **vars(pair)} for pair, rows in found)
    elif single:
        columns = ["head", "relation", "tail", "source", "polarity", "weight", "steps", "head in"]
        print_table(columns, [row[: len(columns)] for row in next(found)[1]])
    else:
        linked = list(found)
        cells = [(*pair, pair.error or told(rows)) for pair, rows in linked]
        print_pairs(["premise", "hypothesis", "knowledge"], cells, [pair for pair, _ in linked])


def show_inference(inference: Inference) -> None:
    odds = ", ".join(f"{label} {probability:.3f}" for label, probability in inference.probabilities.items())
    console().print(_label(inference), Text(f" ({odds})", "dim"), soft_wrap=True)
    used, others = ([row for row in inference.knowledge if row.used == wanted] for wanted in (True, False))
    for row in used:
        say(f"  by {told([row])}, from {row.source}")
    if inference.without_knowledge not in (None, inference.label):
        say(f"  Without knowledge: {inference.without_knowledge}")
    if others:
        more = f", and {len(others) - _MOST_UNUSED} more" if len(others) > _MOST_UNUSED else ""
        say(f"  Found but not used: {told(others[:_MOST_UNUSED])}{more}", "dim")
    elif not used:
        say("  No knowledge was found.", "dim")


def told(rows: Sequence[KnowledgeRow]) -> str:
    chains = (f"{r.relation}({r.head}, {r.tail}){f' in {r.steps} steps' if r.steps > 1 else ''}" for r in rows)
    return ", ".join(dict.fromkeys(chains))


def _label(inference: Inference) -> Text:
    label = inference.label
    return Text(label, f"bold {_COLOURS[label]}") if label else Text(plain(inference.error), "dim")
