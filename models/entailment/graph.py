"""The entailment graphs of all type pairs, as one sparse matrix over labels."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kgplatform.corpus.records import TypedRelation
from kgplatform.entailment.records import Entailment, Implication
from kgplatform.models.links.labels import Labels
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.files import replacing


class Support(NamedTuple):
    """What a graph says of some implications, as columns."""

    typed: Array  # the edge between the premise's types
    untyped: Array  # its mean over the type pairs that have both relations
    covered: Array  # whether there is such a type pair

    @property
    def backed_off(self) -> Array:
        return np.where(self.typed > 0, self.typed, self.untyped)


@dataclass(frozen=True)
class Graph:
    labels: Labels
    scores: sparse.csr_array  # [premises, hypotheses]; a same-type edge is here twice, once mirrored

    @classmethod
    def between(cls, labels: Labels, premise: Array, hypothesis: Array, reversed_: Array, scores: Array) -> Graph:
        """From edges between positions in the labels' relations. Of repeated edges, the best counts."""
        best = np.argsort(-scores, kind="stable")
        start, end = labels.cells(premise[best], hypothesis[best], reversed_[best])
        once = np.unique(start * len(labels) + end, return_index=True)[1]
        upper = sparse.csr_array((scores[best][once], (start[once], end[once])), (len(labels),) * 2, np.float32)
        return cls(labels, _mirrored(upper, labels))

    @classmethod
    def of_edges(cls, labels: Labels, edges: Iterable[Entailment]) -> Graph:
        """Of those edges that join two of the labels' relations."""
        rows = list(edges)
        premise, hypothesis = (labels.find(np.array([edge[i] for edge in rows], np.int64)) for i in (0, 1))
        reversed_, scores = np.array([edge.reversed for edge in rows], bool), np.array([edge.score for edge in rows])
        known = (premise >= 0) & (hypothesis >= 0)
        return cls.between(labels, premise[known], hypothesis[known], reversed_[known], scores[known])

    @classmethod
    def of_scores(cls, labels: Labels, scores: sparse.csr_array) -> Graph:
        """From each relation's first row. A relation with no edge at all, not even to itself, is no node."""
        scores = _mirrored(scores, labels)
        used = (np.diff(scores.indptr) > 0) | (np.bincount(scores.indices, minlength=len(labels)) > 0)
        kept = np.flatnonzero(used)
        return cls(Labels(labels.relations[i] for i in np.unique(labels.relation[kept])), scores[kept][:, kept])

    def save(self, path: Path) -> None:
        rows, relations = self.scores[self.labels.first], json.dumps(self.labels.relations).encode()
        with replacing(path) as scratch:
            np.savez(scratch, relations=np.frombuffer(relations, np.uint8), **{n: getattr(rows, n) for n in _ARRAYS})

    @classmethod
    def load(cls, path: Path) -> Graph:
        with np.load(path) as file:
            labels = Labels(TypedRelation(*row) for row in json.loads(file["relations"].tobytes()))
            rows = sparse.csr_array(tuple(file[name] for name in _ARRAYS), (len(labels.relations), len(labels)))
        return cls(labels, _mirrored(rows[labels.relation], labels))

    @cached_property
    def nodes(self) -> dict[str, dict[tuple[int, bool], int]]:
        """The labels of each relation text, by their graph and whether they are flipped."""
        labels, found = self.labels, defaultdict[str, dict[tuple[int, bool], int]](dict)
        columns = (labels.relation.tolist(), labels.graph.tolist(), labels.flipped.tolist())
        for label, (relation, graph, flipped) in enumerate(zip(*columns, strict=True)):
            found[labels.relations[relation].text][graph, flipped] = label
        return dict(found)

    def best(self, label: int, limit: int, threshold: float = 0) -> list[tuple[int, float]]:
        """The other labels that one entails most, with their scores."""
        row = slice(self.scores.indptr[label], self.scores.indptr[label + 1])
        others, scores = self.scores.indices[row], self.scores.data[row]
        kept = np.flatnonzero((scores >= np.float32(threshold)) & (scores > 0) & (others != label))
        kept = kept[np.argsort(-scores[kept], kind="stable")[:limit]]
        return list(zip(others[kept].tolist(), scores[kept].tolist(), strict=True))

    def support(self, implications: Sequence[Implication]) -> Support:
        cells = []
        for i, (premise, hypothesis, reversed_, types) in enumerate(implications):
            hypotheses = self.nodes.get(hypothesis, {})
            for (graph, flipped), start in self.nodes.get(premise, {}).items() if hypotheses else ():
                if (end := hypotheses.get((graph, flipped != reversed_))) is not None:
                    cells.append((i, start, end, self.labels.relations[self.labels.relation[start]][2:] == types))
        implication, starts, ends, typed = np.array(cells, np.int64).reshape(-1, 4).T
        scores = self.scores[starts, ends] if cells else np.empty(0)

        def mean(weights: Array) -> Array:
            sums, counts = (
                np.bincount(implication, values, len(implications)) for values in (scores * weights, weights)
            )
            return np.asarray(sums / np.maximum(counts, 1))

        return Support(
            mean(typed), mean(np.ones(len(cells))), np.bincount(implication, minlength=len(implications)) > 0
        )


_ARRAYS = ("data", "indices", "indptr")


def _mirrored(scores: sparse.csr_array, labels: Labels) -> sparse.csr_array:
    """The matrix with the second row of each same-type relation replaced by the mirror of its first."""
    full = scores[labels.first[labels.relation]]
    second = np.repeat(labels.mirror < np.arange(len(labels)), np.diff(full.indptr))
    full.indices[second] = labels.mirror[full.indices[second]]
    full.has_sorted_indices = False
    full.sort_indices()
    return full
