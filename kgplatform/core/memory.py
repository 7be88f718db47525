"""Python's memory management, for work that makes very many small objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS = 500_000


@contextmanager
def rare_collection() -> Iterator[None]:
    """Search for cycles seldom. Batches of rows have none, and the search can take half of their time."""
    usual = gc.get_threshold()
    gc.set_threshold(max(usual[0], _OBJECTS) if usual[0] else 0)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
