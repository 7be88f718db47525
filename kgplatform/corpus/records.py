"""Documents and mentions: as records for the store, and as columns for the models."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kgplatform.language.entities import Spelling
from kgplatform.language.names import GIVEN, PRONOUN, UNTYPED, Span
from kgplatform.runtime.arrays import Array, mix
from kgplatform.runtime.ids import content_digest

MENTION_COLUMNS = ("fact", "subject", "relation", "object", "sentence", "wording", "start", "end")


HEADING, ROW = "heading", "row"  # the kinds of passage that are stored, and not parsed
type Cell = str | int | float | bool


class Setting(NamedTuple):
    """Where a sentence stands in its document."""

    kind: str | None = None  # None for prose
    page: int | None = None
    sheet: str | None = None
    speaker: str | None = None  # who "I" is, where the file says so; empty for someone other than the writer


class Block(NamedTuple):
    text: str
    setting: Setting = Setting()


class Document(NamedTuple):
    id: str
    text: str
    title: str | None = None
    source: str | None = None
    date: datetime.date | None = None
    place: str = ""  # file and line, for messages
    precision: str | None = None  # "year" or "month", if the date is only the first day of one
    columns: tuple[tuple[str, Cell], ...] = ()  # a row's other cells
    blocks: Sequence[Block] = ()  # the text in parts, if its file has structure


class Argument(NamedTuple):
    """One end of a mention: the name it goes by, and where its whole phrase stands in the sentence."""

    text: str
    type: str = UNTYPED
    kind: str = GIVEN
    span: Span | None = None


class Circumstances(NamedTuple):
    """When and where a mention's event took place, and for how much."""

    time: str | None = None
    time_iso: str | None = None  # 2011, 2011-03 or 2011-03-04
    place: str | None = None
    amount: str | None = None


class Naming(NamedTuple):
    """Words that name an entity or refer to it."""

    name: Spelling
    span: Span
    short: str | None = None  # the key of another name that the document has for it


class Mention(NamedTuple):
    subject: Argument
    relation: str
    object: Argument
    span: Span | None = None  # from the first to the last word of the relation's base
    phrase: str = ""  # the relation in the sentence's own words
    confidence: float | None = None  # None for the user's own triples
    circumstances: Circumstances = Circumstances()

    @property
    def resolved(self) -> bool:
        return PRONOUN not in (self.subject.kind, self.object.kind)


class Sentence(NamedTuple):
    """A sentence and what it states. A bare triple has no text; a row of triples may have its own date."""

    text: str | None
    mentions: list[Mention]
    date: datetime.date | None = None
    names: Sequence[Naming] = ()
    setting: Setting = Setting()


class Part(NamedTuple):
    """Consecutive sentences of one document, few enough for one transaction. Most documents have one part."""

    document: Document
    digest: str  # of the whole document and of how it was read
    number: int
    last: bool
    sentences: list[Sentence]
    rules: int | None = None  # the version of the extraction; None for the user's own triples


class TypedRelation(NamedTuple):
    id: int
    text: str
    subject_type: str
    object_type: str

    @property
    def types(self) -> tuple[str, str]:
        return self.subject_type, self.object_type


@dataclass(frozen=True)
class Corpus:
    """Every column has a row for each mention, and holds ids, except `start` and `end` (-1 with no sentence)."""

    relations: dict[int, TypedRelation]
    fact: Array
    subject: Array
    relation: Array
    object: Array
    sentence: Array
    wording: Array
    start: Array
    end: Array
    sentence_texts: Callable[[Sequence[int]], list[str | None]]  # fetched on demand: most are never needed
    entity_names: Callable[[Sequence[int]], list[str]]

    @classmethod
    def of(
        cls,
        relations: dict[int, TypedRelation],
        columns: dict[str, Array],
        sentence_texts: Callable[[Sequence[int]], list[str | None]],
        entity_names: Callable[[Sequence[int]], list[str]],
    ) -> Corpus:
        """Sort by content, so that the order of loading changes nothing, and count copies of a sentence once."""
        order = np.lexsort([columns[name] for name in ("sentence", "start", "wording", "fact")])
        fact, wording = columns["fact"][order], columns["wording"][order]
        first = np.ones(len(order), bool)
        first[1:] = (fact[1:] != fact[:-1]) | (wording[1:] != wording[:-1])
        kept = {name: columns[name][order[first]] for name in MENTION_COLUMNS}
        return cls(relations, **kept, sentence_texts=sentence_texts, entity_names=entity_names)

    @property
    def fingerprint(self) -> str:
        return content_digest(len(self.fact), mix(self.fact, self.wording, self.start, self.end).sum())

    def contexts(self, mentions: Array) -> list[tuple[str, int, int]]:
        """Each mention's sentence and the span of its relation. A bare triple is read as a sentence of its own."""
        ids, where = np.unique(self.sentence[mentions], return_inverse=True)
        texts = self.sentence_texts(ids.tolist())
        bare = mentions[self.start[mentions] < 0]
        entities = np.unique([self.subject[bare], self.object[bare]]).tolist()
        names = dict(zip(entities, self.entity_names(entities), strict=True))
        found = []
        for i, j in zip(mentions.tolist(), where.tolist(), strict=True):
            if (text := texts[j]) and self.start[i] >= 0:
                found.append((text, int(self.start[i]), int(self.end[i])))
            else:
                subject, relation = names[self.subject[i]], self.relations[self.relation[i]].text
                text = f"{subject} {relation} {names[self.object[i]]}"
                found.append((text, len(subject) + 1, len(subject) + 1 + len(relation)))
        return found


def pair_ids(one: Array, other: Array) -> Array:
    """The same for a pair of entity ids in either order."""
    return mix(np.minimum(one, other), np.maximum(one, other))
