"""What an interrupted command left undone. The marks are stored, so they outlive a kill of command or server."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from kgplatform.runtime.files import storable
from kgplatform.runtime.reading import Data, is_place
from kgplatform.store.connection import Connection


@contextmanager
def loading(connection: Connection, paths: Iterable[Data]) -> Iterator[Callable[[], None]]:
    """Yield a function to call before each write. From its first call until the block completes, the files are marked.

    So a load that fails before it stores anything leaves no mark.
    """
    files = [Path(path) for path in paths if is_place(path) and str(path) != "-"]
    names = [storable(file.resolve()) for file in files if not file.is_fifo()]
    yield cache(lambda: connection.value("store.loading", names=names))
    connection.value("store.loaded", names=names)


def unfinished(connection: Connection) -> list[str]:
    """All but unfinished runs. A file that is gone is not named, since its load can never be run again."""
    [row] = connection.rows("store.unfinished")
    return [
        *(f"the ingest of {name}" for name in row["loading"] if Path(name).exists()),
        *(["an ingest or a removal"] if not row["settled"] else []),
        *(f"the document {id_}" for id_ in row["documents"]),
        *(f"{kind} --match" for kind in row["amending"]),
        *(f"the removal of old edges by {kind}" for kind in connection.value("runs.unswept")),
    ]
