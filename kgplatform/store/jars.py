"""The jars of Neo4j Community. They are GPL-3.0, so they are fetched and run as another process, never shipped."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kgplatform.runtime.home import cached, filling
from kgplatform.runtime.maven import fetch_jar
from kgplatform.runtime.progress import Progress

VERSION = "2026.10.2"
ROOTS = [("org.neo4j", "neo4j", VERSION), ("org.neo4j.client", "neo4j-browser", "5.24.0")]
MANIFEST = Path(__file__).with_name("jars.txt")  # a line a jar: SHA-256, then group:name:version[:classifier]


def server_jars(progress: Progress) -> Path:
    """The folder of checked jars."""
    target = cached(f"neo4j-{VERSION}")
    with filling(target) as scratch:
        if scratch:
            rows = [line.split() for line in MANIFEST.read_text().splitlines()]
            paths = []
            with (
                ThreadPoolExecutor(8) as pool,
                progress.step(f"Fetching Neo4j {VERSION}", len(rows), "jars") as advance,
            ):
                for path in pool.map(lambda row: fetch_jar("Neo4j", *row), rows):
                    paths.append(path)
                    advance(1)
            for path, (_, coordinates) in zip(paths, rows, strict=True):
                path.rename(scratch / f"{coordinates.replace(':', '-')}.jar")
    return target
