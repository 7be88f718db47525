"""Arrays of ids: hashing, cutting and searching them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]


def mix(*columns: Array | int) -> Array:
    """A 64-bit hash of each row of the columns (SplitMix64's finaliser, chained)."""
    state = np.zeros(1, np.uint64)
    for column in columns:
        state = (state ^ np.asarray(column, np.int64).astype(np.uint64)) + np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
    return state.view(np.int64)


def split_between(values: Array, keys: Array, size: int) -> list[Array]:
    """The values in pieces of about that size, cut only where their sorted, non-negative keys change."""
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    return np.split(values, starts[1:][np.diff(starts // size) > 0])


def positions(keys: Array, wanted: Array) -> Array:
    """Where each wanted value stands among the distinct `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    order, by_value, found = np.argsort(keys), np.argsort(wanted), np.empty(len(wanted), np.int64)
    found[by_value] = order[np.minimum(keys[order].searchsorted(wanted[by_value]), len(keys) - 1)]  # sorted is quicker
    return np.where(keys[found] == wanted, found, -1)
