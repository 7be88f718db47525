"""What a model that does not change has computed, kept on disk so that it is computed once."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from kgplatform.runtime.arrays import Array
from kgplatform.runtime.files import replacing
from kgplatform.runtime.ids import content_digest
from kgplatform.runtime.progress import Progress


def cached_rows(
    folder: Path,
    keys: Array,
    compute: Callable[[Array], Array],
    progress: Progress,
    what: str,
    shard: int,
    order: Array | None = None,
) -> Array:
    """A row for each key. `compute` gets the positions of keys that the folder lacks, sorted by `order`.

    Each shard is saved as it is done, so an interruption costs at most one.
    """
    folder.mkdir(parents=True, exist_ok=True)
    distinct, firsts, where = np.unique(keys, return_index=True, return_inverse=True)
    pieces: list[tuple[Array, Array]] = []
    missing = np.ones(len(distinct), bool)
    for path in sorted(folder.glob("[!.]*.npy")):
        saved = np.load(path, mmap_mode="r")
        at = np.minimum(np.searchsorted(distinct, saved["key"]), len(distinct) - 1)
        hit = distinct[at] == saved["key"]
        pieces.append((at[hit], saved["row"][hit]))
        missing[at[hit]] = False
    todo = np.flatnonzero(missing)
    if len(todo):
        todo = todo if order is None else todo[np.argsort(order[firsts[todo]], kind="stable")]
        with progress.step(what, len(todo)) as advance:
            for some in np.split(todo, range(shard, len(todo), shard)):
                pieces.append((some, compute(firsts[some])))
                _save(folder, distinct[some], pieces[-1][1])
                advance(len(some))
    rows = np.empty((len(distinct), pieces[0][1].shape[1]), np.float16)
    while pieces:
        at, values = pieces.pop()
        rows[at] = values
    return rows[where]


def _save(folder: Path, keys: Array, rows: Array) -> None:
    shard = np.empty(len(keys), [("key", np.int64), ("row", np.float16, (rows.shape[1],))])
    shard["key"], shard["row"] = keys, rows
    with replacing(folder / f"{content_digest(keys.tobytes().hex())}.npy") as scratch:
        np.save(scratch, shard, allow_pickle=False)
