"""The settings of predicting links."""

from dataclasses import dataclass
from typing import ClassVar

from kgplatform.links.settings import MODELS
from kgplatform.runtime.settings import DEFAULT_NLI, LARGE, Checked


@dataclass(frozen=True)
class PredictSettings(Checked):
    model: str = "default"
    beta: float = 0.5  # the model's weight in its mixture with the graph
    threshold: float = 0.0  # the least probability of a link
    per_fact: float = 0.08  # links to consider for each stated fact, best first
    match: str | None = None  # Cypher that returns the entity pairs to predict for
    check: bool = True  # keep only the links that the NLI model finds in their evidence
    nli: str = DEFAULT_NLI

    RANGES: ClassVar = {"beta": (0, 1), "threshold": (0, 1), "per_fact": (0, LARGE)}
    CHOICES: ClassVar = {"model": MODELS}
