"""Scores from all of a pair's mentions together, and the test of them: hide one relation, and find it again."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kgplatform.models.links.dataset import Dataset
from kgplatform.models.links.predictor import Scorer
from kgplatform.runtime.arrays import Array, mix, split_between

_HIDDEN_PER_PAIR = 5  # so that a few pairs with hundreds of relations do not decide the figure


class Pairs(NamedTuple):
    """Some rows of one graph, and their examples."""

    graph: int
    rows: Array
    examples: Array
    member: Array  # for each example, its position in `rows`


def pair_batches(dataset: Dataset, examples: Array) -> Iterator[Pairs]:
    """Whole pairs, each in one order only."""
    first, second = dataset.ends[:, dataset.row[examples]]
    same_types = dataset.labels.same_types[dataset.labels.relation[dataset.label[examples]]]
    examples = examples[~same_types | (first < second)]
    examples = examples[np.argsort(dataset.row[examples], kind="stable")]
    for graph, group in dataset.by_graph(examples, max(len(examples), 1)):
        for some in split_between(group, dataset.row[group], dataset.batch_size(graph)):
            rows, member = np.unique(dataset.row[some], return_inverse=True)
            yield Pairs(graph, rows, some, member)


def scores_of(dataset: Dataset, scorer: Scorer, pairs: Pairs) -> Array:
    return np.concatenate([scorer(*batch) for batch in dataset.by_graph(pairs.examples)])


def pooling(
    dataset: Dataset, queries: Array, examples: Array, columns: Array, shape: tuple[int, int], by_relation: bool = True
) -> sparse.csr_array:
    """[queries, examples]: weights that average each query's examples, giving each of its relations an equal say."""
    weights = np.ones(len(queries), np.float32)
    if by_relation:
        _, where, counts = np.unique(mix(queries, dataset.label[examples]), return_inverse=True, return_counts=True)
        weights /= counts[where]
    weights /= np.bincount(queries, weights, shape[0])[queries]
    return sparse.csr_array((weights, (queries, columns)), shape=shape)


class Hidden(NamedTuple):
    """Queries about a batch of pairs: each hides one relation, and every sentence that states it."""

    pairs: Pairs
    pair: Array  # for each query, its position in `pairs.rows`
    target: Array  # its hidden label, counted within the graph
    queries: Array  # with `columns`, which examples each query may see
    columns: Array

    def scores(self, dataset: Dataset, scorer: Scorer, by_relation: bool = True) -> Array:
        """[queries, the graph's labels], with the pair's other observed relations filtered out as -1."""
        shape = (len(self.target), len(self.pairs.examples))
        weights = pooling(dataset, self.queries, self.pairs.examples[self.columns], self.columns, shape, by_relation)
        pooled: Array = weights @ scores_of(dataset, scorer, self.pairs)
        firsts = self.pairs.examples[np.searchsorted(self.pairs.member, self.pair)]
        rows, known = dataset.positives(self.pairs.graph, firsts).nonzero()
        other = known != self.target[rows]
        pooled[rows[other], known[other]] = -1
        return pooled


def hide_one(dataset: Dataset, examples: Array) -> Iterator[Hidden]:
    for pairs in pair_batches(dataset, examples):
        own, wording = dataset.own(pairs.graph, pairs.examples), dataset.corpus.wording[dataset.mention[pairs.examples]]
        found = []
        for pair, members in enumerate(np.split(np.arange(len(own)), np.flatnonzero(np.diff(pairs.member)) + 1)):
            targets = np.unique(own[members])
            for target in targets[np.argsort(mix(targets, dataset.pair[pairs.rows[pair]]))][:_HIDDEN_PER_PAIR]:
                targeted = members[own[members] == target]
                visible = members[~np.isin(wording[members], wording[targeted])]
                if len(visible):
                    found.append((pair, target, visible))
        if found:
            owners, hidden, seen = zip(*found, strict=True)
            queries = np.repeat(np.arange(len(found)), [len(visible) for visible in seen])
            yield Hidden(pairs, np.array(owners), np.array(hidden), queries, np.concatenate(seen))
