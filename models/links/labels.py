"""What a link predictor chooses among: the relations of each unordered type pair, in each order they can take."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np

from kgplatform.corpus.records import Corpus, TypedRelation, pair_ids
from kgplatform.runtime.arrays import Array, mix, positions


class Labels:
    """A label is a relation, said of an ordered pair (a, b) as r(a, b) or, if flipped, as r(b, a).

    Between unequal types the pair is in the order of its types, so each relation has one label. Between equal types
    it has two, which mirror each other (the COOCE paper, section 3.1). The labels of a type pair are consecutive,
    and make one graph.
    """

    def __init__(self, relations: Iterable[TypedRelation]) -> None:
        self.relations = sorted(relations, key=lambda relation: (type_pair(relation), relation.id))
        labels: list[tuple[int, bool]] = []
        self.bounds = [0]
        for (first, second), group in groupby(enumerate(self.relations), key=lambda item: type_pair(item[1])):
            for i, relation in group:
                labels += [(i, False), (i, True)] if first == second else [(i, relation.subject_type != first)]
            self.bounds.append(len(labels))
        self.relation = np.array([i for i, _ in labels], np.int64)  # [labels], positions in `relations`
        self.flipped = np.array([flipped for _, flipped in labels], bool)
        self.graph = np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))
        self.ids = np.array([relation.id for relation in self.relations], np.int64)
        self.first = np.searchsorted(self.relation, np.arange(len(self.relations)))  # each relation's first label
        self.same_types = np.array([r.subject_type == r.object_type for r in self.relations], bool)
        # Each label's mirror, which is itself between unequal types
        self.mirror = np.arange(len(labels)) + self.same_types[self.relation] * (1 - 2 * self.flipped)

    def __len__(self) -> int:
        return len(self.relation)

    @property
    def sizes(self) -> list[int]:
        return [int(size) for size in np.diff(self.bounds)]

    def of(self, graph: int) -> slice:
        return slice(self.bounds[graph], self.bounds[graph + 1])

    @classmethod
    def learnable(cls, corpus: Corpus, min_relations: int, min_pairs: int) -> Labels:
        """Keep the pairs with enough relations, then the relations with enough of those pairs."""
        _, facts = np.unique(corpus.fact, return_index=True)
        pair = pair_ids(corpus.subject[facts], corpus.object[facts])
        _, where, counts = np.unique(pair, return_inverse=True, return_counts=True)
        rich = counts[where] >= min_relations
        _, links = np.unique(mix(pair[rich], corpus.relation[facts][rich]), return_index=True)
        ids, pairs = np.unique(corpus.relation[facts][rich][links], return_counts=True)
        return cls(corpus.relations[id_] for id_ in ids[pairs >= min_pairs].tolist())

    def cells(self, premise: Array, hypothesis: Array, reversed_: Array) -> tuple[Array, Array]:
        """The row and column of each edge between two positions in `relations`."""
        return self.first[premise], self.first[hypothesis] + (reversed_ & self.same_types[premise])

    def find(self, relation_ids: Array) -> Array:
        return positions(self.ids, relation_ids)


def type_pair(relation: TypedRelation) -> tuple[str, ...]:
    return tuple(sorted((relation.subject_type, relation.object_type)))
