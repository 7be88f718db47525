"""Classifying sentence pairs, with the knowledge that is stored at that moment."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from kgplatform.core.knowledge import LABELS, Pair
from kgplatform.core.settings import DEFAULT_NLI
from kgplatform.core.terms import Found, Link, Spotter
from kgplatform.jobs.context import Context
from kgplatform.jobs.lookup import Row, look_up, rows_of
from kgplatform.models.nli.checkpoint import Checkpoint
from kgplatform.models.nli.reasoner import Reasoner, Verdicts
from kgplatform.store.runs import current_run

UNTRAINED = "No NLI model is trained, so the checkpoint {} answers alone. `kgp train nli` makes it use knowledge."
_SHARD = 1_000  # pairs between two steps of the bar


@dataclass(frozen=True)
class Inference:
    premise: str
    hypothesis: str
    label: str
    probabilities: dict[str, float]
    knowledge: list[Row]  # all that was found, with what was used first
    without_knowledge: str | None  # the checkpoint's own label, unless the model reads every link in its one pass
    model: str  # the run's id, or the name of a checkpoint that answered alone


def classify(context: Context, pairs: Iterable[Pair], checkpoint: str | None = None) -> Iterator[Inference]:
    """In the given order. A named checkpoint answers alone, and so does the default one if nothing is trained."""
    run = None if checkpoint or not context.has_store else current_run(context.store, "nli")
    name = run.id if run else checkpoint or DEFAULT_NLI
    if not (run or checkpoint):
        context.progress.note(UNTRAINED.format(name))
    spotter = cache(lambda: Spotter(context.lexicon))
    for found in look_up(context, pairs):
        model = load_model(context.home.folder("runs") / run.id if run else name)
        _note_long(context, model.model.checkpoint if isinstance(model, Reasoner) else model, found)
        order = sorted(range(len(found)), key=lambda i: len(found[i].premise.text) + len(found[i].hypothesis.text))
        answers: dict[int, Inference] = {}
        with context.progress.step("Classifying", len(found), "pairs") as advance:
            for start in range(0, len(order), _SHARD):
                some = [found[i] for i in order[start : start + _SHARD]]
                verdicts = model.judge(some, spotter) if isinstance(model, Reasoner) else _alone(model, some)
                answers |= zip(order[start : start + _SHARD], _inferences(some, verdicts, name), strict=True)
                advance(len(some))
        yield from (answers[i] for i in range(len(found)))


@lru_cache(maxsize=1)
def load_model(place: Path | str) -> Reasoner | Checkpoint:
    """A run's folder, which never changes once it is complete, or a checkpoint's name."""
    return Reasoner.load(place) if isinstance(place, Path) else Checkpoint(place)


def _alone(checkpoint: Checkpoint, found: Sequence[Found]) -> Verdicts:
    probabilities = checkpoint.probabilities([item.pair for item in found])
    return Verdicts(probabilities, [list[Link]() for _ in found], probabilities)


def _inferences(found: Sequence[Found], verdicts: Verdicts, model: str) -> Iterator[Inference]:
    for i, (item, probabilities) in enumerate(zip(found, verdicts.probabilities, strict=True)):
        yield Inference(
            *item.pair,
            LABELS[probabilities.argmax()],
            dict(zip(LABELS, probabilities.tolist(), strict=True)),
            rows_of(item.links, verdicts.used[i]),
            None if verdicts.plain is None else LABELS[verdicts.plain[i].argmax()],
            model,
        )


def _note_long(context: Context, checkpoint: Checkpoint, found: Sequence[Found]) -> None:
    long = [item.pair for item in found if sum(map(len, item.pair)) > checkpoint.longest]
    if cut := sum(len(encoding) == checkpoint.longest for encoding in checkpoint.encode(long)):
        context.progress.note(f"{cut:,} pairs were cut to the {checkpoint.longest} sub-words that the model reads.")
