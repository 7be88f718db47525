"""What the readers of structured files give, and a table within a document as passages."""

import datetime
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from kgplatform.corpus.records import HEADING, ROW, Block, Cell, Setting

_PROSE = re.compile(r"(\S+ ){2,}\S*[^\W_][.!?][\"'”’)]*$|(\S+ ){25}")
_FIGURE = re.compile(r"[\W\d]*\d[\W\d]*")
_NOTE = re.compile(r"[\[(]?(\d{1,3}|[a-z]|[*†‡§]+)([,–-] ?\d{1,3})*[\])]?|\[.*\]|TM|[®™]")
_RAISED = re.compile(r"(\d|\b[a-z]{1,2}|\b[A-Z])$")  # what a power follows: 10, km, x
_YEAR = re.compile(r"(1[89]|20)\d\d")


class Content(NamedTuple):
    blocks: list[Block]
    title: str | None = None
    date: datetime.date | None = None
    columns: tuple[tuple[str, Cell], ...] = ()


class UnreadableError(Exception):
    """Says why a file is skipped."""


def table_blocks(rows: Sequence[Sequence[str]], setting: Setting = Setting()) -> Iterator[Block]:  # noqa: B008
    """Each row with its column names, and then those of its cells that hold sentences, as prose."""
    header: Sequence[str] = ()
    rows = [[" ".join(cell.split()) for cell in row] for row in rows if any(map(str.strip, row))]
    started = False
    for number, row in enumerate(rows, 1):
        filled = [cell for cell in row if cell]
        prose = [cell for cell in filled if _PROSE.match(cell) and not cell.istitle()]
        if len(filled) == 1 and not started:  # a title above the header
            yield Block(filled[0], setting._replace(kind=None if prose else HEADING))
            continue
        if not started and number < len(rows) and not prose and all(map(_may_name_a_column, filled)):
            header = row
        elif len(prose) < len(filled):
            cells = ((name, cell) for name, cell in zip_longest(header, row) if cell and cell not in prose)
            text = " | ".join(f"{name.rstrip(':')}: {cell}" if name else cell for name, cell in cells)
            yield Block(text, setting._replace(kind=ROW))
        yield from (Block(cell, setting) for cell in prose)
        started = True


def _may_name_a_column(cell: str) -> bool:
    return not _FIGURE.fullmatch(cell) or bool(_YEAR.fullmatch(cell))


def raised(text: str, before: str) -> str:
    """A superscript as plain text: nothing for a note's mark, `^6` for a power, and "th" as it is."""
    if re.fullmatch(r"[-−–]?\d+", mark := text.strip()) and _RAISED.search(before) and not re.search(r"\d{4}$", before):
        return f"^{text}"
    return "" if _NOTE.fullmatch(mark) else text
