"""Sentence pairs, in the layouts of MNLI, SNLI, GLUE and Hugging Face's data sets."""

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from heapq import heappop, heappush

from kgplatform.knowledge.records import LABELS, Pair
from kgplatform.loaders.columns import cell, cells
from kgplatform.loaders.files import Source
from kgplatform.loaders.tables import read_table
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.pairs import Given

_SIDES = ["premise|sentence1|sentence_1|sentence_a", "hypothesis|sentence2|sentence_2|sentence_b"]
_ID = "id|pairid|pair_id|idx"
_LABEL = "gold_label|label|labels"
_NO_LABEL = ("-", "-1", "hidden")  # the annotators did not agree, or the label is kept secret
_NAMES = {spelling: label for label in LABELS for spelling in (label, label[0])} | {
    "entails": LABELS[0],
    "contradictory": LABELS[2],
}
PAIR = ("premise", "hypothesis")
MAX_SENTENCE = 20_000  # characters


def pairs_in(file: Source, longest: int = MAX_SENTENCE) -> Iterator[Given]:
    """One for each row, in order. A bad row is counted as skipped, and comes with its error."""
    errors: list[tuple[int, str]] = []
    watched = replace(file, on_skip=lambda line, reason: heappush(errors, (line, reason)))

    def unparsed(before: float) -> Iterator[Given]:
        while errors and errors[0][0] < before:
            line, reason = heappop(errors)
            yield Given(("", ""), line, None, reason)

    for line, row in read_table(watched, _SIDES):
        yield from unparsed(line)
        sides = cells(watched, line, row, _SIDES)
        error = None if sides and _fits(watched, line, sides, longest) else heappop(errors)[1]  # this line's
        yield Given(sides or [cell(row, side) or "" for side in _SIDES], line, cell(row, _ID), error)
    yield from unparsed(math.inf)


def read_labelled(file: Source, order: Sequence[str] | None) -> Iterator[tuple[Pair, str]]:
    """Each pair with one of LABELS, or with its number where neither `order` nor the file says what that means."""
    order = [label_named(name) for name in order] if order else _declared_order(file)
    if order and sorted(order) != sorted(LABELS):
        raise InputError(f"--labels names each of {', '.join(LABELS)} once, in the order of their numbers.")
    numbers = {str(number): order[number] if order else str(number) for number in range(len(LABELS))}
    for line, row in read_table(file, [*_SIDES, _LABEL]):
        given = cell(row, _LABEL) or "-"
        if given in _NO_LABEL:
            file.skip('a row labelled "-", or not at all', line)
        elif (label := numbers.get(given.removesuffix(".0")) or _NAMES.get(given.lower())) is None:
            raise InputError(f"{file.place(line)}: the label {given[:50]} is none of {', '.join(LABELS)}, 0, 1 and 2.")
        elif (sides := cells(file, line, row, _SIDES)) and _fits(file, line, sides):
            yield (sides[0], sides[1]), label


def label_named(name: str) -> str:
    return _NAMES.get(name.strip().lower(), name)


def _fits(file: Source, line: int, sides: list[str], longest: int = MAX_SENTENCE) -> bool:
    if max(map(len, sides)) > longest:
        file.skip(f"a sentence of over {longest:,} characters", line)
        return False
    return True


def _declared_order(file: Source) -> list[str] | None:
    """The names that Hugging Face's `datasets` writes into a Parquet file."""
    if file.format != "parquet":
        return None
    import pyarrow.parquet

    with suppress(KeyError, TypeError, ValueError), file.open(binary=True) as stream:
        features = json.loads(pyarrow.parquet.read_schema(stream).metadata[b"huggingface"])["info"]["features"]
        names = [label_named(name) for name in features["label"]["names"]]
        return names if sorted(names) == sorted(LABELS) else None
    return None
