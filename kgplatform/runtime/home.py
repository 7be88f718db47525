"""Where things are kept: one home for each project, and one cache of downloads for all of them."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout
from platformdirs import user_cache_path, user_data_path

from kgplatform.runtime.errors import StoreError


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def at(cls, path: str | os.PathLike[str] | None = None) -> Home:
        """The given folder, or else KGP_HOME, or else the user's default home."""
        chosen = path or os.environ.get("KGP_HOME") or user_data_path("kgplatform") / "default"
        return cls(Path(chosen).expanduser().resolve())

    @property
    def has_database(self) -> bool:
        """In `data`, or in `data.restored` if a restore was killed at its very end."""
        return any(self.path.glob("neo4j/data*/databases/neo4j"))

    def folder(self, name: str) -> Path:
        """A folder of the home that only its owner can enter, made if need be."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.path / name).mkdir(mode=0o700, exist_ok=True)
        return self.path / name

    def model_cache(self) -> Path:
        """For what pretrained models have computed.

        Earlier releases kept that beside this folder, under a model's name alone, and may have taken it from a model
        that lacked files. Such entries are deleted.
        """
        cache = self.folder("cache")
        for folder in (*cache.glob("[0-9a-f]" * 32), *cache.glob("nli-labels"), *cache.glob("process-*")):
            shutil.rmtree(folder, ignore_errors=True)
        return cache / "models"

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the home as its one writer. The holder may enter again; the lock ends with its process."""
        lock = FileLock(self.folder("locks") / "writer", timeout=0, is_singleton=True)
        try:
            lock.acquire()
        except Timeout:
            raise StoreError(f"Another command is writing to {self.path}. Try again when it has finished.") from None
        try:
            yield
        finally:
            lock.release()


def cached(name: str) -> Path:
    """The place of a download in the shared cache."""
    return Path(os.environ.get("KGP_CACHE") or user_cache_path("kgplatform")).expanduser().resolve() / name


@contextmanager
def filling(target: Path) -> Iterator[Path | None]:
    """Yield a folder to fill, which then becomes `target` whole or not at all; or None if `target` is there."""
    if target.exists():
        yield None
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"), TemporaryDirectory(dir=target.parent) as scratch:
        folder = None if target.exists() else Path(scratch, target.name)
        if folder:
            folder.mkdir()
        yield folder
        if folder:
            folder.rename(target)
