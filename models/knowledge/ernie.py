"""ERNIE-NLI: a classifier of sentence pairs, with frozen knowledge embeddings fused into its top layers."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from kgplatform.knowledge.records import EQUAL, EXCLUSIVE, LOGIC, NARROWER, NEG, RELATIONS, Pair
from kgplatform.knowledge.settings import NliSettings
from kgplatform.models.classifier import Encoding
from kgplatform.models.devices import device, tensor
from kgplatform.models.knowledge.checkpoint import Checkpoint, in_batches
from kgplatform.models.knowledge.embeddings import Embedder
from kgplatform.models.knowledge.fusion import WIDTH, Entities, Fusion
from kgplatform.models.knowledge.learning import Learner
from kgplatform.models.knowledge.swaps import Respelled
from kgplatform.models.knowledge.terms import Bridge, Found
from kgplatform.models.pretrained import exclusive
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.errors import InputError

_HELD_OUT = 1_000
_WHOLE = 2  # in place of a side: the first token, which stands for the whole pair
_SWAP_KINDS = 4 * 3 * 3  # equal, exclusive, narrower or wider, and the monotonicity on each side
_RELATION_ROOM = 64  # so that saved models outlive a longer vocabulary
_RELATION_NUMBERS = {relation: number for number, relation in enumerate(RELATIONS, 2)}


class Mark(NamedTuple):
    """Knowledge that sits on the first sub-word of a concept."""

    side: int  # 0 in the premise, 1 in the hypothesis
    character: int
    concepts: Pair
    kind: int  # the stored relation and its direction, as a row of `Ernie.kinds`


class Marked(NamedTuple):
    pair: Pair
    marks: list[Mark]


def as_written(found: Found) -> Marked:
    """The paper's input: every link, on the first mention of both its concepts."""
    marks = []
    for link in found.links:
        relation = _RELATION_NUMBERS.get(link.fact.relation, int(link.fact.polarity == NEG))
        for side, text in enumerate((found.premise, found.hypothesis)):
            start = text.characters(text.terms[link.concepts[side]][0])[0]
            marks.append(Mark(side, start, link.concepts, _SWAP_KINDS + 2 * relation + link.forward))
    return Marked(found.pair, marks)


def as_respelled(respelled: Respelled) -> Marked:
    marks = []
    for link, starts, (premise, hypothesis) in respelled.swaps:
        kind = (_logic(link) * 3 + premise) * 3 + hypothesis
        marks += [Mark(side, start, link.concepts, kind) for side, start in (*enumerate(starts), (_WHOLE, 0))]
    return Marked(respelled.pair, marks)


def _logic(link: Bridge) -> int:
    return {EQUAL: 0, EXCLUSIVE: 1, NARROWER: 2 + link.forward}[LOGIC[link.fact.relation]]


class _Inputs(NamedTuple):
    encodings: list[Encoding]
    marks: list[Array]  # for each reading, rows of token, concept pair, side and kind
    vectors: torch.Tensor  # [concept pairs, 2, WIDTH]


