"""A question on its way to its answers."""

from dataclasses import dataclass, field
from typing import NamedTuple

from kgplatform.answers.framing import Framed
from kgplatform.answers.records import Passage, Scope
from kgplatform.language.names import Span
from kgplatform.models.answers.candidates import Candidate
from kgplatform.models.answers.windows import Edit, Spelled, Window


class Prospect(NamedTuple):
    """A sentence that may be read."""

    passage: Passage
    known: list[Span]  # where it names what the question does
    features: dict[str, float]
    edits: list[Edit]  # what stored knowledge adds

    @property
    def is_whole(self) -> bool:
        """Whether it can be understood alone: it has what the question names, and not only a part of that."""
        return bool(self.known) and not 0 < self.features["names it"] < 1


@dataclass
class Inquiry:
    framed: Framed
    candidates: list[Candidate]  # at first, the graph's leads
    limit: int
    scope: Scope
    settled: list[Candidate] = field(default_factory=list)  # pairs that were read before
    asked: list[str] = field(default_factory=list)  # the question's lemmas, less those of its names
    prospects: list[Prospect] = field(default_factory=list)  # best first
    windows: list[Window] = field(default_factory=list)
    sentences: dict[int, tuple[Prospect, Spelled]] = field(default_factory=dict)  # those of the windows
