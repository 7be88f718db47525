"""Sequences in batches of like length, and inference on them with every core."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain

import numpy as np
import torch

from kgplatform.models.devices import OUT_OF_MEMORY, autocast, batch_scale, device, tensor
from kgplatform.models.pretrained import exclusive
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.errors import InputError

_MOST_WORKERS = 8  # they take turns at the interpreter


def by_length(sequences: Sequence[Sequence[int]], tokens: int = 4096) -> Iterator[Array]:
    """The positions of the sequences, in batches of like length that each pad to at most so many tokens."""
    lengths = np.array([len(sequence) for sequence in sequences])
    order, start = np.argsort(-lengths, kind="stable"), 0
    tokens *= batch_scale()
    while start < len(order):
        size = max(tokens // int(lengths[order[start]]), 1)
        yield order[start : start + size]
        start += size


@exclusive()
def on_each_core[Result](work: Callable[[Array], Result], batches: Sequence[Array]) -> list[Result]:
    """Inference on each batch, or its halves. On a CPU each core takes whole batches, which beats sharing products."""
    cores, cast = torch.get_num_threads(), torch.is_autocast_enabled(device().type)
    workers = min(cores, _MOST_WORKERS)

    def infer(batch: Array) -> list[Result]:
        with torch.inference_mode(), autocast(cast):  # both belong to a thread
            return within_memory(work, batch)

    if device().type != "cpu" or workers == 1 or len(batches) < 4 * workers:
        return list(chain.from_iterable(map(infer, batches)))
    try:
        with ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(cores // workers,)) as pool:
            return list(chain.from_iterable(pool.map(infer, batches)))
    finally:
        torch.set_num_threads(cores)


def within_memory[Result](work: Callable[[Array], Result], batch: Array) -> list[Result]:
    """The work on the batch; or, if the GPU runs out of memory, on each of its halves in turn."""
    with suppress(torch.OutOfMemoryError):  # left before the next try, since the error holds the tensors
        return [work(batch)]
    if len(batch) == 1:
        raise InputError(OUT_OF_MEMORY)
    return [result for half in np.array_split(batch, 2) for result in within_memory(work, half)]


def padded(sequences: Sequence[Sequence[int]], fill: int = 0) -> tuple[torch.Tensor, torch.Tensor]:
    """The sequences as one matrix, and the mask of what is not padding."""
    lengths = np.array([len(sequence) for sequence in sequences])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, fill)
    ids[mask] = np.concatenate(sequences)
    return tensor(ids), tensor(mask.astype(np.int64))
