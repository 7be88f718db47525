"""Scoring answers and verdicts against labelled questions and claims."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from kgplatform.answers.asker import PARTS, Asker
from kgplatform.answers.check import check_claims
from kgplatform.answers.marking import UNMARKED, Marks, mark, marks_of
from kgplatform.answers.records import UNKNOWN, Gold
from kgplatform.corpus.ingest import ingest_text
from kgplatform.loaders.documents import read_documents
from kgplatform.loaders.files import sources
from kgplatform.loaders.questions import read_gold, read_verdicts
from kgplatform.operations.server import stop
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.home import Home
from kgplatform.runtime.reading import READING, Place, Skipped
from kgplatform.runtime.settings import CAREFUL_NLI, DEFAULT_JUDGE
from kgplatform.runtime.tabular import Tabular
from kgplatform.store import passages
from kgplatform.store.connection import Address
from kgplatform.store.documents import stored_documents

FORMS = ("english", "triple")
_BINS = 10


class QuestionScores(NamedTuple):
    form: str
    without: str | None  # the part that was left out
    relation: str | None  # None for all
    questions: int
    precision: float
    recall: float
    f1: float
    top_three: int  # questions with a right answer among their first three rows


class Band(NamedTuple):
    """Of the answers whose scores lie in one tenth of the range."""

    score: float  # their mean
    right: float  # the share
    answers: int


@dataclass(frozen=True)
class QuestionsEvaluated(Tabular):
    scores: list[QuestionScores]
    calibration: list[Band]
    seconds: float  # for a question, with no part left out

    def _table(self) -> list[QuestionScores]:
        return self.scores


@dataclass(frozen=True)
class ClaimScores(Tabular):
    claims: int
    accuracy: float
    uncovered: float  # the share of the `unknown` claims that got a verdict
    confusion: dict[str, dict[str, int]]  # right verdict -> given verdict -> claims
    seconds: float  # for a claim


class _Marked(NamedTuple):
    gold: Gold
    marks: list[list[int]]  # for each row
    scores: list[float]


def evaluate_questions(
    context: Context, folder: Place, forms: Sequence[str] = FORMS, ablation: bool = False, nli: str = DEFAULT_JUDGE
) -> QuestionsEvaluated:
    """Ask the folder's `questions` table, or a table of questions, and mark the answers.

    This home answers, unless it lacks the folder's `documents`: those are then read into a temporary one.
    `ablation` asks again without each part of the pipeline.
    """
    if not forms or not {*forms} <= {*FORMS}:
        raise InputError(f"A form is {' or '.join(FORMS)}.")
    with sources([_table(folder, "questions")], READING, Skipped(), context.progress) as files:
        golds = [gold for file in files for gold in read_gold(file)]
    asked = {form: some for form in forms if (some := [gold for gold in golds if getattr(gold, form)])}
    if not asked:
        raise InputError(f"{folder} has no usable question.")
    with _holding(context, folder) as home:
        started = time.monotonic()
        marked = {(form, None): _marked(home, some, form, nli, ()) for form, some in asked.items()}
        seconds, whole = (time.monotonic() - started) / sum(map(len, asked.values())), [*marked.values()]
        ablated = {
            (form, part): _marked(home, some, form, nli, [part])
            for form, some in asked.items()
            for part in PARTS * ablation
        }
    scores = [_scores(form, part, None, some) for (form, part), some in (marked | ablated).items()]
    for (form, _), all_ in marked.items():
        by_relation = defaultdict(list)
        for one in all_:
            if one.gold.triple:
                by_relation[one.gold.triple[1]].append(one)
        scores += [_scores(form, None, relation, own) for relation, own in sorted(by_relation.items())]
    return QuestionsEvaluated(scores, _calibration([one for some in whole for one in some]), seconds)


def evaluate_claims(context: Context, folder: Place, nli: str = CAREFUL_NLI) -> ClaimScores:
    """Check the folder's `claims` table, or a table of `claim` and `verdict`, in a home that has its documents."""
    with sources([_table(folder, "claims")], READING, Skipped(), context.progress) as files:
        rows = [row for file in files for row in read_verdicts(file)]
    if not rows:
        raise InputError(f"{folder} has no usable claim.")
    with _holding(context, folder) as home:
        started = time.monotonic()
        given = [found.verdict for found in check_claims(home, [claim for claim, _ in rows], nli)]
        seconds = (time.monotonic() - started) / len(rows)
    confusion: dict[str, Counter[str]] = defaultdict(Counter)
    for (_, right), verdict in zip(rows, given, strict=True):
        confusion[right][verdict] += 1
    outside = confusion.get(UNKNOWN, Counter())
    return ClaimScores(
        len(rows),
        sum(counts[right] for right, counts in confusion.items()) / len(rows),
        (outside.total() - outside[UNKNOWN]) / max(outside.total(), 1),
        {right: dict(counts) for right, counts in confusion.items()},
        seconds,
    )


def _table(folder: Place, stem: str) -> Path:
    if not Path(folder).is_dir():
        return Path(folder)
    if found := sorted(Path(folder).glob(f"{stem}.*")):
        return found[0]
    raise InputError(f"{folder} has no table of {stem}, such as {stem}.jsonl.")


@contextmanager
def _holding(context: Context, folder: Place) -> Iterator[Context]:
    documents = sorted(Path(folder).glob("documents*"))
    with sources(documents, READING, Skipped()) as files:
        ids = {document.id for document in read_documents(files)}
    if not ids or (context.has_store and len(stored_documents(context.store, ids)) == len(ids)):
        yield context
        return
    if Address.from_environment():
        raise InputError(f"The database lacks the documents of {folder}. Ingest them, or unset KGP_NEO4J_URI.")
    context.progress.note(
        f"This home lacks the documents of {folder}, so a temporary one answers, with nothing trained."
    )
    with TemporaryDirectory() as scratch, closing(Context(Home.at(scratch), context.progress)) as home:
        try:
            ingest_text(home, *documents)
            yield home
        finally:
            stop(home)


def _marked(context: Context, golds: list[Gold], form: str, nli: str, without: Sequence[str]) -> list[_Marked]:
    text_of = cache(partial(passages.text_of, context.store))
    answered = Asker(context, nli=nli, without=without).each([getattr(gold, form) for gold in golds])
    return [
        _Marked(
            gold, [mark(gold, row.answer, row.document, text_of) for row in found.rows], [r.score for r in found.rows]
        )
        for gold, found in zip(golds, list(answered), strict=True)
    ]


def _scores(form: str, without: str | None, relation: str | None, marked: list[_Marked]) -> QuestionScores:
    total = Marks.total(marks_of(one.gold, one.marks) for one in marked)
    top = sum(any(marks[0] >= 0 for marks in one.marks[:3]) for one in marked)
    return QuestionScores(form, without, relation, len(marked), total.precision, total.recall, total.f1, top)


def _calibration(marked: list[_Marked]) -> list[Band]:
    bins = defaultdict(list)
    for one in marked:
        for marks, score in zip(one.marks, one.scores, strict=True):
            if marks != [UNMARKED]:
                bins[min(int(score * _BINS), _BINS - 1)].append((score, marks[0] >= 0))
    return [Band(fmean(s for s, _ in some), fmean(r for _, r in some), len(some)) for _, some in sorted(bins.items())]
