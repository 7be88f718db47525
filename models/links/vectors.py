"""The vectors of a frozen encoder."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch

from kgplatform.corpus.records import Corpus
from kgplatform.models.cache import cached_rows
from kgplatform.models.links.encoder import Encoder
from kgplatform.models.pretrained import fingerprint, held
from kgplatform.runtime.arrays import Array, mix
from kgplatform.runtime.ids import content_id
from kgplatform.runtime.progress import Progress
from kgplatform.runtime.workers import HERE, Workers

_SHARD = 10_000


class Vectors:
    """Keys come from content, so a vector outlives merges of entities, and a copied sentence is encoded once."""

    def __init__(self, cache: Path, encoder: str, window: int, progress: Progress, workers: Workers = HERE) -> None:
        self._folder = cache / fingerprint(encoder)
        self._encoder = (encoder, window)
        self._window, self._progress, self._workers = window, progress, workers

    @property
    def width(self) -> int:
        return held(_load, *self._encoder).width

    def mentions(self, corpus: Corpus, mentions: Array) -> Array:
        start, wording = corpus.start[mentions], corpus.wording[mentions]
        return cached_rows(
            self._folder / f"mentions-{self._window}",
            mix(wording, start, np.where(start < 0, corpus.fact[mentions], corpus.end[mentions])),
            lambda some: self._encoded(Encoder.mentions, corpus.contexts(mentions[some])),
            self._progress,
            "Encoding mentions",
            _SHARD,
            order=wording,  # keeps the mentions of a sentence together
        )

    def phrases(self, texts: list[str]) -> Array:
        return cached_rows(
            self._folder / "phrases",
            np.array([content_id(text) for text in texts], np.int64),
            lambda some: self._encoded(Encoder.phrases, [texts[i] for i in some]),
            self._progress,
            "Encoding names",
            _SHARD,
        )

    def _encoded(self, encode: Callable[[Encoder, Any], Array], inputs: list[Any]) -> Array:
        encoder, size = self._encoder, -(-len(inputs) // self._workers.count)
        pieces = (inputs[start : start + size] for start in range(0, len(inputs), size))
        return np.concatenate(list(self._workers.map(lambda piece: encode(held(_load, *encoder), piece), pieces)))


def _load(name: str, window: int) -> Encoder:
    with torch.random.fork_rng(devices=[]):  # whenever this happens, a model's random start stays the same
        return Encoder(name, window).eval()
