"""Labelled NLI pairs, with the meaning of numbered labels read from the file and never assumed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress, permutations
from pathlib import Path

import numpy as np

from kgplatform.knowledge.lookup import found_in
from kgplatform.knowledge.records import LABELS, Pair
from kgplatform.loaders.files import sources
from kgplatform.loaders.nli import read_labelled
from kgplatform.models.cache import cached_rows
from kgplatform.models.classifier import fit, too_long
from kgplatform.models.knowledge.checkpoint import Checkpoint
from kgplatform.models.knowledge.terms import Found
from kgplatform.models.pretrained import fingerprint, held
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.ids import content_id
from kgplatform.runtime.reading import Reading, Skipped
from kgplatform.runtime.settings import DEFAULT_NLI

_PROBES = 40  # pairs of each number
_AGREEMENT = 0.65  # of each number's pairs, for it to mean a label
_FEWEST_PROBES = 5


@dataclass(frozen=True)
class NliFiles:
    paths: Sequence[str | Path]
    labels: Sequence[str] | None = None  # what 0, 1 and 2 mean
    reading: Reading = field(default_factory=Reading)


@dataclass(frozen=True)
class NliData:
    found: list[Found]
    labels: Array  # positions in LABELS
    skipped: Skipped

    @property
    def pairs(self) -> list[Pair]:
        return [item.pair for item in self.found]


def read_data(context: Context, files: NliFiles, checkpoint: str | None, most: int = 0) -> NliData:
    """The pairs that the checkpoint can read, with their knowledge; at most so many, at random, unless that is 0."""
    skipped = Skipped()
    rows: list[tuple[Pair, str]] = []
    with sources(files.paths, files.reading, skipped, context.progress) as opened:
        for file in opened:
            given = list(read_labelled(file, files.labels))
            if checkpoint and not (fits := fit(checkpoint, [pair for pair, _ in given])).all():
                skipped.add(f"a pair that is {too_long(checkpoint)}", file.name, int((~fits).sum()))
                given = list(compress(given, fits))
            meanings = _meanings(context, file.name, [(pair, label) for pair, label in given if label not in LABELS])
            rows += [(pair, meanings.get(label, label)) for pair, label in given]
    if not rows:
        raise InputError(f"There is no labelled pair: {skipped.summary()}. `kgp nli --pairs` needs no labels.")
    if 0 < most < len(rows):
        rows = [rows[i] for i in np.sort(np.random.default_rng(0).permutation(len(rows))[:most])]
    labels = np.array([LABELS.index(label) for _, label in rows])
    return NliData(
        [found for batch in found_in(context, (pair for pair, _ in rows)) for _, found in batch], labels, skipped
    )


def checkpoint_answers(context: Context, checkpoint: Checkpoint | str, pairs: Sequence[Pair]) -> Array:
    """The probabilities of an unchanged checkpoint. They are kept, so each pair costs one pass for good."""
    name = checkpoint if isinstance(checkpoint, str) else checkpoint.name

    def compute(some: Array) -> Array:
        nonlocal checkpoint
        checkpoint = held(Checkpoint, name) if isinstance(checkpoint, str) else checkpoint
        return checkpoint.probabilities([pairs[i] for i in some])

    keys = np.array([content_id(*pair) for pair in pairs], np.int64)
    lengths = np.array([len(premise) + len(hypothesis) for premise, hypothesis in pairs])
    folder = context.home.model_cache() / fingerprint(name) / "labels"
    return cached_rows(folder, keys, compute, context.progress, "Classifying", 500, lengths).astype(np.float32)


def _meanings(context: Context, name: str, rows: list[tuple[Pair, str]]) -> dict[str, str]:
    """Data sets number their labels in different orders. A checkpoint's answers on a sample show which this has."""
    if not rows:
        return {}
    probes = {number: [pair for pair, label in rows if label == number][:_PROBES] for number in "012"}
    probes = {number: list(compress(pairs, fit(DEFAULT_NLI, pairs))) for number, pairs in probes.items()}
    if all(len(pairs) >= _FEWEST_PROBES for pairs in probes.values()):
        answers = checkpoint_answers(context, DEFAULT_NLI, [pair for pairs in probes.values() for pair in pairs])
        votes = np.split(answers.argmax(1), np.cumsum([len(pairs) for pairs in probes.values()])[:-1])
        for order in permutations(range(len(LABELS))):
            if all((some == label).mean() >= _AGREEMENT for some, label in zip(votes, order, strict=True)):
                meanings = {number: LABELS[label] for number, label in zip(probes, order, strict=True)}
                told = ", ".join(f"{number} is {label}" for number, label in meanings.items())
                context.progress.warn(f"{name} numbers its labels. By a sample of its pairs, {told}.")
                return meanings
    raise InputError(
        f"{name} numbers its labels, and its pairs do not show what the numbers mean. "
        f"Name those of 0, 1 and 2, as in --labels {','.join(LABELS)}."
    )
