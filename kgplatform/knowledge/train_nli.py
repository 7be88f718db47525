"""Training the NLI model, on the user's pairs, on examples made from the stored knowledge, or on both."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from kgplatform.knowledge.nli_data import NliData, NliFiles, read_data
from kgplatform.knowledge.parsing import trees_of
from kgplatform.knowledge.records import LABELS
from kgplatform.knowledge.settings import KnowledgeSettings, NliSettings, knowledge_settings, nli_settings
from kgplatform.knowledge.train_knowledge import embed, sample_facts
from kgplatform.models.knowledge.embeddings import load_embedder
from kgplatform.models.knowledge.ernie import Ernie, Marked, as_respelled, as_written
from kgplatform.models.knowledge.examples import Maker
from kgplatform.models.knowledge.terms import Spotter
from kgplatform.models.pretrained import fingerprint
from kgplatform.models.training.folders import description_in, is_trained
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError, NotTrainedError
from kgplatform.runtime.ids import content_digest
from kgplatform.runtime.reading import READING, Place, Reading
from kgplatform.store.runs import Run, current_run, recorded

_ROWS_FOR_EXAMPLES = 20_000


def train_nli(
    context: Context,
    /,
    *paths: Place,
    labels: Sequence[str] | None = None,
    reading: Reading = READING,
    preset: str = "default",
    **changes: Any,
) -> Run:
    """Train the NLI model, and first the embeddings if it lacks them. By default it needs no file."""
    settings = nli_settings(preset, changes)
    data = read_data(context, NliFiles(paths, labels, reading), settings.checkpoint, settings.limit) if paths else None
    if not (data or settings.examples):
        raise InputError("With these settings no examples are made, so name an NLI file to train on.")
    if settings.knowledge == "none" and not settings.fine_tune:
        raise InputError("With no knowledge only the checkpoint can learn: add --fine-tune.")
    with context.writing() as store:
        parents = []
        if settings.knowledge != "none":
            embeddings = None if settings.encoder else current_run(store, "knowledge", settings.knowledge)
            wanted = embedding_settings(preset, settings)
            parents = [(embeddings or embed(context, wanted, data.found if data else None)).id]
        work = Lesson(context, settings, data, *parents)
        run = Run(work.id, "nli", "default", asdict(settings), 0, parents)
        with recorded(store, run):
            run.metrics = description_in(work.fit(context.home.folder("runs")))["metrics"]
    return run


def embedding_settings(preset: str, settings: NliSettings) -> KnowledgeSettings:
    """The paper trains its two stages with one batch size and rate."""
    changes = {**settings.selection, "method": settings.knowledge}
    if settings.encoder:
        changes["encoder"] = settings.encoder
    if preset == "paper" and settings.knowledge == "pairs":
        changes |= {"batch_size": settings.batch_size, "rate": settings.encoder_rate}
    return knowledge_settings(preset, changes)


class Lesson:
    """One training of the NLI model. Its id is the same for the same work, which is how a killed one is found again."""

    def __init__(self, context: Context, settings: NliSettings, data: NliData | None, embeddings: str = "") -> None:
        self._context, self._settings, self._embeddings = context, settings, embeddings
        self._examples = self._given(data) if data else []
        self._pairs = len(self._examples)
        if settings.examples:
            maker = Maker(
                sample_facts(context, _ROWS_FOR_EXAMPLES, settings.seed),
                Spotter(context.lexicon),
                trees_of(context),
                settings.seed,
            )
            made = islice(maker.examples(), settings.examples)
            self._examples += [(as_respelled(respelled), LABELS.index(label)) for respelled, label in made]
        if not self._examples:
            raise NotTrainedError("No knowledge was found in the training pairs, so there is nothing to learn.")
        digests = (content_digest(example) for example in self._examples)
        self.id = f"nli-{content_digest(settings, fingerprint(settings.checkpoint), embeddings, *digests)[:12]}"

    def fit(self, runs: Path) -> Path:
        if not is_trained(folder := runs / self.id):
            model = Ernie(self._settings, load_embedder(runs / self._embeddings) if self._embeddings else None)
            with self._context.progress.step("Embedding the knowledge"):
                model.teach([reading for reading, _ in self._examples], [label for _, label in self._examples])
            best = model.fit(folder, "the NLI model", lambda: model.accuracy(model.held_out), self._context.progress)
            made = model.held_out[model.held_out >= self._pairs]
            metrics = {
                "dev_accuracy": best,
                "swap_accuracy": None if not len(made) else model.accuracy(made) if self._pairs else best,
                "pairs": self._pairs,
                "made_examples": self._settings.examples,
                "embeddings": self._embeddings or None,
            }
            model.finish(folder, metrics)
        return folder

    def _given(self, data: NliData) -> list[tuple[Marked, int]]:
        """Under a frozen checkpoint, a pair with no knowledge has nothing to teach."""
        facts = {link.fact for item in data.found for link in item.links} if self._embeddings else set()
        kept = self._settings.for_training(facts)
        found = (item.keeping(kept.__contains__) for item in data.found)
        examples = zip(map(as_written, found), data.labels.tolist(), strict=True)
        return [(reading, label) for reading, label in examples if reading.marks or self._settings.fine_tune]
