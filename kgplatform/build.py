"""The main job: text to triples, to link predictors, to entailment graphs, to predicted links."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from kgplatform.answers.settings import MIXTURE, PredictSettings
from kgplatform.corpus.ingest import Ingested, ingest_text
from kgplatform.entailment.settings import IMPORTED, GraphSettings, model_for
from kgplatform.links.settings import LinkSettings
from kgplatform.operations.status import Status, status
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import NotTrainedError
from kgplatform.runtime.progress import warn
from kgplatform.runtime.reading import READING, Data, Reading
from kgplatform.store.runs import current_run, read_runs


@dataclass(frozen=True)
class Built:
    ingested: Ingested
    status: Status
    seconds: dict[str, float]  # for each stage that ran
    untrained: str | None  # why nothing was trained, if nothing was
    entailments: list[dict[str, Any]]  # a few of the best, to show
    predictions: list[dict[str, Any]]


def build(
    context: Context,
    /,
    *paths: Data,
    reading: Reading = READING,
    pipeline: str | None = None,
    aliases: Data | None = None,
    sync: bool = False,
    keep: bool = False,
    replace: bool = False,
    prefix_ids: bool = False,
    preset: str | None = None,
    **settings: Any,
) -> Built:
    """Ingest text as `ingest_text` does, train, build the graphs and predict. What is up to date is not done again.

    Each stage keeps the settings of its current run. `settings` change the link predictors'; a `preset` resets them.
    """
    LinkSettings().changed(settings)  # a mistake should show now, and not after the parse
    ingest = partial(ingest_text, context, *paths, reading=reading, pipeline=pipeline, aliases=aliases)
    return build_on(
        context, partial(ingest, sync=sync, keep=keep, replace=replace, prefix_ids=prefix_ids), preset, settings
    )


def build_on(context: Context, ingest: Callable[[], Ingested], preset: str | None, changes: Mapping[str, Any]) -> Built:
    seconds: dict[str, float] = {}
    untrained = None

    @contextmanager
    def stage(name: str) -> Iterator[None]:
        started = time.monotonic()
        yield
        seconds[name] = time.monotonic() - started

    with context.home.writing():
        with stage("ingest"):
            ingested = ingest()
        # torch is loaded only now, so that its memory is not held beside the parsers'.
        from kgplatform.answers import predict
        from kgplatform.entailment import graphs
        from kgplatform.links import training

        graph, predicted = current_run(context.store, "graphs"), current_run(context.store, "predict", MIXTURE)
        imported = graph and graph.method == IMPORTED
        graphing = GraphSettings().changed(graph.settings if graph and not imported else {})
        predicting = PredictSettings().changed({**predicted.settings, "match": None} if predicted else {})
        needed = ("cooce", "default", model_for(graphing.method) or "cooce", predicting.model)
        try:
            with stage("train links"):
                for model in dict.fromkeys(needed):
                    own = changes if model in ("cooce", "default") else {}
                    if not preset and (run := current_run(context.store, "links", model)):
                        training.train(context, model, training.settings_of(run).changed(own))
                    else:
                        training.train(context, model, training.settings_for(model, preset or "default", own))
        except NotTrainedError as error:
            untrained = str(error)
            warn(f"Nothing was trained. {untrained}")
        else:
            if not imported:
                with stage("graphs build"):
                    graphs.build_graphs(context, **asdict(graphing))
            with stage("predict"):
                predict.predict(context, **asdict(predicting))
        for run in read_runs(context.store):
            if run.current and run.kind == "predict" and run.method != MIXTURE and not run.settings["match"]:
                with stage(f"predict {run.method}"):
                    predict.predict(context, **run.settings)
    shown = (context.store.rows(f"answers.sample_{kind}") for kind in ("entailments", "predictions"))
    return Built(ingested, status(context), seconds, untrained, *shown)
