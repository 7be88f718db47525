"""A backup: one zip file with Neo4j's dump of the graph, the files of the models, and a manifest."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from kgplatform.runtime.errors import InputError, first_line
from kgplatform.runtime.files import replacing
from kgplatform.runtime.home import Home
from kgplatform.runtime.progress import Advance, Progress
from kgplatform.store.compaction import scratch_home
from kgplatform.store.schema import check_format
from kgplatform.store.server import LocalServer

FORMAT = 1
FOLDERS = ("runs", "graphs")  # all of a home but its database that cannot be computed again at will
_MANIFEST = "kgplatform.json"
_DUMP = "neo4j.dump"


def dump(server: LocalServer, scratch: Home, progress: Progress) -> None:
    """The server must be down, after a clean stop."""
    with progress.step("Dumping the graph"):
        server.admin("database", "dump", "neo4j", f"--to-path={scratch.folder('dump')}")


def write_backup(
    home: Home, scratch: Home, about: dict[str, Any], path: Path, overwrite: bool, progress: Progress
) -> None:
    """The home's models, with the dump that lies in `scratch`. The password is no part of a backup."""
    files = {file.relative_to(home.path).as_posix(): file for file in _model_files(home.path)}
    files[_DUMP] = scratch.folder("dump") / _DUMP
    megabytes = sum(file.stat().st_size for file in files.values()) >> 20
    with (
        replacing(path, overwrite, private=True) as partial,
        progress.step("Writing the backup", megabytes, "MB") as advance,
        zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(_MANIFEST, json.dumps({"format": FORMAT, **about}, indent=2))
        for name, file in files.items():
            with file.open("rb") as source, archive.open(name, "w", force_zip64=True) as target:
                _copy(source, target, advance)


def read_manifest(path: Path) -> dict[str, Any]:
    with _archive(path) as archive:
        manifest: dict[str, Any] = json.loads(archive.read(_MANIFEST))
        check_format(f"The backup {path}", manifest["format"], FORMAT)
        check_format(f"The store in {path}", manifest["store_format"])
    return manifest


def restore_backup(home: Home, path: Path, progress: Progress) -> None:
    """All is unpacked and checked aside. Models are then added, and one rename exchanges the graph."""
    server = LocalServer(home, progress)
    with scratch_home(home) as scratch:
        folder = scratch.folder("unpacked")
        with _archive(path) as archive:
            members = archive.infolist()
            with progress.step("Reading the backup", sum(m.file_size for m in members) >> 20, "MB") as advance:
                for member in members:
                    archive.extract(member, folder)  # checks the sum, and keeps within the folder
                    advance(member.file_size >> 20)
        aside = LocalServer(scratch, progress)
        with progress.step("Loading the graph"):
            aside.admin("database", "load", "neo4j", f"--from-path={folder}")
        with server.stopped():
            for file in _model_files(folder):
                target = home.folder((place := file.relative_to(folder)).parts[0]).parent / place
                target.parent.mkdir(parents=True, exist_ok=True)
                file.replace(target)
            server.take(aside)


def _model_files(home: Path) -> list[Path]:
    """Hidden files are halves that a killed command left."""
    return sorted(path for name in FOLDERS for path in (home / name).rglob("[!.]*") if path.is_file())


def _copy(source: IO[bytes], target: IO[bytes], advance: Advance) -> None:
    while block := source.read(1 << 20):
        advance(target.write(block) >> 20)


@contextmanager
def _archive(path: Path) -> Iterator[zipfile.ZipFile]:
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{path} is no backup, or a damaged one ({first_line(error)}). Nothing was changed."
        ) from error
