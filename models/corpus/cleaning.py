"""Undoing what printing, quoting and copying do to a text."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from kgplatform.corpus.records import Block
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import tidy

ENDS_SENTENCE = re.compile(r"[.!?:;][\"'”’)]*\s*$")
_PAGE_NUMBER = re.compile(r"[-–—|\s]*(?:(?i:page |p\. ?)\d{1,4}|\d{1,3}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?[-–—|\s]*")
_PAGE_LINE = re.compile(r"(?im)^[ \t]*(?:page \d{1,4}(?: of \d{1,4})?|[-–—] \d{1,4} [-–—])[ \t]*$")
_FIRST_END = re.compile(r"[a-z\d)]{2}[.!?][\"'”’)]*(?=\s|$)")
_MARGIN = 2  # the lines at each end of a page that may be a running head or foot
_CUE = re.compile(r"(?m)\n*^(?:\S+\n)?[\d:]{5,8}[,.]\d{3} --> [\d:]{5,8}[,.]\d{3}.*|\AWEBVTT.*")
_CUE_TAG = re.compile(r"</?(?:[ibu]|font|c|v)\b[^<>]*>")
_QUOTE_MARKS = re.compile(r"(?: {0,3}> ?)*")
_LINE_NUMBER = re.compile(r" {0,6}(\d{1,3})(?:[ \t]+|$)")
_BROKEN_WORD = re.compile(r"(?<!\w)(\w+)([-‐\xad])[ \t]*\n\s*(\w+)")
_GARBLED = re.compile(r"[ÂÃâï\x80-\x9fﬀ-ﬆ]|&#?\w{2,8};")
_NOTE_MARK = re.compile(
    r"(?<=\S) ?\[(?:\^?[1-9]\d{0,2}(?:[,;–-] ?\d{1,3})*|\^\w+|[a-z]|n(?:ote|b)? ?\d+|[a-z ]+ needed|edit|\w+\?)\](?!\w)"
    r"|(?:(?<=[^\W\d]{3})|(?<=[.,;:)”\"]))[¹²³⁰⁴-⁹]+(?:[,˒⁻][¹²³⁰⁴-⁹]+)*|(?<=\S)[†‡®™℠]"
    r"|(?<=[a-z]{4}[.,])\d{1,3}(?:[,–]\d{1,3})*(?= [A-Z]|$)"
)
_MAY_BE_MARKED = re.compile(r"[\[¹²³⁰⁴-⁹†‡®™℠]|[.,!?][\dA-Z]")  # a first look is ten times as quick
_MAY_BE_CONTRACTED = re.compile(r"[sdoeatSDOEAT][nN][`´‘ ]?[tT]\b")
_RUN_ON = re.compile(r"(?<!\S)([\w'’\"“(-]*[a-z\d)]{2}[.!?])(?=(?!Com\b|Net\b|Org\b)[A-Z][a-z]*,? \w)")
_CONTRACTION = re.compile(r"(?i)\b(did|does|do|is|was|were|are|has|have|had|could|would|should|must)n[`´‘ ]?t\b")
_MODAL = re.compile(r"\b(ca|wo)n(?:[`´‘]t|t(?= (?!to\b|of\b)[a-z]))\b")


def by_page(block: Block) -> Iterator[Block]:
    """A block for each page, without running heads and page numbers. A cut sentence stays on its first page."""
    pages = [page.strip("\n").split("\n") for page in block.text.split("\f")]
    if len(pages) == 1:
        yield block
        return
    edges = [{_shape(lines[i]) for i in _margins(lines)} for lines in pages]
    counts = Counter(shape for page in edges for shape in page)
    running = {shape for shape, count in counts.items() if count >= max(2, sum(map(bool, edges)) // 3)}
    held, first = "", 1
    for number, lines in enumerate(pages, 1):
        furniture = {i for i in _margins(lines) if _is_furniture(lines[i], running)}
        text = "\n".join(line for i, line in enumerate(lines) if i not in furniture).strip("\n")
        if held and not text.strip():
            continue
        if _is_cut(held) and (end := _FIRST_END.search(text, 0, 2_000)):
            held, text = f"{held.rstrip()}\n{text[: end.end()].lstrip()}", text[end.end() :].lstrip(" ")
        if held:
            yield Block(held, block.setting._replace(page=first))
        held, first = text, number
    yield Block(held, block.setting._replace(page=first))


def _margins(lines: list[str]) -> set[int]:
    filled = [i for i, line in enumerate(lines) if line.strip()]
    return {*filled[:_MARGIN], *filled[-_MARGIN:]}


def _shape(line: str) -> str:
    """Without a page number at either end. Rows of figures look alike from page to page, and so keep theirs."""
    words = " ".join(line.split())
    return (
        re.sub(r"(?i)^\d+\b|\b\d+( of \d+)?$|\bpage \d+", "0", words)
        if len(re.findall(r"[^\W\d]{2,}", words)) > 1
        else words
    )


def _is_furniture(line: str, running: set[str]) -> bool:
    repeated = _shape(line) in running and not re.search(r" [a-z]+ .*\.$", line)  # a sentence may recur
    return bool(repeated or _PAGE_NUMBER.fullmatch(line))


def _is_cut(text: str) -> bool:
    last = text.rstrip().rpartition("\n")[2]
    return not ENDS_SENTENCE.search(last) and (sum(word.islower() for word in last.split()) > 2 or last.endswith("-"))


def clean_lines(text: str, lexicon: Lexicon) -> str:
    """Without subtitle cues, quotation marks of mail, page and line numbers, and hyphenation."""
    if "\n" not in text:
        return text.removeprefix("> ")
    if " --> " in text and _CUE.search(text):
        text = _CUE_TAG.sub("", _CUE.sub("", text))
    first, *pages = _PAGE_LINE.split(text)
    for page in pages:
        first = first.rstrip() + ("\n" if _is_cut(first[-500:]) else "\n\n") + page.lstrip()
    lines = first.split("\n")
    if ">" in text:
        quoted = groupby(lines, key=lambda line: _marks(line).count(">"))
        lines = [line[len(_marks(line)) :] for _, same in quoted for line in (*same, "")]
    text = "\n".join(_without_numbers(lines))
    return _BROKEN_WORD.sub(partial(_mend, lexicon), text) if re.search(r"[-‐\xad][ \t]*\n", text) else text


def _marks(line: str) -> str:
    marks = _QUOTE_MARKS.match(line)
    return marks[0] if marks else ""


def _without_numbers(lines: list[str]) -> list[str]:
    """Line numbers count up by one, beside text that runs on from line to line."""
    numbered = [(i, match) for i, line in enumerate(lines) if (match := _LINE_NUMBER.match(line))]
    dropped = set()
    for _, group in groupby(enumerate(numbered), key=lambda row: int(row[1][1][1]) - row[0]):
        run = [(i, lines[i][match.end() :]) for _, (i, match) in group]
        close = run[-1][0] - run[0][0] < 2 * len(run)
        if len(run) > 1 and close and any(_is_cut(line) and not line[-1].isdigit() for _, line in run):
            dropped |= {i for i in range(run[0][0], run[-1][0]) if not lines[i].strip()}  # double spacing
            for i, line in run:
                lines[i] = line
    return [line for i, line in enumerate(lines) if i not in dropped]


def _mend(lexicon: Lexicon, match: re.Match[str]) -> str:
    """The hyphen stays only in what is a compound: "well-known", "Coca-Cola"."""
    start, hyphen, end = match.groups()
    if end in ("and", "or") and not lexicon.knows(start + end):
        return f"{start}- {end}"
    whole = hyphen == "\xad" or lexicon.knows(start + end)
    if not whole and end.islower() and (start + end).isalpha():
        around = match.string[max(match.start() - 5_000, 0) : match.end() + 5_000]
        compound = f"{start}-{end}" in around or (lexicon.knows(start) and lexicon.knows(end) and len(end) > 3)
        whole = start + end in around or not compound
    return start + end if whole else f"{start}-{end}"


def clean_words(text: str) -> str:
    """Without escapes, wrong decodings, ligatures, invisible characters and the marks of notes and trade marks."""
    if _GARBLED.search(text):
        from ftfy import fix_encoding, fixes

        text = fixes.fix_latin_ligatures(fix_encoding(fixes.unescape_html(fixes.unescape_html(text))))
    text = tidy(text)
    if _MAY_BE_MARKED.search(text):
        text = _RUN_ON.sub(r"\1 ", _NOTE_MARK.sub("", text))
    return _MODAL.sub(r"\1n't", _CONTRACTION.sub(r"\1n't", text)) if _MAY_BE_CONTRACTED.search(text) else text
