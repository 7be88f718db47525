"""Rewrite the list of the server's jars. For maintainers, after changing a version; needs Maven."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from kgplatform.runtime.files import sha256_of
from kgplatform.store.jars import MANIFEST, ROOTS

# Only `neo4j-admin database import` reads Parquet, and kgplatform never runs that.
UNUSED = "<exclusion><groupId>blue.strategic.parquet</groupId><artifactId>parquet-floor</artifactId></exclusion>"
DEPENDENCY = (
    "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>"
    f"<exclusions>{UNUSED}</exclusions></dependency>"
)
POM = (
    "<project><modelVersion>4.0.0</modelVersion><groupId>pin</groupId><artifactId>pin</artifactId>"
    "<version>1</version><dependencies>{}</dependencies></project>"
)

with TemporaryDirectory() as folder:
    Path(folder, "pom.xml").write_text(POM.format("".join(DEPENDENCY.format(*root) for root in ROOTS)))
    options = ["-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename=true", "-DoutputFile=list"]
    subprocess.run(["mvn", "-q", "dependency:list", *options], cwd=folder, check=True)
    listed = [line.split()[0].split(":") for line in Path(folder, "list").read_text().splitlines() if ":jar:" in line]

rows = [
    f"{sha256_of(Path(path))} {':'.join([group, name, version, *classifier])}\n"
    for group, name, _, *classifier, version, _, path in sorted(listed)
]
MANIFEST.write_text("".join(rows))
