"""What knowledge does to an NLI model's answers on labelled pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from kgplatform.knowledge.lookup import KnowledgeRow, rows_of
from kgplatform.knowledge.metrics import Moved, NliScores, moves, scores
from kgplatform.knowledge.nli import language_of, reasoner_of
from kgplatform.knowledge.nli_data import NliData, NliFiles, checkpoint_answers, read_data
from kgplatform.knowledge.records import LABELS
from kgplatform.models.knowledge.terms import Bridge
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.context import Context
from kgplatform.runtime.reading import READING, Place, Reading, Skipped
from kgplatform.runtime.settings import DEFAULT_NLI
from kgplatform.store.runs import current_run

WITHOUT, WITH = "no knowledge", "with knowledge"


class Changed(NamedTuple):
    """A pair whose label the knowledge changed."""

    premise: str
    hypothesis: str
    gold: str
    before: str
    after: str
    knowledge: list[KnowledgeRow]  # the rows that the model was given


@dataclass(frozen=True)
class Effect:
    """One model beside its baseline, pair by pair."""

    model: str
    baseline: str
    found: float  # the share of the pairs with any knowledge
    used: float  # and of those in which the model was given some
    baseline_errors: int
    found_in_errors: float | None  # the share of those errors with any knowledge (the paper's section 6.1)
    moves: list[Moved]
    changed: list[Changed]


@dataclass(frozen=True)
class NliReport:
    pairs: int
    skipped: Skipped
    scores: list[NliScores]
    effect: Effect
    notes: list[str]
    # The paper's tables that need models of their own: their rows, by the table's number.
    tables: dict[int, list[NliScores]] = field(default_factory=dict)


def evaluate_nli(
    context: Context, *paths: Place, labels: Sequence[str] | None = None, reading: Reading = READING
) -> NliReport:
    """Compare the current model with itself when it is given no knowledge."""
    run = current_run(context.store, "nli")
    data = read_data(context, NliFiles(paths, labels, reading), run.settings["checkpoint"] if run else DEFAULT_NLI)
    notes = ["Tables 2, 5 and 7 compare models that are trained for them: add --train FILE."]
    reasoner = reasoner_of(context, run)
    checkpoint, tuned = reasoner.checkpoint, reasoner.model and reasoner.model.settings.fine_tune
    plain = checkpoint.probabilities if tuned else partial(checkpoint_answers, context, checkpoint)
    with context.progress.step("Classifying with knowledge"):
        classified = reasoner.classify(data.found, language_of(context), plain)
        before = (plain(data.pairs) if classified.plain is None else classified.plain).argmax(1)
    after, used = classified.probabilities.argmax(1), classified.used
    rows = [scores(WITHOUT, data.labels, before[None]), scores(WITH, data.labels, after[None], (WITHOUT, before[None]))]
    links = [item.links for item in data.found]
    effect = effect_of(data, (WITHOUT, before), (WITH, after), links, used)
    return NliReport(len(data.found), data.skipped, rows, effect, notes)


def effect_of(
    data: NliData,
    baseline: tuple[str, Array],
    model: tuple[str, Array],
    links: Sequence[list[Bridge]],
    used: Sequence[list[Bridge]],
) -> Effect:
    gold, (old, before), (new, after) = data.labels, baseline, model
    found, wrong = np.array(list(map(bool, links))), before != gold
    changed = [
        Changed(*data.found[i].pair, LABELS[gold[i]], LABELS[before[i]], LABELS[after[i]], rows_of([], used[i]))
        for i in np.flatnonzero(before != after).tolist()
        if used[i]
    ]
    return Effect(
        new,
        old,
        float(found.mean()),
        float(np.mean(list(map(bool, used)))),
        int(wrong.sum()),
        float(found[wrong].mean()) if wrong.any() else None,
        moves(gold, before, after, [{link.fact.polarity for link in some} for some in links]),
        changed,
    )
