"""The words of a window that may answer a question: its names, its facts' arguments, and the reader's spans."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kgplatform.answers.records import ENTAILED, Named, Passage
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import NAME, UNTYPED, Span, name_key
from kgplatform.language.phrases import FUNCTION_WORDS, content_words
from kgplatform.language.questions import AGENTS, AMOUNT, TIMED, WHEN, WHERE, WHO, Frame
from kgplatform.language.statements import Evidence
from kgplatform.models.answers.windows import Window
from kgplatform.runtime.arrays import Array

_SPANS, _LEAST_MARGIN, _FLOOR = 2, -8.0, -20.0
_AND = re.compile(r",? (?:and|or|as well as) |[,;] ")
_NUMBER = re.compile(r"(?i)\d|\b(one|two|three|four|five|six|seven|eight|nine|ten|dozen|hundred|thousand|\willion)s?\b")
_FITS = {
    WHO: {*AGENTS},
    WHERE: {"location", "building", "organization"},
    WHEN: {"time"},
}


class Margins(NamedTuple):
    """What a reader says of a passage's tokens."""

    offsets: Array  # [tokens, 2] of characters
    spans: Array  # [first, last]: that span's logit less the logit of no answer; -inf for what is no span


@dataclass(eq=False)
class Candidate:
    answer: str
    name: str  # of its entity
    type: str
    passage: Passage
    span: Span | None
    features: dict[str, float] = field(default_factory=dict)
    kind: str = ENTAILED
    stated: str = ""  # the relation of the fact that it is an argument of
    triple: tuple[str, str, str] | None = None  # as the store has it, if the row is to show that
    known: Span | None = None  # of that fact's other argument
    other: str = ""  # the name of that argument
    settled: float | None = None  # the score of a user's own triple, or of a pair that was read before
    bare: Evidence | None = None  # a user's triple that has no sentence
    marker: str = ""
    ended: bool = False
    score: float = 0.0
    statement: str = ""  # as judged
    state: Array | None = None  # the last one of the default NLI model, on that statement
    knowledge: tuple[str, ...] = ()
    beside: tuple[Passage, ...] = ()  # the sentences that a claim is judged on together with this one

    @property
    def is_inferred(self) -> bool:
        """Whether the entailment graph or the link predictor proposed it."""
        return "graph:" in self.features or "link:" in self.features

    def key(self, lexicon: Lexicon) -> str:
        """The same for one entity, however it is called."""
        name = lexicon.homelands.get(self.name.lower(), self.name) if self.type == "people" else self.name
        *first, last = name_key(name, NAME).split(" ")
        return " ".join([*first, lexicon.noun_lemma(last) if name.islower() else last])


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def of_name(passage: Passage, named: Named) -> Candidate:
    refers = passage.text[named.start : named.end].islower() and not named.spelling.islower()
    features = {"named": 1.0, "refers": float(refers)}
    return Candidate(named.spelling, named.name, named.type, passage, (named.start, named.end), features)


class Perusal:
    """What the reader made of a window."""

    def __init__(self, window: Window, margins: Margins) -> None:
        self._window, self._spans = window, margins.spans
        self._places = window.places(margins.offsets)
        self.best = float(self._spans.max(initial=_FLOOR))
        chances = np.exp(self._spans - np.logaddexp(np.logaddexp.reduce(self._spans.max(1)), 0))
        # For each first and last token, over the spans that reach at least so far
        self._covering = np.maximum.accumulate(np.maximum.accumulate(self._spans)[:, ::-1], 1)[:, ::-1]
        self._chances = chances.cumsum(0)[:, ::-1].cumsum(1)[:, ::-1]

    def features(self, sentence: int, span: Span) -> dict[str, float]:
        number, starts, ends = self._places
        tokens = np.flatnonzero((number == sentence) & (starts < span[1]) & (ends > span[0]))
        if not len(tokens):
            return {}
        first, last = tokens[0], tokens[-1]
        margins = {
            "exact": self._spans[first, last],
            "within": self._covering[first, last],
            "touched": self._covering[last, first] if last > first else self._covering[first, last],
            "window": self.best,
        }
        chances = {"share": self._chances[first, last], "touch": self._chances[last, first]}
        found = {name: max(float(value), _FLOOR) for name, value in margins.items()}
        found |= {name: min(float(value), 1) for name, value in chances.items()}
        return {"reader:": 1.0, **{f"reader:{name}": value for name, value in found.items()}}

    def phrases(self) -> Iterator[tuple[int, Span]]:
        """The best spans that share no token, each within a sentence, snapped to whole names and split at lists."""
        spans = self._spans.copy()
        for _ in range(_SPANS if spans.size else 0):
            first, last = np.unravel_index(spans.argmax(), spans.shape)
            if spans[first, last] < _LEAST_MARGIN:
                return
            spans[: last + 1, first:] = -np.inf
            (sentence, start, _), (other, _, end) = self._places[:, first].tolist(), self._places[:, last].tolist()
            if sentence == other:
                yield from (
                    (sentence, piece) for piece in _pieces(self._window.sentences[sentence].passage, start, end)
                )


