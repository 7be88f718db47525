"""A Hugging Face classifier of sentence pairs, run with none of the work that its answer does not need."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import nn

from kgplatform.models.batching import by_length, on_each_core, padded
from kgplatform.models.deberta import trim_positions
from kgplatform.models.packed import Packed
from kgplatform.models.pretrained import exclusive, load_pretrained, tokenizer_of
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.errors import InputError

type Encoding = Any  # of the tokenizers library: ids, type_ids and char_to_token

BATCH_TOKENS = 512  # on a CPU, larger batches leave the cache and pad more
_LONGEST = 512  # sub-words
_SURELY_SHORT = 120  # characters


class Classifier:
    def __init__(self, name: str, training: bool = False) -> None:
        self.name = name
        self.model, self._tokenizer = load_pretrained(name, "AutoModelForSequenceClassification", training=training)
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

    @exclusive()
    def encode(self, pairs: Sequence[tuple[str, str]]) -> list[Encoding]:
        """Nothing is ever cut, since the end of a text may deny its start."""
        encodings = _encodings(self._tokenizer, pairs)
        if any(len(encoding) > _longest(self._tokenizer) for encoding in encodings):
            raise InputError(f"A pair of sentences is {too_long(self.name)}.")
        return encodings

    def logits(self, encodings: Sequence[Encoding]) -> torch.Tensor:
        logits: torch.Tensor = self._outputs(encodings).logits
        return logits.float()  # [pairs, labels]

    def classify(self, pairs: Sequence[tuple[str, str]]) -> Array:
        """The logits of at least one pair."""
        return self._each(pairs, self.logits)

    def examine(self, pairs: Sequence[tuple[str, str]]) -> list[Array]:
        """The logits, and the state of the last layer that they are read from."""

        def both(encodings: Sequence[Encoding]) -> torch.Tensor:
            if self._packed:
                return torch.cat(self._packed(*padded([encoding.ids for encoding in encodings])), 1).float()
            outputs = self._outputs(encodings, output_hidden_states=True)
            return torch.cat([outputs.logits, outputs.hidden_states[-1][:, 0]], 1).float()

        return np.hsplit(self._each(pairs, both), [self.model.config.num_labels])

    @cached_property
    def _packed(self) -> Packed | None:
        return Packed(self.model) if Packed.suits(self.model.config) else None

    def _outputs(self, encodings: Sequence[Encoding], **inputs: Any) -> Any:
        ids, mask = padded([encoding.ids for encoding in encodings], self._tokenizer.pad_token_id)
        if "token_type_ids" in self._tokenizer.model_input_names:
            inputs["token_type_ids"] = padded([encoding.type_ids for encoding in encodings])[0]
        return self.model(input_ids=ids, attention_mask=mask, **inputs)

    def _each(self, pairs: Sequence[tuple[str, str]], work: Callable[[Sequence[Encoding]], torch.Tensor]) -> Array:
        encodings = self.encode(pairs)
        batches = list(by_length(encodings, BATCH_TOKENS))
        found = on_each_core(lambda batch: work([encodings[i] for i in batch]).cpu().numpy(), batches)
        return np.asarray(np.concatenate(found)[np.argsort(np.concatenate(batches))])


@exclusive()
def fit(name: str, pairs: Sequence[tuple[str, str]]) -> Array:
    """Whether the model can read each pair whole."""
    fits = np.ones(len(pairs), bool)
    long = [i for i, pair in enumerate(pairs) if not all(map(str.isascii, pair)) or sum(map(len, pair)) > _SURELY_SHORT]
    if long:
        tokenizer = tokenizer_of(name)
        fits[long] = [len(found) <= _longest(tokenizer) for found in _encodings(tokenizer, [pairs[i] for i in long])]
    return fits


def too_long(name: str) -> str:
    return f"longer than the {_longest(tokenizer_of(name))} sub-words that {name} reads; split the text"


def _longest(tokenizer: Any) -> int:
    return int(min(_LONGEST, tokenizer.model_max_length))


def _encodings(tokenizer: Any, pairs: Sequence[tuple[str, str]]) -> list[Encoding]:
    return list(tokenizer(*map(list, zip(*pairs, strict=True)), verbose=False).encodings) if pairs else []


def _first_token_only(_: nn.Module, states: tuple[torch.Tensor, ...]) -> tuple[torch.Tensor, ...]:
    """The classifier reads one token of the last layer, so the rest of that layer need not compute the others."""
    return tuple(state[:, :1] for state in states)
