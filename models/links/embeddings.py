"""Link prediction from triples alone, by a vector for each entity and relation, trained 1-N."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from kgplatform.links.settings import LinkSettings
from kgplatform.models.devices import device, tensor
from kgplatform.models.links.dataset import TRAIN, Dataset, indicator
from kgplatform.models.links.interactions import ConvE, TuckER
from kgplatform.models.links.predictor import ModelScorer, Predictor
from kgplatform.models.training.trainable import Trainable
from kgplatform.runtime.arrays import Array, mix, positions

_SMOOTHING = 0.1
_BLOCK = 1024
_PLATEAU_STEPS, _PLATEAU_EPOCHS = 3_000, 40
_UNKNOWN = -1e4  # in the logit of an entity that training never saw


class TripleModel(Trainable):
    """Scores every entity as the tail of (head, relation). Relation r has a learned reverse, r + `relations`."""

    def __init__(
        self, kind: type[ConvE | TuckER], triples: Array, entities: int, relations: int, settings: LinkSettings
    ) -> None:
        super().__init__()
        self.entities = nn.Parameter(nn.init.xavier_normal_(torch.empty(entities, settings.width)))
        self.relations = nn.Embedding(2 * relations, settings.width, sparse=True)
        nn.init.xavier_normal_(self.relations.weight)
        self.bias = nn.Parameter(torch.zeros(entities), requires_grad=kind is ConvE)
        self.interaction = kind(settings.width)
        self.to(device())
        head, relation, tail = np.concatenate([triples, triples[:, ::-1] + [0, relations, 0]]).T
        _, firsts, query = np.unique(mix(head, relation), return_index=True, return_inverse=True)
        self._queries = np.stack([head[firsts], relation[firsts]])
        self._tails = indicator(query, tail, (len(firsts), entities))
        self._batch_size = max(settings.batch_size, 2)  # batch normalisation needs two

    def forward(self, heads: torch.Tensor, relations: torch.Tensor) -> torch.Tensor:
        """A vector for each query, whose product with an entity's is that tail's logit, less its bias."""
        state: torch.Tensor = self.interaction(self.entities[heads], self.relations(relations))
        return state

    def states_of(self, heads: torch.Tensor, relations: torch.Tensor) -> Iterator[torch.Tensor]:
        """The same in evaluation, for each head in turn with all of the relations."""
        return self.interaction.with_each(self.entities[heads], self.relations(relations))

    def in_runs(self, heads: torch.Tensor, relations: torch.Tensor) -> torch.Tensor:
        """The same in evaluation, for many queries of which those of one head follow each other."""
        if isinstance(self.interaction, ConvE):
            return torch.cat([self(*piece) for piece in zip(heads.split(256), relations.split(256), strict=True)])
        distinct, counts = heads.unique_consecutive(return_counts=True)
        return self.interaction.with_own(self.entities[distinct], self.relations(relations).split(counts.tolist()))

    def batches(self, random: np.random.Generator) -> list[Array]:
        count = self._tails.shape[0]
        return np.array_split(random.permutation(count), max(count // self._batch_size, 1))

    def loss(self, batch: Array, random: np.random.Generator) -> torch.Tensor:
        """Binary cross-entropy against 0.9 y + 1/|entities|, written so that no dense target is built."""
        heads, relations = tensor(self._queries[:, batch])
        entities = functional.embedding(heads, self.entities, sparse=True)  # its gradient joins the dense one in place
        states = self.interaction(entities, self.relations(relations))
        rows, tails = (tensor(index) for index in self._tails[batch].nonzero())
        return _SmoothedLoss.apply(states, self.entities, self.bias, rows, tails)  # type: ignore[no-any-return]


class _SmoothedLoss(torch.autograd.Function):
    """The loss and its gradient, sigmoid(x) less the target, in one sweep over blocks of entities that fit a cache."""

    @staticmethod
    def forward(context: Any, *inputs: torch.Tensor) -> torch.Tensor:
        states, entities, bias, rows, tails = inputs
        states, floor, cells = states.float(), 1 / len(entities), len(states) * len(entities)
        of_states, of_entities, of_bias = torch.zeros_like(states), torch.empty_like(entities), torch.empty_like(bias)
        total, scaled = states.new_zeros(()), states / cells
        size = _BLOCK if device().type == "cpu" else len(entities)
        for block in (slice(start, start + size) for start in range(0, len(entities), size)):
            negated = torch.addmm(bias[block, None], entities[block], states.T, beta=-1, alpha=-1).float()
            total += floor * negated.sum()
            rest = negated.sigmoid_()  # [block, queries] of 1 - sigmoid(x)
            total -= rest.clamp(min=1e-30).log_().sum()
            gradient = rest.neg_().add_(1 - floor)
            of_states += gradient.T @ entities[block]
            of_entities[block], of_bias[block] = gradient @ scaled, gradient.sum(1)
        total -= (1 - _SMOOTHING) * ((states[rows] * entities[tails]).sum() + bias[tails].sum())
        of_states.index_add_(0, rows, entities[tails], alpha=_SMOOTHING - 1)
        of_entities.index_add_(0, tails, scaled[rows], alpha=_SMOOTHING - 1)
        of_bias.index_add_(0, tails, torch.ones_like(bias[tails]), alpha=_SMOOTHING - 1)
        context.gradients = (of_states / cells, of_entities, of_bias / cells)
        return total / cells

    @staticmethod
    def backward(context: Any, scale: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        gradients, context.gradients = context.gradients, None
        return *(gradient.mul_(scale) for gradient in gradients), None, None


class Embeddings(Predictor):
    """A triple model over a dataset. It knows the entities of its training pairs, and scores no others."""

    score_cost = 30

    def __init__(
        self, kind: type[ConvE | TuckER], dataset: Dataset, settings: LinkSettings, known: Array | None = None
    ) -> None:
        super().__init__()
        self._dataset = dataset
        examples = dataset.examples(TRAIN)
        examples = examples[~dataset.mirrored[examples]]
        corpus, mentions = dataset.corpus, dataset.mention[examples]
        ends = np.stack([corpus.subject[mentions], corpus.object[mentions]])
        known = np.unique(ends) if known is None else known
        self.known = nn.Buffer(torch.as_tensor(known))
        self._index = positions(known, dataset.entities)
        triples = np.column_stack(
            [positions(known, ends[0]), dataset.labels.relation[dataset.label[examples]], positions(known, ends[1])]
        )
        self.model = TripleModel(
            kind, triples[(triples >= 0).all(1)], len(known), len(dataset.labels.relations), settings
        )

    def batches(self, random: np.random.Generator) -> list[Array]:
        return self.model.batches(random)

    def loss(self, batch: Array, random: np.random.Generator) -> torch.Tensor:
        return self.model.loss(batch, random)

    def least_patience(self) -> int:
        """While they learn that nearly every link is false, they score worse on dev than they did untrained."""
        return min(_PLATEAU_STEPS // len(self.batches(np.random.default_rng(0))), _PLATEAU_EPOCHS)

    def scorer(self, examples: Array, rows: Array) -> ModelScorer:
        self.eval()
        return self._scores

    @torch.inference_mode()
    def queries(self, heads: Array, relations: Array) -> Array:
        """For positions in the dataset's entities: vectors whose product with one of `tails` is that link's logit."""
        self.eval()
        known = self._index[heads]
        states = self.model.in_runs(tensor(np.maximum(known, 0)), tensor(relations)).cpu().numpy()
        return np.column_stack([states, np.ones_like(known), np.where(known < 0, _UNKNOWN, 0)]).astype(np.float32)

    @torch.inference_mode()
    def tails(self) -> Array:
        vectors, bias = (values.cpu().numpy()[self._index] for values in (self.model.entities, self.model.bias))
        bias = np.where(self._index < 0, _UNKNOWN, bias)
        return np.column_stack([vectors, bias, np.ones_like(bias)]).astype(np.float32)

    @torch.inference_mode()
    def _scores(self, graph: int, examples: Array, columns: Array | None = None) -> Array:
        labels, model = self._dataset.labels, self.model
        relations = tensor((labels.relation + labels.flipped * len(labels.relations))[labels.of(graph)])
        relations = relations if columns is None else relations[tensor(columns)]
        rows, where = np.unique(self._dataset.row[examples], return_inverse=True)
        heads, tails = self._index[self._dataset.ends[:, rows]]
        scores = np.zeros((len(rows), len(relations)), np.float32)
        known = np.unique(heads[(heads >= 0) & (tails >= 0)])
        for head, states in zip(known.tolist(), model.states_of(tensor(known), relations), strict=False):
            chosen = np.flatnonzero((heads == head) & (tails >= 0))
            tail = tensor(tails[chosen])
            scores[chosen] = (model.entities[tail] @ states.T + model.bias[tail, None]).sigmoid().cpu().numpy()
        return scores[where]
