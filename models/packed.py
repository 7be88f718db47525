"""DeBERTa-v3's classifier (He et al. 2021) for inference, with no work on padding or on what never changes."""

from typing import Any

import torch
from torch.nn import functional


class Packed:
    """The tokens of a batch are one matrix, but for attention. Relative positions are projected once."""

    def __init__(self, model: Any) -> None:
        self._model, self._encoder = model, model.deberta.encoder
        self._heads, table = model.config.num_attention_heads, self._encoder.get_rel_embedding()
        attentions = [layer.attention.self for layer in self._encoder.layer]
        self._positions = [(self._split(a.query_proj(table)), self._split(a.key_proj(table))) for a in attentions]

    @staticmethod
    def suits(config: Any) -> bool:
        return bool(
            config.model_type == "deberta-v2"
            and config.relative_attention
            and getattr(config, "share_att_key", False)
            and {*config.pos_att_type} == {"c2p", "p2c"}
            and not (getattr(config, "conv_kernel_size", 0) or config.type_vocab_size)
        )

    def __call__(self, ids: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The logits, and the last state of each first token."""
        (size, length), span = ids.shape, self._positions[0][0].shape[1] // 2
        states = self._model.deberta.embeddings(ids, mask=mask)  # [batch, tokens, width]
        near = min(length, span)
        window, offsets = slice(span - near, span + near), self._encoder.get_rel_pos(states)[0]
        offsets = (offsets + near).clamp(0, 2 * near - 1).expand(size, self._heads, -1, -1)
        real = mask.flatten().nonzero()[:, 0]
        places = (mask.flatten().cumsum(0) - 1).view(size, length)  # padding repeats the token before it
        hidden = torch.zeros_like(mask, dtype=states.dtype).masked_fill(mask == 0, -torch.inf)[:, None, None]
        states = states.flatten(0, 1)[real]  # [real tokens, width]
        for layer, (by_query, by_key) in zip(self._encoder.layer, self._positions, strict=True):
            attention, last = layer.attention.self, layer is self._encoder.layer[-1]
            keys, values = (self._split(f(states)[places]) for f in (attention.key_proj, attention.value_proj))
            states = states[places[:, 0]] if last else states  # only the first token is read from it
            queries = self._split(
                attention.query_proj(states)[:, None] if last else attention.query_proj(states)[places]
            )
            own, scale = offsets[:, :, : queries.shape[2]], (3 * keys.shape[3]) ** -0.5
            bias = torch.einsum("bhtw,hpw->bhtp", queries, by_key[:, window]).gather(3, own)
            bias += torch.einsum("bhtw,hpw->bhtp", keys, by_query[:, window]).gather(3, own.mT).mT
            mixed = functional.scaled_dot_product_attention(queries, keys, values, bias * scale + hidden, scale=scale)
            mixed = mixed.transpose(1, 2).flatten(2).flatten(0, 1)
            output = layer.attention.output
            states = output.LayerNorm(output.dense(mixed if last else mixed[real]) + states)
            states = layer.output(layer.intermediate(states), states)
        return self._model.classifier(self._model.pooler(states[:, None])), states

    def _split(self, states: torch.Tensor) -> torch.Tensor:
        """[..., tokens, width] as [..., heads, tokens, width]."""
        return torch.unflatten(states, -1, (self._heads, -1)).transpose(-2, -3)
