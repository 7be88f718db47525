"""The settings of `train knowledge` and `train nli`: a preset, changed by a TOML file, changed by flags."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar

from kgplatform.knowledge.records import CONCEPTNET, NEG, POS, PPDB, WORDNET, Fact, relation_named
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.ids import content_id
from kgplatform.runtime.settings import BERT, DEFAULT_ENCODER, DEFAULT_NLI, LARGE, Checked

NLI_PRESETS = ("default", "paper")
PAPER_SETUPS = ("PC", "PC&Bal", "PCW", "PCW&Bal")
EMBEDDINGS = ("pairs", "transe")

_PUBLISHED = {"setup": "PC", "batch_size": 12, "rate": 2e-5, "seed": 42}


@dataclass(frozen=True)
class KnowledgeChoice(Checked):
    """Which of the stored knowledge a model learns from."""

    RANGES: ClassVar[Mapping[str, tuple[float, float]]] = {
        **dict.fromkeys(["seed", "examples", "layers", "tuned_layers", "limit"], (0, LARGE)),
        **dict.fromkeys(["rate", "encoder_rate"], (1e-9, 1)),
        "positives": (0, 1),
    }
    CHOICES: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "setup": ("all", *PAPER_SETUPS),
        "method": EMBEDDINGS,
        "knowledge": (*EMBEDDINGS, "none"),
    }

    setup: str = "all"  # P is PPDB, C is ConceptNet, W is WordNet's negatives; &Bal thins the positives to half of all
    positives: float = 1.0  # the greatest share of all rows that the positives may have
    relations: str = ""  # the only relations to train on, with commas between
    limit: int = 0  # the most NLI pairs to train on; 0 is all
    seed: int = 0

    @property
    def selection(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(KnowledgeChoice)}

    def admits(self, fact: Fact) -> bool:
        """Whether the setup has the fact's source. This holds at inference too."""
        if self.setup == "all" or fact.source in (PPDB, CONCEPTNET):
            return True
        return "W" in self.setup and fact.source == WORDNET and fact.polarity == NEG

    def for_training(self, facts: set[Fact]) -> set[Fact]:
        """A smaller share of the positives is part of every larger one."""
        named = {relation_named(name)[0] for name in self.relations.split(",") if name.strip()}
        facts = {fact for fact in facts if self.admits(fact) and (not named or fact.relation in named)}
        positives = [fact for fact in facts if fact.polarity == POS]
        share = min(self.positives, 0.5 if self.setup.endswith("&Bal") else 1)
        keep = round((len(facts) - len(positives)) * share / (1 - share)) if share < 1 else len(positives)
        if keep < len(positives):
            facts -= set(sorted(positives, key=lambda fact: content_id(self.seed, *fact))[keep:])
        return facts


@dataclass(frozen=True)
class KnowledgeSettings(KnowledgeChoice):
    method: str = EMBEDDINGS[0]
    encoder: str = DEFAULT_ENCODER
    sample: int = 5_000  # about how many rows to draw from the store, if no NLI file is given, and for TransE
    score_all: bool = False  # whether every RELATED edge gets a score, and not only those of the training pairs
    rate: float = 1e-4
    batch_size: int = 64
    epochs: int = 1
    patience: int = 2
    bf16: bool = True


@dataclass(frozen=True)
class NliSettings(KnowledgeChoice):
    checkpoint: str = DEFAULT_NLI
    fine_tune: bool = False  # whether the checkpoint's own weights are trained too
    tuned_layers: int = 0  # the top layers that fine-tuning trains; 0 is the whole checkpoint
    knowledge: str = EMBEDDINGS[0]
    encoder: str = ""  # of the pair encoder; by default the current one is used, or the default one is trained
    typed: bool = True  # whether the stored relation and its direction are fed in, which the paper does not do
    examples: int = 5_000  # to make from the stored knowledge; 0 gives a model that learns no taught fact
    layers: int = 3  # the top layers that take knowledge; 0 is ERNIE's seven in twelve
    rate: float = 2e-3
    encoder_rate: float = 2e-5
    batch_size: int = 16
    epochs: int = 1
    patience: int = 2
    bf16: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.examples and not (self.typed and self.knowledge != "none"):
            raise InputError("Examples made from knowledge need its relations: set examples=0 too.")


def knowledge_settings(preset: str, changes: Mapping[str, Any]) -> KnowledgeSettings:
    transe = {"rate": 1e-2, "batch_size": 1024, "epochs": 10, "sample": 100_000}
    published = {**_PUBLISHED, "encoder": BERT} if _is_paper(preset) else {}
    return KnowledgeSettings().changed(
        {**published, **(transe if changes.get("method") == "transe" else {}), **changes}
    )


def nli_settings(preset: str, changes: Mapping[str, Any]) -> NliSettings:
    if _is_paper(preset):
        checkpoint = changes.get("checkpoint", BERT)
        model = {"checkpoint": checkpoint, "encoder": checkpoint, "fine_tune": True, "layers": 0, "typed": False}
        return NliSettings().changed({**_PUBLISHED, **model, "examples": 0, "epochs": 4, "patience": 4, **changes})
    untyped = changes.get("knowledge") == "none" or changes.get("typed") is False
    return NliSettings().changed({"examples": 0, **changes} if untyped else changes)


def _is_paper(preset: str) -> bool:
    if preset not in NLI_PRESETS:
        raise InputError(f"The presets are {', '.join(NLI_PRESETS)}.")
    return preset == "paper"
