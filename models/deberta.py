"""DeBERTa scores every token against all 512 relative positions, where a sequence of n tokens has only 2n - 1."""

import copy
from functools import partial
from typing import Any

import torch
from torch import nn


def trim_positions(model: nn.Module) -> None:
    """Leave out the others. That changes no result, and makes short inputs several times as fast."""
    for module in model.modules():
        if type(module).__name__ == "DisentangledSelfAttention" and vars(module).get("pos_ebd_size"):
            vars(module)["disentangled_attention_bias"] = partial(_near_positions_only, module)


def _near_positions_only(
    attention: Any, queries: torch.Tensor, keys: torch.Tensor, positions: Any, table: torch.Tensor, scale: int
) -> Any:
    """On a shallow copy of the module, since batches of other lengths run through it at the same time."""
    span, own = attention.pos_ebd_size, copy.copy(attention)
    own.pos_ebd_size = near = min(keys.shape[1], span)
    return type(own).disentangled_attention_bias(own, queries, keys, positions, table[span - near : span + near], scale)