def _pieces(passage: Passage, start: int, end: int) -> Iterator[Span]:
    text, names = passage.text, [(named.start, named.end) for named in passage.names]
    words = [match.span() for match in re.finditer(r"\w+(?:[-.,]\d+|-\w+)*", text)]
    touched = [span for span in (*names, *words) if overlap(span, (start, end))]
    if not touched:
        return
    start, end = min(start, *(span[0] for span in touched)), max(end, *(span[1] for span in touched))
    cuts = [
        m.span() for m in _AND.finditer(text, start, end) if not any(a < m.end() and m.start() < b for a, b in names)
    ]
    pieces = list(zip([start, *(cut[1] for cut in cuts)], [*(cut[0] for cut in cuts), end], strict=True))
    listed = re.search(" (and|or|as) ", text[start:end]) or any(span in names for span in pieces)
    for first, last in pieces if listed and all(text.count(" ", *span) < 6 for span in pieces) else [(start, end)]:
        words_of = text[first:last]
        first += len(words_of) - len(re.sub(r"^(?:\W+(?<![$€£])|(?:in|on|at|by|to|from) (?=\S))+", "", words_of))
        last -= len(words_of) - len(
            words_of.rstrip(' ,;:"”(' + "." * (last == len(text)) + ")" * ("(" not in words_of))
        )
        rest = "".join(c for i, c in enumerate(text[first:last], first) if not any(a <= i < b for a, b in names))
        if content_words(rest) or (
            first < last and rest.strip() == text[first:last] and rest.lower() not in FUNCTION_WORDS
        ):
            yield first, last


def of_phrase(passage: Passage, span: Span, lexicon: Lexicon) -> Candidate:
    text = passage.text[slice(*span)]
    inside = [named for named in passage.names if overlap((named.start, named.end), span)]
    head = lexicon.noun_lemma(re.split(r" (?:of|in|for|to|with|that|who|which) ", text)[0].rpartition(" ")[2])
    type_ = inside[-1].type if inside and inside[-1].end == span[1] and " of " not in text else lexicon.nouns.get(head)
    return Candidate(text, text, type_ or UNTYPED, passage, span, {"phrase": 1.0, "holds names": float(len(inside))})


def wanted_types(frame: Frame, lexicon: Lexicon) -> set[str]:
    if frame.wanted == AMOUNT:
        return {AMOUNT}
    kind = frame.wanted not in _FITS and lexicon.noun_type([lexicon.noun_lemma(word) for word in frame.kind.split()])
    return {kind} - {UNTYPED} if kind else _FITS.get(frame.wanted, set())


def fits(text: str, type_: str, wanted: set[str]) -> bool:
    return type_ in wanted or (AMOUNT in wanted and type_ != "time" and bool(_NUMBER.search(text)))


def shape(candidate: Candidate, frame: Frame, lexicon: Lexicon) -> dict[str, float]:
    """What the answer looks like, and whether the question asks for such a thing."""
    if not frame.is_open:
        return {"claim:": 1.0}
    text, type_, wanted = candidate.answer, candidate.type, wanted_types(frame, lexicon)
    asks = frame.wanted if frame.wanted in (*_FITS, AMOUNT) else "kind"
    timed = frame.wanted == WHEN or (not frame.wanted and frame.relation.endswith(TIMED))
    features = {
        "words": math.log1p(text.count(" ")),
        "lower": text.islower(),
        "capitals": text[:1].isupper() and text.rpartition(" ")[2][:1].isupper(),
        "number": type_ != "time" and text[:1].isdigit(),
        "time": type_ == "time" and timed,
        "unasked time": type_ == "time" and not timed,
        "nationality": type_ == "people" and text[:1].isupper(),
        "untyped": type_ == UNTYPED,
        "repeats": np.mean([word in frame.words.lower() for word in content_words(text)] or [True]),
    }
    if shares := dict(frame.expected.types):
        alike = (AGENTS if type_ in AGENTS else (), ["location"] * (text.lower() in lexicon.homelands), [type_])
        features["expected:"], features["expected:type"] = True, shares.get(type_, 0)
        features["expected:alike"] = sum(shares.get(one, 0) for one in set().union(*alike))
    if wanted:
        home = "location" in wanted and text.lower() in lexicon.homelands
        agrees = (
            fits(text, type_, wanted) or home or (bool(frame.kind) and lexicon.noun_lemma(frame.kind) in text.lower())
        )
        features[f"{asks} {'fits' if agrees else 'misfits'}"] = True
    return {name: float(value) for name, value in features.items() if value}


def gaps(values: Array) -> Array:
    """How far each is above the greatest of the others."""
    order = np.sort([*values, _FLOOR, _FLOOR])
    return np.asarray(values - np.where(values == order[-1], order[-2], order[-1]))
