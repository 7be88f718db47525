"""The settings of each kind of run. A link predictor's are a preset, changed by a TOML file, changed by flags."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, ClassVar, Self

from kgplatform.core.errors import InputError, first_line

DEFAULT_PIPELINE = "en_core_web_sm"
DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_NLI = "cross-encoder/nli-deberta-v3-xsmall"
CAREFUL_NLI = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
BERT = "google-bert/bert-base-uncased"
PRESETS = ("default", "cpu", "gpu", "paper")
TRIPLE_MODELS = ("conve", "tucker")  # which read no sentence
MODELS = ("default", "cooce", "cooce-no-order", "cooce-frozen", *TRIPLE_MODELS)
LARGE = 1 << 30
PAPER_METHODS = ("binc", "conve-mc", "conve-aug-mc", "tucker-mc", "tucker-aug-mc", "cooce-mc", "cooce-aug-mc")
GRAPH_METHODS = (*PAPER_METHODS, "lin", "weeds")
IMPORTED = "imported"  # the method of graphs that were read from files


@dataclass(frozen=True)
class Checked:
    """Settings whose kinds and ranges are checked as they are made. A number with no range is at least 1."""

    RANGES: ClassVar[Mapping[str, tuple[float, float]]] = {}
    CHOICES: ClassVar[Mapping[str, tuple[str, ...]]] = {}

    def __post_init__(self) -> None:
        for field in fields(self):
            value, kind = getattr(self, field.name), type(field.default)
            if kind in _KINDS and type(value) is not kind and not (kind is float and type(value) is int):
                raise InputError(f"The setting {field.name} takes {_KINDS[kind]}, not {value!r}.")
            low, high = self.RANGES.get(field.name, (1, LARGE))
            if kind in (int, float) and not low <= value <= high:
                raise InputError(f"The setting {field.name} lies between {low} and {high}, not at {value}.")
            if value not in self.CHOICES.get(field.name, [value]):
                raise InputError(f"The {field.name} is one of {', '.join(self.CHOICES[field.name])}, not {value}.")

    def changed(self, changes: Mapping[str, Any]) -> Self:
        names = [field.name for field in fields(self)]
        for key in changes:
            if key not in names:
                raise InputError(f"Unknown setting {key}. Try {', '.join(get_close_matches(key, names) or names)}.")
        return replace(self, **changes)


@dataclass(frozen=True)
class GraphSettings(Checked):
    method: str = "cooce-aug-mc"
    scope: str = "global"  # whether the soft constraints are applied
    update: str = "objective"  # of the soft constraints: as their objective has it, or their released code
    k: int = 0  # the best-scoring links that augment each mention or subject; 0 is the method's published number
    alpha: float = 0.5  # COOCE's weight for those that were not observed
    max_mentions: int = 1_000_000  # that COOCE's walk goes through; 0 is all
    threshold: float = 0.001  # the paper's delta: the least score of an edge
    match: str | None = None  # Cypher that returns the entity pairs to augment
    nli: str = DEFAULT_NLI
    confirm: str | None = None  # the model with the last word: CAREFUL_NLI after the default `nli`, or else `nli`
    nli_budget: int = 10_000  # pairs of relations for `nli` to screen; 0 keeps the method's own scores

    RANGES: ClassVar = {
        **dict.fromkeys(["k", "max_mentions", "nli_budget"], (0, LARGE)),
        **dict.fromkeys(["alpha", "threshold"], (0, 1)),
    }
    CHOICES: ClassVar = {"method": GRAPH_METHODS, "scope": ("local", "global"), "update": ("objective", "released")}

    @property
    def confirming(self) -> str:
        return self.confirm or (CAREFUL_NLI if self.nli == DEFAULT_NLI else self.nli)

    @property
    def augments(self) -> bool:
        return "-aug-" in self.method


@dataclass(frozen=True)
class PredictSettings(Checked):
    model: str = "default"
    beta: float = 0.5  # the model's weight in its mixture with the graph
    threshold: float = 0.0  # the least probability of a link
    per_fact: float = 0.08  # links to consider for each stated fact, best first
    match: str | None = None  # Cypher that returns the entity pairs to predict for
    check: bool = True  # keep only the links that the NLI model finds in their evidence
    nli: str = DEFAULT_NLI

    RANGES: ClassVar = {"beta": (0, 1), "threshold": (0, 1), "per_fact": (0, LARGE)}
    CHOICES: ClassVar = {"model": MODELS}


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


_KINDS: dict[type, str] = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}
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


def link_settings(model: str, preset: str, changes: Mapping[str, Any]) -> LinkSettings:
    if model not in MODELS or preset not in _FOR_PRESET:
        raise InputError(f"The models are {', '.join(MODELS)}; the presets are {', '.join(PRESETS)}.")
    family = model.partition("-")[0]
    settings = LinkSettings(held_out=0.025 if preset == "paper" else 0.1).changed(_FOR_MODEL[family])
    if family in ("default", "cooce"):
        settings = settings.changed(_FOR_PRESET[preset])
    return settings.changed(changes).changed(_ABLATIONS.get(model, {}))


def model_for(method: str) -> str | None:
    """The link predictor that a method of building graphs walks with."""
    return method.partition("-")[0] if method.endswith("-mc") else None


def read_settings(path: Path, defaults: Checked | None = None) -> dict[str, Any]:
    """A TOML file's. They are checked against `defaults`, where those are known, so that an error names the file."""
    try:
        changes = tomllib.loads(path.read_text("utf-8-sig"))
        if defaults:
            defaults.changed(changes)
    except (OSError, ValueError, InputError) as error:
        raise InputError(f"{path}: {first_line(error)}") from error
    return changes
