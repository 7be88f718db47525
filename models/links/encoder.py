"""Mention vectors: a transformer's states at the first and the last word of the relation."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import nn

from kgplatform.models.batching import by_length, on_each_core, padded
from kgplatform.models.devices import tensor
from kgplatform.models.pretrained import exclusive, load_pretrained
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.errors import InputError

_BATCH_TOKENS = 1024
_LONGEST = 128  # sub-words; a longer sentence is read in a window around each relation


class Passes(NamedTuple):
    """The sequences to encode, and for each mention its sequence and the two positions to read there."""

    sequences: list[tuple[int, ...]]
    places: Array  # [mentions, 3]


class Encoder(nn.Module):
    def __init__(self, name: str, window: int = 0, training: bool = False) -> None:
        super().__init__()
        self.model, self._tokenizer = load_pretrained(name, training=training)
        if self.model.config.is_encoder_decoder or not self._tokenizer.is_fast:
            raise InputError(f"{name} cannot encode mentions: that takes an encoder-only model with a fast tokenizer.")
        self.width: int = self.model.config.hidden_size
        self._window = window
        self._tuned: list[nn.Module] = [self.model]

    def tune(self, layers: int) -> Self:
        """Let only the top layers learn, or all for 0. Those below need no backward pass and no dropout."""
        stacks = (module for module in self.model.modules() if isinstance(module, nn.ModuleList))
        stack = max(stacks, key=len, default=nn.ModuleList())
        if 0 < layers < len(stack):
            self.model.requires_grad_(False)
            self._tuned = [layer.requires_grad_() for layer in list(stack)[-layers:]]
        return self

    def train(self, mode: bool = True) -> Self:
        super().train(False)
        self.training = mode
        for module in self._tuned:
            module.train(mode)
        return self

    @exclusive()
    def passes(self, contexts: Sequence[tuple[str, int, int]]) -> Passes:
        """Mentions of one sentence share a sequence, unless each has a window of its own."""
        texts = list(dict.fromkeys(text for text, _, _ in contexts))
        encodings = self._tokenizer(
            texts, return_attention_mask=False, return_token_type_ids=False, verbose=False
        ).encodings
        tokens = {}
        for text, encoding in zip(texts, encodings, strict=True):
            words = [i for i, special in enumerate(encoding.special_tokens_mask) if not special] or [0]
            tokens[text] = (
                tuple(encoding.ids),
                words[0],
                [end for _, end in encoding.offsets[words[0] : words[-1] + 1]],
            )
        sequences: dict[tuple[int, ...], int] = {}
        places = []
        for text, start, end in contexts:
            ids, skip, ends = tokens[text]
            last_word = max(text.rfind(" ", start, end) + 1, start)
            first, last = (skip + min(bisect_right(ends, offset), len(ends) - 1) for offset in (start, last_word))
            if self._window or len(ids) > _LONGEST:
                half = max((self._window or _LONGEST) // 2, 2)
                low, high = max(first - half, 0), min(first + half, len(ids))
                ids = (ids[0], *ids[low + 1 : high - 1], ids[-1])  # the edges become [CLS] and [SEP]
                first, last = first - low, max(min(last, high - 2), first) - low
            places.append((sequences.setdefault(ids, len(sequences)), first, last))
        return Passes(list(sequences), np.array(places, np.int64).reshape(-1, 3))

    def forward(self, sequences: Sequence[Sequence[int]], places: Array) -> torch.Tensor:
        """(h_s1 + h_s2) / 2, as in the COOCE paper, section 3.2."""
        states, _ = self._states(sequences)  # [sequences, tokens, width]
        sequence, first, last = tensor(places.T)
        return (states[sequence, first] + states[sequence, last]) / 2  # [mentions, width]

    def mentions(self, contexts: Sequence[tuple[str, int, int]]) -> Array:
        sequences, places = self.passes(contexts)
        vectors = np.empty((len(contexts), self.width), np.float16)

        def encode(batch: Array) -> None:
            slot = np.full(len(sequences), -1)
            slot[batch] = np.arange(len(batch))
            inside = np.flatnonzero(slot[places[:, 0]] >= 0)
            local = np.column_stack([slot[places[inside, 0]], places[inside, 1:]])
            vectors[inside] = self([sequences[i] for i in batch], local).half().cpu().numpy()

        on_each_core(encode, list(by_length(sequences, _BATCH_TOKENS)))
        return vectors

    @exclusive()
    def phrases(self, texts: Sequence[str]) -> Array:
        """The mean state of each short text, such as a name."""
        sequences = self._tokenizer(list(texts), truncation=True, max_length=32)["input_ids"]
        vectors = np.empty((len(texts), self.width), np.float16)

        def encode(batch: Array) -> None:
            states, mask = self._states([sequences[i] for i in batch])
            vectors[batch] = ((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)).half().cpu().numpy()

        on_each_core(encode, list(by_length(sequences, _BATCH_TOKENS)))
        return vectors

    def _states(self, sequences: Sequence[Sequence[int]]) -> tuple[torch.Tensor, torch.Tensor]:
        ids, mask = padded(sequences, self._tokenizer.pad_token_id or 0)
        return self.model(input_ids=ids, attention_mask=mask).last_hidden_state, mask
