"""Weights that the scripts fit, kept beside the code."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Fitted(NamedTuple):
    weights: dict[str, float]
    threshold: float

    def total(self, features: Iterable[str]) -> float:
        return sum(filter(None, map(self.weights.get, features)))


def path_of(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.json")


@cache
def fitted(name: str) -> Fitted:
    return Fitted(**json.loads(path_of(name).read_bytes()))


def band(number: float, *bounds: float) -> int:
    """How many of the bounds the number reaches."""
    return sum(number >= bound for bound in bounds)
