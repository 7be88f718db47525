"""The two models that score the relations of a type pair from a mention's vector: COOCE, and the default."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from kgplatform.links.settings import LinkSettings
from kgplatform.models.devices import tensor
from kgplatform.models.links.counts import FEATURES, Counts
from kgplatform.models.links.dataset import Dataset
from kgplatform.models.links.labels import Labels
from kgplatform.runtime.arrays import Array

_LARGE_TABLE = 40_000  # labels; beyond that, a step changes only the rows that its batch drew
_ROUND = 512


@dataclass(frozen=True)
class Batch:
    """Examples of one type pair, with what a head may read about them."""

    dataset: Dataset
    graph: int
    examples: Array
    vectors: torch.Tensor  # [examples, encoder width]
    names: torch.Tensor | None = None  # [examples, 2, encoder width]
    counts: Counts | None = None


def _tables(labels: Labels, width: int, scale: float) -> nn.ParameterList:
    """A table for each type pair, so that the optimizer touches only those that a batch used."""
    return nn.ParameterList(scale * torch.randn(size, width) for size in labels.sizes)


def draw_candidates(seen: Array, labels: int, negatives: int, random: np.random.Generator) -> Array:
    """The seen labels, and as many others; or at least `negatives` others, and so many that the total is round.

    Under bf16, oneDNN keeps a kernel for each shape of a product, and thousands of shapes cost gigabytes.
    """
    count = max(len(seen), negatives)
    count += -(len(seen) + count) % _ROUND if negatives else 0
    others = np.setdiff1d(np.arange(labels), seen, assume_unique=True)
    return np.concatenate([seen, random.permutation(others)[:count]])


class Cooce(nn.Module):
    """Contextual and out-of-context embeddings: Pr(q|m) = sigmoid(m A_o(r) . q), the COOCE paper's equation 1."""

    def __init__(self, labels: Labels, width: int, settings: LinkSettings) -> None:
        super().__init__()
        self.projections = nn.Linear(width, 2 * width, bias=False)  # A0 and A1
        self.bias = nn.Parameter(torch.zeros(width))
        self.queries = _tables(labels, width, 0.02)
        self.dropout = nn.Dropout(settings.dropout)
        self._settings = settings

    def logits(self, batch: Batch, candidates: Array | None = None) -> torch.Tensor:
        both = self.projections(self.dropout(batch.vectors)).unflatten(1, (2, -1))  # [examples, 2, width]
        order = tensor(batch.dataset.mirrored[batch.examples] & self._settings.order_flag)
        mentions = torch.where(order[:, None], both[:, 1], both[:, 0]) + self.bias
        queries = self.queries[batch.graph]
        if candidates is not None:
            queries = functional.embedding(tensor(candidates), queries, sparse=len(queries) > _LARGE_TABLE)
        logits: torch.Tensor = mentions @ queries.T
        return logits.float()

    def forward(self, batch: Batch, columns: Array | None = None) -> torch.Tensor:
        return self.logits(batch, columns).sigmoid_()  # [examples, the graph's labels]

    def sparse_tables(self) -> list[torch.Tensor]:
        return [table for table in self.queries if len(table) > _LARGE_TABLE]

    def loss(self, batch: Batch, random: np.random.Generator) -> torch.Tensor:
        """Equation 2, over the batch's positives and a sample of the other relations (section 5.2)."""
        positives = batch.dataset.positives(batch.graph, batch.examples)
        candidates = draw_candidates(np.unique(positives.indices), positives.shape[1], self._settings.negatives, random)
        targets = tensor(positives[:, candidates].toarray())
        return functional.binary_cross_entropy_with_logits(self.logits(batch, candidates), targets, reduction="sum")


class Default(nn.Module):
    """Which other relation holds of the pair: from the mention, its relation, both names, and counts.

    A network turns the first three into a vector, which is matched with each query relation and also sets the weight
    of each count. Nothing is learned for a single entity, so a new one needs no training.
    """

    def __init__(self, labels: Labels, width: int, settings: LinkSettings) -> None:
        super().__init__()
        inner = settings.width
        self.mention = nn.Linear(width, 2 * inner)  # a half for each order of the arguments
        self.names = nn.Linear(2 * width, inner)
        self.relations = _tables(labels, inner, 0.02)
        self.mixer = nn.Sequential(
            nn.LayerNorm(inner),
            nn.Linear(inner, 2 * inner),
            nn.GELU(),
            nn.Dropout(settings.dropout),
            nn.Linear(2 * inner, inner),
        )
        self.queries = _tables(labels, inner + 1, 0.02)  # the last column is a bias
        self.weights = nn.Linear(inner, 2 * FEATURES)
        self.dropout = nn.Dropout(settings.dropout)

    def logits(self, batch: Batch) -> torch.Tensor:
        assert batch.names is not None and batch.counts is not None
        dataset, examples = batch.dataset, batch.examples
        own = tensor(dataset.own(batch.graph, examples))
        both = self.mention(self.dropout(batch.vectors)).unflatten(1, (2, -1))
        flipped = tensor(dataset.labels.flipped[dataset.label[examples]])
        state = torch.where(flipped[:, None], both[:, 1], both[:, 0]) + self.relations[batch.graph][own]
        state = state + self.names(self.dropout(batch.names.flatten(1)))
        state = self.dropout(state + self.mixer(state))  # [examples, inner]
        logits = (functional.pad(state, (0, 1), value=4.0) @ self.queries[batch.graph].T).float()
        weights = (0.1 * self.weights(state).float() + 0.2).unflatten(1, (2, FEATURES))
        cells = [feature.tocoo() for feature in batch.counts.features(batch.graph, examples)]
        rows, columns, counts = (
            tensor(np.concatenate([getattr(c, name) for c in cells])) for name in ("row", "col", "data")
        )
        rows, kinds = rows.long(), tensor(np.repeat(np.arange(FEATURES), [cell.nnz for cell in cells]))
        slope, step = weights.transpose(0, 1).flatten(1).index_select(1, rows * FEATURES + kinds)
        counts = counts.clamp(min=0)
        evidence = slope * counts.log1p() + step * counts / (counts + 0.1)
        logits = logits.flatten().index_add(0, rows * logits.shape[1] + columns, evidence).view_as(logits)
        return torch.scatter(logits, 1, own[:, None], -1e4)

    def forward(self, batch: Batch, columns: Array | None = None) -> torch.Tensor:
        scores = self.logits(batch).softmax(1)  # [examples, the graph's labels]
        return scores if columns is None else scores[:, tensor(columns)]

    def loss(self, batch: Batch, random: np.random.Generator) -> torch.Tensor:
        """Cross-entropy against the pair's other relations, shared evenly."""
        rows, columns = batch.dataset.positives(batch.graph, batch.examples).nonzero()
        novel = columns != batch.dataset.own(batch.graph, batch.examples)[rows]
        rows, columns = rows[novel], columns[novel]
        share = tensor(1 / np.bincount(rows)[rows]).float()
        return -(self.logits(batch).log_softmax(1)[tensor(rows), tensor(columns)] * share).sum()
