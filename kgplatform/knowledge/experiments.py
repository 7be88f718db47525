"""The experiments of ERNIE-NLI (Bauer, Deng and Bansal 2021): its Tables 2 to 7.

No model here becomes current. Each is kept in the home's cache, so a repeat trains only what is lacking.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from kgplatform.knowledge.evaluation import WITHOUT, NliReport, effect_of
from kgplatform.knowledge.metrics import NliScores, scores
from kgplatform.knowledge.nli_data import NliData, NliFiles, read_data
from kgplatform.knowledge.records import CONCEPTNET, NEG, PPDB, WORDNET
from kgplatform.knowledge.settings import PAPER_SETUPS, NliSettings, nli_settings
from kgplatform.knowledge.train_knowledge import Embedding
from kgplatform.knowledge.train_nli import Lesson, embedding_settings
from kgplatform.models.knowledge.ernie import as_written
from kgplatform.models.knowledge.reasoner import Reasoner
from kgplatform.models.knowledge.terms import Found
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError, NotTrainedError
from kgplatform.runtime.home import filling
from kgplatform.runtime.reading import READING, Place, Reading

ERNIE = "ERNIE (TransE)"
PORTIONS = (0.0, 0.25, 0.5, 0.78, 1.0)  # of Table 5
SEEN = ("RelatedTo", "IsA", "Independent", "Antonym")  # the relations that Table 7 trains on


def nli_experiments(
    context: Context,
    /,
    *paths: Place,
    train: Place,
    seeds: int = 3,
    first: int = 0,
    labels: Sequence[str] | None = None,
    reading: Reading = READING,
    **changes: Any,
) -> NliReport:
    """Train and score the models of ERNIE-NLI's Tables 2 to 7. The settings change the preset `paper`.

    The two baselines and PC get every seed; the other models get the first. With `first`, a model with no knowledge
    learns from that many pairs, once a seed, and every row goes on from there.
    """
    settings = nli_settings("paper", changes)
    if seeds < 1 or first < 0:
        raise InputError("At least one seed is needed, and the number of first pairs is 0 or more.")
    bench = _Bench(
        context,
        read_data(context, NliFiles([train], labels, reading), settings.checkpoint, settings.limit),
        read_data(context, NliFiles(paths, labels, reading), settings.checkpoint),
        settings,
        read_data(context, NliFiles([train], labels, reading), settings.checkpoint, first) if first else None,
    )
    notes = _gaps(bench.training)
    gold = bench.dev.labels
    plain, ernie, pc = (bench.predictions(seeds, knowledge=kind) for kind in ("none", "transe", "pairs"))

    def against_ernie(name: str, predicted: Array) -> NliScores:
        return scores(name, gold, predicted, (ERNIE, ernie))

    def tried(name: str, **changes: Any) -> list[NliScores]:
        try:
            return [against_ernie(name, bench.predictions(1, **changes))]
        except NotTrainedError as error:
            notes.append(f"The row {name} is left out. {error}")
            return []

    setups = [row for setup in PAPER_SETUPS for row in tried(setup, setup=setup)]
    portions = [row for share in PORTIONS for row in tried(f"{share:.0%}", **_portion(share))]
    unseen = [
        *tried("constrained", relations=",".join(SEEN), only=SEEN),
        *tried("unconstrained", relations=",".join(SEEN)),
    ]
    main = [
        scores(WITHOUT, gold, plain),
        scores(ERNIE, gold, ernie, (WITHOUT, plain)),
        scores("PC", gold, pc, (WITHOUT, plain)),
        against_ernie("PC", pc),
    ]
    links = [item.links for item in _given(bench.dev, replace(settings, setup="PC"))]
    effect = effect_of(bench.dev, (ERNIE, ernie[0]), ("PC", pc[0]), links, links)
    notes.append(f"Trained on {len(bench.training.found):,} pairs. Tables 2 and 4 to 7 are of the first seed.")
    notes += [f"Each went on from a model with no knowledge that had learned from up to {first:,} pairs."] * bool(first)
    notes += [f"Skipped in training: {line}" for line in bench.training.skipped.lines()]
    return NliReport(len(gold), bench.dev.skipped, main, effect, notes, {2: setups, 5: portions, 7: unseen})


class _Bench:
    def __init__(
        self, context: Context, training: NliData, dev: NliData, settings: NliSettings, first: NliData | None
    ) -> None:
        self._context, self.training, self.dev, self._first = context, training, dev, first
        self._settings = replace(settings, setup="PC")
        self._runs = context.home.folder("cache") / "nli-experiments"
        self._predict, self._start = cache(self._train_and_predict), cache(self._started)

    def predictions(self, seeds: int, only: tuple[str, ...] = (), **changes: Any) -> Array:
        """[seeds, dev pairs]. With `only`, the model is given no other relations."""
        each = (replace(self._settings, seed=self._settings.seed + i, **changes) for i in range(seeds))
        return np.stack([self._predict(settings, only) for settings in each])

    def _train_and_predict(self, settings: NliSettings, only: tuple[str, ...]) -> Array:
        told = [settings.knowledge, settings.setup, f"{settings.positives:.0%} of the positives", settings.relations]
        self._context.progress.note(f"Model: {', '.join(filter(None, told))}, seed {settings.seed}")
        embeddings = ""
        if settings.knowledge != "none":
            wanted = embedding_settings("paper", settings)
            embeddings = Embedding(self._context, wanted, self.training.found).fit(self._runs).name
        settings = replace(settings, checkpoint=self._start(settings.seed))
        model = Reasoner.load(Lesson(self._context, settings, self.training, embeddings).fit(self._runs)).model
        assert model
        with self._context.progress.step("Classifying"):
            return np.asarray(model.probabilities(list(map(as_written, _given(self.dev, settings, only)))).argmax(1))

    def _started(self, seed: int) -> str:
        """The checkpoint that a seed's rows go on from."""
        if not self._first:
            return self._settings.checkpoint
        plain = replace(self._settings, seed=seed, knowledge="none", tuned_layers=0, limit=0)
        trained = Lesson(self._context, plain, self._first).fit(self._runs)
        with filling(folder := self._runs / f"{trained.name}-checkpoint") as scratch:
            if scratch:
                Reasoner.load(trained).checkpoint.save(scratch)
        return str(folder)


