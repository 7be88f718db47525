"""The names, dates, amounts and references of a sentence, as the store keeps them."""

import re
from collections.abc import Iterator

from kgplatform.corpus.records import Argument, Naming
from kgplatform.language.entities import Spelling
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import MAX_NAME, NAME, NOUN, UNTYPED, Span, legal_form, name_key, name_words
from kgplatform.language.phrases import FUNCTION_WORDS
from kgplatform.models.corpus.arguments import Arguments
from kgplatform.models.corpus.circumstances import is_money
from kgplatform.models.corpus.forms import is_capitalised, titles_of_works
from kgplatform.models.corpus.naming import label_type
from kgplatform.models.corpus.times import absolute
from kgplatform.models.corpus.words import Parse, Referent, Word

_TOKEN = re.compile(r"\w+")
_CELL = re.compile(r"(?:^|\| )(?:[^|:]*: )?([^|]*[^| ])")
_LONGEST = 6  # words of a name that is looked for in a heading


class Namings:
    """Reads a document. A short form is kept once in it, which is enough to find its entity by."""

    def __init__(self, lexicon: Lexicon, title: str | None) -> None:
        self._lexicon, self._title = lexicon, title
        self._name = title
        self._shorts: set[tuple[str, str]] = set()
        self._known: dict[tuple[str, ...], Spelling] = {}

    def of(
        self, parse: Parse, arguments: Arguments, nouns: dict[Word, Argument], terms: dict[str, Referent]
    ) -> list[Naming]:
        found = []
        for word in (inner for outer in parse.words for inner in (outer, *(outer.aside.words if outer.aside else ()))):
            span = word.start if word.opening is None else word.opening, word.end
            if word.referent and word.referent.kind == NOUN and word.tag[:3] == "PRP":
                continue
            if referent := word.referent:
                shorts = [parse.text[slice(*span)], *self._core(referent.text)] * word.is_name
                shorts += (
                    [term for term in terms if term in word.bracket and term.lower() not in FUNCTION_WORDS]
                    if word.bracket
                    else []
                )
                for member in referent.members or (referent,):
                    keys = [name_key(short, NAME) for short in shorts if terms.get(short, member) == member]
                    found += self._named(member.spelling, span, keys + self._titled(member, word))
            elif word.date or word.label in ("QUANTITY", "PERCENT") or is_money(word):
                whole = word.dep not in ("nummod", "compound", "quantmod", "nmod") or word.date or word.label == "MONEY"
                if whole and (amount := arguments.of(word)) and amount.kind == NOUN:
                    found.append(Naming(Spelling(amount.text, amount.type, NOUN), span))
            elif word.tag[:2] == "JJ" and word.text[0].isupper() and (type_ := label_type(word)):
                found.append(Naming(Spelling(word.text, type_, NAME), span))
            elif (noun := nouns.get(word)) and " " in noun.text:
                found += [
                    n
                    for n in self._named(Spelling(noun.text, noun.type, NOUN), span, arguments.shorter(word))
                    if n.short
                ]
        spans = list(titles_of_works(parse.text, self._lexicon))
        if self._name and (
            match := re.search(rf"(?<!\w){re.escape(self._name)}(?!\w)", parse.text)
            if self._name in parse.text
            else None
        ):
            spans.append(match.span())
        for start, end in spans:
            key = name_key(text := parse.text[start:end], NAME)
            if not any(key in (naming.short, name_key(naming.name.text, naming.name.kind)) for naming in found):
                found += self._named(Spelling(text, UNTYPED, NAME), (start, end), [])
        return [naming for naming in found if len(naming.name.text) <= MAX_NAME]

    def _core(self, name: str) -> list[str]:
        """A person's name without the rank that was taken for part of it: "Pharaoh Ramesses II"."""
        words = name.split(" of ")[0].split()
        start = max((i + 1 for i, word in enumerate(words[:-1]) if word.lower() in self._lexicon.roles), default=0)
        rare = not self._lexicon.knows(words[start]) or words[start].lower() in self._lexicon.genders
        return [" ".join(words[start:])] * (rare and (start > 0 or " of " in name) and not legal_form(name))

    def _titled(self, referent: Referent, word: Word) -> list[str]:
        """The title is another name for the document's first subject, if they share a word."""
        if not self._title or word.dep not in ("nsubj", "nsubjpass") or referent.kind != NAME:
            return []
        title, self._title = self._title, None
        ours, its = name_words(referent.text), name_words(title)
        alike = 2 * len({*ours} & {*its}) >= len(its) and len(its) <= len(ours) + 1
        return [name_key(title, NAME)] * (alike and not any(self._lexicon.is_finite(w) for w in {*its} - {*ours}))

    def _named(self, name: Spelling, span: Span, shorts: list[str]) -> list[Naming]:
        own = name_key(name.text, name.kind)
        new = [
            short
            for short in dict.fromkeys(shorts)
            if short != own and (short, own) not in self._shorts and len(short) < 200
        ]
        self._shorts.update((short, own) for short in new)
        for key in (own, *new) if name.kind != NOUN else ():
            self._known.setdefault(tuple(_TOKEN.findall(key[5:])), name)
        return [Naming(name, span, short) for short in new] or [Naming(name, span)]

    def unparsed(self, text: str, row: bool) -> list[Naming]:
        """In a heading or a row: the names that the prose has; and in a row, each cell that is a name or a date."""
        found = list(self._cells(text)) if row and " | " in text else []
        tokens, at = list(_TOKEN.finditer(text)) if self._known else [], 0
        for i, token in enumerate(tokens):
            for size in (
                range(min(_LONGEST, len(tokens) - i), 0, -1) if token[0][0].isupper() and token.start() >= at else ()
            ):
                if name := self._known.get(tuple(other[0].lower() for other in tokens[i : i + size])):
                    at = tokens[i + size - 1].end()
                    if not any(start <= token.start() < end for _, (start, end), _ in found):
                        found.append(Naming(name, (token.start(), at)))
                    break
        return found

    def _cells(self, text: str) -> Iterator[Naming]:
        for match in _CELL.finditer(text):
            cell = match[1]
            if absolute(cell.lower()) and not cell.isdigit():
                yield Naming(Spelling(cell, "time", NOUN), match.span(1))
            elif cell[0].isupper() and is_capitalised(cell) and len(cell) < 200:
                known = self._known.get(name_words(cell))
                if known or " " in cell or cell.lower() in self._lexicon.others or not self._lexicon.knows(cell):
                    yield Naming(known or Spelling(cell, UNTYPED, NAME), match.span(1))
