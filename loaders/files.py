"""Finding and opening users' files."""

import re
import shutil
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from compression.zstd import ZstdError
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from lzma import LZMAError
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from xopen import xopen

from kgplatform.loaders.records import write_records
from kgplatform.runtime.errors import InputError, first_line
from kgplatform.runtime.files import storable, suffix_of
from kgplatform.runtime.progress import Progress
from kgplatform.runtime.reading import FORMATS, Data, Reading, Skipped, is_place

_SUFFIXES = {
    **dict.fromkeys(["", ".txt", ".text", ".srt", ".vtt"], "text"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".csv", ".tsv", ".tab"], "csv"),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "json"),
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], "excel"),
    **{".pdf": "pdf", ".docx": "word", ".eml": "mail", ".mbox": "mailbox"},
}
STDIN, RECORDS = "standard input", "records"
NOT_TEXT = "not text in the expected encoding; --encoding names another, such as cp1252 or utf-16"
_DAMAGED = (OSError, EOFError, UnicodeError, zlib.error, LZMAError, ZstdError)
_UNDECODED = re.compile("[\x00\ud800-\udfff]")


@dataclass(frozen=True)
class Source:
    """One file to read, and the tally of what is left out of it."""

    path: Path
    name: str
    reading: Reading = field(default_factory=Reading)
    skipped: Skipped = field(default_factory=Skipped)
    folder: Path | None = None  # that was given, if the file was found in one
    on_skip: Callable[[int, str], None] | None = None  # is told each skipped line, and why
    sheet: str | None = None

    @property
    def is_stream(self) -> bool:
        """Whether it is no file of the user's, but a copy of what they sent."""
        return self.name in (STDIN, RECORDS) and str(self.path) != self.name

    @property
    def origin(self) -> str:
        """The absolute path that was given: this file's, or its folder's."""
        return STDIN if self.is_stream else storable((self.folder or self.path).resolve())

    @property
    def file(self) -> str:
        """Its own absolute path."""
        return storable(Path(self.origin, self.path.relative_to(self.folder))) if self.folder else self.origin

    @property
    def format(self) -> str:
        if (found := self.reading.format or _format_of(self.path)) in FORMATS:
            return found
        raise InputError(f"{self.name}: unknown kind of file. --format names one of {', '.join(FORMATS)}.")

    def place(self, line: int) -> str:
        return f"{self.name}:{self.sheet}:{line}" if self.sheet else f"{self.name}:{line}"

    def skip(self, reason: str, line: int) -> None:
        self.skipped.add(reason, self.place(line))
        if self.on_skip:
            self.on_skip(line, reason)

    def quietly(self) -> Source:
        """For one more reading, which must count nothing twice."""
        return replace(self, skipped=Skipped(), on_skip=None)

    @contextmanager
    def open(self, binary: bool = False) -> Iterator[IO[Any]]:
        """The decompressed content. Bytes that are not text become surrogates, which `is_text` finds."""
        try:
            encoding = self.reading.encoding
            with (
                xopen(self.path, "rb", threads=0)
                if binary
                else xopen(self.path, "rt", threads=0, encoding=encoding, errors="surrogateescape")
            ) as file:
                yield file
        except Exception as error:
            if not isinstance(error, _DAMAGED) and type(error).__name__ != "IsalError":  # xopen's gzip, where built
                raise
            raise InputError(f"{self.name} cannot be read to its end: {first_line(error)}") from error


def is_text(value: str) -> bool:
    return not _UNDECODED.search(value)


@contextmanager
def sources(
    paths: Iterable[Data],
    reading: Reading,
    skipped: Skipped,
    progress: Progress | None = None,
    columns: Sequence[str] = (),
) -> Iterator[list[Source]]:
    """The named files, those in the named folders, standard input for `-`, and records. Fails before any is read.

    When the block is done, `progress` is told what was skipped. `columns` name the parts of records that are tuples.
    """
    try:
        "".encode(reading.encoding)
    except LookupError:
        raise InputError(f"{reading.encoding} is no text encoding.") from None
    with TemporaryDirectory() as scratch:
        found: list[Source] = []
        for given in paths:
            if not is_place(given):
                table = write_records(given, columns, Path(scratch, f"{len(found)}.jsonl"))
                found.append(Source(table, RECORDS, replace(reading, format=None, encoding="utf-8"), skipped))
            elif str(path := Path(given)) == "-" or path.is_fifo():
                found.append(Source(_spool(path, Path(scratch, str(len(found)))), STDIN, reading, skipped))
            elif path.is_dir():
                found += [Source(file, str(file), reading, skipped, path) for file in _files_in(path, reading, skipped)]
            elif path.exists():
                found.append(Source(path, str(path), reading, skipped))
            else:
                raise InputError(f"{path}: no such file or folder.")
        for source in found:
            _ = source.format
        yield found
    if progress:
        progress.skipped(skipped)


def _format_of(path: Path) -> str | None:
    suffix = suffix_of(path)
    return _SUFFIXES.get("" if suffix[1:].isdigit() else suffix)


def _files_in(folder: Path, reading: Reading, skipped: Skipped) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts):
            if not is_text(str(path)):
                skipped.add("a file name that is not UTF-8", ascii(str(path)))
            elif reading.format or _format_of(path):
                yield path
            else:
                skipped.add("unknown kind of file", str(path))


def _spool(stream: Path, copy: Path) -> Path:
    """Copy a stream to a file, named as JSON if it starts like a record."""
    with sys.stdin.buffer if str(stream) == "-" else stream.open("rb") as source, copy.open("wb") as target:
        shutil.copyfileobj(source, target)
    with Source(copy, STDIN).open() as file:
        return copy.rename(copy.with_suffix(".json")) if re.match(r'[\s\[]*\{\s*"', file.read(200)) else copy
