"""ERNIE's knowledge encoder (Zhang et al. 2019, section 3.3), laid over the top layers of any BERT-like model.

    e' = LN(e + SelfAttention(e))            in the first, "mix" layer, e' = e
    z  = GELU(Wt h' + bt + We e' + be)
    h  = LN(h' + Ut z + ct)                  e = LN(e' + Ue z + ce)

Wt, Ut and the tokens' attention are the model's own. We and be start at zero, where the model is unchanged.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import nn

WIDTH = 100
_HEADS = 4
_DROPOUT = 0.1


@dataclass
class Entities:
    """ERNIE's entity sequence is as long as the tokens' and mostly masked. Only what is not masked is held here."""

    states: torch.Tensor  # [pairs, slots, WIDTH]
    places: torch.Tensor  # [pairs, tokens, slots]: 1 where a slot sits on a token


class KnowledgeLayer(nn.Module):
    def __init__(self, inner: int, mix: bool) -> None:
        super().__init__()
        self.attention = None if mix else nn.MultiheadAttention(WIDTH, _HEADS, _DROPOUT, batch_first=True)
        self.attended = nn.Identity() if mix else nn.LayerNorm(WIDTH)
        self.into = nn.Linear(WIDTH, inner)  # We, be
        self.out = nn.Linear(inner, WIDTH)  # Ue, ce
        self.fused = nn.LayerNorm(WIDTH)
        self.dropout = nn.Dropout(_DROPOUT)
        nn.init.zeros_(self.into.weight)
        nn.init.zeros_(self.into.bias)

    def inject(self, entities: Entities, _: nn.Module, __: Any, tokens: torch.Tensor) -> torch.Tensor:
        """Add We e' + be to Wt h' + bt."""
        if self.attention:
            empty = entities.places.sum(1) == 0
            empty[:, 0] = False  # a pair with no knowledge must still attend to something
            states = entities.states
            attended, _ = self.attention(states, states, states, key_padding_mask=empty, need_weights=False)
            entities.states = self.attended(states + self.dropout(attended))
        added: torch.Tensor = entities.places[:, : tokens.shape[1]] @ self.into(entities.states)
        return tokens + added.to(tokens.dtype)

    def update(self, entities: Entities, _: nn.Module, __: Any, z: torch.Tensor) -> None:
        own = entities.places[:, : z.shape[1]].transpose(1, 2) @ z.float()  # [pairs, slots, inner]
        entities.states = self.fused(entities.states + self.dropout(self.out(own)))


class Fusion(nn.Module):
    def __init__(self, hosts: Sequence[Any]) -> None:
        super().__init__()
        self._hosts = [host.intermediate for host in hosts]
        self.layers = nn.ModuleList(
            KnowledgeLayer(host.dense.out_features, mix=i == 0) for i, host in enumerate(self._hosts)
        )

    @contextmanager
    def feeding(self, entities: Entities) -> Iterator[None]:
        """For one pass of the host model."""
        with ExitStack() as hooks:
            layer: Any
            for host, layer in zip(self._hosts, self.layers, strict=True):
                hooks.enter_context(host.dense.register_forward_hook(partial(layer.inject, entities)))
                if layer is not self.layers[-1]:  # nothing reads the entities after the last
                    hooks.enter_context(host.register_forward_hook(partial(layer.update, entities)))
            yield
