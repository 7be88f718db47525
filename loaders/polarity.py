"""Which relations speak for entailment and which against it: ERNIE-NLI's pos() and neg()."""

import csv
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from kgplatform.knowledge.records import NEG, POS, SOURCES, relation_named
from kgplatform.loaders.columns import cell
from kgplatform.loaders.files import Source
from kgplatform.loaders.tables import read_table
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.files import replacing
from kgplatform.runtime.home import Home

DEFAULT_POLARITY = Path(__file__).with_suffix(".csv")
_WORDS = {POS: POS, "positive": POS, NEG: NEG, "negative": NEG, "none": None}


class Polarity:
    """A table of `relation`, `polarity` and optionally `source`. The first match decides; `*` is any text."""

    def __init__(self, file: Source) -> None:
        self.rules: list[tuple[str, str, str]] = []
        for line, row in read_table(file, ["relation", "polarity"]):
            source, relation, word = ((cell(row, name) or "") for name in ("source", "relation", "polarity"))
            if not relation or word.lower() not in _WORDS:
                raise InputError(f"{file.place(line)}: expected a relation, and pos, neg or none as its polarity.")
            if source and source.lower() not in SOURCES:
                raise InputError(f"{file.place(line)}: the source is empty or one of {', '.join(SOURCES)}.")
            self.rules.append((source.lower(), relation_named(relation)[0], word.lower()))
        if not self.rules:
            raise InputError(f"{file.name} gives no relation a polarity.")
        self.of = cache(self._of)

    def _of(self, source: str, relation: str) -> str | None:
        """None for a relation that is not used."""
        for only, pattern, word in self.rules:
            if only in ("", source) and fnmatchcase(relation.lower(), pattern.lower()):
                return _WORDS[word]
        return None


def own_polarity(home: Home) -> Polarity | None:
    """The table that the home was last given."""
    path = home.path / "runs" / DEFAULT_POLARITY.name
    return Polarity(Source(path, str(path))) if path.exists() else None


def keep_polarity(home: Home, table: Polarity) -> None:
    with (
        replacing(home.folder("runs") / DEFAULT_POLARITY.name) as scratch,
        scratch.open("w", encoding="utf-8", newline="") as file,
    ):
        csv.writer(file).writerows([("source", "relation", "polarity"), *table.rules])
