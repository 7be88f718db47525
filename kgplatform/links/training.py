"""Training link predictors, and recording them as runs."""

import json
import shutil
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kgplatform.corpus.records import Corpus
from kgplatform.links.scoring import hidden_candidates, mention_precisions
from kgplatform.links.settings import TRIPLE_MODELS, LinkSettings, link_settings
from kgplatform.loaders.mentions import read_mentions
from kgplatform.models.devices import device
from kgplatform.models.links.calibration import Calibration
from kgplatform.models.links.dataset import DEV, TRAIN, Dataset
from kgplatform.models.links.labels import Labels
from kgplatform.models.links.predictor import Predictor
from kgplatform.models.links.saved import Saved
from kgplatform.models.pretrained import fingerprint
from kgplatform.models.training.folders import DESCRIPTION, TRACE, WEIGHTS, is_trained
from kgplatform.models.training.team import ALONE, Team, launched
from kgplatform.models.training.trainer import Trainer
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError, NotTrainedError
from kgplatform.runtime.home import filling
from kgplatform.runtime.ids import content_digest
from kgplatform.runtime.progress import Progress
from kgplatform.runtime.reading import Place
from kgplatform.store.runs import Run, current_run, read_runs, recorded, revision

_DEV_EXAMPLES, _DEV_SCORES = 10_000, 300_000_000  # for early stopping
_CALIBRATION_SCORES = 500_000_000


class Trained(NamedTuple):
    saved: Saved
    dataset: Dataset
    predictor: Predictor


def settings_for(model: str, preset: str, changes: Mapping[str, Any]) -> LinkSettings:
    if preset == "default":
        preset = "gpu" if device().type == "cuda" else "cpu"
    return link_settings(model, preset, changes)


def settings_of(run: Run) -> LinkSettings:
    """What a run was asked for. In a loaded or older one, `max_mentions` is 0 whenever it left nothing out."""
    settings = LinkSettings(**run.settings)
    if run.models or settings.max_mentions:
        return settings
    return replace(settings, max_mentions=settings_for(run.method, "default", {}).max_mentions)


def train_links(context: Context, /, model: str = "default", preset: str = "default", **settings: Any) -> Run:
    """Train one link predictor and make it current. An interrupted run goes on from its checkpoint."""
    return train(context, model, settings_for(model, preset, settings))


def train(context: Context, model: str, asked: LinkSettings, make_current: bool = True) -> Run:
    """Train a model, unless it has been trained on this corpus with these settings."""
    with context.writing() as store:
        seen = revision(store)
        dataset = learnable(context.corpus(), asked)
        settings = _effective(asked, dataset)
        id_ = _id_of(context, model, settings, dataset.corpus.fingerprint, seen)
        run = Run(id_, "links", model, asdict(asked), seen)
        run.models = [] if model in TRIPLE_MODELS else [fingerprint(settings.encoder)]
        with recorded(store, run) if make_current else nullcontext():
            run.metrics = fit(context, dataset, model, settings, folder_of(context, run.id)).metrics
    return run


def train_links_apart(
    context: Context, /, data: Place, output: Place, model: str = "default", preset: str = "default", **settings: Any
) -> Run:
    """Train from a file of `export_mentions`, with no database, into a folder that `load_links` takes.

    Under `torchrun`, every process must see that folder.
    """
    asked, folder = settings_for(model, preset, settings), Path(output)
    dataset = learnable(read_mentions(Path(data)), asked)
    chosen = _effective(asked, dataset)
    run = Run(_run_id(model, chosen, dataset.corpus.fingerprint), "links", model, asdict(chosen), 0, status="complete")
    team, claim = launched(), folder / "run.id"

    def claim_folder() -> None:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()) and not (claim.is_file() and claim.read_text() == run.id):
            raise InputError(f"{folder} holds other files, or a run with other data or settings. Name an empty folder.")
        claim.write_text(run.id)

    team.by_leader(claim_folder)
    run.metrics = fit(context, dataset, model, chosen, folder, team).metrics
    return run


def load_links(context: Context, folder: Place) -> Run:
    """Make current a model that was trained elsewhere. It is stale unless it learned from this very corpus."""
    saved = Saved.read(Path(folder))
    with context.writing() as store:
        seen = revision(store) if context.corpus().fingerprint == saved.corpus else -1
        id_ = _id_of(context, saved.model, saved.settings, saved.corpus, seen)
        run = Run(id_, "links", saved.model, asdict(saved.settings), seen, metrics=saved.metrics)
        with recorded(store, run):
            if not is_trained(target := folder_of(context, run.id)):
                shutil.rmtree(target, ignore_errors=True)
            with filling(target) as scratch:
                if scratch:
                    for name in (WEIGHTS, TRACE, DESCRIPTION):
                        shutil.copyfile(Path(folder, name), scratch / name)
    return run


