"""What a link predictor's folder says of it, from which the model is made again."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch

from kgplatform.corpus.records import TypedRelation
from kgplatform.links.settings import TRIPLE_MODELS, LinkSettings
from kgplatform.models.links.calibration import Calibration
from kgplatform.models.links.contextual import Contextual
from kgplatform.models.links.dataset import Dataset
from kgplatform.models.links.embeddings import Embeddings
from kgplatform.models.links.heads import Cooce, Default
from kgplatform.models.links.interactions import ConvE, TuckER
from kgplatform.models.links.labels import Labels
from kgplatform.models.links.predictor import Predictor
from kgplatform.models.links.vectors import Vectors
from kgplatform.models.training.folders import complete, description_in, reading, weights_in
from kgplatform.runtime.progress import Progress
from kgplatform.runtime.workers import HERE, Workers


@dataclass(frozen=True)
class Saved:
    model: str
    settings: LinkSettings
    corpus: str  # a fingerprint of the mentions that it learned from
    relations: list[TypedRelation]
    calibration: Calibration = field(default_factory=Calibration)
    metrics: dict[str, float] = field(default_factory=dict)

    @property
    def labels(self) -> Labels:
        return Labels(self.relations)

    def write(self, folder: Path) -> None:
        complete(folder, asdict(self))

    @classmethod
    def read(cls, folder: Path) -> Saved:
        fields = description_in(folder)
        with reading(folder):
            relations = [TypedRelation(*row) for row in fields["relations"]]
            settings, calibration = LinkSettings(**fields["settings"]), Calibration(*fields["calibration"])
            return cls(fields["model"], settings, fields["corpus"], relations, calibration, fields["metrics"])

    def predictor(
        self, dataset: Dataset, cache: Path, progress: Progress, weights: Path | None = None, workers: Workers = HERE
    ) -> Predictor:
        """A new model over the dataset, with the weights of a folder if one is given."""
        state = weights_in(weights) if weights else {}
        settings = self.settings
        torch.manual_seed(settings.seed)
        model: Predictor
        if self.model in TRIPLE_MODELS:
            known = state["known"].numpy() if state else None
            model = Embeddings(ConvE if self.model == "conve" else TuckER, dataset, settings, known)
        else:
            vectors = Vectors(cache, settings.encoder, settings.window, progress, workers)
            model = Contextual(Default if self.model == "default" else Cooce, dataset, settings, vectors)
        if state:
            model.load_state_dict(state)
        return model
