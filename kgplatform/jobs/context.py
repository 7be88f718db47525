"""What every job works with."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from kgplatform.core.home import Home
from kgplatform.core.lexicon import Lexicon
from kgplatform.core.progress import Progress

if TYPE_CHECKING:
    from kgplatform.store.connection import Connection


class Context:
    """A home, a listener for progress, and the things that are opened only when a job first needs them."""

    def __init__(self, home: Home, progress: Progress) -> None:
        self.home = home
        self.progress = progress

    @cached_property
    def store(self) -> "Connection":
        from kgplatform.store.schema import open_store

        return open_store(self.home, self.progress)

    @cached_property
    def lexicon(self) -> Lexicon:
        from kgplatform.loaders.lexicon import lexicon_file, read_lexicon

        return read_lexicon(lexicon_file(self.progress))

    @contextmanager
    def writing(self) -> Iterator["Connection"]:
        """Hold the home as its one writer."""
        with self.home.writing():
            yield self.store

    def close(self) -> None:
        if store := self.__dict__.pop("store", None):
            store.close()
