"""A checked, resumable download of one file."""

import urllib.request
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path

from kgplatform.core.errors import DownloadError, first_line
from kgplatform.core.files import sha256_of
from kgplatform.core.progress import Progress


def download(url: str, path: Path, size: int, sha256: str, progress: Progress) -> None:
    """Complete the file at `path`. What an interrupted call fetched is kept; a wrong file is deleted."""
    path.touch()
    have = path.stat().st_size
    try:
        if have < size:
            request = urllib.request.Request(url, headers={"Range": f"bytes={have}-", "User-Agent": "kgplatform"})
            with urllib.request.urlopen(request, timeout=120) as response, path.open("r+b") as file:
                start = file.seek(have if response.status == HTTPStatus.PARTIAL_CONTENT else 0)
                with progress.step(f"Downloading {path.name}", (size - start) >> 20, "MB") as advance:
                    while block := response.read(1 << 20):
                        file.write(block)
                        advance(1)
    except (OSError, HTTPException) as error:
        raise DownloadError(f"Could not download {path.name}: {first_line(error)}. Run again to resume.") from error
    if path.stat().st_size < size:
        raise DownloadError(f"The download of {path.name} was cut short. Run again to resume.")
    if sha256_of(path) != sha256:
        path.unlink()
        raise DownloadError(f"{path.name} has the wrong checksum and was deleted. Run again to fetch it anew.")
