"""The columns of a table's row: their tidy names, and their cells as text."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from kgplatform.loaders.files import NOT_TEXT, Source, is_text
from kgplatform.runtime.errors import InputError

type Row = dict[str, Any]
type Columns = Sequence[str]  # each entry is a name, or alternatives joined by "|"

HEADER_LINES = 50  # within which a table must show its columns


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


def note_unread(source: Source, row: Row, *read: str) -> None:
    """Name the row's other columns, once they hold something."""
    for name in row.keys() - _alternatives(read) - source.skipped.columns.keys():
        if name and row[name] not in (None, ""):
            source.skipped.columns[name] = source.name


@cache
def _alternatives(columns: tuple[str, ...]) -> set[str]:
    return set("|".join(columns).split("|"))


def has_columns(columns: Row | list[str], required: Columns) -> bool:
    return all(any(name in columns for name in names.split("|")) for names in required)


def no_columns(source: Source, line: int, required: Columns, found: list[str]) -> InputError:
    if not is_text("".join(found)):
        return InputError(f"{source.place(line)}: {NOT_TEXT}.")
    wanted = ", ".join(names.split("|")[0] for names in required)
    hint = " --text-column names another." if required == [column_name(source.reading.text_column)] else ""
    return InputError(f"{source.place(line)}: expected the columns {wanted}; found {', '.join(found)[:200]}.{hint}")
