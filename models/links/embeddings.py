"""ConvE (Dettmers et al. 2018) and TuckER (Balazevic et al. 2019): link prediction from triples alone."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from kgplatform.core.corpus import Array, mix, positions
from kgplatform.core.errors import InputError
from kgplatform.core.settings import LinkSettings
from kgplatform.models.links.dataset import TRAIN, Dataset, indicator
from kgplatform.models.links.predictor import ModelScorer, Predictor, Trainable
from kgplatform.models.pretrained import autocast, device, tensor

_SMOOTHING = 0.1
_BLOCK = 1024
_UNKNOWN = -1e4  # in the logit of an entity that training never saw


class ConvE(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        if width % 10 or width < 30:
            raise InputError("ConvE folds its vectors into 10 rows, so its width is a multiple of 10, from 30.")
        self.image = nn.Sequential(
            nn.BatchNorm2d(1), nn.Dropout(0.2), nn.Conv2d(1, 32, 3), nn.BatchNorm2d(32), nn.ReLU(), nn.Dropout2d(0.2)
        )
        self.output = nn.Sequential(
            nn.Linear(32 * 18 * (width // 10 - 2), width), nn.Dropout(0.3), nn.BatchNorm1d(width), nn.ReLU()
        )

    def forward(self, entities: torch.Tensor, relations: torch.Tensor) -> torch.Tensor:
        state: torch.Tensor = self.output(self._maps(torch.cat([entities, relations], 1).view(len(entities), 20, -1)))
        return state  # [queries, width]

    def _maps(self, images: torch.Tensor) -> torch.Tensor:
        """`image` as one product over the 3x3 patches, whose covariance gives the batch norm of the filters' output."""
        convolution, norm = self.image[2], self.image[3]
        assert isinstance(convolution, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d)
        assert convolution.bias is not None and norm.running_mean is not None and norm.running_var is not None
        images = self.image[:2](images[:, None])[:, 0].float()
        _, rows, columns = images.shape
        shifts = [images[:, i : rows - 2 + i, j : columns - 2 + j] for i in range(3) for j in range(3)]
        patches, filters = torch.stack(shifts, 1).flatten(2), convolution.weight.flatten(1)  # [images, 9, cells]
        mean, variance = norm.running_mean, norm.running_var
        with autocast(False):
            if self.training:
                count, centre = len(patches) * patches.shape[2], patches.mean((0, 2))
                covariance = (patches @ patches.mT).sum(0) / count - centre.outer(centre)
                mean, variance = filters @ centre + convolution.bias, (filters @ covariance * filters).sum(1)
                norm.running_mean.lerp_(mean.detach(), 0.1)
                norm.running_var.lerp_(variance.detach() * count / (count - 1), 0.1)
            scale = norm.weight / (variance + norm.eps).sqrt()
            weights = torch.cat([filters.T * scale, ((convolution.bias - mean) * scale + norm.bias)[None]])  # [10, 32]
        kept = self.image[5](torch.ones(len(images), 32, 1, 1, device=images.device)).view(-1, 1, 32)
        return torch.bmm(functional.pad(patches, (0, 0, 0, 1), value=1).mT, weights * kept).relu_().flatten(1)

    def with_each(self, entities: torch.Tensor, relations: torch.Tensor) -> Iterator[torch.Tensor]:
        """Of the 18 rows of a feature map, only the middle two see both the entity and the relation."""
        projection, finish = self.output[0], self.output[1:]
        assert isinstance(projection, nn.Linear)
        bands = [band.flatten(1) for band in projection.weight.unflatten(1, (18, -1)).split([8, 2, 8], 1)]

        def band(image: torch.Tensor, number: int) -> torch.Tensor:
            return functional.linear(self._maps(image), bands[number])

        relations = relations.unflatten(1, (10, -1))
        below = band(relations, 2) + projection.bias
        for entity in entities.unflatten(1, (10, -1)):
            middle = torch.cat([entity[8:].expand(len(relations), -1, -1), relations[:, :2]], 1)
            yield finish(band(entity[None], 0) + band(middle, 1) + below)


class TuckER(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.core = nn.Parameter(torch.empty(width * width, width).uniform_(-1, 1))
        self.before = nn.Sequential(nn.BatchNorm1d(width), nn.Dropout(0.3))
        self.after = nn.Sequential(nn.BatchNorm1d(width), nn.Dropout(0.5))

    def forward(self, entities: torch.Tensor, relations: torch.Tensor) -> torch.Tensor:
        """Dropping terms of the outer product, not cells of each relation's matrix, takes one product and no more."""
        entities = self.before(entities)
        if torch.is_autocast_enabled(device().type):
            entities, relations = entities.bfloat16(), relations.bfloat16()
        outer = (entities[:, :, None] * functional.dropout(relations, 0.4, self.training)[:, None, :]).flatten(1)
        state: torch.Tensor = self.after((outer @ self.core).float())
        return state  # [queries, width]

    def with_each(self, entities: torch.Tensor, relations: torch.Tensor) -> Iterator[torch.Tensor]:
        return (self.after(relations @ matrix) for matrix in self._matrices(entities))

    def with_own(self, entities: torch.Tensor, relations: Sequence[torch.Tensor]) -> torch.Tensor:
        """Each entity with its own relations. Nearly all of the work is done once for an entity."""
        products = [some @ matrix for some, matrix in zip(relations, self._matrices(entities), strict=True)]
        return self.after(torch.cat(products))  # type: ignore[no-any-return]

    def _matrices(self, entities: torch.Tensor) -> Iterator[torch.Tensor]:
        width = entities.shape[1]
        for some in self.before(entities).split(64):
            yield from (some @ self.core.view(width, -1)).view(-1, width, width)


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
