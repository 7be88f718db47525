"""A link predictor that reads the sentence: an encoder, frozen or fine-tuned, under one of the heads."""

import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch

from kgplatform.links.settings import LinkSettings
from kgplatform.models.devices import autocast, device, tensor
from kgplatform.models.links.counts import Counts
from kgplatform.models.links.dataset import TRAIN, Dataset
from kgplatform.models.links.encoder import Encoder, Passes
from kgplatform.models.links.heads import Batch, Cooce, Default
from kgplatform.models.links.predictor import ModelScorer, Predictor
from kgplatform.models.links.vectors import Vectors
from kgplatform.runtime.arrays import Array

_ENCODE = 20_000


class Contextual(Predictor):
    def __init__(self, head: type[Cooce | Default], dataset: Dataset, settings: LinkSettings, frozen: Vectors) -> None:
        super().__init__()
        self._dataset, self._settings, self._frozen = dataset, settings, frozen
        self.encoder = None
        if settings.fine_tune:
            self.encoder = Encoder(settings.encoder, settings.window, training=True).tune(settings.tuned_layers)
        self.head = head(dataset.labels, self.encoder.width if self.encoder else frozen.width, settings)
        self.to(device())

    def batches(self, random: np.random.Generator) -> list[Array]:
        """By type pair, as in the paper; or, where that saves passes of a fine-tuned encoder, by sentence."""
        size = self._settings.batch_size
        if self.encoder and not self._settings.window:
            sequences, places = self._passes
            lengths = np.array([len(sequence) for sequence in sequences])
            sequence = places[self._inputs.slot[self._examples], 0]
            rank = (lengths // 2 + random.random(len(lengths)))[sequence]  # like lengths together, in a new order
            batches = np.split(self._examples[np.argsort(rank, kind="stable")], range(size, len(rank), size))
        else:
            batches = [batch for _, batch in self._dataset.by_graph(random.permutation(self._examples), size)]
        return [batches[i] for i in random.permutation(len(batches))]

    def loss(self, batch: Array, random: np.random.Generator) -> torch.Tensor:
        batch = np.concatenate([group for _, group in self._dataset.by_graph(batch, len(batch))])
        if self.encoder:
            sequences, places = self._passes
            places = places[self._inputs.slot[batch]]
            used, local = np.unique(places[:, 0], return_inverse=True)
            vectors = self.encoder([sequences[i] for i in used], np.column_stack([local, places[:, 1:]]))
        else:
            vectors = tensor(self._vectors[self._inputs.slot[batch]]).float()
        groups = list(self._dataset.by_graph(batch, len(batch)))
        pieces = vectors.split([len(group) for _, group in groups])
        losses = [
            self.head.loss(self._inputs.batch(*group, piece), random)
            for group, piece in zip(groups, pieces, strict=True)
        ]
        return torch.stack(losses).sum() / self._settings.batch_size

    def part(self, share: float) -> float:
        return 1.0  # the loss is a sum

    def parameter_groups(self) -> list[dict[str, Any]]:
        encoder = (
            [{"params": list(self.encoder.parameters()), "lr": self._settings.encoder_rate}] if self.encoder else []
        )
        return [{"params": list(self.head.parameters())}, *encoder]

    def sparse_tables(self) -> list[torch.Tensor]:
        return self.head.sparse_tables() if isinstance(self.head, Cooce) else []

    def rate_factor(self, done: float) -> float:
        return 1 - done

    def scorer(self, examples: Array, rows: Array) -> ModelScorer:
        self.eval()
        inputs = self._inputs_for(examples, rows)
        return _HeadScorer(self.head, inputs, self._encode(inputs.mentions))

    @property
    def _examples(self) -> Array:
        return self._dataset.examples(TRAIN)

    @cached_property
    def _inputs(self) -> _Inputs:
        return self._inputs_for(self._examples, self._dataset.split == TRAIN)

    @cached_property
    def _vectors(self) -> Array:
        return self._encode(self._inputs.mentions)

    @cached_property
    def _passes(self) -> Passes:
        assert self.encoder
        return self.encoder.passes(self._dataset.corpus.contexts(self._inputs.mentions))

    def _inputs_for(self, examples: Array, rows: Array) -> _Inputs:
        return _Inputs(self._dataset, examples, (rows, self._frozen) if isinstance(self.head, Default) else None)

    def _encode(self, mentions: Array) -> Array:
        corpus = self._dataset.corpus
        if not self.encoder:
            return self._frozen.mentions(corpus, mentions)
        order = np.argsort(corpus.wording[mentions], kind="stable")
        vectors = np.empty((len(mentions), self.encoder.width), np.float16)
        with autocast(self._settings.bf16):
            for some in np.split(order, range(_ENCODE, len(order), _ENCODE)):
                vectors[some] = self.encoder.mentions(corpus.contexts(mentions[some]))
        return vectors


@dataclass(frozen=True)
class _HeadScorer:
    head: Cooce | Default
    inputs: _Inputs
    vectors: Array

    def __call__(self, graph: int, some: Array, columns: Array | None = None, /) -> Array:
        vectors = tensor(self.vectors[self.inputs.slot[some]]).float()
        with torch.inference_mode():
            return np.asarray(self.head(self.inputs.batch(graph, some, vectors), columns).cpu().numpy())

    def __reduce__(self) -> tuple[Any, ...]:
        """A cluster's worker may have no GPU, so the weights travel as arrays, and land on its own device."""
        weights = {name: value.cpu().numpy() for name, value in self.head.state_dict().items()}
        return _landed, (copy.deepcopy(self.head).to("meta"), weights, self.inputs, self.vectors)


def _landed(head: Cooce | Default, weights: dict[str, Array], inputs: _Inputs, vectors: Array) -> _HeadScorer:
    head.load_state_dict({name: tensor(value.copy()) for name, value in weights.items()}, assign=True)
    return _HeadScorer(head, inputs, vectors)


class _Inputs:
    """What a head reads about some examples, besides their mention vectors."""

    def __init__(self, dataset: Dataset, examples: Array, extras: tuple[Array, Vectors] | None) -> None:
        self._dataset = dataset
        self.mentions = np.unique(dataset.mention[examples])
        self.slot = np.zeros(len(dataset.mention), np.int32)  # of each example, in `mentions`
        self.slot[examples] = np.searchsorted(self.mentions, dataset.mention[examples])
        self._counts = None
        if extras:
            rows, frozen = extras
            self._counts = Counts(dataset, rows)
            self._entities = np.unique(dataset.ends[:, dataset.row[examples]])
            self._names = frozen.phrases(dataset.corpus.entity_names(dataset.entities[self._entities].tolist()))

    def batch(self, graph: int, examples: Array, vectors: torch.Tensor) -> Batch:
        if not self._counts:
            return Batch(self._dataset, graph, examples, vectors)
        ends = np.searchsorted(self._entities, self._dataset.ends[:, self._dataset.row[examples]].T)
        return Batch(self._dataset, graph, examples, vectors, tensor(self._names[ends]).float(), self._counts)
