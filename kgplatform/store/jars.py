"""The jars of Neo4j Community. They are GPL-3.0, so they are fetched and run as another process, never shipped."""

import logging
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from kgplatform.runtime.errors import DownloadError, first_line
from kgplatform.runtime.files import sha256_of
from kgplatform.runtime.home import cached, filling
from kgplatform.runtime.progress import Progress

VERSION = "2026.10.2"
ROOTS = [("org.neo4j", "neo4j", VERSION), ("org.neo4j.client", "neo4j-browser", "5.24.0")]
MANIFEST = Path(__file__).with_name("jars.txt")  # a line a jar: SHA-256, then group:name:version[:classifier]


def server_jars(progress: Progress) -> Path:
    """The folder of checked jars, fetched from Maven Central or the mirror that KGP_MAVEN_URL names."""
    target = cached(f"neo4j-{VERSION}")
    with filling(target) as scratch:
        if scratch:
            from jgo.maven import MavenContext

            logging.getLogger("jgo").setLevel(logging.ERROR)  # it warns of sums that are checked here anyway
            mirror = os.environ.get("KGP_MAVEN_URL")
            context = MavenContext(
                repo_cache=cached("maven"), remote_repos={"mirror": mirror} if mirror else None, timeout=120
            )
            rows = [line.split() for line in MANIFEST.read_text().splitlines()]
            paths = []
            with (
                ThreadPoolExecutor(8) as pool,
                progress.step(f"Fetching Neo4j {VERSION}", len(rows), "jars") as advance,
            ):
                for path in pool.map(lambda row: _fetch(context, *row), rows):
                    paths.append(path)
                    advance(1)
            for path, (_, coordinates) in zip(paths, rows, strict=True):
                path.rename(scratch / f"{coordinates.replace(':', '-')}.jar")
    return target


def _fetch(context: Any, sha256: str, coordinates: str) -> Path:
    group, name, version, *classifier = coordinates.split(":")
    artifact = context.project(group, name).at_version(version).artifact(classifier="".join(classifier))
    for _ in range(2):  # jgo hands back whatever an interrupted download left, so one bad copy is no failure
        try:
            path: Path = artifact.resolve()
        except (OSError, RuntimeError) as error:
            raise DownloadError(f"Could not download Neo4j ({coordinates}): {first_line(error)}") from error
        if sha256_of(path) == sha256:
            return path
        path.unlink()
    raise DownloadError(f"{coordinates} has the wrong checksum and was deleted.")
