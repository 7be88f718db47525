"""How users' files are read, and the tally of what is left out."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeIs

_MOST_COLUMNS = 20
type Place = str | Path
type Data = Place | Iterable[Any]  # a file or folder; or a data frame, or records: mappings, tuples or texts

FORMATS = ("text", "markdown", "html", "pdf", "word", "mail", "mailbox", "csv", "json", "parquet", "excel")


def is_place(data: Data) -> TypeIs[Place]:
    return isinstance(data, str | os.PathLike)


@dataclass(frozen=True)
class Reading:
    """How to read files. The defaults suit any file that is not ambiguous."""

    format: str | None = None  # one of FORMATS; by default, told from the file's name
    encoding: str = "utf-8-sig"
    text_column: str = "text"
    day_first: bool | None = None  # whether 01/02/2024 is in February


READING = Reading()


@dataclass
class Skipped:
    """What a reader left out: a count for each reason, and the first few places."""

    counts: Counter[str] = field(default_factory=Counter)
    places: dict[str, list[str]] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)  # that were not read, each with its first file

    def add(self, reason: str, place: str, count: int = 1) -> None:
        self.counts[reason] += count
        places = self.places.setdefault(reason, [])
        if len(places) < 3 and place not in places:
            places.append(place)

    def total(self) -> int:
        return self.counts.total()

    def summary(self) -> str:
        return "; ".join(self.lines()) or "the input is empty"

    def lines(self) -> list[str]:
        lines = [f"{count:,} x {why} ({', '.join(self.places[why])})" for why, count in self.counts.most_common()]
        for file in list(dict.fromkeys(self.columns.values()))[:3]:
            names = sorted(name for name, first in self.columns.items() if first == file)
            more = f" and {len(names) - _MOST_COLUMNS:,} more" if len(names) > _MOST_COLUMNS else ""
            lines.append(f"columns that are not stored: {', '.join(names[:_MOST_COLUMNS])}{more} ({file})")
        return lines
