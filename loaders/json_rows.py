"""The rows of JSON Lines, of an array of records, or of an object that wraps one."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from kgplatform.loaders.columns import HEADER_LINES, Columns, Row, column_name, has_columns
from kgplatform.loaders.files import NOT_TEXT, Source, is_text
from kgplatform.runtime.errors import InputError, first_line

_JSON_CHARACTERS = 500_000_000


def json_rows(source: Source, required: Columns) -> Iterator[tuple[int, Row]]:
    """An object that lacks the columns may wrap one array of records, which are then numbered in its place."""
    for line, value in _json_values(source):
        records = [(line, value)]
        if isinstance(value, dict) and not has_columns([*map(column_name, value)], required):
            arrays = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
            records = list(enumerate(arrays[0], line)) if len(arrays) == 1 and line == 1 else records
        for number, record in records:
            if isinstance(record, dict):
                yield number, {column_name(name): item for name, item in record.items()}
            else:
                source.skip("not a JSON object", number)


def _json_values(source: Source) -> Iterator[tuple[int, Any]]:
    """One object a line if an early line is a whole object; otherwise one array or object for the file."""
    with source.open() as file:
        head = list(islice(file, HEADER_LINES))
        if head and not is_text(head[0][:4]):
            raise InputError(f"{source.place(1)}: {NOT_TEXT}.")
        start = "".join(line[:200] for line in head).lstrip()
        if not re.match(r'\[|\{\s*\n|\{"\w+":\s*\[\s*[{\n]', start):
            for number, line in enumerate(chain(head, file), 1):
                try:
                    if line.strip():
                        yield number, json.loads(line.lstrip("\ufeff"), strict=False)
                except ValueError, RecursionError:
                    source.skip("not valid JSON", number)
            return
        text = "".join(head) + file.read(_JSON_CHARACTERS)
        if file.read(1):
            raise InputError(
                f"{source.name}: one JSON value may take 500 MB. Save it as JSON Lines, which has no limit."
            )
    yield from enumerate(_records_in(source, text), 1)


def _records_in(source: Source, text: str) -> Iterator[Any]:
    """The values that follow each other in a text, and the items of those that are arrays."""
    decoder, space, at = json.JSONDecoder(strict=False), re.compile(r"\s*"), len(text) - len(text.lstrip())
    while at < len(text):
        try:
            value, at = decoder.raw_decode(text, at)
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(
                f"{source.place(getattr(error, 'lineno', 1))}: not valid JSON: {first_line(error)}"
            ) from error
        at = space.match(text, at).end()  # type: ignore[union-attr]
        yield from value if isinstance(value, list) else [value]
