"""Data packages from conda-forge, or from the mirror that KGP_CONDA_CHANNEL names."""

import asyncio
import os
from pathlib import Path

from kgplatform.loaders.download import download
from kgplatform.runtime.errors import DownloadError, first_line
from kgplatform.runtime.home import cached, filling
from kgplatform.runtime.progress import Progress


def fetch_package(spec: str, folders: dict[str, str], target: Path, progress: Progress) -> Path:
    """Fill `target` once with some folders of a package. `folders` maps their paths there to their names here."""
    with filling(target) as scratch:
        if scratch:
            from loky import ProcessPoolExecutor

            channel = os.environ.get("KGP_CONDA_CHANNEL") or "conda-forge"
            # rattler's threads can crash an interpreter that exits soon after a call, so it gets its own process.
            with ProcessPoolExecutor(1) as child:
                url, size, sha256 = child.submit(_locate, spec, channel, cached("repodata")).result()
                archive = target.with_name(url.rpartition("/")[2])
                download(url, archive, size, sha256, progress)
                with progress.step(f"Unpacking {archive.name}"):
                    child.submit(_unpack, archive, folders, scratch).result()
            archive.unlink()
    return target


def _locate(spec: str, channel: str, cache: Path) -> tuple[str, int, str]:
    from rattler import Gateway

    try:
        found = asyncio.run(Gateway(cache_dir=cache).query([channel], ["noarch"], [spec], recursive=False))
    except Exception as error:  # rattler's errors share no base class
        raise DownloadError(f"Could not look up {spec} on conda-forge: {first_line(error)}") from None
    records = [record for source in found for record in source]
    newest = max(records, key=lambda record: (record.version, record.build_number), default=None)
    if not (newest and newest.size and newest.sha256):
        raise DownloadError(f"conda-forge has no package {spec}.")
    return newest.url, newest.size, newest.sha256.hex()


def _unpack(archive: Path, folders: dict[str, str], target: Path) -> None:
    from rattler.package_streaming import PackageArchive

    async def copy() -> None:
        async for entry in (await PackageArchive.from_path(archive)).stream():
            for prefix, name in folders.items():
                if entry.is_file and entry.name.startswith(prefix) and ".." not in Path(entry.name).parts:
                    path = target / name / Path(entry.name).relative_to(prefix)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(await entry.read())

    asyncio.run(copy())
