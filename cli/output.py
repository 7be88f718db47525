"""Results on stdout, as JSON Lines or as rich reports. Users' text is never read as markup."""

import datetime
import json
import math
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SAFE_INTEGER = 1 << 53


def console(stderr: bool = False) -> Console:
    """Piped output is not wrapped."""
    piped = not (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=100_000 if piped else None)


def plain(value: Any) -> str:
    """A value as text that cannot steer the terminal."""
    if isinstance(value, float):
        return f"{value:.3f}"
    if type(value) is int and abs(value) < _SAFE_INTEGER:
        return f"{value:,}"
    text = (
        json.dumps(_json(value), ensure_ascii=False)
        if isinstance(value, dict | list)
        else ""
        if value is None
        else str(value)
    )
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)


def say(message: str, style: str | None = None, stderr: bool = False) -> None:
    console(stderr).print(plain(message), style=style, soft_wrap=True)


def print_json(rows: Iterable[Any]) -> None:
    for row in rows:
        sys.stdout.write(json.dumps(_json(row)) + "\n")


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]], title: str | None = None) -> None:
    cells = list(rows)
    numeric = [is_numeric(row[i] for row in cells) for i in range(len(columns))]
    headers = (
        Column(Text(plain(name)), justify="right" if right else "left", overflow="fold")
        for name, right in zip(columns, numeric, strict=True)
    )
    table = Table(*headers, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for row in cells:
        table.add_row(*(value if isinstance(value, Text) else Text(plain(value)) for value in row))
    if title:
        say(f"\n{title}", "bold")
    console().print(table)


def is_numeric(column: Iterable[Any]) -> bool:
    return all(type(value) in (int, float) or value is None for value in column)


def as_dict(record: Any) -> dict[str, Any]:
    return (
        {field.name: getattr(record, field.name) for field in fields(record)}
        if is_dataclass(record)
        else dict(record._asdict())
    )


def _json(value: Any) -> Any:
    """Ids go out as strings, since JavaScript and spreadsheets would round them."""
    if is_dataclass(value) or hasattr(value, "_asdict"):
        value = as_dict(value)
    if isinstance(value, Mapping):
        return {key: _json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_json(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return (
        value
        if value is None or isinstance(value, str) or (isinstance(value, int) and abs(value) < _SAFE_INTEGER)
        else str(value)
    )
