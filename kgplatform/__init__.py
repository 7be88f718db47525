"""Text in, scored knowledge graph in Neo4j, answers out."""

from kgplatform.api import Platform
from kgplatform.operations.records import TABLES
from kgplatform.runtime.errors import DownloadError, InputError, KgpError, KgpWarning, NotTrainedError, StoreError
from kgplatform.runtime.progress import Progress
from kgplatform.runtime.reading import Reading, Skipped

__all__ = [
    "TABLES",
    "DownloadError",
    "InputError",
    "KgpError",
    "KgpWarning",
    "NotTrainedError",
    "Platform",
    "Progress",
    "Reading",
    "Skipped",
    "StoreError",
]
