"""Writing and checking the files that the product makes."""

import hashlib
import os
import secrets
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from kgplatform.runtime.errors import InputError
from kgplatform.runtime.ids import content_digest

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_COMPRESSIBLE = (".csv", ".tsv", ".txt", ".jsonl", ".graphml")


def suffix_of(path: Path) -> str:
    """The ending that tells a file's format, behind any that tells its compression."""
    name = Path(path.name.lower())
    return (name.with_suffix("") if name.suffix in _COMPRESSED else name).suffix


def check_target(path: Path, suffixes: Sequence[str] | None, overwrite: bool) -> None:
    """Refuse a file to write now, and not after the work."""
    suffix = suffix_of(path)
    if suffixes and (suffix not in suffixes or (suffix != path.suffix.lower() and suffix not in _COMPRESSIBLE)):
        raise InputError(f"The name of {path} must end in {' or '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} exists, and is no plain file.")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists. Name a new file, or pass --overwrite.")


def storable(path: Path) -> str:
    """Neo4j takes no name that is not UTF-8."""
    return str(path).encode(errors="replace").decode()


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(path: Path, overwrite: bool = True, private: bool = False) -> Iterator[Path]:
    """Yield an empty file with the same endings, which then replaces `path` in one step.

    No reader sees half a file. One that is replaced keeps its owner and mode, unless the new one must be `private`,
    and a link still leads to it.
    """
    check_target(path, None, overwrite)
    target = path.resolve()
    old = target.stat() if target.exists() else None
    mode = 0o600 if private else stat.S_IMODE(old.st_mode) if old else None
    scratch = _scratch_for(target, "".join(path.suffixes[-2:])[-30:])
    try:
        scratch.touch(0o666 if mode is None else 0o600, exist_ok=False)
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        if old and hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(scratch, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
        if mode is not None:
            scratch.chmod(mode)
        check_target(path, None, overwrite)  # it may have appeared meanwhile
        scratch.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(scratch)):  # as when the disk is full
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from error
        raise
    finally:
        scratch.unlink(missing_ok=True)


def _scratch_for(target: Path, endings: str) -> Path:
    """A hidden name that no user and no other writer has. What a killed writer of this file left is deleted."""
    start = f".kgp-{content_digest(target.name)[:12]}-"
    for left in target.parent.glob(f"{start}[0-9]*-*"):
        if not psutil.pid_exists(int(left.name.split("-")[2])):
            left.unlink(missing_ok=True)
    return target.with_name(f"{start}{os.getpid()}-{secrets.token_hex(4)}{endings}")
