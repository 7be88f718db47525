"""A pair's label from its two readings: as it is written, and respelled where knowledge explains a swap."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kgplatform.knowledge.records import Pair
from kgplatform.knowledge.settings import NliSettings
from kgplatform.models.classifier import fit
from kgplatform.models.knowledge.embeddings import load_embedder
from kgplatform.models.knowledge.ernie import Ernie, as_respelled, as_written
from kgplatform.models.knowledge.swaps import Respelled, respell
from kgplatform.models.knowledge.terms import Bridge, Found, Spotter
from kgplatform.models.knowledge.trust import share, trust_beside
from kgplatform.models.training.folders import description_in, weights_in
from kgplatform.runtime.arrays import Array


class Classified(NamedTuple):
    probabilities: Array  # [pairs, labels]
    used: list[list[Bridge]]
    plain: Array | None  # the probabilities with no knowledge, where they were computed on the way


@dataclass(frozen=True)
class Reasoner:
    """Untrained, it is exactly its checkpoint: the fusion is zero, and the second reading has earned no share."""

    model: Ernie
    reads_links: bool = False  # whether it was trained on NLI pairs with all their links, as in the paper
    reliability: float = 0.0  # the second reading's accuracy on held-out examples

    @classmethod
    def load(cls, folder: Path) -> Reasoner:
        description = description_in(folder)
        settings, metrics = NliSettings(**description["settings"]), description["metrics"]
        model = Ernie(settings, load_embedder(folder.parent / metrics["embeddings"]) if metrics["embeddings"] else None)
        model.restore(weights_in(folder))
        return cls(model, bool(metrics["pairs"] and metrics["embeddings"]), metrics["swap_accuracy"] or 0.0)

    def classify(
        self,
        found: Sequence[Found],
        spotter: Callable[[], Spotter],
        plain: Callable[[Sequence[Pair]], Array] | None = None,
    ) -> Classified:
        """`plain` may stand in for the checkpoint, to give its answers from a cache."""
        found = [item.keeping(self.model.settings.admits) for item in found]
        if self.reads_links:
            first, used = self.model.probabilities(list(map(as_written, found))), [item.links for item in found]
        else:
            pairs = [item.pair for item in found]
            first, used = (plain or self.model.checkpoint.probabilities)(pairs), [[] for _ in found]
        mixed = first.astype(np.float32)
        if self.reliability and any(item.links for item in found):
            again = list(self._second_readings(found, first, spotter()))
            second = self.model.probabilities([as_respelled(respelled) for _, respelled, _ in again])
            for (i, respelled, part), probabilities in zip(again, second, strict=True):
                mixed[i] += self.reliability * part * (probabilities - mixed[i])
                used[i] = list(dict.fromkeys([*(swap.link for swap in respelled.swaps), *used[i]]))
        return Classified(mixed, used, None if self.reads_links else first)

    def _second_readings(
        self, found: Sequence[Found], first: Array, spotter: Spotter
    ) -> Iterator[tuple[int, Respelled, float]]:
        """Each with the position of its pair, and its share."""
        knows = self.model.checkpoint.knows
        for i, item in enumerate(found):
            if (respelled := respell(item, spotter)) and fit(self.model.checkpoint.name, [respelled.pair])[0]:
                needed = max(trust_beside(swap.link.fact, swap.directions, knows) for swap in respelled.swaps)
                if part := share(min(respelled.trust, needed), first[i]):
                    yield i, respelled, part
