"""The settings of predicting links."""

from dataclasses import dataclass
from typing import ClassVar

from kgplatform.links.settings import MODELS
from kgplatform.runtime.settings import DEFAULT_JUDGE, LARGE, Checked

MIXTURE = "mixture"  # the method of the run that has the link predictor's links


@dataclass(frozen=True)
class PredictSettings(Checked):
    model: str = "default"
    beta: float = 0.5  # the model's weight in its mixture with the graph; docs/results.md has the others
    threshold: float = 0.0  # the least probability of a link
    per_fact: float = 0.08  # links to consider for each stated fact, best first
    match: str | None = None  # Cypher that returns the entity pairs to predict for
    check: bool = True  # keep only the links that the NLI model finds in their evidence
    nli: str = DEFAULT_JUDGE

    RANGES: ClassVar = {"beta": (0, 1), "threshold": (0, 1), "per_fact": (0, LARGE)}
    CHOICES: ClassVar = {"model": MODELS}


@dataclass(frozen=True)
class RelationSettings(Checked):
    relation: str = ""
    subject_type: str | None = None
    object_type: str | None = None
    match: str | None = None
    least_yield: float = 0.15  # an entity's passages are read while it has this chance of giving a pair; 0 reads all
    nli: str = DEFAULT_JUDGE

    RANGES: ClassVar = {"least_yield": (0, 1)}
