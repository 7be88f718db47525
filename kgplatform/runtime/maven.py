"""Checked files from Maven Central, or from the mirror that KGP_MAVEN_URL names."""

import logging
import os
from pathlib import Path

from kgplatform.runtime.errors import DownloadError, first_line
from kgplatform.runtime.files import sha256_of
from kgplatform.runtime.home import cached


def fetch_jar(what: str, sha256: str, coordinates: str) -> Path:
    """`coordinates` are group:name:version, and perhaps :classifier."""
    from jgo.maven import MavenContext

    logging.getLogger("jgo").setLevel(logging.ERROR)  # it warns of sums that are checked here anyway
    mirror = os.environ.get("KGP_MAVEN_URL")
    context = MavenContext(repo_cache=cached("maven"), remote_repos={"mirror": mirror} if mirror else None, timeout=120)
    group, name, version, *classifier = coordinates.split(":")
    artifact = context.project(group, name).at_version(version).artifact(classifier="".join(classifier))
    for _ in range(2):  # jgo hands back whatever an interrupted download left, so one bad copy is no failure
        try:
            path: Path = artifact.resolve()
        except (OSError, RuntimeError) as error:
            raise DownloadError(f"Could not download {what} ({coordinates}): {first_line(error)}") from error
        if sha256_of(path) == sha256:
            return path
        path.unlink()
    raise DownloadError(f"{coordinates} has the wrong checksum and was deleted.")
