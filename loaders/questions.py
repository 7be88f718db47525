"""Questions and claims: one on each line of a text, or the rows of a table, which may have their right answers."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from kgplatform.answers.records import VERDICTS, Gold
from kgplatform.loaders.columns import Row, cell, cells
from kgplatform.loaders.files import NOT_TEXT, Source, is_text, sources
from kgplatform.loaders.records import records_of
from kgplatform.loaders.tables import read_table
from kgplatform.runtime.progress import Progress
from kgplatform.runtime.reading import Data, Reading, Skipped, is_place

_TRIPLE = ("subject", "relation", "object")
_ENGLISH, _CLAIM, _VERDICT = "question|questions|query", "claim|claims|statement", "verdict|label"


def read_questions(data: Data, reading: Reading, progress: Progress) -> Iterator[str | tuple[str, str, str]]:
    def of_row(source: Source, line: int, row: Row) -> Any:
        english = cell(row, _ENGLISH) or "relation" not in row
        values = cells(source, line, row, [_ENGLISH] if english else _TRIPLE)
        return values and (values[0] if english else tuple(values))

    return _read(data, f"{_ENGLISH}|relation", of_row, reading, progress)


def read_claims(data: Data, reading: Reading, progress: Progress) -> Iterator[str]:
    def of_row(source: Source, line: int, row: Row) -> Any:
        return (values := cells(source, line, row, [_CLAIM])) and values[0]

    return _read(data, _CLAIM, of_row, reading, progress)


def _read(
    data: Data, column: str, of_row: Callable[[Source, int, Row], Any], reading: Reading, progress: Progress
) -> Iterator[Any]:
    """Texts and triples that a program gives stay as they are, so that each has its place among the results."""
    if not is_place(data):
        data = list(records_of(data))
        if all(isinstance(one, str) or (type(one) in (tuple, list) and [*map(type, one)] == [str] * 3) for one in data):
            yield from (one if isinstance(one, str) else tuple(one) for one in data)
            return
    with sources([data], reading, Skipped(), progress, [column.partition("|")[0]]) as found:
        for source in found:
            if source.format in ("text", "markdown"):
                yield from _lines(source)
            else:
                yield from filter(None, (of_row(source, line, row) for line, row in read_table(source, [column])))


def _lines(source: Source) -> Iterator[str]:
    with source.open() as file:
        for number, line in enumerate(file, 1):
            if not is_text(line):
                source.skip(NOT_TEXT, number)
            elif line.strip():
                yield line.strip()


def read_verdicts(source: Source) -> Iterator[tuple[str, str]]:
    for line, row in read_table(source, [_CLAIM, _VERDICT]):
        if values := cells(source, line, row, [_CLAIM, _VERDICT]):
            if values[1].lower() in VERDICTS:
                yield values[0], values[1].lower()
            else:
                source.skip(f"a verdict that is none of {', '.join(VERDICTS)}", line)


def read_gold(source: Source) -> Iterator[Gold]:
    """`question`, or a triple, or both; `answers` and `ignore` as lists of entities, each a list of spellings."""
    for line, row in read_table(source, [f"{_ENGLISH}|relation", "answers"]):
        (subject, relation, object_), english = (cell(row, name) for name in _TRIPLE), cell(row, _ENGLISH)
        triple = (subject, relation, object_) if subject and relation and object_ else None
        answers, ignore = _entities(row.get("answers")), _entities(row.get("ignore"))
        if answers is None or ignore is None:
            source.skip("answers that are not lists of spellings", line)
        elif english or triple:
            yield Gold(english, triple, cell(row, "document"), answers, ignore)
        else:
            source.skip("no question", line)


def _entities(given: Any) -> list[list[str]] | None:
    """A cell of text holds JSON, or one spelling."""
    if isinstance(given, str) and given.lstrip().startswith("["):
        try:
            given = json.loads(given)
        except ValueError:
            return None
    entities = given if isinstance(given, list) else [given] * (given not in (None, ""))
    listed = [entity if isinstance(entity, list) else [entity] for entity in entities]
    valid = all(isinstance(name, str | int | float) for entity in listed for name in entity)
    return [[cell({"": name}, "") or "" for name in entity] for entity in listed] if valid else None
