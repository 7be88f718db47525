"""What the models of this package share in training: batches, a schedule, and a folder to resume from."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from kgplatform.knowledge.settings import KnowledgeSettings, NliSettings
from kgplatform.models.devices import device
from kgplatform.models.training.folders import complete
from kgplatform.models.training.trainable import Trainable
from kgplatform.models.training.trainer import Trainer
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.progress import Progress

_WARM_UP = 0.1
_SORTED_TOGETHER = 50  # batches


class Learner(Trainable):
    """A model that is taught its examples once, holds some of them out, and then trains on the others."""

    settings: KnowledgeSettings | NliSettings
    _lengths: Array
    _training: Array
    held_out: Array

    def split(self, lengths: Array, most: int) -> None:
        """Hold out a twentieth of the examples, or `most`. A lone example has to serve for both."""
        order = np.random.default_rng(self.settings.seed).permutation(len(lengths))
        self._lengths, self.held_out = lengths, order[: min(most, len(order) // 20 + 1)]
        self._training = order[len(self.held_out) :] if len(order) > 1 else order

    def batches(self, random: np.random.Generator) -> list[Array]:
        """Random, and of like length."""
        size, order = self.settings.batch_size, random.permutation(self._training)
        runs = np.split(order, range(size * _SORTED_TOGETHER, len(order), size * _SORTED_TOGETHER))
        order = np.concatenate([run[np.argsort(self._lengths[run], kind="stable")] for run in runs])
        batches = np.split(order, range(size, len(order), size))
        return [batches[i] for i in random.permutation(len(batches))]

    def rate_factor(self, done: float) -> float:
        """BERT's schedule: a linear rise, then a linear fall."""
        return min(0.1 + 0.9 * done / _WARM_UP, (1 - done) / (1 - _WARM_UP))

    def fit(self, folder: Path, name: str, dev: Callable[[], float], progress: Progress) -> float:
        """Train, going on from the folder's checkpoint, and keep the epoch with the best `dev`."""
        folder.mkdir(parents=True, exist_ok=True)
        best = Trainer(self.to(device()), self.settings, progress).fit(folder, name, dev)
        self.eval()
        return best

    def finish(self, folder: Path, metrics: dict[str, Any]) -> None:
        complete(folder, {"settings": asdict(self.settings), "metrics": metrics})

    def restore(self, weights: dict[str, Any]) -> None:
        self.load_state_dict(weights)
        self.to(device()).eval()
