"""The public Python API. It does all that the `kgp` command does, returns records, and never prints.

Each method imports its job when it is called, so that a program pays only for the libraries that it uses.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kgplatform.core.home import Home
from kgplatform.core.progress import Progress
from kgplatform.core.records import Reading, Skipped
from kgplatform.core.settings import DEFAULT_NLI, DEFAULT_PIPELINE, GraphSettings, LinkSettings, PredictSettings
from kgplatform.jobs.context import Context

if TYPE_CHECKING:
    from kgplatform.jobs.ask import Answers
    from kgplatform.jobs.build import Built
    from kgplatform.jobs.demo import Demo
    from kgplatform.jobs.eval_links import LinkReport
    from kgplatform.jobs.extract import ExtractionScores, Triple
    from kgplatform.jobs.ingest import Ingested
    from kgplatform.jobs.server import Server
    from kgplatform.jobs.status import Status
    from kgplatform.store.runs import Run

Place = str | Path
_READING = Reading()


class Platform:
    """One project: its database, models and runs. The database is opened, or started, when it is first needed."""

    def __init__(self, home: Place | None = None, progress: Progress | None = None) -> None:
        self._context = Context(Home.at(home), progress or Progress())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def home(self) -> Path:
        return self._context.home.path

    def close(self) -> None:
        """Close the connection. The server stays up until `stop`."""
        self._context.close()

    def build(
        self,
        *paths: Place,
        reading: Reading = _READING,
        pipeline: str = DEFAULT_PIPELINE,
        aliases: Place | None = None,
        preset: str = "default",
        **settings: Any,
    ) -> Built:
        """Ingest text, train, build the graphs and predict. What is up to date is not done again."""
        from kgplatform.jobs.build import build

        LinkSettings().changed(settings)  # a mistake should show now, and not after the parse
        return build(
            self._context,
            lambda: self.ingest_text(*paths, reading=reading, pipeline=pipeline, aliases=aliases),
            preset,
            settings,
        )

    def demo(self, articles: int | None = None) -> Demo:
        """Build on Reuters articles, in the folder `demo` of this home, and ask a few questions."""
        from kgplatform.jobs.demo import demo

        return demo(self._context, articles)

    def ingest_text(
        self, *paths: Place, reading: Reading = _READING, pipeline: str = DEFAULT_PIPELINE, aliases: Place | None = None
    ) -> Ingested:
        """Add documents, or replace those whose ids are stored with other text. A repeat changes nothing."""
        from kgplatform.jobs.ingest import ingest_text

        return ingest_text(self._context, paths, reading, pipeline, aliases)

    def ingest_triples(self, *paths: Place, reading: Reading = _READING, aliases: Place | None = None) -> Ingested:
        """Add tables of subject, relation and object, or parsed NewsSpike. Each file is one document."""
        from kgplatform.jobs.ingest import ingest_triples

        return ingest_triples(self._context, paths, reading, aliases)

    def remove(self, *ids: str) -> list[str]:
        """Retract documents, and whatever only they supported."""
        from kgplatform.jobs.ingest import remove

        return remove(self._context, ids)

    def extract(
        self,
        *paths: Place,
        reading: Reading = _READING,
        pipeline: str = DEFAULT_PIPELINE,
        skipped: Skipped | None = None,
    ) -> Iterator[Triple]:
        """The triples of some files, with no database. What is left out is counted in `skipped`."""
        from kgplatform.jobs.extract import extract

        return extract(self._context, paths, reading, pipeline, skipped or Skipped())

    def train_links(self, model: str = "default", preset: str = "default", **settings: Any) -> Run:
        """Train one link predictor and make it current. An interrupted run goes on from its checkpoint."""
        from kgplatform.jobs.train_links import settings_for, train

        return train(self._context, model, settings_for(model, preset, settings))

    def train_links_apart(
        self, data: Place, output: Place, model: str = "default", preset: str = "default", **settings: Any
    ) -> Run:
        """Train from a file of `export_mentions`, with no database, into a folder that `load_links` takes."""
        from kgplatform.jobs.train_links import settings_for, train_apart

        return train_apart(self._context, Path(data), model, settings_for(model, preset, settings), Path(output))

    def load_links(self, folder: Place) -> Run:
        """Make current a model that was trained elsewhere."""
        from kgplatform.jobs.train_links import adopt

        return adopt(self._context, Path(folder))

    def build_graphs(self, **settings: Any) -> Run:
        """Write ENTAILS edges. The settings are those of `GraphSettings`."""
        from kgplatform.jobs.graphs import build_graphs

        return build_graphs(self._context, GraphSettings().changed(settings))

    def predict(self, **settings: Any) -> Run:
        """Write PREDICTED edges, and `score` on FACT edges. The settings are those of `PredictSettings`."""
        from kgplatform.jobs.predict import predict

        return predict(self._context, PredictSettings().changed(settings))

    def ask(self, subject: str, relation: str, object: str, limit: int = 20, nli: str | None = DEFAULT_NLI) -> Answers:
        """At most one part is "?". `limit` bounds the inferred answers; with `nli=None` they come unchecked."""
        from kgplatform.jobs.ask import ask

        return ask(self._context, subject, relation, object, limit, nli)

    def query(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, write: bool = False
    ) -> list[dict[str, Any]]:
        """Run Cypher, which the server keeps read-only unless `write` is set."""
        from kgplatform.jobs.server import query

        return query(self._context, cypher, dict(parameters or {}), write)

    def status(self) -> Status:
        from kgplatform.jobs.status import status

        return status(self._context)

    def evaluate_links(self, everything: bool = False, preset: str | None = None, **settings: Any) -> LinkReport:
        """Score frequency, COOCE and the default model on held-out pairs; with `everything`, all of Table 1."""
        from kgplatform.jobs.eval_links import evaluate

        return evaluate(self._context, everything, preset, settings)

    def evaluate_extraction(self, gold: Place, pipeline: str = DEFAULT_PIPELINE) -> ExtractionScores:
        """Score extraction against a gold file in CaRB's format."""
        from kgplatform.jobs.extract import evaluate

        return evaluate(self._context, Path(gold), pipeline)

    def export_mentions(self, path: Place) -> int:
        """Write every mention to Parquet, with its sentence, span, types and split."""
        from kgplatform.jobs.export import export_mentions

        return export_mentions(self._context, Path(path))

    def start(self) -> Server:
        """Start the home's server, unless it is running."""
        from kgplatform.jobs.server import start

        return start(self._context)

    def stop(self) -> bool:
        """Stop the home's server. Returns whether it was running."""
        from kgplatform.jobs.server import stop

        return stop(self._context)
