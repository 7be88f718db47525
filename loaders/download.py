"""A checked, resumable download of one file."""

import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path

from kgplatform.runtime.errors import DownloadError, first_line
from kgplatform.runtime.files import sha256_of
from kgplatform.runtime.progress import Progress

_AGENT = {"User-Agent": "kgplatform"}
_TIMEOUT = 120


def describe(url: str) -> tuple[int, str]:
    """A file's size, and a mark that changes when the file does."""
    request = urllib.request.Request(url, headers=_AGENT, method="HEAD")
    with _explained(url.rpartition("/")[2]), urllib.request.urlopen(request, timeout=_TIMEOUT) as response:
        size, headers = response.headers.get("Content-Length", ""), response.headers
    if not size.isdecimal():
        raise DownloadError(f"The server does not say how long {url} is, so a download could not be checked.")
    return int(size), f"{size} {headers.get('ETag')} {headers.get('Last-Modified')}"


def download(url: str, path: Path, size: int, sha256: str | None, progress: Progress) -> None:
    """Complete the file at `path`. What an interrupted call fetched is kept; a wrong file is deleted."""
    path.touch()
    if (have := path.stat().st_size) < size:
        request = urllib.request.Request(url, headers={"Range": f"bytes={have}-", **_AGENT})
        with (
            _explained(path.name),
            urllib.request.urlopen(request, timeout=_TIMEOUT) as response,
            path.open("r+b") as file,
        ):
            start = file.seek(have if response.status == HTTPStatus.PARTIAL_CONTENT else 0)
            with progress.step(f"Downloading {path.name}", (size - start) >> 20, "MB") as advance:
                while block := response.read(1 << 20):
                    file.write(block)
                    advance(1)
    if path.stat().st_size < size:
        raise DownloadError(f"The download of {path.name} was cut short. Run again to resume.")
    if path.stat().st_size > size or (sha256 and sha256_of(path) != sha256):
        path.unlink()
        fault = "checksum" if sha256 else "length"
        raise DownloadError(f"{path.name} has the wrong {fault} and was deleted. Run again to fetch it anew.")


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, HTTPException) as error:
        raise DownloadError(f"Could not download {name}: {first_line(error)}. Run again to resume.") from error
