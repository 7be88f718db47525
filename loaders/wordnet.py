"""WordNet's database files, read with NLTK."""

import warnings
from pathlib import Path
from typing import Any


def open_wordnet(folder: Path) -> Any:
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class Reader(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "") -> None:
            """NLTK would load its own copy of WordNet here, to map other languages to it."""

    nltk.data.path.append(str(folder))  # NLTK reads only below the folders on this list
    with warnings.catch_warnings(action="ignore"):
        return Reader(str(folder), None)
