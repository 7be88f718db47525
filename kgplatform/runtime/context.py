"""What every job works with."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from kgplatform.language.lexicon import Lexicon
from kgplatform.runtime.home import Home
from kgplatform.runtime.progress import Progress
from kgplatform.runtime.workers import HERE, Workers

if TYPE_CHECKING:
    from kgplatform.corpus.records import Corpus
    from kgplatform.store.connection import Connection


class Context:
    """A home, a listener for progress, and the things that are opened only when a job first needs them."""

    def __init__(self, home: Home, progress: Progress, ray_address: str | None = None) -> None:
        self.home = home
        self.ray_address = ray_address
        self.progress = progress
        self._corpus: tuple[int, Corpus] | None = None
        self._store: Connection | None = None
        self._writing = False
        self._lock, self._reading_corpus = threading.RLock(), threading.Lock()

    @property
    def store(self) -> Connection:
        """After the server was lost, the next job connects anew, and starts it if it is the home's own."""
        with self._lock:
            if self._store and self._store.lost and not self._writing:
                self.close()
            if not self._store:
                from kgplatform.store.schema import open_store

                self._store = open_store(self.home, self.progress)
            return self._store

    @property
    def has_store(self) -> bool:
        """Whether there is a database to open. No server is started to find out."""
        return bool(os.environ.get("KGP_NEO4J_URI")) or self.home.has_database

    @cached_property
    def lexicon(self) -> Lexicon:
        from kgplatform.loaders.lexicon import lexicon_file, read_lexicon

        return read_lexicon(lexicon_file(self.progress))

    @cached_property
    def workers(self) -> Workers:
        from kgplatform.runtime.cluster import Cluster

        return Cluster(self.ray_address) if self.ray_address else HERE

    def corpus(self) -> Corpus:
        """The stored mentions as columns, read again only after a change."""
        from kgplatform.store.corpus import read_corpus
        from kgplatform.store.projection import settle
        from kgplatform.store.runs import revision

        with self._reading_corpus, self.writing() as store:
            settle(store, self.progress)
            if not self._corpus or self._corpus[0] != revision(store):
                self._corpus = (revision(store), read_corpus(store, self.progress))
            return self._corpus[1]

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Hold the home as its one writer, and the database too where other homes can name it."""
        from kgplatform.store.connection import Address
        from kgplatform.store.runs import sweep

        with self.home.writing(), ExitStack() as stack:
            store = self.store
            if not self._writing:
                if Address.from_environment():
                    stack.enter_context(store.sole_writer())
                self._writing = True
                stack.callback(setattr, self, "_writing", False)
                sweep(store, unfinished=False)  # what a run that was killed after its switch left
            yield store

    def close(self) -> None:
        with self._lock:
            if self._store:
                self._store.close()
            self._corpus = self._store = None
