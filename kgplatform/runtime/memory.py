"""Python's memory management, for work that makes very many small objects."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS = 500_000
_lock = threading.RLock()
_usual: list[int] = []  # the program's own threshold, once for each open block of any thread


@contextmanager
def rare_collection() -> Iterator[None]:
    """Search for cycles seldom. Batches of rows have none, and the search can take half of their time."""
    with _lock:
        _usual.append(_usual[0] if _usual else gc.get_threshold()[0])
        gc.set_threshold(_usual[0] and max(_usual[0], _OBJECTS))
    try:
        yield
    finally:
        with _lock:
            usual = _usual.pop()
            if not _usual:
                gc.set_threshold(usual)