def learnable(corpus: Corpus, settings: LinkSettings) -> Dataset:
    dataset = Dataset(corpus, Labels.learnable(corpus, settings.min_relations, settings.min_pairs), settings)
    dataset.require_enough(settings)
    return dataset


def fit(
    context: Context, dataset: Dataset, model: str, settings: LinkSettings, folder: Path, team: Team = ALONE
) -> Saved:
    if is_trained(folder):
        return Saved.read(folder)
    left_out = dataset.left_out()
    if team.leads and left_out["over_max_mentions"]:
        context.progress.warn(
            f"{model} leaves out {left_out['over_max_mentions']:,} mentions; max_mentions=0 uses all."
        )
    folder.mkdir(exist_ok=True)
    saved = Saved(model, settings, dataset.corpus.fingerprint, dataset.labels.relations)
    cache = context.home.model_cache() / ("" if team.leads else f"process-{team.rank}")
    progress = context.progress if team.leads else Progress()
    predictor = saved.predictor(dataset, cache, progress, workers=context.workers)
    dev, training = dataset.examples(DEV), dataset.split == TRAIN
    sample = dataset.affordable(
        np.random.default_rng(0).permutation(dev)[:_DEV_EXAMPLES], _DEV_SCORES // predictor.score_cost
    )

    def on_dev() -> float:
        return float(np.nanmean(mention_precisions(dataset, predictor.scorer(sample, training), sample)[1]))

    def finish() -> None:
        some = dataset.affordable(dev, _CALIBRATION_SCORES // predictor.score_cost)
        with progress.step(f"Calibrating {model}"):
            calibration = Calibration.fit(*hidden_candidates(dataset, predictor.scorer(some, training), some))
        mentions = len(np.unique(dataset.mention[dataset.examples(TRAIN)]))
        metrics = {"dev_map_novel": best, "training_mentions": mentions, "relations": len(dataset.labels.relations)}
        metrics |= {f"left_out_{reason}": count for reason, count in left_out.items()}
        replace(saved, calibration=calibration, metrics=metrics).write(folder)

    best = Trainer(predictor, settings, progress, team).fit(folder, model, on_dev)
    team.by_leader(finish)
    return Saved.read(folder)


def current_model(context: Context, model: str) -> Run:
    if run := current_run(context.store, "links", model):
        return run
    option = "" if model in ("default", "cooce") else f" --model {model}"
    raise NotTrainedError(f"No {model} model is trained. Run `kgp train links{option}`.")


def load(context: Context, run: Run) -> Trained:
    """A trained model over the corpus as it is now, which may have grown since."""
    folder = folder_of(context, run.id)
    saved = Saved.read(folder)
    dataset = Dataset(context.corpus(), saved.labels, saved.settings)
    predictor = saved.predictor(dataset, context.home.model_cache(), context.progress, folder, context.workers)
    return Trained(saved, dataset, predictor)


def folder_of(context: Context, run_id: str) -> Path:
    return context.home.folder("runs") / run_id


def _effective(settings: LinkSettings, dataset: Dataset) -> LinkSettings:
    return settings if dataset.is_sampled else replace(settings, max_mentions=0)


def _run_id(model: str, settings: LinkSettings, corpus: str) -> str:
    """The same for the same work, which is how a killed run is found again."""
    work = asdict(settings if settings.fine_tune else replace(settings, tuned_layers=0))
    return f"{model}-{content_digest(json.dumps(work, sort_keys=True), corpus)[:12]}"


def _id_of(context: Context, model: str, settings: LinkSettings, corpus: str, seen: int) -> str:
    """That of a current or unfinished run of the same work, whichever release named it, or else a new one."""
    wanted = _run_id(model, settings, corpus)
    for run in read_runs(context.store):
        if (run.kind, run.method) == ("links", model):
            saved = Saved.read(folder) if is_trained(folder := folder_of(context, run.id)) else None
            if saved and _run_id(model, saved.settings, saved.corpus) == wanted:
                return run.id
            if not saved and run.revision == seen and _run_id(model, LinkSettings(**run.settings), corpus) == wanted:
                return run.id
    return wanted
