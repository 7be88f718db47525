"""The methods and settings of building entailment graphs."""

from dataclasses import dataclass
from typing import ClassVar

from kgplatform.links.settings import ALPHA
from kgplatform.runtime.settings import CAREFUL_NLI, DEFAULT_JUDGE, LARGE, Checked

PAPER_METHODS = ("binc", "conve-mc", "conve-aug-mc", "tucker-mc", "tucker-aug-mc", "cooce-mc", "cooce-aug-mc")
GRAPH_METHODS = (*PAPER_METHODS, "lin", "weeds")
IMPORTED = "imported"  # the method of graphs that were read from files


@dataclass(frozen=True)
class GraphSettings(Checked):
    method: str = "cooce-aug-mc"
    scope: str = "global"  # whether the soft constraints are applied
    update: str = "objective"  # of the soft constraints: as their objective has it, or their released code
    k: int = 0  # the best-scoring links that augment each mention or subject; 0 is the method's published number
    alpha: float = ALPHA  # COOCE's weight for those that were not observed
    max_mentions: int = 1_000_000  # that COOCE's walk goes through; 0 is all
    threshold: float = 0.001  # the paper's delta: the least score of an edge
    match: str | None = None  # Cypher that returns the entity pairs to augment
    nli: str = DEFAULT_JUDGE
    confirm: str | None = None  # the model with the last word: CAREFUL_NLI after the default `nli`, or else `nli`
    nli_budget: int = 10_000  # pairs of relations for `nli` to screen; 0 keeps the method's own scores

    RANGES: ClassVar = {
        **dict.fromkeys(["k", "max_mentions", "nli_budget"], (0, LARGE)),
        **dict.fromkeys(["alpha", "threshold"], (0, 1)),
    }
    CHOICES: ClassVar = {"method": GRAPH_METHODS, "scope": ("local", "global"), "update": ("objective", "released")}

    @property
    def confirming(self) -> str:
        return self.confirm or (CAREFUL_NLI if self.nli == DEFAULT_JUDGE else self.nli)

    @property
    def augments(self) -> bool:
        return "-aug-" in self.method


def model_for(method: str) -> str | None:
    """The link predictor that a method of building graphs walks with."""
    return method.partition("-")[0] if method.endswith("-mc") else None
