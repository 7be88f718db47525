"""An extractive reader: how well each span of a passage answers a question."""

from collections.abc import Sequence

import numpy as np
import torch

from kgplatform.models.answers.candidates import Margins
from kgplatform.models.batching import by_length, on_each_core, padded
from kgplatform.models.classifier import BATCH_TOKENS
from kgplatform.models.pretrained import exclusive, load_pretrained
from kgplatform.runtime.arrays import Array

_LONGEST = 512  # sub-words of a question and its passage
_LONGEST_QUESTION = 300  # characters that are read
_LONGEST_ANSWER = 40  # sub-words


class Reader:
    def __init__(self, name: str) -> None:
        self.model, self._tokenizer = load_pretrained(name, "AutoModelForQuestionAnswering")
        self.model.eval().requires_grad_(False)
        table = self.model.get_input_embeddings().weight
        self._table, self._centre = table, table.float().mean(0)

    @exclusive()
    def read(self, pairs: Sequence[tuple[str, str]]) -> list[Margins]:
        """Each pair is a question and a passage."""
        if not pairs:
            return []
        questions, passages = [question[:_LONGEST_QUESTION] for question, _ in pairs], [text for _, text in pairs]
        encodings = self._tokenizer(questions, passages, truncation="longest_first", max_length=_LONGEST).encodings
        found: dict[int, Margins] = {}

        def read(batch: Array) -> None:
            ids, mask = padded([encodings[i].ids for i in batch], self._tokenizer.pad_token_id)
            outputs = self.model(input_ids=ids, attention_mask=mask)
            logits = torch.stack([outputs.start_logits, outputs.end_logits], 1).float().cpu().numpy()
            for i, (starts, ends) in zip(batch.tolist(), logits, strict=True):
                tokens = np.flatnonzero([side == 1 for side in encodings[i].sequence_ids])
                spans = starts[tokens, None] + ends[tokens] - starts[0] - ends[0]
                lengths = np.arange(len(tokens)) - np.arange(len(tokens))[:, None]
                spans[(lengths < 0) | (lengths >= _LONGEST_ANSWER)] = -np.inf
                found[i] = Margins(np.array(encodings[i].offsets)[tokens], spans)

        on_each_core(read, list(by_length(encodings, BATCH_TOKENS)))
        return [found[i] for i in range(len(pairs))]

    @exclusive()
    def has_any(self, words: Sequence[str]) -> bool:
        """Whether one of them is a single sub-word, as the words are that a model has often seen."""
        pieces = self._tokenizer([f" {word}" for word in words], add_special_tokens=False)["input_ids"]
        return any(len(some) == 1 for some in pieces)

    @exclusive()
    @torch.inference_mode()
    def word_vectors(self, words: Sequence[str]) -> Array:
        """Unit vectors from the model's table of sub-words, which takes no pass through it."""
        pieces = self._tokenizer([f" {word}" for word in words], add_special_tokens=False)["input_ids"]
        ids, mask = padded([some[:8] or [0] for some in pieces])
        vectors = ((self._table[ids].float() - self._centre) * mask[..., None]).sum(1)
        return np.asarray(torch.nn.functional.normalize(vectors, dim=1).cpu().numpy())
