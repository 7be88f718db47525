"""Sparse score matrices, made a block of rows at a time so that what is pruned never piles up."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from kgplatform.runtime.workers import Workers

_ROWS = 2_000
_EDGES, _LEAST_PER_PREMISE = 40_000_000, 100


def pruned(matrix: sparse.sparray, floor: float) -> sparse.csr_array:
    """The positive scores that reach the floor."""
    kept = sparse.csr_array(matrix, dtype=np.float32, copy=True)
    kept.data[kept.data < floor] = 0
    kept.eliminate_zeros()
    return kept


def strongest(rows: sparse.csr_array) -> sparse.csr_array:
    """Some rows of a graph, each cut in place to its best edges: so many that the whole graph stays within memory."""
    most = max(_EDGES // max(rows.shape[1], 1), _LEAST_PER_PREMISE)
    for row in np.flatnonzero(np.diff(rows.indptr) > most):
        scores = rows.data[rows.indptr[row] : rows.indptr[row + 1]]
        scores[scores < np.partition(scores, -most)[-most]] = 0
    rows.eliminate_zeros()
    return rows


def by_rows(size: int, rows: Callable[[slice], sparse.sparray], floor: float, workers: Workers) -> sparse.csr_array:
    """A square matrix, from a function that gives any range of its rows."""
    ranges = (slice(start, start + _ROWS) for start in range(0, size, _ROWS))
    blocks = list(workers.map(lambda some: strongest(pruned(rows(some), floor)), ranges))
    return sparse.vstack(blocks, "csr") if blocks else sparse.csr_array((0, 0), dtype=np.float32)


def stochastic(matrix: sparse.sparray) -> sparse.csr_array:
    """Each row divided by its sum. An empty row stays empty."""
    return sparse.csr_array(sparse.diags_array(1 / np.maximum(matrix.sum(1), 1e-30)) @ matrix)


def off_diagonal(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(matrix - sparse.diags_array(matrix.diagonal()))
