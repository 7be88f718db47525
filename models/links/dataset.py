"""Mentions as examples for link prediction, split by entity pair."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy import sparse

from kgplatform.corpus.records import Corpus, pair_ids
from kgplatform.links.settings import LinkSettings
from kgplatform.models.links.labels import Labels
from kgplatform.runtime.arrays import Array, mix
from kgplatform.runtime.errors import NotTrainedError

TRAIN, DEV, TEST = 0, 1, 2
SPLITS = ("train", "dev", "test")
_MIN_PAIRS = (20, 2, 2)
_BATCH, _BATCH_SCORES = 1024, 1 << 25


def split_of(pairs: Array, settings: LinkSettings) -> Array:
    """A pair's split depends on the pair alone, so it stays as the corpus grows."""
    draw = mix(pairs, settings.seed) % 1_000_000 / 1_000_000
    return np.select([draw < settings.held_out, draw < 2 * settings.held_out], [TEST, DEV], TRAIN)


class Dataset:
    """The mentions whose relations have labels.

    A *row* is an ordered entity pair, and an *example* is a mention seen from a row. A mention between equal types
    makes two examples, one from each order of its pair.
    """

    def __init__(self, corpus: Corpus, labels: Labels, settings: LinkSettings) -> None:
        self.corpus, self.labels, self._max_mentions = corpus, labels, settings.max_mentions
        relation = labels.find(corpus.relation)
        known = np.flatnonzero((relation >= 0) & (corpus.subject != corpus.object))
        twice = known[labels.same_types[relation[known]]]
        # For each example
        self.mention = np.concatenate([known, twice])
        self.mirrored = np.arange(len(self.mention)) >= len(known)  # the paper's order flag
        self.label = labels.first[relation[self.mention]] + self.mirrored
        self.graph = labels.graph[self.label]
        ends = np.stack([corpus.subject[self.mention], corpus.object[self.mention]])
        ends = np.where(labels.flipped[self.label], ends[::-1], ends)
        _, firsts, self.row = np.unique(mix(*ends), return_index=True, return_inverse=True)
        # For each row
        self.entities, inverse = np.unique(ends[:, firsts], return_inverse=True)
        self.ends = inverse.reshape(2, -1)  # [2, rows], positions in `entities`
        self.pair = pair_ids(*ends[:, firsts])
        self.split = split_of(self.pair, settings)
        self.observed = indicator(self.row, self.label, (len(firsts), len(labels)))
        self.rich = np.diff(self.observed.indptr) >= settings.min_relations

    def __getstate__(self) -> dict[str, object]:
        """A worker gets the arrays without the corpus, which reads from the store."""
        return {name: value for name, value in vars(self).items() if name != "corpus"}

    def examples(self, split: int) -> Array:
        """The examples to learn from or to be scored on: those whose pair has other relations to predict."""
        return self._training if split == TRAIN else self._rich_in(split)

    @property
    def is_sampled(self) -> bool:
        """Whether `max_mentions` leaves some out of training."""
        return len(self._training) < len(self._rich_in(TRAIN))

    def left_out(self) -> dict[str, int]:
        """The mentions that training does not see, by reason. With those that it sees, they are all."""
        every, rich = np.arange(len(self.mention)), np.flatnonzero(self.rich[self.row])
        counts = [len(np.unique(self.mention[some])) for some in (every, rich, self._rich_in(TRAIN), self._training)]
        reasons = ("rare_relation", "single_relation", "for_dev_and_test", "over_max_mentions")
        return dict(zip(reasons, (-np.diff([len(self.corpus.fact), *counts])).tolist(), strict=True))

    @cached_property
    def _training(self) -> Array:
        return self.sampled(self._rich_in(TRAIN), self._max_mentions)

    def _rich_in(self, split: int) -> Array:
        return np.flatnonzero(((self.split == split) & self.rich)[self.row])

    def sampled(self, examples: Array, most: int) -> Array:
        """The examples of so many mentions, or of all for 0. The commonest relations give way, and each keeps one.

        The draw depends on a mention's content, so it is the same in any order of loading.
        """
        kept = np.zeros(len(self.corpus.fact), bool)
        kept[self.mention[examples]] = True
        mentions = np.flatnonzero(kept)
        if not 0 < most < len(mentions):
            return examples
        mentions = mentions[np.argsort(mix(self.corpus.fact[mentions], self.corpus.wording[mentions]))]
        order = np.argsort(self.corpus.relation[mentions], kind="stable")
        relation, turn = self.corpus.relation[mentions[order]], np.empty(len(mentions), np.int64)
        turn[order] = np.arange(len(order)) - relation.searchsorted(relation)
        kept[mentions[np.argsort(turn, kind="stable")[max(most, int((turn == 0).sum())) :]]] = False
        return np.extract(kept[self.mention[examples]], examples)

    def affordable(self, examples: Array, scores: int) -> Array:
        """The examples of as many whole pairs, drawn at random, as take at most so many scores."""
        _, pair = np.unique(self.pair[self.row[examples]], return_inverse=True)  # ids are hashes, so in no order
        cost = np.bincount(pair, np.diff(self.labels.bounds)[self.graph[examples]])
        fits = (cost <= scores / 50) | (cost.sum() <= scores)  # or else a few hubs would be all of the sample
        return np.extract((fits & (np.cumsum(cost * fits) <= scores))[pair], examples)

    def batch_size(self, graph: int) -> int:
        """How many examples to score at once against all of the graph's labels."""
        return max(min(_BATCH, _BATCH_SCORES // (self.labels.bounds[graph + 1] - self.labels.bounds[graph])), 1)

    def by_graph(self, examples: Array, size: int | None = None) -> Iterator[tuple[int, Array]]:
        """The examples in batches of one type pair each, keeping their order within it."""
        examples = examples[np.argsort(self.graph[examples], kind="stable")]
        for group in np.split(examples, np.flatnonzero(np.diff(self.graph[examples])) + 1):
            if len(group):
                graph = int(self.graph[group[0]])
                step = size or self.batch_size(graph)
                yield from ((graph, group[start : start + step]) for start in range(0, len(group), step))

    def positives(self, graph: int, examples: Array) -> sparse.csr_array:
        """[examples, the graph's labels]: what is observed of each example's pair."""
        return within(self.observed[self.row[examples]], self.labels.of(graph))

    def own(self, graph: int, examples: Array) -> Array:
        """Each example's own label, counted within its graph."""
        own: Array = self.label[examples] - self.labels.bounds[graph]
        return own

    def require_enough(self, settings: LinkSettings) -> None:
        pairs = [len(np.unique(self.pair[self.rich & (self.split == split)])) for split in (TRAIN, DEV, TEST)]
        if any(have < need for have, need in zip(pairs, _MIN_PAIRS, strict=True)):
            raise NotTrainedError(
                f"The corpus is too small to learn from. A model needs entity pairs with {settings.min_relations} or "
                f"more relations that each hold of {settings.min_pairs} such pairs: {_MIN_PAIRS[0]} for training, "
                f"{_MIN_PAIRS[1]} for dev and {_MIN_PAIRS[2]} for test. It has {pairs[0]}, {pairs[1]} and {pairs[2]}. "
                "Add more text on the same subjects."
            )


def indicator(rows: Array, columns: Array, shape: tuple[int, int]) -> sparse.csr_array:
    """1 wherever a (row, column) occurs, however often."""
    matrix = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
    matrix.data[:] = 1
    return matrix


def within(matrix: sparse.csr_array, columns: slice) -> sparse.csr_array:
    """A range of columns that holds all of the matrix's values. Unlike a slice, this scans nothing."""
    shape = (matrix.shape[0], columns.stop - columns.start)
    return sparse.csr_array((matrix.data, matrix.indices - columns.start, matrix.indptr), shape=shape)
