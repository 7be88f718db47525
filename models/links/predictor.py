"""What the trainer and the jobs ask of a link predictor."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
import torch
from torch import nn

from kgplatform.core.corpus import Array

Scorer = Callable[[int, Array], Array]  # (graph, examples) -> [examples, the graph's labels]


class ModelScorer(Protocol):
    def __call__(self, graph: int, examples: Array, columns: Array | None = None, /) -> Array:
        """As a Scorer; or only some of its columns, which is quicker."""


class Trainable(nn.Module, ABC):
    @abstractmethod
    def batches(self, random: np.random.Generator) -> list[Array]:
        """One epoch. Every epoch has as many batches."""

    @abstractmethod
    def loss(self, batch: Array, random: np.random.Generator) -> torch.Tensor: ...

    def part(self, share: float) -> float:
        """What the loss of such a share of a batch is multiplied by, so that the shares add up to the whole."""
        return share

    def parameter_groups(self) -> list[dict[str, Any]]:
        """Groups for Adam, each with a rate of its own or none."""
        return [{"params": list(self.parameters())}]

    def sparse_tables(self) -> list[torch.Tensor]:
        """The parameters whose gradients are sparse."""
        return [module.weight for module in self.modules() if isinstance(module, nn.Embedding) and module.sparse]

    def rate_factor(self, done: float) -> float:
        """What multiplies every rate once this share of the training is done."""
        return 1.0


class Predictor(Trainable):
    score_cost = 1  # of one relation for one example, in dot products

    @abstractmethod
    def scorer(self, examples: Array, rows: Array) -> ModelScorer:
        """Get ready to score these examples. `rows` marks the pairs whose relations the model may look at."""
