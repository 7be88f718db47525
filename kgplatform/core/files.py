"""Writing and checking the files that the product makes."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from kgplatform.core.errors import InputError

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")


def suffix_of(path: Path) -> str:
    """The ending that tells a file's format, behind any that tells its compression."""
    name = Path(path.name.lower())
    return (name.with_suffix("") if name.suffix in _COMPRESSED else name).suffix


def check_target(path: Path, suffixes: Sequence[str] | None, overwrite: bool) -> None:
    """Refuse a file to write now, and not after the work."""
    suffix = suffix_of(path)
    if suffixes and (suffix not in suffixes or (suffix == ".parquet" and path.suffix.lower() != suffix)):
        raise InputError(f"The name of {path} must end in {' or '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists. Name a new file, or pass --overwrite.")


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write, which then replaces `path` in one step, so that no reader sees half a file."""
    scratch = path.with_name(f".{path.name}")
    try:
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        scratch.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(scratch)):  # as when the disk is full
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise
    finally:
        scratch.unlink(missing_ok=True)
