"""The records that pass between loaders, models and the store."""

import datetime
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

# The kinds of argument. All but PRONOUN are stored on mentions.
NAME = "name"  # a proper name found in text
NOUN = "noun"  # a common noun, adjective, amount or date
GIVEN = "given"  # a name from the user's own triples
PRONOUN = "pronoun"  # a reference with no certain antecedent

UNTYPED = "thing"
MAX_NAME = 2_000  # characters of a relation, an id or a name found in text, which always fit a range index
RANGE_INDEX_BYTES = 8_100  # the longest string that Neo4j's range index holds, less a margin
MAX_GIVEN_BYTES = 32_000  # of a name in the user's own triples; the same for its text index

_MOST_COLUMNS = 20

FORMATS = ("text", "markdown", "html", "csv", "json", "parquet")

TABLES = {
    "facts": "the stated facts, with their counts, dates and scores",
    "predictions": "the predicted links, with their evidence",
    "entailments": "the edges of an entailment graph",
    "mentions": "every mention, with its sentence, spans, types and split",
    "entities": "the entities, with their types",
    "relations": "the typed relations, with their counts",
    "documents": "the documents' ids, titles, sources and dates",
    "sentences": "the stored sentences",
    "knowledge": "the lexical knowledge between concepts",
    "concepts": "the concepts",
}

type Span = tuple[int, int]


@dataclass(frozen=True)
class Reading:
    """How to read files. The defaults suit any file that is not ambiguous."""

    format: str | None = None  # one of FORMATS; by default, told from the file's name
    encoding: str = "utf-8-sig"
    text_column: str = "text"
    day_first: bool | None = None  # whether 01/02/2024 is in February


class Document(NamedTuple):
    id: str
    text: str
    title: str | None = None
    source: str | None = None
    date: datetime.date | None = None
    place: str = ""  # file and line, for messages


class Argument(NamedTuple):
    """One end of a mention: the name it goes by, and where its whole phrase stands in the sentence."""

    text: str
    type: str = UNTYPED
    kind: str = GIVEN
    span: Span | None = None


class Mention(NamedTuple):
    subject: Argument
    relation: str
    object: Argument
    span: Span | None = None  # from the first to the last word of the relation's base
    phrase: str = ""  # the relation in the sentence's own words

    @property
    def resolved(self) -> bool:
        return PRONOUN not in (self.subject.kind, self.object.kind)


class Sentence(NamedTuple):
    """A sentence and what it states. A bare triple has no text; a row of triples may have its own date."""

    text: str | None
    mentions: list[Mention]
    date: datetime.date | None = None


class Part(NamedTuple):
    """Consecutive sentences of one document, few enough for one transaction. Most documents have one part."""

    document: Document
    digest: str  # of the whole document and of how it was read
    number: int
    last: bool
    sentences: list[Sentence]


class Entailment(NamedTuple):
    """An edge between two relation ids. If `reversed`, premise(x, y) entails hypothesis(y, x)."""

    premise: int
    hypothesis: int
    reversed: bool
    score: float
    local: float | None = None
    nli: float | None = None
    global_: float | None = None


@dataclass
class Skipped:
    """What a reader left out: a count for each reason, and the first few places."""

    counts: Counter[str] = field(default_factory=Counter)
    places: dict[str, list[str]] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)  # that were not read, each with its first file

    def add(self, reason: str, place: str, count: int = 1) -> None:
        self.counts[reason] += count
        places = self.places.setdefault(reason, [])
        if len(places) < 3 and place not in places:
            places.append(place)

    def total(self) -> int:
        return self.counts.total()

    def summary(self) -> str:
        return "; ".join(self.lines()) or "the input is empty"

    def lines(self) -> list[str]:
        lines = [f"{count:,} x {why} ({', '.join(self.places[why])})" for why, count in self.counts.most_common()]
        for file in list(dict.fromkeys(self.columns.values()))[:3]:
            names = sorted(name for name, first in self.columns.items() if first == file)
            more = f" and {len(names) - _MOST_COLUMNS:,} more" if len(names) > _MOST_COLUMNS else ""
            lines.append(f"columns that are not stored: {', '.join(names[:_MOST_COLUMNS])}{more} ({file})")
        return lines
