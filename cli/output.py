"""Results on stdout, as JSON Lines or as rich reports. Users' text is never read as markup."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from kgplatform.runtime.values import SAFE_INTEGER, jsonable

_MOST_RICH_ROWS, _WIDEST_ALIGNED = 1_000, 60  # rich lays out a few thousand cells a second
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def console(stderr: bool = False) -> Console:
    """Piped output is not wrapped."""
    piped = not (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=100_000 if piped else None)


def plain(value: Any) -> str:
    """A value as text that cannot steer the terminal."""
    if isinstance(value, float):
        return f"{value:.3f}"
    if type(value) is int and abs(value) < SAFE_INTEGER:
        return f"{value:,}"
    text = (
        json.dumps(jsonable(value), ensure_ascii=False)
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
        sys.stdout.write(json.dumps(jsonable(row)) + "\n")


def print_table(
    columns: Sequence[str], rows: Iterable[Sequence[Any]], title: str | None = None, exact: tuple[type, ...] = ()
) -> None:
    """Numbers of the `exact` types are data, such as years, and are neither grouped nor rounded."""
    cells = list(rows)
    numeric = [is_numeric(row[i] for row in cells) for i in range(len(columns))]
    cells = [[str(value) if type(value) in exact else value for value in row] for row in cells]
    if title:
        say(f"\n{title}", "bold")
    if len(cells) > _MOST_RICH_ROWS:
        _print_aligned([columns, *cells], numeric)
        return
    headers = (
        Column(Text(plain(name)), justify="right" if right else "left", overflow="fold")
        for name, right in zip(columns, numeric, strict=True)
    )
    table = Table(*headers, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for row in cells:
        table.add_row(*(value if isinstance(value, Text) else Text(plain(value)) for value in row))
    console().print(table)


def print_pairs(columns: Sequence[str], rows: Sequence[Sequence[Any]], pairs: Sequence[Any]) -> None:
    """A table whose rows start with the `line` and the `id` of their pairs, where any has one."""
    names = [name for name in ("line", "id") if any(getattr(pair, name) for pair in pairs)]
    cells = ([*(getattr(pair, name) for name in names), *row] for pair, row in zip(pairs, rows, strict=True))
    print_table([*names, *columns], cells, exact=(int,))


def _print_aligned(rows: list[Sequence[Any]], numeric: list[bool]) -> None:
    """A line for each row. One very long cell does not widen its column."""
    texts = [[plain(value).replace("\n", "\\n") for value in row] for row in rows]
    widths = [min(max(map(len, column)), _WIDEST_ALIGNED) for column in zip(*texts, strict=True)]
    line = "   ".join(f"{{:{'>' if right else '<'}{width}}}" for width, right in zip(widths, numeric, strict=True))
    sys.stdout.writelines(f"{line.format(*row).rstrip()}\n" for row in texts)


def is_numeric(column: Iterable[Any]) -> bool:
    return all(type(value) in (int, float) or value is None for value in column)
