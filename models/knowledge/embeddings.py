"""Knowledge embeddings: ERNIE-NLI's pair encoder, and the TransE vectors that ERNIE has in its place."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from kgplatform.knowledge.records import POS, Fact, Pair
from kgplatform.knowledge.settings import KnowledgeSettings
from kgplatform.models.batching import by_length, padded, within_memory
from kgplatform.models.devices import tensor
from kgplatform.models.knowledge.fusion import WIDTH
from kgplatform.models.knowledge.learning import Learner
from kgplatform.models.pretrained import exclusive, load_pretrained
from kgplatform.models.training.folders import description_in, weights_in
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.ids import content_id

_LONGEST = 32
_HELD_OUT = 2_000
_MARGIN = 1.0


class Embedder(Learner):
    @abstractmethod
    def vectors(self, pairs: Sequence[Pair]) -> torch.Tensor:
        """[pairs, 2, WIDTH]: what sits on the premise's concept, and what on the hypothesis's."""

    @abstractmethod
    def dev_score(self) -> float:
        """On the held-out examples; chance is a half."""


class PairEncoder(Embedder):
    """k = Wk BERT([CLS] c1 [SEP] c2 [SEP]) + bk, and a pos/neg classifier of k (ERNIE-NLI, equations 1 to 3)."""

    def __init__(self, settings: KnowledgeSettings) -> None:
        super().__init__()
        self.settings = settings
        torch.manual_seed(settings.seed)
        self.encoder, self._tokenizer = load_pretrained(settings.encoder, training=True)
        self.embedding = nn.Linear(self.encoder.config.hidden_size, WIDTH)
        self.classifier = nn.Linear(WIDTH, 2)

    def teach(self, examples: Sequence[tuple[Pair, str]]) -> None:
        self._pairs = [pair for pair, _ in examples]
        self._positive = np.array([polarity == POS for _, polarity in examples], np.int64)
        self._weights = (len(examples) / 2 / np.bincount(self._positive, minlength=2).clip(1)).astype(np.float32)
        self._inputs = self._encode(self._pairs)
        self.split(np.array([len(ids) for ids in self._inputs["input_ids"]]), _HELD_OUT)

    def loss(self, batch: Array, random: np.random.Generator) -> torch.Tensor:
        """Each polarity weighs half. Negatives are few, and a model that calls every pair positive would do well."""
        logits, gold = self.classifier(self._embed(self._inputs, batch)), self._positive[batch]
        losses = functional.cross_entropy(logits, tensor(gold), reduction="none")
        return (losses * tensor(self._weights[gold])).mean()

    def dev_score(self) -> float:
        """The mean of the two polarities' accuracies, since most pairs are positive."""
        gold = self._positive[self.held_out]
        right = (self.scores([self._pairs[i] for i in self.held_out]) > 0.5) == gold
        return float(np.mean([right[gold == polarity].mean() for polarity in np.unique(gold)]))

    @torch.no_grad()
    def scores(self, pairs: Sequence[Pair]) -> Array:
        """The probability of pos."""
        return np.asarray(self.classifier(self.vectors(pairs)[:, 0]).softmax(1)[:, 1].cpu())

    @torch.no_grad()
    def vectors(self, pairs: Sequence[Pair]) -> torch.Tensor:
        self.eval()
        found = self.embedding.weight.new_zeros(len(pairs), 1, WIDTH)
        if pairs:
            inputs = self._encode(pairs)
            for batch in by_length(inputs["input_ids"], 2048):
                found[batch, 0] = torch.cat(within_memory(partial(self._embed, inputs), batch))
        return found.expand(-1, 2, -1)

    @exclusive()
    def _encode(self, pairs: Sequence[Pair]) -> dict[str, list[list[int]]]:
        return dict(self._tokenizer(*map(list, zip(*pairs, strict=True)), truncation=True, max_length=_LONGEST))

    def _embed(self, inputs: dict[str, list[list[int]]], batch: Array) -> torch.Tensor:
        fills = {"input_ids": self._tokenizer.pad_token_id}
        given = {name: padded([rows[i] for i in batch], fills.get(name, 0))[0] for name, rows in inputs.items()}
        embedded: torch.Tensor = self.embedding(self.encoder(**given).last_hidden_state[:, 0])
        return embedded


class TransE(Embedder):
    """head + relation lies nearer to the tail than to a random concept (Bordes et al. 2013)."""

    keys: torch.Tensor  # the concepts' content ids, sorted
    _triples: Array  # rows of head, tail and relation

    def __init__(self, settings: KnowledgeSettings, keys: Array, relations: int) -> None:
        super().__init__()
        self.settings = settings
        torch.manual_seed(settings.seed)
        self.register_buffer("keys", torch.as_tensor(keys))
        self.concepts = nn.Embedding(len(keys), WIDTH, sparse=True)
        self.relations = nn.Embedding(relations, WIDTH)
        for table in (self.concepts, self.relations):
            nn.init.normal_(table.weight, std=WIDTH**-0.5)

    @classmethod
    def over(cls, facts: Sequence[Fact], settings: KnowledgeSettings) -> TransE:
        keys, ends = np.unique([(content_id(f.head), content_id(f.tail)) for f in facts], return_inverse=True)
        names, relations = np.unique([fact.relation for fact in facts], return_inverse=True)
        model = cls(settings, keys, len(names))
        model._triples = np.column_stack([ends.reshape(-1, 2), relations])
        model.split(np.zeros(len(facts)), _HELD_OUT)
        return model

    def loss(self, batch: Array, random: np.random.Generator) -> torch.Tensor:
        return functional.relu(_MARGIN - self._leads(batch, random)).mean()

    @torch.no_grad()
    def dev_score(self) -> float:
        """How often a held-out row beats a corrupted copy of itself."""
        return float((self._leads(self.held_out, np.random.default_rng(0)) > 0).float().mean())

    @torch.no_grad()
    def vectors(self, pairs: Sequence[Pair]) -> torch.Tensor:
        """A concept that was not trained has zeros. The others are scaled to a variance of one."""
        wanted = tensor(np.array([list(map(content_id, pair)) for pair in pairs], np.int64).reshape(-1, 2))
        at = torch.searchsorted(self.keys, wanted).clamp(max=len(self.keys) - 1)
        return self._unit(at) * (self.keys[at] == wanted)[..., None] * float(np.sqrt(WIDTH))

    def _leads(self, batch: Array, random: np.random.Generator) -> torch.Tensor:
        true = self._triples[batch]
        false = true.copy()
        false[np.arange(len(batch)), random.integers(2, size=len(batch))] = random.choice(len(self.keys), len(batch))
        return self._distance(tensor(false)) - self._distance(tensor(true))

    def _distance(self, triples: torch.Tensor) -> torch.Tensor:
        gap = self._unit(triples[:, 0]) + self.relations(triples[:, 2]) - self._unit(triples[:, 1])
        distance: torch.Tensor = gap.norm(dim=1)
        return distance

    def _unit(self, concepts: torch.Tensor) -> torch.Tensor:
        return functional.normalize(self.concepts(concepts), dim=-1)


def load_embedder(folder: Path) -> Embedder:
    settings, weights = KnowledgeSettings(**description_in(folder)["settings"]), weights_in(folder)
    model: Embedder
    if settings.method == "transe":
        model = TransE(settings, weights["keys"].numpy(), len(weights["relations.weight"]))
    else:
        model = PairEncoder(settings)
    model.restore(weights)
    return model
