"""Running a link predictor over held-out examples."""

import numpy as np

from kgplatform.links.ranking import average_precisions, reciprocal_ranks
from kgplatform.models.links.calibration import top_candidates
from kgplatform.models.links.dataset import Dataset
from kgplatform.models.links.pairs import hide_one
from kgplatform.models.links.predictor import Scorer
from kgplatform.runtime.arrays import Array


def mention_precisions(dataset: Dataset, scorer: Scorer, examples: Array) -> Array:
    """[2, examples]: average precision as in the paper, and of the novel relations alone."""
    found = np.empty((2, len(dataset.row)))
    for graph, batch in dataset.by_graph(examples):
        found[:, batch] = average_precisions(
            scorer(graph, batch), dataset.positives(graph, batch), dataset.own(graph, batch)
        )
    return found[:, examples]


def hidden_ranks(
    dataset: Dataset, scorer: Scorer, examples: Array, by_relation: bool = True
) -> tuple[Array, Array, Array]:
    """[2, queries] of reciprocal ranks and hits at 10, from all of a pair's other mentions; their pairs and labels."""
    ranks, pairs, labels = [np.empty((2, 0))], [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for hidden in hide_one(dataset, examples):
        ranks.append(reciprocal_ranks(hidden.scores(dataset, scorer, by_relation), hidden.target))
        pairs.append(dataset.pair[hidden.pairs.rows[hidden.pair]])
        labels.append(hidden.target + dataset.labels.bounds[hidden.pairs.graph])
    return np.concatenate(ranks, 1), np.concatenate(pairs), np.concatenate(labels)


def hidden_candidates(dataset: Dataset, scorer: Scorer, examples: Array) -> tuple[Array, Array]:
    """The shares of the best candidates for each hidden relation, and which of them were right."""
    found = [(np.empty(0), np.empty(0, bool))]
    for hidden in hide_one(dataset, examples):
        found.append(top_candidates(hidden.scores(dataset, scorer), hidden.target))
    shares, right = map(np.concatenate, zip(*found, strict=True))
    return shares, right
