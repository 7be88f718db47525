"""Tables as files: Parquet and JSON Lines hold every value exactly, and CSV is safe to open in a spreadsheet."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow
import pyarrow.parquet
from xopen import xopen

from kgplatform.runtime.files import suffix_of
from kgplatform.runtime.values import SAFE_INTEGER, jsonable

_FORMULA = re.compile(r"[\t\r\n]|[\s\ufeff]*[=+\-@＝＋－＠]")


@contextmanager
def text_file(path: Path, encoding: str = "utf-8") -> Iterator[IO[str]]:
    """Compressed if its name says so."""
    with xopen(path, "wt", threads=0, encoding=encoding, newline="") as file:
        yield file


def write_table(table: pyarrow.RecordBatchReader, path: Path) -> None:
    """In the format that the file's name gives."""
    suffix, names = suffix_of(path), table.schema.names
    if suffix == ".parquet":
        with pyarrow.parquet.ParquetWriter(path, table.schema) as writer:
            for batch in table:
                writer.write_batch(batch)
    else:
        write_rows(names, rows_of(table), path)


def write_rows(names: Sequence[str], rows: Iterable[Sequence[Any]], path: Path) -> None:
    if suffix_of(path) == ".jsonl":
        with text_file(path) as file:
            file.writelines(f"{json.dumps(dict(zip(names, map(jsonable, row), strict=True)))}\n" for row in rows)
        return
    with text_file(path, "utf-8-sig") as file:  # without the mark, Excel reads another encoding
        # All text is quoted, so that a spreadsheet that splits at another separator finds no formula inside a cell.
        writer = csv.writer(file, delimiter="\t" if suffix_of(path) == ".tsv" else ",", quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(_cell, names))
        writer.writerows(map(_cell, row) for row in rows)


def rows_of(table: pyarrow.RecordBatchReader) -> Iterator[tuple[Any, ...]]:
    for batch in table:
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def _cell(value: Any) -> Any:
    """An apostrophe keeps as text what a spreadsheet would run as a formula, or round as a number."""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    if isinstance(value, int) and abs(value) >= SAFE_INTEGER:
        return f"'{value}"
    return json.dumps(jsonable(value), ensure_ascii=False) if isinstance(value, list | dict) else value
