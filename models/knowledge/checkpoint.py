"""An NLI classifier, with its outputs in the order of LABELS."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.special import softmax
from torch import nn

from kgplatform.knowledge.records import LABELS, Pair
from kgplatform.models.batching import by_length, within_memory
from kgplatform.models.classifier import BATCH_TOKENS, Classifier, Encoding
from kgplatform.models.devices import device
from kgplatform.models.pretrained import exclusive
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.errors import InputError


class Checkpoint(Classifier):
    """With `fine_tune`, an encoder that has no NLI labels gets a new classifier."""

    def __init__(self, name: str, fine_tune: bool = False) -> None:
        super().__init__(name, fine_tune)
        self._order = list(map(self.output_of, LABELS))
        if None in self._order:
            if not fine_tune:
                raise InputError(
                    f"{name} is no NLI model: its labels are not {', '.join(LABELS)}. "
                    "`kgp train nli FILE --fine-tune` makes one of it."
                )
            self._replace_classifier()

    @exclusive()
    def knows(self, text: str) -> bool:
        """Whether each word is common enough to be one token."""
        return len(self._tokenizer.tokenize(f" {text}")) <= len(text.split())

    def logits(self, encodings: Sequence[Encoding]) -> torch.Tensor:
        return super().logits(encodings)[:, self._order]

    def probabilities(self, pairs: Sequence[Pair]) -> Array:
        return np.asarray(softmax(self.classify(pairs), 1)) if pairs else np.empty((0, len(LABELS)), np.float32)

    @exclusive()
    def save(self, folder: Path) -> None:
        """As a checkpoint that can be named in its turn."""
        labels = dict(zip(self._order, LABELS, strict=True))
        self.model.config.update({"id2label": labels, "label2id": {name: i for i, name in labels.items()}})
        self.model.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)

    def _replace_classifier(self) -> None:
        name, old = [item for item in self.model.named_modules() if isinstance(item[1], nn.Linear)][-1]
        self.model.set_submodule(name, nn.Linear(old.in_features, len(LABELS), device=device()))
        self._order = list(range(len(LABELS)))


@exclusive()
@torch.inference_mode()
def in_batches(encodings: Sequence[Encoding], logits: Callable[[Array], torch.Tensor]) -> Array:
    """The probabilities of the labels, computed in batches of like length and returned in the given order."""
    found = np.empty((len(encodings), len(LABELS)), np.float32)
    for batch in by_length(encodings, BATCH_TOKENS):
        found[batch] = torch.cat(within_memory(logits, batch)).softmax(1).cpu().numpy()
    return found
