"""Classifying sentence pairs, with the knowledge that is stored at that moment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from kgplatform.knowledge.lookup import KnowledgeRow, found_in, rows_of
from kgplatform.knowledge.parsing import trees_of
from kgplatform.knowledge.records import LABELS
from kgplatform.models.classifier import fit, too_long
from kgplatform.models.knowledge.checkpoint import Checkpoint
from kgplatform.models.knowledge.reasoner import Classified, Language, Reasoner
from kgplatform.models.knowledge.terms import Found, Spotter
from kgplatform.models.pretrained import held
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.reading import Data
from kgplatform.runtime.settings import DEFAULT_NLI
from kgplatform.runtime.streams import batches
from kgplatform.runtime.tabular import Tabular, streamed
from kgplatform.store.runs import Run, current_run

_SHARD = 1_000  # pairs between two steps of the bar


@dataclass(frozen=True)
class Inference(Tabular):
    premise: str
    hypothesis: str
    label: str | None  # None with an `error`
    probabilities: dict[str, float]
    knowledge: list[KnowledgeRow]  # all that was found, with what was used first
    without_knowledge: str | None  # the checkpoint's own label, unless the model reads every link in its one pass
    model: str  # the run's id, or with nothing trained the checkpoint's name
    line: int | None = None  # in the table of pairs
    id: str | None = None
    error: str | None = None  # why the row has no label


def nli(context: Context, premise: str, hypothesis: str, checkpoint: str | None = None) -> Inference:
    """Classify one pair. The model stays loaded between calls."""
    [inference] = nli_pairs(context, [(premise, hypothesis)], checkpoint)
    if inference.error:
        raise InputError(f"The pair is {inference.error}.")
    return inference


@streamed
def nli_pairs(context: Context, pairs: Data, checkpoint: str | None = None) -> Iterator[Inference]:
    """Classify pairs, in order. A named checkpoint answers alone."""
    run = None if checkpoint or not context.has_store else current_run(context.store, "nli")
    base = run.settings["checkpoint"] if run else checkpoint or DEFAULT_NLI
    name = run.id if run else base
    language = language_of(context)
    for batch in found_in(context, pairs):
        found = [item for _, item in batch]
        model = Reasoner(held(Checkpoint, name), reliability=0) if checkpoint else reasoner_of(context, run)
        fits = fit(base, [item.pair for item in found])
        given = [pair if whole else pair.refused(too_long(base)) for (pair, _), whole in zip(batch, fits, strict=True)]
        if not fits.all():
            context.progress.warn(f"No label for {(~fits).sum():,} pairs: {too_long(base)}.")
        order = sorted((i for i, pair in enumerate(given) if not pair.error), key=lambda i: sum(map(len, given[i])))
        answers: dict[int, Inference] = {}
        with context.progress.step("Classifying", len(order), "pairs") as advance:
            for shard in batches(order, _SHARD):
                some = [found[i] for i in shard]
                answers |= zip(shard, _inferences(some, model.classify(some, language), name), strict=True)
                advance(len(some))
        for i, pair in enumerate(given):
            answer = answers.get(i) or Inference(*pair, None, {}, [], None, name)
            yield replace(answer, line=pair.line, id=pair.id, error=pair.error)


def reasoner_of(context: Context, run: Run | None) -> Reasoner:
    """A run's folder never changes once it is complete."""
    return held(Reasoner.load, context.home.folder("runs") / run.id) if run else Reasoner(held(Checkpoint, DEFAULT_NLI))


def language_of(context: Context) -> Language:
    return Language(cache(lambda: Spotter(context.lexicon)), cache(partial(trees_of, context)))


def _inferences(found: Sequence[Found], classified: Classified, model: str) -> Iterator[Inference]:
    for i, (item, probabilities) in enumerate(zip(found, classified.probabilities, strict=True)):
        yield Inference(
            *item.pair,
            LABELS[probabilities.argmax()],
            dict(zip(LABELS, probabilities.tolist(), strict=True)),
            rows_of(item.links, classified.used[i]),
            None if classified.plain is None else LABELS[classified.plain[i].argmax()],
            model,
        )
