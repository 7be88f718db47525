"""DeBERTa scores every token against all 512 relative positions, where a sequence of n tokens has only 2n - 1."""

from functools import partial
from typing import Any

from torch import nn


def trim_positions(model: nn.Module) -> None:
    """Leave out the others. That changes no result, and makes short inputs several times as fast."""
    for module in model.modules():
        if type(module).__name__ == "DisentangledSelfAttention" and (span := vars(module).get("pos_ebd_size")):
            module.register_forward_pre_hook(partial(_near_positions_only, span), with_kwargs=True)


def _near_positions_only(span: int, attention: Any, arguments: Any, keywords: dict[str, Any]) -> tuple[Any, Any]:
    attention.pos_ebd_size = near = min(arguments[0].shape[1], span)
    return arguments, {**keywords, "rel_embeddings": keywords["rel_embeddings"][span - near : span + near]}
