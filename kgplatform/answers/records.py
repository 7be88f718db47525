"""Answers, and the stored sentences that they are read from."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kgplatform.language.names import Span
from kgplatform.runtime.tabular import Tabular

STATED, ENTAILED, PREDICTED = KINDS = ("stated", "entailed", "predicted")
SUPPORTED, REFUTED, UNKNOWN = VERDICTS = ("supported", "refuted", "unknown")
YES, NO = "yes", "no"
STAKE = "stake"  # in place of a marker: what is said of a minority stake
LONGEST_QUESTION = 2_000  # characters


class Answer(NamedTuple):
    subject: str
    relation: str  # in `hedged`, with its marker
    object: str
    kind: str  # one of KINDS
    score: float  # the probability that it is right
    evidence: str  # the sentence
    date: datetime.date | None
    document: str
    stated: str  # the relation that the sentence states, if one was extracted
    date_precision: str | None = None  # "year" or "month", if the document's date is no more exact
    page: int | None = None
    answer: str = ""  # what stands for "?" or for the question word; or else "yes" or "no"
    ended: bool = False  # whether the text says that it no longer holds
    span: Span | None = None  # of the answer in the evidence
    knowledge: tuple[str, ...] = ()  # the stored rows that it rests on
    via: tuple[Answer, ...] = ()  # what told whom a description in the question means


class Hit(NamedTuple):
    """A sentence that is near to a text."""

    text: str
    score: float  # orders the sentences of one search
    date: datetime.date | None
    document: str
    date_precision: str | None
    page: int | None


@dataclass
class Answers(Tabular):
    rows: list[Answer] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # unknown names and relations, with near matches
    hedged: list[Answer] = field(default_factory=list)  # what the text only plans, hedges, requires or denies
    passages: list[Hit] = field(default_factory=list)  # with no rows, the nearest sentences
    question: str = ""
    explanation: Explanation | None = None

    def _table(self) -> Iterable[dict[str, Any]]:
        return ({"question": self.question, **row._asdict()} for row in self.rows)

    def _columns(self) -> list[str]:
        return ["question", "answer", "score", *(name for name in Answer._fields if name not in ("answer", "score"))]


@dataclass
class Verdict(Tabular):
    claim: str
    verdict: str  # one of VERDICTS
    score: float  # the probability that the verdict is right
    supporting: list[Answer] = field(default_factory=list)  # a row for each sentence, the surest first
    refuting: list[Answer] = field(default_factory=list)
    hedged: list[Answer] = field(default_factory=list)
    passages: list[Hit] = field(default_factory=list)  # with no verdict, the nearest sentences
    notes: list[str] = field(default_factory=list)

    def _table(self) -> Iterable[dict[str, Any]]:
        sides = {"supporting": self.supporting, "refuting": self.refuting, "hedged": self.hedged}
        said = {side: [row.evidence for row in rows] for side, rows in sides.items()}
        return [{"claim": self.claim, "verdict": self.verdict, "score": self.score, **said}]


class Binding(NamedTuple):
    """One way to make all the triples of a join true."""

    values: dict[str, str]  # by variable, without its "?"
    score: float  # the product of the hops'
    hops: tuple[Answer, ...]


@dataclass
class Joined(Tabular):
    rows: list[Binding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def _table(self) -> Iterable[dict[str, Any]]:
        return ({**row.values, "score": row.score, "evidence": [hop.evidence for hop in row.hops]} for row in self.rows)


class Weighed(NamedTuple):
    answer: str
    score: float
    marker: str
    statement: str  # what the NLI model judged, if it did
    evidence: str


class Explanation(NamedTuple):
    statement: str  # the frame
    question: str  # as the reader got it
    names: list[str]
    passages: list[str]  # as the reader got them
    candidates: list[Weighed]


class Scope(NamedTuple):
    """Which documents may answer."""

    since: datetime.date | None = None
    until: datetime.date | None = None
    source: str | None = None
    where: tuple[tuple[str, str], ...] = ()
    document: str | None = None


class Named(NamedTuple):
    """Words of a sentence that name an entity or refer to it."""

    start: int
    end: int
    spelling: str  # the name that they stand for in their document
    type: str
    entity: int
    name: str  # the entity's own


class Passage(NamedTuple):
    """A stored sentence."""

    id: int
    text: str
    position: int
    document: str
    date: datetime.date | None = None
    date_precision: str | None = None
    page: int | None = None
    kind: str | None = None
    names: tuple[Named, ...] = ()

    def hit(self, score: float) -> Hit:
        return Hit(self.text, score, self.date, self.document, self.date_precision, self.page)


class Gold(NamedTuple):
    """A question with its right answers. Each entity is a list of spellings."""

    english: str | None
    triple: tuple[str, str, str] | None
    document: str | None
    answers: list[list[str]]
    ignore: list[list[str]]  # neither right nor wrong
