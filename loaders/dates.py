"""The dates of a table, however they are spelled, with no silent guess between day and month."""

import datetime
import re
from dataclasses import replace
from functools import cached_property, lru_cache

from dateutil import parser

from kgplatform.core.records import Skipped
from kgplatform.loaders.columns import Columns, cell
from kgplatform.loaders.files import Source
from kgplatform.loaders.tables import read_table

_DAY_AND_MONTH = re.compile(r"(?:[A-Za-z]+,? )?(\d{1,2})([/.\- ]) ?(\d{1,2})\2 ?\d{2}(\d{2})?\b")
_DEFAULTS = (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3))


class Dates:
    """Reads one file's dates. If one is ambiguous, the others in its column may settle the order."""

    def __init__(self, source: Source, required: Columns) -> None:
        self._source = source
        self._required = required

    def read(self, text: str | None, line: int) -> datetime.date | None:
        """The date, or None. One that cannot be read is counted; its record is still used."""
        if text is None or text.casefold() in ("nan", "nat", "null", "none", "n/a", "na", "-"):
            return None
        day_first: bool | None = False
        if match := _DAY_AND_MONTH.match(text):
            first, second = int(match[1]), int(match[3])
            day_first = first > 12 if max(first, second) > 12 or first == second else self._day_first
            if day_first is None and match[2] == ".":  # those who write dates with dots put the day first
                day_first = True
        if day_first is None:
            reason = "date left out: day and month are ambiguous; pass --day-first or --month-first"
        elif date := _parse(text, day_first):
            return date
        else:
            reason = "date left out: not a whole date"
        self._source.skipped.add(reason, f"{self._source.place(line)} {text[:40]!r}")
        return None

    @cached_property
    def _day_first(self) -> bool | None:
        if self._source.reading.day_first is not None:
            return self._source.reading.day_first
        rows = read_table(replace(self._source, skipped=Skipped()), self._required)
        matches = filter(None, (_DAY_AND_MONTH.match(cell(row, "date") or "") for _, row in rows))
        orders = {int(match[1]) > 12 for match in matches if max(int(match[1]), int(match[3])) > 12}
        return orders.pop() if len(orders) == 1 else None


@lru_cache(maxsize=4096)
def _parse(text: str, day_first: bool) -> datetime.date | None:
    """The day as written, whatever its time zone. dateutil fills gaps from a default, so two defaults must agree."""
    if re.fullmatch(r"\d{9,10}(\d{3})?", text):  # seconds or milliseconds since 1970, as pandas writes JSON
        return datetime.datetime.fromtimestamp(int(text) / (1000 if len(text) > 10 else 1), datetime.UTC).date()
    if re.fullmatch(r"[1-7]\d{4}(\.\d+)?", text):  # a spreadsheet's count of days
        return datetime.date(1899, 12, 30) + datetime.timedelta(int(float(text)))
    try:
        dates = {parser.parse(text, default=default, ignoretz=True, dayfirst=day_first).date() for default in _DEFAULTS}
    except ValueError, OverflowError:
        return None
    return dates.pop() if len(dates) == 1 else None
