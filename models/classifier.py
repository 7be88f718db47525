"""A Hugging Face classifier of sentence pairs, run with none of the work that its answer does not need."""

import copy
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

from kgplatform.core.corpus import Array
from kgplatform.models.deberta import trim_positions
from kgplatform.models.pretrained import by_length, load_pretrained, on_each_core, padded

type Encoding = Any  # of the tokenizers library: ids, type_ids and char_to_token

BATCH_TOKENS = 512  # on a CPU, larger batches leave the cache and pad more


class Classifier:
    def __init__(self, name: str, longest: int, training: bool = False) -> None:
        self.name = name
        self.model, self._tokenizer = load_pretrained(name, "AutoModelForSequenceClassification", training=training)
        self.longest = min(longest, self._tokenizer.model_max_length)
        self.model.eval().requires_grad_(training)
        trim_positions(self.model)
        # The layers, where they are laid out as BERT's. Those of RoBERTa, ELECTRA and DeBERTa are.
        self.layers: list[Any] = [module for module in self.model.modules() if hasattr(module, "intermediate")]
        if self.model.config.model_type in ("bert", "roberta", "xlm-roberta", "electra", "deberta-v2"):
            self.layers[-1].attention.output.register_forward_pre_hook(_first_token_only)

    def output_of(self, label: str) -> int | None:
        """The one output whose name starts as the label does."""
        found = [i for i, name in self.model.config.id2label.items() if name.lower().startswith(label[:6])]
        return found[0] if len(found) == 1 else None

    def encode(self, pairs: Sequence[tuple[str, str]]) -> list[Encoding]:
        if not pairs:
            return []
        premises, hypotheses = map(list, zip(*pairs, strict=True))
        return list(self._tokenizer(premises, hypotheses, truncation=True, max_length=self.longest).encodings)

    def logits(self, encodings: Sequence[Encoding], model: Any = None) -> torch.Tensor:
        ids, mask = padded([encoding.ids for encoding in encodings], self._tokenizer.pad_token_id)
        inputs = {"input_ids": ids, "attention_mask": mask}
        if "token_type_ids" in self._tokenizer.model_input_names:
            inputs["token_type_ids"] = padded([encoding.type_ids for encoding in encodings])[0]
        logits: torch.Tensor = (model or self.model)(**inputs).logits
        return logits.float()  # [pairs, labels]

    def classify(self, pairs: Sequence[tuple[str, str]]) -> Array:
        """The logits of at least one pair."""
        encodings, own = self.encode(pairs), threading.local()
        own.model, batches = self.model, list(by_length(encodings, BATCH_TOKENS))

        def read(batch: Array) -> Array:
            own.model = getattr(own, "model", None) or self._twin()
            return self.logits([encodings[i] for i in batch], own.model).cpu().numpy()

        return np.asarray(np.concatenate(on_each_core(read, batches))[np.argsort(np.concatenate(batches))])

    def _twin(self) -> Any:
        """The same weights in modules of their own, since `trim_positions` sets their state for each batch."""
        shared = (*self.model.parameters(), *self.model.buffers(), self.model.config)
        return copy.deepcopy(self.model, {id(item): item for item in shared})


def _first_token_only(_: nn.Module, states: tuple[torch.Tensor, ...]) -> tuple[torch.Tensor, ...]:
    """The classifier reads one token of the last layer, so the rest of that layer need not compute the others."""
    return tuple(state[:, :1] for state in states)
