"""The dates of a table, however they are spelled, with no silent guess between day and month."""

import datetime
import re
from collections import defaultdict
from functools import cached_property, lru_cache

from dateutil import parser

from kgplatform.language.names import tidy
from kgplatform.loaders.columns import Columns, cell
from kgplatform.loaders.files import Source
from kgplatform.loaders.tables import read_table

# Three numbers, the year last or of two digits, that are no part of a longer date or of a time
_NUMBERS = re.compile(r"(?<![\d/.:\-])(\d{1,2})([/.\- ]) ?(\d{1,2})\2 ?(?:\d{2}){1,2}(?![\d:])")
_UNSEPARATED = re.compile(r"\d{6}\b")  # 010203
_PERIOD = re.compile(r"(?:([0-9]{1,2}|[A-Za-z]+)[-/., ]+)?([12][0-9]{3})(?:\.0|[-/. ]([0-9]{1,2}|[A-Za-z]+))?")
_DEFAULTS = (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3))


class Dates:
    """Reads one file's dates. If one is ambiguous, those in its column that are written alike may settle the order."""

    def __init__(self, source: Source, required: Columns) -> None:
        self._source = source
        self._required = required

    def read(self, text: str | None, line: int) -> datetime.date | None:
        """The date, or None. One that cannot be read is counted; its record is still used."""
        if text is None or text.casefold() in ("nan", "nat", "null", "none", "n/a", "na", "-"):
            return None
        text, order = tidy(text), "mdy"
        if match := _numbers(text):
            order = self._order(match)
        if not order:
            reason = "date left out: day and month are ambiguous; pass --day-first or --month-first"
        elif not _UNSEPARATED.match(text) and (date := _parse(text, order)):
            return date
        else:
            reason = "date left out: not a whole date"
        self._source.skipped.add(reason, f"{self._source.place(line)} {text[:40]!r}")
        return None

    def period(self, text: str | None, line: int) -> tuple[datetime.date | None, str | None]:
        """A date; or the first day of a year or month, and which of the two was given."""
        if found := text and partial_date(tidy(text)):
            return found
        return self.read(text, line), None

    def _order(self, match: re.Match[str]) -> str:
        own, told = _shown_order(match), self._source.reading.day_first
        if own in ("mdy", "ymd"):
            return own
        if told is not None:
            return own or ("dmy" if told else "mdy")
        others = self._orders[match[2]]
        if "ymd" in others and "mdy" not in others and not re.search(r"\d{4}", match[0]):
            return "ymd"  # beside 98-03-25, the 24 of 24-03-05 is a year
        if own or int(match[1]) == int(match[3]):
            return "dmy"
        return next(iter(others)) if others in ({"dmy"}, {"mdy"}) else ""

    @cached_property
    def _orders(self) -> dict[str, set[str]]:
        """By separator, the orders that the column's dates show."""
        orders = defaultdict(set)
        for _, row in read_table(self._source.quietly(), self._required):
            if (match := _numbers(tidy(cell(row, "date") or ""))) and (order := _shown_order(match)):
                orders[match[2]].add(order)
        return orders


class _Past(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """A document is not from the future, so a year of two digits is the last such up to next year."""
        latest = datetime.date.today().year + 1
        return year if century_specified or year > 99 else latest - (latest - year) % 100


@lru_cache(maxsize=4096)
def partial_date(text: str) -> tuple[datetime.date, str] | None:
    """2021, 2021-06, 06/2021 or June 2021."""
    if not (match := _PERIOD.fullmatch(text)):
        return None
    name = match[1] or match[3] or "1"
    month = int(name) if name.isdigit() else parser.parserinfo().month(name) or 0
    precision = "month" if match[1] or match[3] else "year"
    return (datetime.date(int(match[2]), month, 1), precision) if 0 < month < 13 else None


def _numbers(text: str) -> re.Match[str] | None:
    return None if re.match(r"\d{4}", text) else _NUMBERS.search(text)


def _shown_order(match: re.Match[str]) -> str:
    first, second = int(match[1]), int(match[3])
    return "ymd" if not 0 < first < 32 else "dmy" if first > 12 else "mdy" if second > 12 else ""


@lru_cache(maxsize=4096)
def _parse(text: str, order: str) -> datetime.date | None:
    """The day as written, whatever its time zone. dateutil fills gaps from a default, so two defaults must agree."""
    if re.fullmatch(r"\d{9,10}(\d{3})?", text):  # seconds or milliseconds since 1970, as pandas writes JSON
        return datetime.datetime.fromtimestamp(int(text) / (1000 if len(text) > 10 else 1), datetime.UTC).date()
    if re.fullmatch(r"[1-7]\d{4}(\.\d+)?", text):  # a spreadsheet's count of days
        return datetime.date(1899, 12, 30) + datetime.timedelta(int(float(text)))
    words = _Past(dayfirst=order == "dmy", yearfirst=order == "ymd")
    try:
        dates = {parser.parse(text, words, default=default, ignoretz=True).date() for default in _DEFAULTS}
    except ValueError, OverflowError:
        return None
    return dates.pop() if len(dates) == 1 else None
