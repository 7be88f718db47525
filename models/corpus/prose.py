"""Cutting a text into paragraphs of running prose, and leaving out what is not prose."""

import re
from collections import Counter
from collections.abc import Iterator

MAX_SENTENCE = 5_000  # characters
HEADING = "headings"
TABLE = "table rows"
TOO_LONG = f"sentences of over {MAX_SENTENCE:,} characters"

_SECTION = 100_000
_WIDEST_WRAP = 100
_OPENERS = frozenset("A An The It In On This".split())
_BLANK_LINE = re.compile(r"\n\s*\n|\u2029|\f")
_ITEM = re.compile(r"\s*([-*•–]|\d{1,2}[.)])\s+")
_SENTENCE_END = re.compile(r"(?s).*[a-z0-9)]{3}[.!?][\"'”’)]*\s")
_ENDS_SENTENCE = re.compile(r"[.!?:;][\"'”’)]*\s*$")
_FIGURE = re.compile(r"(?<!\S)[($£€+-]?\d[\d,./%)-]*(?!\S)")
_JOINING = frozenset("a an and as at by for from in its of on or that the to with".split())


def sections(text: str) -> list[str]:
    """A long text in pieces that can be parsed and stored one at a time."""
    pieces, at = [], 0
    while len(text) - at > _SECTION:
        window = text[at : at + _SECTION]
        cut = window.rfind("\n\n") + 2 if "\n\n" in window else _last_sentence_end(window) or _SECTION
        pieces.append(window[:cut])
        at += cut
    return [*pieces, text[at:]]


def paragraphs(text: str, left_out: Counter[str]) -> Iterator[str]:
    """Each paragraph on one line, with single spaces. What is left out is counted by reason."""
    for block in _BLANK_LINE.split(text):
        for lines in _unwrap([line for line in block.split("\n") if line.strip()]):
            for paragraph in _within_limit(" ".join(" ".join(lines).split()), left_out):
                words = paragraph.count(" ") + 1
                if _is_table(paragraph, words):
                    left_out[TABLE] += 1
                elif paragraph.isupper() or (words > 3 and _is_title(paragraph)):
                    left_out[HEADING] += 1
                else:
                    yield paragraph


def _unwrap(lines: list[str]) -> Iterator[list[str]]:
    """Lines run on, as hard-wrapped text does, except after a heading and before an indent or a list item."""
    width = max(map(len, lines), default=0)
    run: list[str] = []
    for line in lines:
        item = _ITEM.match(line)
        if run and (
            _starts_anew(run, line, width) or (item and (_ENDS_SENTENCE.search(run[-1]) or _ITEM.match(lines[0])))
        ):
            yield run
            run = []
        run.append(line[item.end() :] if item and not run else line)
    if run:
        yield run


def _starts_anew(run: list[str], line: str, width: int) -> bool:
    previous = run[-1].rstrip()
    if line.lstrip()[0].islower() or not previous:
        return False
    if _ENDS_SENTENCE.search(previous):
        return line[0].isspace() and not previous[0].isspace()
    if previous.isupper() and not line.isupper():
        return len(run) == 1 or run[0].isupper()
    if len(run) > 1 or previous.split()[-1].lower() in _JOINING or previous.endswith(","):
        return False
    # A line of capitalised words may be a title, or the first half of a name in wrapped text.
    opening = line.split()[0]
    fresh = width > _WIDEST_WRAP or opening in _OPENERS or opening in previous.split()
    return len(previous) < width / 3 or (fresh and len(previous) < width * 0.7 and _is_title(previous))


def _is_title(line: str) -> bool:
    return not _ENDS_SENTENCE.search(line) and all(word in _JOINING or not word[0].islower() for word in line.split())


def _is_table(paragraph: str, words: int) -> bool:
    figures = len(_FIGURE.findall(paragraph))
    if _ENDS_SENTENCE.search(paragraph):
        return words > 12 and figures > 0.45 * words
    return (figures > 1 and (figures > 0.3 * words or " vs " in paragraph)) or paragraph.count(" | ") > 1


def _within_limit(paragraph: str, left_out: Counter[str]) -> Iterator[str]:
    at = 0
    while len(paragraph) - at > MAX_SENTENCE:
        if cut := _last_sentence_end(paragraph[at : at + MAX_SENTENCE]):
            yield paragraph[at : at + cut - 1]
            at += cut
        else:
            left_out[TOO_LONG] += 1
            end = re.compile(r"[.!?][\"'”’)]*\s").search(paragraph, at + MAX_SENTENCE - 1)
            at = end.end() if end else len(paragraph)
    if at < len(paragraph):
        yield paragraph[at:]


def _last_sentence_end(text: str) -> int:
    match = _SENTENCE_END.match(text)
    return match.end() if match else 0
