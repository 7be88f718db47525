"""Tables in CSV, TSV, JSON, JSON Lines or Parquet, as rows under tidy column names."""

import csv
import json
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from kgplatform.core.errors import InputError, first_line
from kgplatform.loaders.files import NOT_TEXT, Source, is_text

Row = dict[str, Any]
Columns = Sequence[str]  # each entry is a name, or alternatives joined by "|"

_HEADER_LINES = 50
_SEPARATORS = "\t,;|"
_JSON_CHARACTERS = 500_000_000


def read_table(source: Source, required: Columns) -> Iterator[tuple[int, Row]]:
    """Each row with its line, or its number where lines mean nothing. Column names ignore case and spacing."""
    required = ["|".join(map(column_name, names.split("|"))) for names in required]
    if source.format == "parquet":
        rows = _parquet_rows(source)
    else:
        rows = (_json_rows if source.format == "json" else _delimited_rows)(source, required)
    head = list(islice(rows, _HEADER_LINES))
    if not head:
        source.skip("a file with no rows", 1)
    elif not any(_has_columns(row, required) for _, row in head):
        raise _no_columns(source, head[0][0], required, list(head[0][1]))
    yield from chain(head, rows)


def estimate_rows(source: Source) -> int:
    """For a bar's total, without parsing: the lines, or what Parquet's footer says. A bad file has 0."""
    with suppress(InputError, ValueError), source.open(binary=True) as file:
        if source.format != "parquet":
            return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b""))
        import pyarrow.parquet

        return int(pyarrow.parquet.read_metadata(file).num_rows)
    return 0


@lru_cache(maxsize=4096)
def column_name(name: str) -> str:
    return re.sub(r"[\s\-_]+", "_", name.strip().strip("\ufeff\"'").strip().casefold())


def cell(row: Row, names: str) -> str | None:
    """The first of the alternative columns that is filled, as text."""
    for name in names.split("|"):
        value = row.get(name)
        if isinstance(value, float):
            value = None if value != value else int(value) if value.is_integer() else value
        if isinstance(value, bytes):
            value = value.decode(errors="surrogateescape")
        if value is not None and not isinstance(value, list | dict) and (text := str(value).strip()):
            return text
    return None


def cells(source: Source, line: int, row: Row, required: Columns, optional: Columns = ()) -> list[Any] | None:
    """The named cells; or None, with the row counted as skipped, if one is not text or a required one is empty."""
    values = [cell(row, names) for names in (*required, *optional)]
    if None in values[: len(required)]:
        source.skip(f"no {required[values.index(None)].split('|')[0]}", line)
    elif not is_text("".join(filter(None, values))):
        source.skip(NOT_TEXT, line)
    else:
        return values
    return None


def _has_columns(columns: Row | list[str], required: Columns) -> bool:
    return all(any(name in columns for name in names.split("|")) for names in required)


def _no_columns(source: Source, line: int, required: Columns, found: list[str]) -> InputError:
    if not is_text("".join(found)):
        return InputError(f"{source.place(line)}: {NOT_TEXT}.")
    wanted = ", ".join(names.split("|")[0] for names in required)
    hint = " --text-column names another." if required == [column_name(source.reading.text_column)] else ""
    return InputError(f"{source.place(line)}: expected the columns {wanted}; found {', '.join(found)[:200]}.{hint}")


def _json_rows(source: Source, required: Columns) -> Iterator[tuple[int, Row]]:
    """An object that lacks the columns may wrap one array of records, which are then numbered in its place."""
    for line, value in _json_values(source):
        records = [(line, value)]
        if isinstance(value, dict) and not _has_columns([*map(column_name, value)], required):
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
        head = list(islice(file, _HEADER_LINES))
        if head and not is_text(head[0][:4]):
            raise InputError(f"{source.place(1)}: {NOT_TEXT}.")
        start = "".join(line[:200] for line in head).lstrip()
        if not re.match(r'\[|\{\s*\n|\{"\w+":\s*\[\s*[{\n]', start):
            for number, line in enumerate(chain(head, file), 1):
                try:
                    if line.strip():
                        yield number, json.loads(line.lstrip("\ufeff"), strict=False)
                except (ValueError, RecursionError):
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


def _parquet_rows(source: Source) -> Iterator[tuple[int, Row]]:
    import pyarrow
    import pyarrow.parquet

    try:
        with source.open(binary=True) as file:
            batches = pyarrow.parquet.ParquetFile(file).iter_batches(batch_size=1024)
            tidy = (batch.rename_columns(list(map(column_name, batch.schema.names))) for batch in batches)
            yield from enumerate((row for batch in tidy for row in batch.to_pylist()), 1)
    except pyarrow.ArrowException as error:
        raise InputError(f"{source.name} is not a readable Parquet file: {first_line(error)}") from error


def _delimited_rows(source: Source, required: Columns) -> Iterator[tuple[int, Row]]:
    csv.field_size_limit(1 << 30)
    with source.open() as file:
        head = list(islice(file, _HEADER_LINES))
        if not any(line.strip() for line in head):
            return
        start, separator, header = _find_header(source, head, required)
        for line, values in _records(source, chain(head[start:], file), start + 1, separator, len(header)):
            if len(header) == 1 and len(values) > 1:
                values = [separator.join(values)]  # one column, whose writer saw no need for quotes
            if not "".join(values).strip() or (
                values[0].casefold() == header[0] and [*map(column_name, values)] == header
            ):
                continue
            if any(value.strip() for value in values[len(header) :]):
                source.skip("more cells than the header has; a separator in a cell needs quotes", line)
            else:
                yield line, dict(reversed(list(zip(header, values, strict=False))))


def _find_header(source: Source, head: list[str], required: Columns) -> tuple[int, str, list[str]]:
    """The first line that names the required columns, under the separator that cuts it into most."""
    for number, line in enumerate(head, 1):
        splits = {mark: [*map(column_name, next(csv.reader([line], delimiter=mark), []))] for mark in _SEPARATORS}
        if fitting := [mark for mark in _SEPARATORS if _has_columns(splits[mark], required)]:
            separator = max(fitting, key=lambda mark: len(splits[mark]))
            return number, separator, splits[separator]
    number, line = next((number, line) for number, line in enumerate(head, 1) if line.strip())
    raise _no_columns(source, number, required, re.split(f"[{_SEPARATORS}]", line.strip()))


def _records(
    source: Source, lines: Iterator[str], number: int, separator: str, width: int
) -> Iterator[tuple[int, list[str]]]:
    """Rows as RFC 4180 has them. A row whose quotes do not pair up is read as one line, and costs no other row."""
    waiting: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := waiting.popleft() if waiting else next(lines, None)) is not None:
            taken.append(line)
            yield line

    while True:
        taken.clear()
        try:
            values = next(
                csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=separator != "\t"), None
            )
            if separator == "\t" and values and _ran_on(values, taken, width):
                raise csv.Error
        except csv.Error:
            waiting.extendleft(reversed(taken[1:]))
            del taken[1:]
            values = taken[0].rstrip("\n").split(separator)
            if separator != "\t" and len(values) != width:
                source.skip("a quote that is never closed", number)
                values = []
        if values is None:
            return
        yield number, values
        number += len(taken)


def _ran_on(values: list[str], lines: list[str], width: int) -> bool:
    """Whether quotation marks in a TSV file with no quoting joined cells, or lines that are each a whole row."""
    joined = len(lines) > 1 or len(values) != width
    return joined and width > 1 and all(line.count("\t") == width - 1 for line in lines if line.strip())
