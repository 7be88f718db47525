"""Names, tickers and brackets, hidden from the parser.

A small parser mistakes angle brackets, and splits "Cable and Wireless Plc" in two. So each name that is certain from
its form is parsed as one familiar word. Tickers and the brackets after a name are taken out,
and offsets lead back to the text as it was.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import Span
from kgplatform.models.corpus.forms import formed_names

_STAND_INS = ("Microsoft", "Boeing", "Toyota", "Intel")
_FORM = (
    r"(?:Inc(?:orporated)?|Corp(?:oration)?|Cos?|Ltd|Plc|PLC|LLC|LLP|L\.?P|"
    r"AG|S\.?A|N\.?V|B\.?V|AB|S\.?p\.?A|GmbH|Pty|A/S)"
)
_WORD = r"(?:[A-Z]|\d+[A-Z])[\w'’&./-]*"
_LINK = r"(?: (?:and|&|of|de|du|des|di|der|van|von|et|la|y))*"
_COMPANY = re.compile(
    rf"(?<![\w'’&./-])(?:{_WORD}{_LINK} ){{0,7}}?{_WORD}(?: \([A-Z][\w. ]*\))?(?: and| &)?(?:,? {_FORM}\b\.?)+(?![\w-])"
    r"(?: of (?:America|Canada|Australia))?"
)
_HAS_FORM = re.compile(rf" {_FORM}\b")
_BRACKETS = re.compile(r" ?<([^<>]{1,90})>|(?<=\w) \((?:NYSE|NASDAQ|Nasdaq|AMEX|LSE|TSX): ?[\w.]+\)")
_REGION = re.compile(r"(?: [A-Z][a-z]+){1,2}(?= [a-z])")
_ASIDE = re.compile(  # after a name, and no clause
    r"(?<=[\w.\"”]) \((?:born|n[ée]e|died|[bcd]\.|here\w+|collectively|together"
    r"|the(?= [\"“])|an?(?= [\"“])|[^a-z()]|(?=[^()]*\d{4} ?[-–—]))"
    r"(?:[^()]|\([^()]*\)){0,300}\)(?!\w)"
)
_TICKER = re.compile(r"[A-Z0-9]{1,6}([.\-/ ][A-Za-z]{1,3})?\.?")
_OPENERS = frozenset(
    "a an the and but or if when while after before since although though as at by for from in on of to with under "
    "today yesterday earlier later separately meanwhile however also both neither either that this when monday "
    "tuesday wednesday thursday friday saturday sunday "
    "chairman president".split()
)
_TAKES_OF = frozenset("bank co corp company bancorp society university house stores mutual trust".split())
_ABBREVIATIONS = frozenset("st mr dr bros intl mfg mt ft".split())
_PLURAL_AGREEMENT = re.compile(r" (have|are|were|both|jointly|(said|announced)( that)? (they|their))\b")


class Masking(NamedTuple):
    span: Span
    name: str = ""  # none for what is taken out
    label: str = "COMPANY"


@dataclass
class Masked:
    """The text to parse, and for each change the offsets where it ends there and in the original."""

    text: str = ""
    ends: list[int] = field(default_factory=list)
    shifts: list[int] = field(default_factory=list)
    names: dict[int, Masking] = field(default_factory=dict)  # by the start of the stand-in
    brackets: dict[int, Span] = field(default_factory=dict)  # by the end of the word before

    def original(self, offset: int) -> int:
        """Where the character at this offset stands in the original."""
        index = bisect_right(self.ends, offset)
        return offset + (self.shifts[index - 1] if index else 0)


def mask(paragraph: str, lexicon: Lexicon, title: str | None = None) -> Masked:
    masked, pieces, at, length = Masked(), [], 0, 0
    names = (Masking(span, paragraph[slice(*span)], label) for span, label in formed_names(paragraph, lexicon, title))
    changes = [*_changes(paragraph), *names, *(Masking(match.span(), label="") for match in _ASIDE.finditer(paragraph))]
    for change in sorted(changes, key=lambda change: (change.span[0], -change.span[1])):
        (start, end), name, label = change
        if start < at:
            continue
        pieces.append(paragraph[at:start])
        length += start - at
        if name:
            masked.names[length] = change
            pieces.append(_STAND_INS[len(masked.names) % len(_STAND_INS)])
            length += len(pieces[-1])
        elif not label:
            masked.brackets[start] = (start + 2, end - 1)
        masked.ends.append(length)
        masked.shifts.append(end - length)
        at = end
    masked.text = "".join(pieces) + paragraph[at:]
    return masked


def _changes(paragraph: str) -> Iterator[Masking]:
    """The places of tickers, with no name, and of names."""
    for match in _BRACKETS.finditer(paragraph):
        inner = (match[1] or "").strip()
        before = paragraph[max(match.start() - 40, 0) : match.start()].rpartition(" ")[2]
        after_name = before[-1:] not in ",;:" and not before.islower() and before.rstrip(".").lower() not in _OPENERS
        if not inner or (_TICKER.fullmatch(inner) and after_name):
            yield Masking(match.span())
        elif not inner[0].islower() and inner[0].isalnum():
            yield Masking((match.start(1) - 1, match.end()), inner)
    if _HAS_FORM.search(paragraph):
        for match in _COMPANY.finditer(paragraph):
            start, end = _name_start(match, paragraph), match.end()
            if (
                paragraph[end - 1] == "."
                and not _is_subject(paragraph, start, end)
                and re.match(r"$|[\"”]| [A-Z\"“]", paragraph[end : end + 2])
            ):
                end -= 1  # the sentence needs that full stop
            elif _is_subject(paragraph, start, end) and (region := _REGION.match(paragraph, end)):
                end = region.end()
            if " " in paragraph[start:end]:
                yield Masking((start, end), paragraph[start:end])


def _is_subject(paragraph: str, start: int, end: int) -> bool:
    """Whether a name that opens its sentence goes on after its legal form, as no sentence is a name alone."""
    opens = not start or paragraph[max(start - 2, 0)] in ".!?"
    return opens and bool(_REGION.match(paragraph, end))


def _name_start(match: re.Match[str], paragraph: str) -> int:
    """Capitalised words before a legal form need not all be the name: "When Smith of Acme Corp"."""
    words = match[0].split(" ")
    first = 0
    for i, word in enumerate(words[:-1]):
        bare = word.lower().rstrip(".")
        ends_sentence = word.endswith(".") and "." not in bare and len(bare) > 1 and bare not in _ABBREVIATIONS
        if word == "of":
            apart = words[i - 1].lower() not in _TAKES_OF
        elif word == "and":
            named_before = " ".join(words[first:i]) in paragraph[: match.start()]
            two_names = i - first > 1 and len(words) - i > 3
            apart = i < len(words) - 2 and bool(
                named_before or two_names or _PLURAL_AGREEMENT.match(paragraph, match.end())
            )
        else:
            owner = word.endswith(("'s", "’s", "s'", "s’")) and i < len(words) - 2
            apart = i < len(words) - 2 and (ends_sentence or owner or word.endswith("-based"))
            apart = apart or (i == first and bare in _OPENERS and (i < len(words) - 2 or len(bare) < 4))
        if apart:
            first = i + 1
    return match.start() + sum(len(word) + 1 for word in words[:first])
