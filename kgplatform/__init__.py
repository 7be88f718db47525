"""Text in, scored knowledge graph in Neo4j, answers out."""

from kgplatform.api import Platform
from kgplatform.core.errors import DownloadError, InputError, KgpError, KgpWarning, NotTrainedError, StoreError
from kgplatform.core.progress import Progress
from kgplatform.core.records import TABLES, Reading, Skipped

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
