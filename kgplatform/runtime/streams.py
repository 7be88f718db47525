"""Long iterables, taken in pieces or ahead of their use."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

_BATCH = 10_000  # rows for one statement


def batches[Item](items: Iterable[Item], size: int | None = None) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size or _BATCH)):
        yield batch


def prefetched[Item](items: Iterator[Item]) -> Iterator[Item]:
    """The same items, none of them None. A thread makes each while the caller, who may be waiting, has the last."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


def ahead[Item](started: Iterable[Item], count: int) -> Iterator[Item]:
    """The same items, each given only once so many later ones have been started too."""
    waiting: deque[Item] = deque()
    for item in started:
        waiting.append(item)
        if len(waiting) > count:
            yield waiting.popleft()
    yield from waiting
