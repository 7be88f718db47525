"""Link predictors: training, prediction and evaluation."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgplatform.answers.settings import PredictSettings
from kgplatform.facade.project import Place, Project

if TYPE_CHECKING:
    from kgplatform.links.evaluation import LinkReport
    from kgplatform.store.runs import Run


class Links(Project):
    def train_links(self, model: str = "default", preset: str = "default", **settings: Any) -> Run:
        """Train one link predictor and make it current. An interrupted run goes on from its checkpoint."""
        from kgplatform.links.training import settings_for, train

        return train(self._context, model, settings_for(model, preset, settings))

    def train_links_apart(
        self, data: Place, output: Place, model: str = "default", preset: str = "default", **settings: Any
    ) -> Run:
        """Train from a file of `export_mentions`, with no database, into a folder that `load_links` takes."""
        from kgplatform.links.training import settings_for, train_apart

        return train_apart(self._context, Path(data), model, settings_for(model, preset, settings), Path(output))

    def load_links(self, folder: Place) -> Run:
        """Make current a model that was trained elsewhere."""
        from kgplatform.links.training import adopt

        return adopt(self._context, Path(folder))

    def predict(self, *, touched: bool = False, **settings: Any) -> Run:
        """Write PREDICTED edges, and `score` on FACT edges. The settings are those of `PredictSettings`.

        With `touched`, only the pairs whose mentions have changed since the last prediction are read again.
        """
        from kgplatform.answers.predict import predict

        return predict(self._context, PredictSettings().changed(settings), touched)

    def evaluate_links(self, everything: bool = False, preset: str | None = None, **settings: Any) -> LinkReport:
        """Score frequency, COOCE and the default model on held-out pairs; with `everything`, all of Table 1."""
        from kgplatform.links.evaluation import evaluate

        return evaluate(self._context, everything, preset, settings)
