"""A natural language inference checkpoint, as a judge of entailment."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path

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

_UNREAD = -20.0  # the odds of a pair that is too long to read: it supports nothing
_SHARD, _WORTH_KEEPING = 2_000, 100  # pairs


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
        return self._rows(pairs, what, "odds", 2)

    def examine(self, pairs: Sentences, what: str = "Judging") -> Array:
        """The same two columns, and then the model's last state."""
        return self._rows(pairs, what, "states", 2 + self.load().model.config.hidden_size if pairs else 2)

    def _rows(self, pairs: Sentences, what: str, kind: str, width: int) -> Array:
        fits, found = fit(self.name, pairs), np.zeros((len(pairs), width), np.float32)
        if not fits.all():
            self._progress.warn(f"{(~fits).sum():,} pairs count as unsupported, being {too_long(self.name)}.")
        found[~fits, 0], read = _UNREAD, list(compress(pairs, fits))
        if self._cache and len(read) >= _WORTH_KEEPING:
            found[fits] = cached_rows(
                self._cache / fingerprint(self.name) / kind,
                np.array([content_id(*pair) for pair in read], np.int64),
                lambda some: self._read([read[i] for i in some])[:, :width],
                self._progress,
                what,
                _SHARD,
                np.array([len(premise) + len(hypothesis) for premise, hypothesis in read]),
            )
        elif read:
            found[fits] = self._read(read)[:, :width]
        return found

    def _read(self, pairs: Sentences) -> Array:
        (logits, states), odds = self.load().examine(pairs), np.zeros((len(pairs), 2), np.float32)
        for column, label in enumerate(map(self.load().output_of, (ENTAILMENT, CONTRADICTION))):
            if label is not None:
                odds[:, column] = logits[:, label] - np.logaddexp.reduce(np.delete(logits, label, 1), 1)
        return np.hstack([odds, states])


def _load(name: str) -> Classifier:
    classifier = Classifier(name)
    if classifier.output_of(ENTAILMENT) is None:
        raise InputError(f"{name} is no NLI model: none of its labels is entailment.")
    return classifier
