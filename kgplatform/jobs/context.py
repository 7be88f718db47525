"""What every job works with."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from kgplatform.core.home import Home
from kgplatform.core.lexicon import Lexicon
from kgplatform.core.progress import Progress

if TYPE_CHECKING:
    from kgplatform.core.corpus import Corpus
    from kgplatform.models.entailment.nli import Judge
    from kgplatform.store.connection import Connection


class Context:
    """A home, a listener for progress, and the things that are opened only when a job first needs them."""

    def __init__(self, home: Home, progress: Progress) -> None:
        self.home = home
        self.progress = progress
        self._corpus: tuple[int, Corpus] | None = None
        self._judge: Judge | None = None

    @cached_property
    def store(self) -> "Connection":
        from kgplatform.store.schema import open_store

        return open_store(self.home, self.progress)

    @cached_property
    def lexicon(self) -> Lexicon:
        from kgplatform.loaders.lexicon import lexicon_file, read_lexicon

        return read_lexicon(lexicon_file(self.progress))

    def corpus(self) -> "Corpus":
        """The stored mentions as columns, read again only after a change."""
        from kgplatform.store.corpus import read_corpus
        from kgplatform.store.projection import settle
        from kgplatform.store.runs import revision

        with self.writing() as store:
            settle(store)
            if not self._corpus or self._corpus[0] != revision(store):
                with self.progress.step("Reading mentions"):
                    self._corpus = (revision(store), read_corpus(store))
        return self._corpus[1]

    def judge(self, name: str) -> "Judge":
        from kgplatform.models.entailment.nli import Judge

        if not self._judge or self._judge.name != name:
            self._judge = Judge(name)
        return self._judge

    @contextmanager
    def writing(self) -> Iterator["Connection"]:
        """Hold the home as its one writer."""
        with self.home.writing():
            yield self.store

    def close(self) -> None:
        self._corpus = None
        if store := self.__dict__.pop("store", None):
            store.close()
