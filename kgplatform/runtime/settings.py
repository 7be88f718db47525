"""What all settings share: their checks, their TOML files, and the names of the default pretrained models."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, ClassVar, Self

from kgplatform.runtime.errors import InputError, first_line

RULES = 2  # of extraction. Raise it when they change what they find, so that an ingest or `reread` reads again
MIN_CONFIDENCE = 0.69  # of the mentions that questions and training use, from scripts/fit_confidence.py
DEFAULT_PIPELINE = "en_core_web_sm"
DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_NLI = "cross-encoder/nli-deberta-v3-xsmall"
CAREFUL_NLI = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
DEFAULT_JUDGE = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"  # of answers and links; it cannot say no
DEFAULT_READER = "deepset/tinyroberta-squad2"
RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"  # of the sentences that bear on a claim
FILLER = "distilbert/distilbert-base-uncased"  # of the kind of answer that a relation takes
BERT = "google-bert/bert-base-uncased"
LARGE = 1 << 30


@dataclass(frozen=True)
class Checked:
    """Settings whose kinds and ranges are checked as they are made. A number with no range is at least 1."""

    RANGES: ClassVar[Mapping[str, tuple[float, float]]] = {}
    CHOICES: ClassVar[Mapping[str, tuple[str, ...]]] = {}

    def __post_init__(self) -> None:
        for field in fields(self):
            value, kind = getattr(self, field.name), type(field.default)
            if kind in _KINDS and type(value) is not kind and not (kind is float and type(value) is int):
                raise InputError(f"The setting {field.name} takes {_KINDS[kind]}, not {value!r}.")
            low, high = self.RANGES.get(field.name, (1, LARGE))
            if kind in (int, float) and not low <= value <= high:
                raise InputError(f"The setting {field.name} lies between {low} and {high}, not at {value}.")
            if value not in self.CHOICES.get(field.name, [value]):
                raise InputError(f"The {field.name} is one of {', '.join(self.CHOICES[field.name])}, not {value}.")

    def changed(self, changes: Mapping[str, Any]) -> Self:
        names = [field.name for field in fields(self)]
        for key in changes:
            if key not in names:
                raise InputError(f"Unknown setting {key}. Try {', '.join(get_close_matches(key, names) or names)}.")
        return replace(self, **changes)


_KINDS: dict[type, str] = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}


def read_settings(path: Path, defaults: Checked | None = None) -> dict[str, Any]:
    """A TOML file's. They are checked against `defaults`, where those are known, so that an error names the file."""
    try:
        changes = tomllib.loads(path.read_text("utf-8-sig"))
        if defaults:
            defaults.changed(changes)
    except (OSError, ValueError, InputError) as error:
        raise InputError(f"{path}: {first_line(error)}") from error
    return changes
