"""A natural language inference checkpoint, as a judge of entailment."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy.special import expit

from kgplatform.core.corpus import Array
from kgplatform.core.errors import InputError
from kgplatform.core.ids import content_id
from kgplatform.core.progress import Progress
from kgplatform.models.cache import cached_rows
from kgplatform.models.deberta import trim_positions
from kgplatform.models.pretrained import by_length, fingerprint, load_pretrained, padded

Sentences = Sequence[tuple[str, str]]  # premises and hypotheses

_LONGEST = 256
_SHARD = 500


class _Checkpoint(NamedTuple):
    model: Any
    tokenizer: Any
    entailment: int
    contradiction: int | None


class Judge:
    """With a `cache`, long lists are judged in shards that are kept there, so none is judged twice."""

    def __init__(self, name: str, cache: Path | None = None, progress: Progress | None = None) -> None:
        self.name, self._cache, self._progress = name, cache, progress or Progress()

    def load(self) -> _Checkpoint:
        return _load(self.name, fingerprint(self.name))

    def entails(self, pairs: Sentences, what: str = "Judging") -> Array:
        """The probability of each entailment."""
        return np.asarray(expit(self.odds(pairs, what)[:, 0]))

    def odds(self, pairs: Sentences, what: str = "Judging") -> Array:
        """[pairs, 2]: the log odds of entailment, and of contradiction, which are 0 for a model with no such label."""
        if not self._cache or len(pairs) < _SHARD // 5:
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

    @torch.inference_mode()
    def _odds(self, pairs: Sentences) -> Array:
        found = np.zeros((len(pairs), 2), np.float32)
        if not pairs:
            return found
        model, tokenizer, *labels = self.load()
        encoded = tokenizer(*map(list, zip(*pairs, strict=True)), truncation=True, max_length=_LONGEST)
        for batch in by_length(encoded["input_ids"], 1024):
            ids, mask = padded([encoded["input_ids"][i] for i in batch], tokenizer.pad_token_id)
            extra = {name: padded([encoded[name][i] for i in batch])[0] for name in encoded.keys() & {"token_type_ids"}}
            logits = model(ids, attention_mask=mask, **extra).logits.float().cpu().numpy()
            for column, label in enumerate(labels):
                if label is not None:
                    found[batch, column] = logits[:, label] - np.logaddexp.reduce(np.delete(logits, label, 1), 1)
        return found


@lru_cache(maxsize=2)
def _load(name: str, version: str) -> _Checkpoint:
    model, tokenizer = load_pretrained(name, "AutoModelForSequenceClassification")
    entailment, contradiction = (
        [i for i, label in model.config.id2label.items() if label.lower().startswith(start)]
        for start in ("entail", "contra")
    )
    if len(entailment) != 1:
        raise InputError(f"{name} is no NLI model: none of its labels is entailment.")
    trim_positions(model)
    return _Checkpoint(model.eval(), tokenizer, entailment[0], next(iter(contradiction), None))
