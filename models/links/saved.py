"""A link predictor as a folder: what it is, in `run.json`, beside its weights and its trace."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from kgplatform.core.corpus import TypedRelation
from kgplatform.core.errors import NotTrainedError, first_line
from kgplatform.core.files import replacing
from kgplatform.core.progress import Progress
from kgplatform.core.settings import LinkSettings
from kgplatform.core.workers import HERE, Workers
from kgplatform.models.links.calibration import Calibration
from kgplatform.models.links.contextual import Contextual
from kgplatform.models.links.dataset import Dataset
from kgplatform.models.links.embeddings import ConvE, Embeddings, TuckER
from kgplatform.models.links.heads import Cooce, Default
from kgplatform.models.links.labels import Labels
from kgplatform.models.links.predictor import Predictor
from kgplatform.models.links.trainer import WEIGHTS
from kgplatform.models.links.vectors import Vectors

FORMAT = 1
DESCRIPTION = "run.json"


@dataclass(frozen=True)
class Saved:
    """Written last, so a folder that has it is complete."""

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
        with replacing(folder / DESCRIPTION) as scratch:
            scratch.write_text(json.dumps({"format": FORMAT, **asdict(self)}))

    @classmethod
    def read(cls, folder: Path) -> "Saved":
        try:
            fields = json.loads((folder / DESCRIPTION).read_bytes())
            if fields["format"] > FORMAT:
                raise NotTrainedError(
                    f"The model in {folder} has format {fields['format']}, and this release reads {FORMAT}. "
                    "Upgrade kgp."
                )
            relations = [TypedRelation(*row) for row in fields["relations"]]
            settings, calibration = LinkSettings(**fields["settings"]), Calibration(*fields["calibration"])
            return cls(fields["model"], settings, fields["corpus"], relations, calibration, fields["metrics"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise NotTrainedError(
                f"{folder} holds no trained model ({first_line(error)}). Run `kgp train links`."
            ) from error

    def predictor(
        self, dataset: Dataset, cache: Path, progress: Progress, weights: Path | None = None, workers: Workers = HERE
    ) -> Predictor:
        """A new model over the dataset, with the weights of a folder if one is given."""
        try:
            state = load_file(weights / WEIGHTS) if weights else {}
        except (OSError, SafetensorError) as error:
            raise NotTrainedError(
                f"The weights in {weights} cannot be read. Delete that folder and train again."
            ) from error
        settings = self.settings
        torch.manual_seed(settings.seed)
        model: Predictor
        if self.model in ("conve", "tucker"):
            known = state["known"].numpy() if state else None
            model = Embeddings(ConvE if self.model == "conve" else TuckER, dataset, settings, known)
        else:
            vectors = Vectors(cache, settings.encoder, settings.window, progress, workers)
            model = Contextual(Default if self.model == "default" else Cooce, dataset, settings, vectors)
        if state:
            model.load_state_dict(state)
        return model
