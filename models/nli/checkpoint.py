"""A Hugging Face classifier of sentence pairs, with its outputs in the order of LABELS."""

import copy
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from torch import nn

from kgplatform.core.corpus import Array
from kgplatform.core.errors import InputError
from kgplatform.core.knowledge import LABELS, Pair
from kgplatform.models.deberta import trim_positions
from kgplatform.models.pretrained import by_length, device, load_pretrained, padded

Encoding = Any  # of the tokenizers library: ids, type_ids and char_to_token

_LONGEST = 512
_MOST_WORKERS = 8  # they take turns at the interpreter
_BATCH_TOKENS = 512  # on a CPU, larger batches leave the cache and pad more


class Checkpoint:
    """With `fine_tune`, an encoder that has no NLI labels gets a new classifier."""

    def __init__(self, name: str, fine_tune: bool = False) -> None:
        self.name = name
        self.model, self._tokenizer = load_pretrained(name, "AutoModelForSequenceClassification", training=fine_tune)
        self.longest = min(_LONGEST, self._tokenizer.model_max_length)
        named = {label.lower()[:6]: i for i, label in self.model.config.id2label.items()}
        self._order = [named.get(label[:6]) for label in LABELS]
        if None in self._order:
            if not fine_tune:
                raise InputError(
                    f"{name} is no NLI model: its labels are not {', '.join(LABELS)}. "
                    "`kgp train nli FILE --fine-tune` makes one of it."
                )
            self._replace_classifier()
        self.model.eval().requires_grad_(fine_tune)
        trim_positions(self.model)
        # The layers, where they are laid out as BERT's. Those of RoBERTa, ELECTRA and DeBERTa are.
        self.layers: list[Any] = [module for module in self.model.modules() if hasattr(module, "intermediate")]
        if self.model.config.model_type in ("bert", "roberta", "xlm-roberta", "electra", "deberta-v2"):
            self.layers[-1].attention.output.register_forward_pre_hook(_first_token_only)

    def encode(self, pairs: Sequence[Pair]) -> list[Encoding]:
        if not pairs:
            return []
        premises, hypotheses = map(list, zip(*pairs, strict=True))
        return list(self._tokenizer(premises, hypotheses, truncation=True, max_length=self.longest).encodings)

    def knows(self, text: str) -> bool:
        """Whether each word is common enough to be one token."""
        return len(self._tokenizer.tokenize(f" {text}")) <= len(text.split())

    def logits(self, encodings: Sequence[Encoding], model: Any = None) -> torch.Tensor:
        ids, mask = padded([encoding.ids for encoding in encodings], self._tokenizer.pad_token_id)
        inputs = {"input_ids": ids, "attention_mask": mask}
        if "token_type_ids" in self._tokenizer.model_input_names:
            inputs["token_type_ids"] = padded([encoding.type_ids for encoding in encodings])[0]
        logits: torch.Tensor = (model or self.model)(**inputs).logits
        return logits[:, self._order].float()  # [pairs, labels]

    def probabilities(self, pairs: Sequence[Pair]) -> Array:
        """On a CPU each core takes whole batches, which is faster than sharing each of a small model's products."""
        encodings, cores = self.encode(pairs), torch.get_num_threads()
        workers = min(cores, _MOST_WORKERS)
        if device().type != "cpu" or workers == 1 or sum(map(len, encodings)) < 2 * workers * _BATCH_TOKENS:
            return in_batches(encodings, lambda batch: self.logits([encodings[i] for i in batch]))
        found, own = np.empty((len(encodings), len(LABELS)), np.float32), threading.local()

        def begin() -> None:
            torch.set_num_threads(cores // workers)
            own.model = self._twin()

        @torch.inference_mode()
        def classify(batch: Array) -> None:
            found[batch] = self.logits([encodings[i] for i in batch], own.model).softmax(1).numpy()

        try:
            with ThreadPoolExecutor(workers, initializer=begin) as pool:
                list(pool.map(classify, by_length(encodings, _BATCH_TOKENS)))
        finally:
            torch.set_num_threads(cores)
        return found

    def _twin(self) -> Any:
        """The same weights in modules of their own, since `trim_positions` sets their state for each batch."""
        shared = (*self.model.parameters(), *self.model.buffers(), self.model.config)
        return copy.deepcopy(self.model, {id(item): item for item in shared})

    def _replace_classifier(self) -> None:
        name, old = [item for item in self.model.named_modules() if isinstance(item[1], nn.Linear)][-1]
        self.model.set_submodule(name, nn.Linear(old.in_features, len(LABELS), device=device()))
        self._order = list(range(len(LABELS)))


@torch.inference_mode()
def in_batches(encodings: Sequence[Encoding], logits: Callable[[Array], torch.Tensor]) -> Array:
    """The probabilities of the labels, computed in batches of like length and returned in the given order."""
    found = np.empty((len(encodings), len(LABELS)), np.float32)
    for batch in by_length(encodings, _BATCH_TOKENS):
        found[batch] = logits(batch).softmax(1).cpu().numpy()
    return found


def _first_token_only(_: nn.Module, states: tuple[torch.Tensor, ...]) -> tuple[torch.Tensor, ...]:
    """The classifier reads one token of the last layer, so the rest of that layer need not compute the others."""
    return tuple(state[:, :1] for state in states)
