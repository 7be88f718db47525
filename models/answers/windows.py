"""Sentences of one document as the models read them: in order, with references spelled out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kgplatform.answers.records import Passage
from kgplatform.language.names import Span, name_words
from kgplatform.runtime.arrays import Array

_POSSESSIVES = frozenset("his its their our my".split())


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    knowledge: tuple[str, ...] = ()  # the stored rows that allow it
    term: str = ""  # the question's word that it brings in


class Spelled(NamedTuple):
    passage: Passage
    text: str
    origins: Array  # [2, characters]: where each one's source starts and ends in the passage
    edits: list[Edit]

    def within(self, span: Span) -> Span:
        """Where a span of the passage stands in the text."""
        inside = np.flatnonzero((self.origins[1] > span[0]) & (self.origins[0] < span[1])).tolist()
        return (inside[0], inside[-1] + 1) if inside else (0, 0)

    def words(self, span: Span) -> str:
        return self.text[slice(*self.within(span))].removesuffix("'s")


def spelled(passage: Passage, edits: Iterable[Edit]) -> Spelled:
    """Of edits that overlap, the one that starts first is made."""
    pieces, origins, made, at = [], [], [], 0
    for edit in [*sorted(edits), Edit(len(passage.text), len(passage.text), "")]:
        if edit.start >= at:
            pieces += [passage.text[at : edit.start], edit.text]
            origins += [
                np.arange(at, edit.start) + np.arange(2)[:, None],
                np.tile([[edit.start], [edit.end]], len(edit.text)),
            ]
            made.append(edit)
            at = edit.end
    return Spelled(passage, "".join(pieces), np.hstack(origins), made[:-1])


def references(passage: Passage, asked: Mapping[int, str]) -> Iterator[Edit]:
    """Names for pronouns and "the company". An entity that is `asked` about is called as the question calls it."""
    spans: dict[Span, list[str]] = {}
    for named in passage.names:
        written, name = passage.text[named.start : named.end], asked.get(named.entity, named.spelling)
        refers = written.islower() or len(written) < 6 or named.entity in asked
        shortened = not written.islower() and {*name_words(written)} & {*name_words(name)}
        heads = written.islower() and name.rpartition(" ")[2] in passage.text[named.end : named.end + len(name)]
        if (
            refers
            and not heads
            and name != name.lower()
            and named.type != "time"
            and not shortened
            and written != name.lower()
        ):
            spans.setdefault((named.start, named.end), []).append(name)
    for (start, end), names in spans.items():
        written, article = passage.text[start:end].lower(), passage.text[max(start - 4, 0) : start].lower() == "the "
        owns = written in _POSSESSIVES or (written == "her" and passage.text[end + 1 : end + 2].isalpha())
        yield Edit(
            start - 4 * (article and passage.text[start].islower()),
            end,
            " and ".join(dict.fromkeys(names)) + "'s" * owns,
        )


class Window(NamedTuple):
    sentences: Sequence[Spelled]

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    def places(self, offsets: Array) -> Array:
        """[3, tokens]: for offsets into the text, the sentence, and the start and end in its passage."""
        each = [
            np.pad(np.vstack([np.full(len(s.text), i), s.origins]), ((0, 0), (0, 1)), "edge")
            for i, s in enumerate(self.sentences)
        ]
        table = np.hstack(each)
        return np.vstack([table[:2, offsets[:, 0]], table[2, np.maximum(offsets[:, 1] - 1, offsets[:, 0])]])
