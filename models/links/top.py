"""The best few of very many scores."""

import numpy as np

from kgplatform.runtime.arrays import Array

_GROUP = 16


def top_columns(scores: Array, k: int) -> Array:
    """[rows, at most k]: the columns of each row's highest scores, in no order.

    The k best lie in the k groups with the highest maxima, and a maximum costs a tenth of a partial sort.
    """
    rows, groups = len(scores), scores.shape[1] // _GROUP
    if groups < 4 * k:
        k = min(k, scores.shape[1])
        return np.argpartition(scores, -k, axis=1)[:, -k:]
    grouped = _GROUP * groups
    best = top_columns(scores[:, :grouped].reshape(rows, _GROUP, groups).max(1), k)
    rest = np.tile(np.arange(grouped, scores.shape[1]), (rows, 1))
    columns = np.hstack([best + start for start in range(0, grouped, groups)] + [rest])
    return np.take_along_axis(columns, top_columns(np.take_along_axis(scores, columns, 1), k), 1)
