"""Global scores from the soft constraints of Hosseini et al. (2018).

Scores stay near the local ones, agree between type pairs, and agree between paraphrases. A *twin* of an edge joins
the same two relation texts, in the same relative order, under another ordered type pair.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kgplatform.models.entailment.graph import Graph
from kgplatform.models.entailment.matrices import off_diagonal, pruned, strongest
from kgplatform.runtime.arrays import Array, split_between
from kgplatform.runtime.progress import Advance
from kgplatform.runtime.workers import HERE, Workers

ROUNDS = 4
_ROWS = 2_000


class Penalties(NamedTuple):
    sparsity: float  # lambda 1, which is also the least score of an edge to start from
    difference: float  # lambda 2: the squared distance at which two type pairs stop informing each other
    paraphrase: float  # epsilon: relations that score above it both ways are paraphrases


def soft_constraints(
    local: Graph,
    penalties: Penalties,
    released: bool = False,
    advance: Advance = lambda _: None,
    workers: Workers = HERE,
) -> Graph:
    """Four rounds, each computed from the last. Self-edges are held at 1.

    With `released`, the update is that of the authors' code, which departs from their objective: it starts from the
    last round's score and not the local one, lets paraphrases share only what entails them, and counts an edge
    between two paraphrases against itself.
    """
    twins = _Twins(local)
    start = scores = off_diagonal(pruned(local.scores, penalties.sparsity))
    for _ in range(ROUNDS):
        blocks = []
        for block in workers.map(
            _round(scores if released else start, scores, twins, penalties, released), twins.blocks()
        ):
            blocks.append(block)
            advance(block.shape[0])
        scores = sparse.vstack(blocks, "csr")[np.argsort(twins.order)]
    return Graph(local.labels, sparse.csr_array(scores + sparse.eye_array(len(local.labels), dtype=np.float32)))


class _Twins:
    """An edge's *key* is its hypothesis's text and relative order, which its twins share."""

    def __init__(self, graph: Graph) -> None:
        labels = graph.labels
        self.text = np.unique([relation.text for relation in labels.relations], return_inverse=True)[1][labels.relation]
        self.order = np.argsort(self.text, kind="stable")
        self._graph, self._flipped = labels.graph, labels.flipped.astype(np.int64)
        self._code = 2 * self.text + self._flipped
        self._nodes = np.zeros((len(labels.sizes), 2 * int(self.text.max(initial=0)) + 2), np.int32)
        self._nodes[labels.graph, self._code] = np.arange(len(labels)) + 1

    def blocks(self) -> Iterator[tuple[Array, Array]]:
        """Labels in blocks that keep those of a text together, and where each text starts and ends in its block."""
        for rows in split_between(self.order, self.text[self.order], _ROWS):
            yield rows, np.flatnonzero(np.diff(self.text[rows], prepend=-1, append=-1))

    def keyed(self, rows: Array, matrix: sparse.csr_array) -> tuple[Array, Array, Array, Array]:
        """The edges of these rows: where each row's start, and each one's row, key and score."""
        row = np.repeat(np.arange(len(rows)), np.diff(matrix.indptr))
        return matrix.indptr, row, self._code[matrix.indices] ^ self._flipped[rows][row], matrix.data

    def targets(self, rows: Array, keys: Array) -> Array:
        """[rows, keys]: the label that each key stands for in each row's graph, or -1."""
        return np.asarray(self._nodes[self._graph[rows, None], keys ^ self._flipped[rows, None]] - 1)


def _round(
    own: sparse.csr_array, last: sparse.csr_array, twins: _Twins, penalties: Penalties, released: bool
) -> Callable[[tuple[Array, Array]], sparse.csr_array]:
    """For any block of rows: w_ij = (c_ij - lambda1) / tau_ij where that is positive, and no edge elsewhere."""
    strong = last * (last > penalties.paraphrase)
    paraphrases = sparse.csr_array(2 * strong * strong.T)  # P
    pull = paraphrases.sum(1)  # s
    own = own - _disagreement(last, strong, paraphrases)

    def update(block: tuple[Array, Array]) -> sparse.csr_array:
        rows, bounds = block
        numerator = own[rows] + last[rows] @ paraphrases
        if not released:
            numerator += paraphrases[rows] @ last
        parts = [twins.keyed(rows, matrix) for matrix in (last[rows], numerator, paraphrases[rows])]
        found = [(np.empty(0, np.float32), np.empty(0, np.int32), np.empty(0, np.int32))]
        for low, high in zip(bounds[:-1].tolist(), bounds[1:].tolist(), strict=True):
            keys, (scores, totals, mutual) = _dense(parts, low, high)
            targets = twins.targets(rows[low:high], keys)
            present = ((targets >= 0) & (targets != rows[low:high, None])).astype(np.float32)
            trust = _trust(scores, present, penalties.difference)
            totals += trust @ scores - penalties.sparsity
            weights = 1 + trust @ present + pull[rows[low:high], None] + pull[targets] - (not released) * 2 * mutual
            i, j = np.nonzero(totals * present > 0)
            found.append((np.minimum(totals[i, j] / weights[i, j], 1), (low + i).astype(np.int32), targets[i, j]))
        score, row, column = map(np.concatenate, zip(*found, strict=True))
        return strongest(sparse.csr_array((score, (row, column)), (len(rows), last.shape[1]), np.float32))

    return update


def _dense(parts: list[tuple[Array, Array, Array, Array]], low: int, high: int) -> tuple[Array, list[Array]]:
    """The keys that a range of rows has in any of the parts, and each part as [rows, keys]."""
    spans = [slice(starts[low], starts[high]) for starts, *_ in parts]
    keys = np.unique(np.concatenate([part[2][span] for part, span in zip(parts, spans, strict=True)]))
    tables = []
    for (_, row, key, score), span in zip(parts, spans, strict=True):
        tables.append(np.zeros((high - low, len(keys)), np.float32))
        tables[-1][row[span] - low, keys.searchsorted(key[span])] = score[span]
    return keys, tables


def _trust(scores: Array, present: Array, difference: float) -> Array:
    """beta for each two type pairs of a premise: 1, less their squared distance over the hypotheses that both have."""
    squares = np.square(scores) @ present.T
    trust: Array = np.maximum(1 - (squares + squares.T - 2 * scores @ scores.T) / difference, 0)
    np.fill_diagonal(trust, 0)
    return trust


def _disagreement(scores: sparse.csr_array, strong: sparse.csr_array, paraphrases: sparse.csr_array) -> sparse.sparray:
    """w_ji D_ij for each two paraphrases, where D is the squared distance between their edges to and from others."""
    first, second = sparse.triu(paraphrases).nonzero()
    if not len(first):
        return paraphrases
    distance = -2 * (np.square(scores[first, second]) + np.square(scores[second, first]))
    for edges in (scores, scores.T.tocsr()):
        for start in range(0, len(first), _ROWS):
            some = slice(start, start + _ROWS)
            distance[some] += (edges[first[some]] - edges[second[some]]).power(2).sum(1)
    upper = sparse.csr_array((distance, (first, second)), scores.shape)
    return (upper + upper.T) * strong.T
