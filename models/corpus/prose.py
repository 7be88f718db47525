"""Cutting a text into paragraphs of running prose, headings and table rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from kgplatform.corpus.records import HEADING, ROW, Block
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.phrases import FUNCTION_WORDS
from kgplatform.models.corpus.cleaning import ENDS_SENTENCE, by_page, clean_lines, clean_words

MAX_SENTENCE = 5_000  # characters
UNPARSED = {HEADING: "headings", ROW: "table rows"}
TOO_LONG = f"sentences of over {MAX_SENTENCE:,} characters"
SPEAKER = re.compile(r"(?:\[?[\d:]{4,8}\]? )?((?:[A-Z][\w.'’-]+ ){0,3}[A-Z][\w'’-]+)(?: [(\[][^()]{1,40}[)\]])?: ")

_SECTION = 100_000
_WIDEST_WRAP = 100
_OPENERS = frozenset("A An The It In On This".split())
_BLANK_LINE = re.compile(r"\n\s*\n|\u2029")
_ITEM = re.compile(r"\s*(?:[•▪◦‣●■○➢►✓\uf0b7\uf0a7]\s*|(?:[-*+–—·]|\d{1,2}[.)]|\(?[a-z]\)|\([ivx\d]{1,4}\))\s+)")
_SENTENCE_END = re.compile(r"(?s).*[a-z0-9)]{3}[.!?][\"'”’)]*\s")
_FIGURE = re.compile(r"(?<!\S)[($£€+-]?\d[\d,./%)-]*(?!\S)")
_LETTER_STOP = re.compile(r"\b(\w+) [A-Z]\. (?=[A-Z]\w)")
_JOINING = frozenset("a an and as at by for from in its of on or that the to with".split())


def sections(blocks: Iterable[Block], whole: bool = False) -> list[list[Block]]:
    """A long document in pieces that can be parsed and stored one at a time. `whole` blocks stay as they are."""
    found: list[list[Block]] = [[]]
    size = 0
    for text, setting in blocks if whole else (page for block in blocks for page in by_page(block)):
        for piece in [text] if whole else _pieces(text):
            if size and size + len(piece) > _SECTION:
                found.append([])
                size = 0
            found[-1].append(Block(piece, setting))
            size += len(piece)
    return found


def _pieces(text: str) -> Iterator[str]:
    at = 0
    while len(text) - at > _SECTION:
        window = text[at : at + _SECTION]
        cut = window.rfind("\n\n") + 2 if "\n\n" in window else _last_sentence_end(window) or _SECTION
        yield window[:cut]
        at += cut
    yield text[at:]


def paragraphs(block: Block, lexicon: Lexicon, left_out: Counter[str]) -> Iterator[Block]:
    """Each on one line, cleaned, with single spaces. What is not parsed is counted by reason."""
    text, setting = block
    for lines in _BLANK_LINE.split(clean_lines(text, lexicon)):
        filled = [line for line in lines.split("\n") if line.strip()]
        for run in [filled] if setting.kind else _unwrap(filled, lexicon):
            for paragraph in _within_limit(clean_words(" ".join(" ".join(run).split())), left_out):
                if kind := setting.kind or _kind_of(paragraph, lexicon):
                    left_out[UNPARSED[kind]] += 1
                    yield Block(paragraph, setting._replace(kind=kind))
                else:
                    yield from (Block(part, setting) for part in _after_letters(paragraph, lexicon))


def _kind_of(paragraph: str, lexicon: Lexicon) -> str | None:
    words = paragraph.count(" ") + 1
    if _is_table(paragraph, words):
        return ROW
    if paragraph.isupper():  # a headline has no full stop, and is in the present
        stated = ENDS_SENTENCE.search(paragraph) and any(map(lexicon.is_finite, paragraph.lower().split()[1:]))
        return None if stated else HEADING
    return HEADING if words > 3 and _is_title(paragraph) else None


def _after_letters(paragraph: str, lexicon: Lexicon) -> Iterator[str]:
    """A letter after a thing's noun is no initial, and its full stop ends a sentence: "Model K. Pryor hired"."""
    at = 0
    for match in _LETTER_STOP.finditer(paragraph):
        noun, following = match[1].lower(), paragraph[match.end() : match.end() + 80].split()
        thing = (
            lexicon.nouns.get(noun, "person") not in ("person", "organization", "time") and noun not in FUNCTION_WORDS
        )
        earlier = paragraph[max(at, match.start() - 200) : match.start()].rpartition(". ")[2].split()
        if thing and noun not in lexicon.genders and all(any(map(lexicon.is_finite, w)) for w in (earlier, following)):
            yield paragraph[at : match.end() - 1]
            at = match.end()
    yield paragraph[at:]


def _unwrap(lines: list[str], lexicon: Lexicon) -> Iterator[list[str]]:
    """Lines run on, as hard-wrapped text does, except around a heading, a table's row, a list's item or a turn."""
    width, items = max(map(len, lines), default=0), sum(bool(_ITEM.match(line)) for line in lines)
    unpunctuated = len(lines) > 1 and not re.search(r"[.!?][\"'”’)]*\s*$", lines[-1])
    run: list[str] = []
    for line in lines:
        item = _ITEM.match(line)
        if run and (
            (item and (items > 1 or ENDS_SENTENCE.search(run[-1])))
            or (SPEAKER.match(line) and (SPEAKER.match(run[0]) or ENDS_SENTENCE.search(run[-1])))
            or _starts_anew(run, line, width)
            or (len(run) == 1 and unpunctuated and _is_clause(run[0], lexicon) and _is_clause(line, lexicon))
        ):
            yield run
            run = []
        run.append(line[item.end() :] if item and not run and line[item.end() :].strip() else line)
    if run:
        yield run


def _is_clause(line: str, lexicon: Lexicon) -> bool:
    """Whether a line could be a whole sentence, but for its full stop."""
    first, *middle, last = ["", *line.split()][bool(line.split()[1:]) :]
    closed = last not in FUNCTION_WORDS and not lexicon.is_finite(last) and last[-1] != ","
    return closed and not first.islower() and any(map(lexicon.is_finite, middle))


def _starts_anew(run: list[str], line: str, width: int) -> bool:
    previous = run[-1].rstrip()
    if line.lstrip()[0].islower():
        return False
    if ENDS_SENTENCE.search(previous):
        short = len(previous) < width * 0.6 and previous.split()[-1][:-1].islower() and previous[-1] not in ":;"
        return short or (line[0].isspace() and not previous[0].isspace())
    if previous.isupper() and not line.isupper():
        return len(run) == 1 or run[0].isupper()
    if len(run) > 1 or previous.split()[-1].lower() in _JOINING or previous.endswith(","):
        return False
    if _FIGURE.fullmatch(previous.split()[-1]) and _is_table(previous, len(previous.split())):
        return True
    # A line of capitalised words may be a title, or the first half of a name in wrapped text.
    opening = line.split()[0]
    fresh = width > _WIDEST_WRAP or opening in _OPENERS or opening in previous.split()
    return len(previous) < width / 3 or (fresh and len(previous) < width * 0.7 and _is_title(previous))


def _is_title(line: str) -> bool:
    return not ENDS_SENTENCE.search(line) and all(word in _JOINING or not word[0].islower() for word in line.split())


def _is_table(paragraph: str, words: int) -> bool:
    figures = len(_FIGURE.findall(paragraph))
    if ENDS_SENTENCE.search(paragraph):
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
