"""What makes a process of our own start and end quickly. A program that imports kgplatform gets none of it.

docs/architecture.md has the time that each saves, and `benchmarks/startup.py` measures it.
"""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

_OBJECTS = 50_000


@contextmanager
def as_short_program() -> Iterator[None]:
    """Importing torch makes a million objects and no garbage: search them seldom, and do not take them apart.

    The process ends after every exit handler has run. `gc.freeze` saves as much, but Triton then reports leaks.
    """

    def leave() -> None:
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(status)

    status: Any = 1
    gc.set_threshold(_OBJECTS)
    atexit.register(leave)  # before the libraries register theirs, so it runs last
    try:
        yield
    except SystemExit as end:
        status = end.code
        raise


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
