"""Extraction with no database: to look at, and to score."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from kgplatform.core.errors import InputError
from kgplatform.core.progress import Advance
from kgplatform.core.records import Document, Reading, Skipped
from kgplatform.evaluation import carb
from kgplatform.jobs.context import Context
from kgplatform.jobs.parsing import parse, sections_of
from kgplatform.loaders.carb import read_gold
from kgplatform.loaders.documents import count_characters, read_documents
from kgplatform.loaders.files import sources


class Triple(NamedTuple):
    subject: str
    relation: str
    object: str
    subject_type: str
    object_type: str
    subject_phrase: str
    relation_phrase: str  # empty where no word states the relation, as in an apposition
    object_phrase: str
    unresolved: bool  # an argument is a pronoun with no certain antecedent, so ingest would not store it
    sentence: str
    document: str


@dataclass(frozen=True)
class ExtractionScores:
    sentences: int
    gold: int
    found: int
    precision: float
    recall: float
    f1: float


def extract(
    context: Context, paths: Sequence[str | Path], reading: Reading, pipeline: str, skipped: Skipped
) -> Iterator[Triple]:
    with sources(paths, reading, skipped, context.progress) as files:
        found = read_documents(files)
        if not (first := next(found, None)):
            raise InputError(f"Nothing could be read: {skipped.summary()}.")
        with context.progress.step("Extracting", count_characters(files), "characters") as advance:
            yield from triples_of(context, chain([first], found), pipeline, skipped, advance)


def triples_of(
    context: Context, documents: Iterable[Document], pipeline: str, left_out: Skipped, advance: Advance
) -> Iterator[Triple]:
    todo = (section for document in documents for section in sections_of(document, pipeline))
    for part in parse(context, todo, pipeline, left_out, advance):
        for text, mentions, _ in part.sentences:
            for mention in mentions:
                subject, relation, object_, _, phrase = mention
                first, second = ((text or "")[slice(*argument.span or (0, 0))] for argument in (subject, object_))
                names = (subject.text, relation, object_.text, subject.type, object_.type)
                yield Triple(*names, first, phrase, second, not mention.resolved, text or "", part.document.id)


def evaluate(context: Context, path: Path, pipeline: str) -> ExtractionScores:
    """Score the phrases that `extract` prints, each gold sentence being a document of its own."""
    with sources([path], Reading(format="csv"), Skipped(), context.progress) as files:
        gold = {sentence: tuples for file in files for sentence, tuples in read_gold(file).items()}
    found: dict[str, list[carb.Triple]] = {}
    with context.progress.step("Extracting", sum(map(len, gold)), "characters") as advance:
        for triple in triples_of(context, (Document(text, text) for text in gold), pipeline, Skipped(), advance):
            found.setdefault(triple.document, []).append(
                (triple.subject_phrase, triple.relation_phrase, triple.object_phrase)
            )
    scores = carb.score(gold, found)
    return ExtractionScores(len(gold), sum(map(len, gold.values())), sum(map(len, found.values())), *scores, scores.f1)