class Ernie(Learner):
    settings: NliSettings

    def __init__(self, settings: NliSettings, embedder: Embedder | None) -> None:
        super().__init__()
        self.settings = settings
        torch.manual_seed(settings.seed)
        self.checkpoint = Checkpoint(settings.checkpoint, settings.fine_tune)
        if not (layers := self.checkpoint.layers):
            raise InputError(f"{settings.checkpoint} cannot take knowledge: name a BERT, RoBERTa, ELECTRA or DeBERTa.")
        # Neither the embedder nor a frozen checkpoint is a part of this module, so neither is trained or saved.
        self._embed = embedder.vectors if embedder else None
        self.tuned = self.checkpoint.model if settings.fine_tune else None
        if 0 < settings.tuned_layers < len(layers):
            lower = [self.checkpoint.model.base_model.embeddings, *layers[: -settings.tuned_layers]]
            nn.ModuleList(lower).requires_grad_(False)
        self.fusion = Fusion(layers[-(settings.layers or math.ceil(len(layers) * 7 / 12)) :])
        self.kinds = nn.Embedding(_SWAP_KINDS + 2 * _RELATION_ROOM, WIDTH)
        self.to(device()).eval()

    @exclusive()
    def probabilities(self, readings: Sequence[Marked]) -> Array:
        self.eval()
        inputs = self._inputs(readings)
        return in_batches(inputs.encodings, lambda batch: self._logits(inputs, batch))

    def teach(self, readings: Sequence[Marked], labels: Sequence[int]) -> None:
        self._taught, self._labels = self._inputs(readings), np.array(labels)
        self.split(np.array([len(encoding) for encoding in self._taught.encodings]), _HELD_OUT)

    def loss(self, batch: Array, random: np.random.Generator) -> torch.Tensor:
        return functional.cross_entropy(self._logits(self._taught, batch), tensor(self._labels[batch]))

    def parameter_groups(self) -> list[dict[str, Any]]:
        groups: list[dict[str, Any]] = [{"params": [*self.fusion.parameters(), *self.kinds.parameters()]}]
        if self.tuned:
            groups.append({"params": list(self.tuned.parameters()), "lr": self.settings.encoder_rate})
        return groups

    def accuracy(self, examples: Array) -> float:
        """On some of the taught examples."""
        self.eval()
        encodings = [self._taught.encodings[i] for i in examples]
        found = in_batches(encodings, lambda batch: self._logits(self._taught, examples[batch]))
        return float((found.argmax(1) == self._labels[examples]).mean())

    def _inputs(self, readings: Sequence[Marked]) -> _Inputs:
        encodings = self.checkpoint.encode([reading.pair for reading in readings])
        numbers: dict[Pair, int] = {}
        marks = []
        for reading, encoding in zip(readings, encodings, strict=True):
            rows = []
            for side, character, concepts, kind in reading.marks if self._embed else ():
                token = 0 if side == _WHOLE else encoding.char_to_token(character, side)
                if token is not None:  # or else the tokenizer drops that character
                    rows.append((token, numbers.setdefault(concepts, len(numbers)), side % 2, kind))
            marks.append(np.array(rows, np.int64).reshape(-1, 4))
        return _Inputs(encodings, marks, self._embed(list(numbers)) if self._embed else torch.empty(0))

    def _logits(self, inputs: _Inputs, batch: Array) -> torch.Tensor:
        encodings = [inputs.encodings[i] for i in batch]
        if not len(inputs.vectors):
            return self.checkpoint.logits(encodings)
        with self.fusion.feeding(self._entities([inputs.marks[i] for i in batch], inputs.vectors, encodings)):
            return self.checkpoint.logits(encodings)

    def _entities(self, marks: list[Array], vectors: torch.Tensor, encodings: list[Encoding]) -> Entities:
        """A slot for each token that has knowledge. Where several links share a token, it holds their mean."""
        tokens = [np.unique(rows[:, 0], return_inverse=True) for rows in marks]
        slots = max(1, *(len(distinct) for distinct, _ in tokens))
        places = np.zeros((len(marks), max(map(len, encodings)), slots), np.float32)
        for i, (distinct, _) in enumerate(tokens):
            places[i, distinct, np.arange(len(distinct))] = 1
        slot = np.concatenate([i * slots + inverse for i, (_, inverse) in enumerate(tokens)])
        _, pair, side, kind = tensor(np.concatenate(marks)).T
        each = vectors[pair, side] + self.kinds(kind) if self.settings.typed else vectors[pair, side]
        each = each / tensor(np.bincount(slot)[slot])[:, None]
        states = each.new_zeros(len(marks) * slots, WIDTH).index_add(0, tensor(slot), each)
        return Entities(states.view(len(marks), slots, WIDTH), tensor(places))
