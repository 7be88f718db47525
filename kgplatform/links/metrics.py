"""The rows of a report on link prediction."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kgplatform.links.ranking import Estimate
from kgplatform.runtime.arrays import Array

_EDGES = np.array([0, 0.02, 0.05, 0.1, 0.2, 0.4, 1.0])


class Bin(NamedTuple):
    low: float
    high: float
    candidates: int
    predicted: float  # the mean probability
    observed: float  # the share that was right


@dataclass(frozen=True)
class LinkScores:
    """One model on held-out pairs: from one mention (MAP), and from all of a pair's mentions (MRR and Hits@10)."""

    model: str
    map: Estimate
    map_novel: Estimate
    mrr: Estimate
    hits_at_10: Estimate
    beta: float | None = None


class RelationScores(NamedTuple):
    """How well one model finds one relation, under all its types, when that is hidden from a held-out pair."""

    model: str
    relation: str
    pairs: int
    mrr: float
    hits_at_10: float


class Correction(NamedTuple):
    """A relation that one of model and graph ranks far better than the other (the COOCE paper's Table 2)."""

    better: str
    sentence: str
    stated: str
    candidate: str
    holds: bool
    model_rank: int
    graph_rank: int


def reliability(probabilities: Array, right: Array) -> list[Bin]:
    where = np.clip(np.searchsorted(_EDGES, probabilities, "right") - 1, 0, len(_EDGES) - 2)
    return [
        Bin(
            float(_EDGES[i]),
            float(_EDGES[i + 1]),
            int((where == i).sum()),
            float(probabilities[where == i].mean()),
            float(right[where == i].mean()),
        )
        for i in np.unique(where).tolist()
    ]
