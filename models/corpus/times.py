"""Dates in a text, and what "last year" or "on Monday" means on the day of its document."""

import datetime
import re
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from kgplatform.models.corpus.grammar import TIMES, verb_above
from kgplatform.models.corpus.words import Dated, Parse, Word

MONTHS = "january february march april may june july august september october november december".split()
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_COUNTS = "no one two three four five six seven eight nine ten eleven twelve".split()
_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|(?:{'|'.join(month[:3] for month in MONTHS)}|sept)\.?)"
_DAY = r"(\d{1,2})(?:st|nd|rd|th)?"
CALENDAR = re.compile(
    rf"\b(?:(?:{_DAY}(?: of)? )?{_MONTH}(?: {_DAY}\b)?(?:(?: ?,| of)? (?P<year>\d{{4}}))?|(?P<alone>[12]\d{{3}}))(?!\w)"
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_VAGUE = re.compile(
    r"^(?:(?:earl|lat)(?:y|ier|e|er)|mid|the|just|only|(?:mon|tues|wednes|thurs|fri|satur|sun)day,)[ -]+"
    r"| (?:morning|afternoon|evening)$"
)
_STEPS = {"last": -1, "this": 0, "next": 1}
_DAYS = {"yesterday": -1, "last night": -1, "today": 0, "tonight": 0, "tomorrow": 1}


class Day(NamedTuple):
    """A document's date."""

    date: datetime.date
    precision: str | None  # "year" or "month", if it is no more exact


class Calendar:
    """Reads a document's sentences in order, and sets `Word.date`."""

    def __init__(self, day: Day | None) -> None:
        self._day = day
        self._elsewhen = False  # whether the text has turned to another year, to which "in May" may belong

    def read(self, parse: Parse) -> None:
        for word in parse.words:
            if word.label in TIMES or (word.tag == "CD" and word.head.lower == "in" and len(word.text) == 4):
                word.date = self._dated(word)
                word.label = word.label if word.label in TIMES or not word.date else "DATE"

    def _dated(self, word: Word) -> Dated | None:
        text = _VAGUE.sub("", _VAGUE.sub("", word.lower))
        if iso := absolute(text):
            self._elsewhen = not self._day or iso[:4] != str(self._day.date.year)
            return Dated(word.text, iso)
        if self._day and (found := self._relative(text, _direction(word))):
            date, size = found
            if size <= {"year": 4, "month": 7, None: 10}[self._day.precision]:
                month = f"{MONTHS[date.month - 1].title()} {date.year}"
                return Dated({4: str(date.year), 7: month, 10: f"{date.day} {month}"}[size], date.isoformat()[:size])
        named = CALENDAR.search(text) or text in _WEEKDAYS or re.search(r"\d0s|century", text)
        return Dated(word.text, None) if named else None

    def _relative(self, text: str, direction: int) -> tuple[datetime.date, int] | None:
        """A date, and how many characters of its ISO form are meant."""
        assert self._day
        today, (first, _, rest) = self._day.date, text.partition(" ")
        sizes = {"year": 4, "month": 7, "day": 10}
        if text in _DAYS and (direction or text != "today"):
            return today + datetime.timedelta(_DAYS[text]), 10
        if ago := re.fullmatch(r"(year|month|day)s? ago", rest):
            count = (
                int(first)
                if re.fullmatch(r"[0-9]{1,3}", first)
                else _COUNTS.index(first)
                if first in _COUNTS
                else first == "a"
            )
            rest, step = ago[1], -count if count else None
        else:
            step = _STEPS.get(first)
        if step is not None and rest in sizes and 1000 < today.year < 9000:
            return today + relativedelta(**{f"{rest}s": step}), sizes[rest]  # type: ignore[arg-type]
        if step:
            text, direction = rest, step
        if not direction or (self._elsewhen and not step) or self._day.precision == "year":
            return None
        if (name := text.removesuffix(" night")) in _WEEKDAYS:
            days = (_WEEKDAYS.index(name) - today.weekday()) * direction % 7 or 7 * bool(step)
            return today + datetime.timedelta(days * direction), 10
        for year in (today.year, today.year + direction):
            if iso := absolute(f"{text} {year}"):
                now = today.isoformat()[: len(iso)]
                if (iso == now and not step) or (iso != now and (iso > now) == (direction > 0)):
                    return datetime.date.fromisoformat(f"{iso}-01"[:10]), len(iso)
        return None


def absolute(text: str) -> str | None:
    """The ISO form of a date in lower case that has its year."""
    if _ISO.fullmatch(text):
        return text
    if not (match := CALENDAR.fullmatch(text)) or not (year := match["alone"] or match["year"]):
        return None
    if not match["month"]:
        return year
    month, day = [name[:3] for name in MONTHS].index(match["month"][:3]) + 1, match[1] or match[3]
    try:
        return datetime.date(int(year), month, int(day or 1)).isoformat()[: 10 if day else 7]
    except ValueError:
        return None


def _direction(word: Word) -> int:
    """-1 in a clause about the past, 1 in one about the future, and 0 if that is not clear."""
    if not (verb := verb_above(word)):
        return 0
    if verb.has({"will", "wo", "'ll", "shall"}):
        return 1
    auxiliaries = {aux.lower for aux in verb.all("aux", "auxpass")}
    past = auxiliaries <= {"was", "were", "had", "has", "have", "been", "did"} and (verb.tag == "VBD" or auxiliaries)
    return -1 if past and verb in (word.head, word.head.head) and not verb.child("xcomp") else 0
