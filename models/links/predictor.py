"""What the jobs ask of a link predictor."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Protocol

from kgplatform.models.training.trainable import Trainable
from kgplatform.runtime.arrays import Array

type Scorer = Callable[[int, Array], Array]  # (graph, examples) -> [examples, the graph's labels]


class ModelScorer(Protocol):
    def __call__(self, graph: int, examples: Array, columns: Array | None = None, /) -> Array:
        """As a Scorer; or only some of its columns, which is quicker."""


class Predictor(Trainable):
    score_cost = 1  # of one relation for one example, in dot products

    @abstractmethod
    def scorer(self, examples: Array, rows: Array) -> ModelScorer:
        """Get ready to score these examples. `rows` marks the pairs whose relations the model may look at."""
