"""Tables in CSV, TSV, JSON, JSON Lines, Parquet or Excel, as rows under tidy column names."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from kgplatform.loaders.columns import HEADER_LINES, Columns, Row, column_name, has_columns, no_columns
from kgplatform.loaders.content import UnreadableError
from kgplatform.loaders.delimited import delimited_rows
from kgplatform.loaders.files import Source
from kgplatform.loaders.json_rows import json_rows
from kgplatform.loaders.office import sheets
from kgplatform.runtime.errors import InputError, first_line


def read_table(source: Source, required: Columns) -> Iterator[tuple[int, Row]]:
    """Each row with its line, or its number where lines mean nothing. Column names ignore case and spacing."""
    required = ["|".join(map(column_name, names.split("|"))) for names in required]
    if source.format == "parquet":
        rows = _parquet_rows(source)
    elif source.format == "excel":
        rows = _workbook_rows(source, required)
    elif source.format in ("pdf", "word", "mail", "mailbox"):
        raise InputError(f"{source.name} is a document, and this command reads a table.")
    else:
        rows = (json_rows if source.format == "json" else delimited_rows)(source, required)
    head = list(islice(rows, HEADER_LINES))
    if not head:
        source.skipped.add("a file with no rows", source.place(1))
    elif not any(has_columns(row, required) for _, row in head):
        raise no_columns(source, head[0][0], required, list(head[0][1]))
    yield from chain(head, rows)


def estimate_rows(source: Source) -> int:
    """For a bar's total, without parsing: the lines, or what Parquet's footer says. A bad file has 0."""
    with suppress(InputError, ValueError), source.open(binary=True) as file:
        if source.format == "excel":
            return 0
        if source.format != "parquet":
            return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b""))
        import pyarrow.parquet

        return int(pyarrow.parquet.read_metadata(file).num_rows)
    return 0


def sheet_rows(cells: list[list[Any]], required: Columns) -> list[tuple[int, Row]] | None:
    """The rows under the first line that names the required columns, if one does."""
    for start, names in enumerate(cells[:HEADER_LINES], 1):
        if has_columns(header := [column_name(str(name)) for name in names], required):
            rows = enumerate(cells[start:], start + 1)
            filled = ((line, row) for line, row in rows if row != names and any(str(cell).strip() for cell in row))
            return [(line, dict(reversed(list(zip(header, row, strict=True))))) for line, row in filled]
    return None


def _workbook_rows(source: Source, required: Columns) -> Iterator[tuple[int, Row]]:
    try:
        found = [(name, cells, sheet_rows(cells, required)) for name, cells in sheets(source) if cells]
    except UnreadableError as error:
        raise InputError(f"{source.name} is {error}.") from None
    for name, cells, rows in found:
        if all(rows is None for *_, rows in found):
            raise no_columns(source, 1, required, [str(cell) for cell in cells[0]])
        if rows is None:
            source.skipped.add("a sheet without the needed columns", f"{source.name} {name}")
        yield from rows or ()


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
