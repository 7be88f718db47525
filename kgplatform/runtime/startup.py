"""What makes a process of our own start and end quickly. A program that imports kgplatform gets none of it.

docs/architecture.md has the time that each saves, and `benchmarks/startup.py` measures it.
"""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS = 50_000


@contextmanager
def as_short_program() -> Iterator[None]:
    """Importing torch makes a million objects and no garbage, so search them seldom, and not at all at the exit."""
    gc.set_threshold(_OBJECTS)
    try:
        yield
    finally:
        gc.freeze()


def settle_down() -> None:
    """For a worker that has loaded what it keeps."""
    gc.freeze()
    gc.set_threshold(_OBJECTS)


@contextmanager
def without(*libraries: str) -> Iterator[None]:
    """Import a library that would load these just because they are installed, and has no setting against that.

    Neo4j's driver does so with pandas and pyarrow, and spaCy with torch. Afterwards they can be imported as usual.
    """
    hidden = [name for name in libraries if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
