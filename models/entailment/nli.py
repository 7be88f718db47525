"""A natural language inference checkpoint, as a judge of entailment."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch

from kgplatform.core.corpus import Array
from kgplatform.core.errors import InputError
from kgplatform.core.ids import content_id
from kgplatform.core.progress import Progress
from kgplatform.models.cache import cached_rows
from kgplatform.models.deberta import trim_positions
from kgplatform.models.pretrained import by_length, fingerprint, load_pretrained, padded

_LONGEST = 256
_SHARD = 2_000


class Judge:
    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def _loaded(self) -> tuple[Any, Any, int]:
        model, tokenizer = load_pretrained(self.name, "AutoModelForSequenceClassification")
        labels = [i for i, label in model.config.id2label.items() if label.lower().startswith("entail")]
        if len(labels) != 1:
            raise InputError(f"{self.name} is no NLI model: none of its labels is entailment.")
        trim_positions(model)
        return model.eval(), tokenizer, labels[0]

    @torch.inference_mode()
    def entails(self, pairs: Sequence[tuple[str, str]]) -> Array:
        """For each premise and hypothesis, the probability of entailment."""
        found = np.empty(len(pairs), np.float32)
        if pairs:
            model, tokenizer, label = self._loaded
            encoded = tokenizer(*map(list, zip(*pairs, strict=True)), truncation=True, max_length=_LONGEST)
            for batch in by_length(encoded["input_ids"], 2048):
                ids, mask = padded([encoded["input_ids"][i] for i in batch], tokenizer.pad_token_id)
                extra = {
                    name: padded([encoded[name][i] for i in batch])[0] for name in encoded.keys() & {"token_type_ids"}
                }
                found[batch] = (
                    model(ids, attention_mask=mask, **extra).logits.float().softmax(1)[:, label].cpu().numpy()
                )
        return found

    def entails_many(self, pairs: Sequence[tuple[str, str]], cache: Path, progress: Progress, what: str) -> Array:
        """The same for a long list, with the results kept."""
        if not pairs:
            return np.empty(0, np.float32)
        keys = np.array([content_id(*pair) for pair in pairs], np.int64)
        lengths = np.array([len(premise) + len(hypothesis) for premise, hypothesis in pairs])
        rows = cached_rows(
            cache / fingerprint(self.name),
            keys,
            lambda some: self.entails([pairs[i] for i in some])[:, None],
            progress,
            what,
            _SHARD,
            lengths,
        )
        return rows[:, 0].astype(np.float32)
