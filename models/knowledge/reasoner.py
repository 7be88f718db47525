"""A pair's label from its two readings: as it is written, and respelled where knowledge explains a swap."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kgplatform.knowledge.records import Pair
from kgplatform.knowledge.settings import NliSettings
from kgplatform.models.classifier import fit
from kgplatform.models.corpus.trees import Trees
from kgplatform.models.knowledge.checkpoint import Checkpoint
from kgplatform.models.knowledge.embeddings import load_embedder
from kgplatform.models.knowledge.ernie import Ernie, as_respelled, as_written
from kgplatform.models.knowledge.logic import probabilities_after
from kgplatform.models.knowledge.swaps import Respelled, respell
from kgplatform.models.knowledge.terms import Bridge, Found, Spotter
from kgplatform.models.knowledge.trust import share, trust_at
from kgplatform.models.training.folders import description_in, weights_in
from kgplatform.runtime.arrays import Array


class Classified(NamedTuple):
    probabilities: Array  # [pairs, labels]
    used: list[list[Bridge]]
    plain: Array | None  # the probabilities with no knowledge, where they were computed on the way


class Language(NamedTuple):
    """Each is loaded only for a pair that needs it."""

    spotter: Callable[[], Spotter]
    trees: Callable[[], Trees]


@dataclass(frozen=True)
class Reasoner:
    """Natural logic turns the second reading into a label, unless knowledge layers were trained to."""

    checkpoint: Checkpoint
    model: Ernie | None = None
    reads_links: bool = False  # whether it was trained on NLI pairs with all their links, as in the paper
    reliability: float = 1.0  # of the second reading; that of trained layers is their accuracy on held-out examples

    @classmethod
    def load(cls, folder: Path) -> Reasoner:
        description = description_in(folder)
        settings, metrics = NliSettings(**description["settings"]), description["metrics"]
        model = Ernie(settings, load_embedder(folder.parent / metrics["embeddings"]) if metrics["embeddings"] else None)
        model.restore(weights_in(folder))
        reads_links = bool(metrics["pairs"] and metrics["embeddings"])
        return cls(model.checkpoint, model, reads_links, metrics["swap_accuracy"] or 0.0)

    def classify(
        self, found: Sequence[Found], language: Language, plain: Callable[[Sequence[Pair]], Array] | None = None
    ) -> Classified:
        """`plain` may stand in for the checkpoint, to give its answers from a cache."""
        if self.model:
            found = [item.keeping(self.model.settings.admits) for item in found]
        if self.model and self.reads_links:
            first, used = self.model.probabilities(list(map(as_written, found))), [item.links for item in found]
        else:
            first, used = (plain or self.checkpoint.probabilities)([item.pair for item in found]), [[] for _ in found]
        mixed = first.astype(np.float32)
        if self.reliability and any(item.links for item in found):
            again = list(self._second_readings(found, first, language))
            second = self._read_again([respelled for _, respelled, _ in again])
            for (i, respelled, part), probabilities in zip(again, second, strict=True):
                mixed[i] += self.reliability * part * (probabilities - mixed[i])
                used[i] = list(dict.fromkeys([*(swap.link for swap in respelled.swaps), *used[i]]))
        return Classified(mixed, used, None if self.reads_links else first)

    def _second_readings(
        self, found: Sequence[Found], first: Array, language: Language
    ) -> Iterator[tuple[int, Respelled, float]]:
        """Each with the position of its pair, and its share."""
        for i, item in enumerate(found):
            respelled = respell(item, language.spotter(), language.trees)
            if respelled and fit(self.checkpoint.name, [respelled.pair])[0]:
                trusts = (
                    trust_at(swap.link.fact, swap.directions, respelled.trust, self.checkpoint.knows)
                    for swap in respelled.swaps
                )
                if part := share(max(trusts), first[i]):
                    yield i, respelled, part

    def _read_again(self, readings: list[Respelled]) -> Iterable[Array]:
        if self.model:
            return list(self.model.probabilities(list(map(as_respelled, readings))))
        alike = self.checkpoint.probabilities([reading.pair for reading in readings])
        return map(probabilities_after, alike, (reading.swaps for reading in readings), strict=True)
