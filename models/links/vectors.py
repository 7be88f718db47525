"""The vectors of a frozen encoder."""

from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from kgplatform.core.corpus import Array, Corpus, mix
from kgplatform.core.ids import content_id
from kgplatform.core.progress import Progress
from kgplatform.models.cache import cached_rows
from kgplatform.models.links.encoder import Encoder
from kgplatform.models.pretrained import fingerprint

_SHARD = 10_000


class Vectors:
    """Keys come from content, so a vector outlives merges of entities, and a copied sentence is encoded once."""

    def __init__(self, cache: Path, encoder: str, window: int, progress: Progress) -> None:
        self._folder = cache / fingerprint(encoder)
        self._name, self._window, self._progress = encoder, window, progress

    @cached_property
    def _encoder(self) -> Encoder:
        with torch.random.fork_rng():  # whenever this happens, a model's random start stays the same
            return Encoder(self._name, self._window).eval()

    @property
    def width(self) -> int:
        return self._encoder.width

    def mentions(self, corpus: Corpus, mentions: Array) -> Array:
        start, wording = corpus.start[mentions], corpus.wording[mentions]
        return cached_rows(
            self._folder / f"mentions-{self._window}",
            mix(wording, start, np.where(start < 0, corpus.fact[mentions], corpus.end[mentions])),
            lambda some: self._encoder.mentions(corpus.contexts(mentions[some])),
            self._progress,
            "Encoding mentions",
            _SHARD,
            order=wording,  # keeps the mentions of a sentence together
        )

    def phrases(self, texts: list[str]) -> Array:
        return cached_rows(
            self._folder / "phrases",
            np.array([content_id(text) for text in texts], np.int64),
            lambda some: self._encoder.phrases([texts[i] for i in some]),
            self._progress,
            "Encoding names",
            _SHARD,
        )