def _portion(share: float) -> dict[str, Any]:
    """As in the paper, whose rows for 50%, 78% and 100% are those of PCW&Bal, PCW and PC."""
    return {"setup": "PCW", "positives": share} if share < 1 else {"setup": "PC"}


def _given(data: NliData, settings: NliSettings, only: tuple[str, ...] = ()) -> list[Found]:
    return [
        item.keeping(lambda fact: settings.admits(fact) and (not only or fact.relation in only)) for item in data.found
    ]


def _gaps(training: NliData) -> list[str]:
    """What the paper had, and this store lacks for these pairs."""
    facts = {link.fact for item in training.found for link in item.links}
    sources = {fact.source for fact in facts if fact.source != WORDNET or fact.polarity == NEG}
    if not sources & {PPDB, CONCEPTNET}:
        raise NotTrainedError(
            "The paper's setups need PPDB or ConceptNet, and no row of either was found in the training pairs. "
            "Load them with `kgp ingest ppdb` and `kgp ingest conceptnet`."
        )
    relations = {fact.relation for fact in facts if fact.source in (PPDB, CONCEPTNET)}
    return [
        *(
            f"No row from {name} was found, so the setups lack it."
            for name in (PPDB, CONCEPTNET, WORDNET)
            if name not in sources
        ),
        *(
            f"The data has no {name} row, so Table 7 trains without that relation."
            for name in SEEN
            if name not in relations
        ),
    ]
