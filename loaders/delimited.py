"""The rows of CSV and TSV, under whichever separator and header line the file has."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from kgplatform.loaders.columns import HEADER_LINES, Columns, Row, column_name, has_columns, no_columns
from kgplatform.loaders.files import Source

_SEPARATORS = "\t,;|"


def delimited_rows(source: Source, required: Columns) -> Iterator[tuple[int, Row]]:
    csv.field_size_limit(1 << 30)
    with source.open() as file:
        head = list(islice(file, HEADER_LINES))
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
        if fitting := [mark for mark in _SEPARATORS if has_columns(splits[mark], required)]:
            separator = max(fitting, key=lambda mark: len(splits[mark]))
            return number, separator, splits[separator]
    number, line = next((number, line) for number, line in enumerate(head, 1) if line.strip())
    raise no_columns(source, number, required, re.split(f"[{_SEPARATORS}]", line.strip()))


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
