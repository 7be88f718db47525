"""A link predictor's settings: a preset, changed by a TOML file, changed by flags."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from kgplatform.runtime.errors import InputError
from kgplatform.runtime.settings import BERT, DEFAULT_ENCODER, LARGE, Checked

PRESETS = ("default", "cpu", "gpu", "paper")
TRIPLE_MODELS = ("conve", "tucker")  # which read no sentence
MODELS = ("default", "cooce", "cooce-no-order", "cooce-frozen", *TRIPLE_MODELS)
ALPHA = 0.5  # COOCE's weight, in its walk, for the links that were not observed
_FOR_MODEL: dict[str, dict[str, Any]] = {
    "default": {"width": 128, "dropout": 0.3, "rate": 2e-3, "epochs": 3},
    "cooce": {"negatives": 5_000, "rate": 1e-2, "epochs": 8},
    "conve": {"width": 200, "rate": 3e-3, "batch_size": 128, "epochs": 80, "patience": 3},
    "tucker": {"width": 200, "rate": 5e-4, "batch_size": 128, "epochs": 500, "patience": 3},
}
_FOR_PRESET: dict[str, dict[str, Any]] = {
    "cpu": {"tuned_layers": 1, "max_mentions": 400_000},
    "gpu": {"encoder": BERT, "fine_tune": True, "encoder_rate": 2e-5, "rate": 2e-3, "epochs": 4},
    "paper": {"encoder": BERT, "fine_tune": True, "window": 40, "encoder_rate": 1e-6, "rate": 1e-4}
    | {"batch_size": 64, "negatives": 0, "epochs": 10, "patience": 10, "dropout": 0.1},
}
_ABLATIONS: dict[str, dict[str, Any]] = {"cooce-no-order": {"order_flag": False}, "cooce-frozen": {"fine_tune": False}}


@dataclass(frozen=True)
class LinkSettings(Checked):
    # The data
    min_relations: int = 2  # that an entity pair needs, to be learned from
    min_pairs: int = 3  # such pairs that a relation needs, to be predicted
    held_out: float = 0.1  # share of the pairs for dev, and again for test
    seed: int = 0
    max_mentions: int = 0  # to train on; 0 is all
    # The encoder
    encoder: str = DEFAULT_ENCODER
    fine_tune: bool = False
    tuned_layers: int = 0  # the top layers that fine-tuning trains; 0 is the whole encoder
    window: int = 0  # sub-words around each relation; 0 encodes a sentence once for all its mentions
    encoder_rate: float = 1e-4
    # The model
    order_flag: bool = True
    width: int = 256
    dropout: float = 0.1
    negatives: int = 0  # COOCE samples at least this many for a batch, or as many as it has positives if that is more
    # Training
    rate: float = 1e-3
    batch_size: int = 256
    epochs: int = 8
    patience: int = 2  # epochs with no gain on dev before training stops
    bf16: bool = True  # where the hardware has it

    RANGES: ClassVar = {
        **dict.fromkeys(["seed", "max_mentions", "negatives", "tuned_layers"], (0, LARGE)),
        **dict.fromkeys(["rate", "encoder_rate"], (1e-9, 1)),
        **{"held_out": (0.001, 0.4), "dropout": (0, 0.9), "window": (0, 512)},
    }


def link_settings(model: str, preset: str, changes: Mapping[str, Any]) -> LinkSettings:
    if model not in MODELS or preset not in _FOR_PRESET:
        raise InputError(f"The models are {', '.join(MODELS)}; the presets are {', '.join(PRESETS)}.")
    family = model.partition("-")[0]
    settings = LinkSettings(held_out=0.025 if preset == "paper" else 0.1).changed(_FOR_MODEL[family])
    if family in ("default", "cooce"):
        settings = settings.changed(_FOR_PRESET[preset])
    if family == "cooce" and preset == "cpu" and changes.get("encoder", DEFAULT_ENCODER) != DEFAULT_ENCODER:
        settings = settings.changed({"rate": 3e-3})  # on BERT's longer vectors, MiniLM's rate diverges
    return settings.changed(changes).changed(_ABLATIONS.get(model, {}))
