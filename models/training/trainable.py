"""What the trainer asks of a model."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import torch
from torch import nn

from kgplatform.runtime.arrays import Array


class Trainable(nn.Module, ABC):
    @abstractmethod
    def batches(self, random: np.random.Generator) -> list[Array]:
        """One epoch. Every epoch has as many batches."""

    @abstractmethod
    def loss(self, batch: Array, random: np.random.Generator) -> torch.Tensor: ...

    def least_patience(self) -> int:
        """The epochs without a gain on dev that it must be given, whatever the settings say."""
        return 0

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
