"""A natural language inference checkpoint, as a judge of entailment."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from kgplatform.knowledge.records import CONTRADICTION, ENTAILMENT
from kgplatform.models.cache import cached_rows
from kgplatform.models.classifier import Classifier, fit, too_long
from kgplatform.models.pretrained import fingerprint, held
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.ids import content_id
from kgplatform.runtime.progress import Progress

type Sentences = Sequence[tuple[str, str]]  # premises and hypotheses

_UNREAD = (-20.0, 0.0)  # the odds of a pair that is too long to read: it supports nothing
_SHARD, _WORTH_KEEPING = 2_000, 100  # pairs


class Judged(NamedTuple):
    entailment: float  # log odds
    contradiction: float
    state: Array | None


class Judge:
    """With a `cache`, long lists are judged in shards that are kept there, so none is judged twice."""

    def __init__(self, name: str, cache: Path | None = None, progress: Progress | None = None) -> None:
        self.name, self._cache, self._progress = name, cache, progress or Progress()

    def load(self) -> Classifier:
        return held(_load, self.name)

    def entails(self, pairs: Sentences, what: str = "Judging") -> Array:
        """The probability of each entailment."""
        return np.asarray(expit(self.odds(pairs, what)[:, 0]))

    def odds(self, pairs: Sentences, what: str = "Judging") -> Array:
        """[pairs, 2]: the log odds of entailment, and of contradiction, which are 0 for a model with no such label."""
        fits, found = self._fit(pairs), np.full((len(pairs), 2), _UNREAD, np.float32)
        found[fits] = self._cached(list(compress(pairs, fits)), what)
        return found

    def examine(self, pairs: Sentences) -> dict[tuple[str, str], Judged]:
        """The odds, with the model's last state. Nothing is cached."""
        found = dict.fromkeys(pairs, Judged(*_UNREAD, None))
        if read := list(compress(found, self._fit(list(found)))):
            logits, states = self.load().examine(read)
            for pair, (for_, against), state in zip(read, self._sides(logits).tolist(), states, strict=True):
                found[pair] = Judged(for_, against, state)
        return found

    def _fit(self, pairs: Sentences) -> Array:
        if not (fits := fit(self.name, pairs)).all():
            self._progress.warn(f"{(~fits).sum():,} pairs count as unsupported, being {too_long(self.name)}.")
        return fits

    def _cached(self, pairs: Sentences, what: str) -> Array:
        if not self._cache or len(pairs) < _WORTH_KEEPING:
            return self._odds(pairs)
        return cached_rows(
            self._cache / fingerprint(self.name) / "odds",
            np.array([content_id(*pair) for pair in pairs], np.int64),
            lambda some: self._odds([pairs[i] for i in some]),
            self._progress,
            what,
            _SHARD,
            np.array([len(premise) + len(hypothesis) for premise, hypothesis in pairs]),
        ).astype(np.float32)

    def _odds(self, pairs: Sentences) -> Array:
        return self._sides(self.load().examine(pairs)[0]) if pairs else np.zeros((0, 2), np.float32)

    def _sides(self, logits: Array) -> Array:
        found = np.zeros((len(logits), 2), np.float32)
        for column, label in enumerate(map(self.load().output_of, (ENTAILMENT, CONTRADICTION))):
            if label is not None:
                found[:, column] = logits[:, label] - np.logaddexp.reduce(np.delete(logits, label, 1), 1)
        return found


def _load(name: str) -> Classifier:
    classifier = Classifier(name)
    if classifier.output_of(ENTAILMENT) is None:
        raise InputError(f"{name} is no NLI model: none of its labels is entailment.")
    return classifier
