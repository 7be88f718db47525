"""Scoring extraction against labelled sentences."""

from dataclasses import dataclass
from pathlib import Path

from kgplatform.corpus import carb
from kgplatform.corpus.extract import triples_of
from kgplatform.corpus.records import Document
from kgplatform.loaders.carb import read_gold
from kgplatform.loaders.files import sources
from kgplatform.runtime.context import Context
from kgplatform.runtime.reading import Reading, Skipped


@dataclass(frozen=True)
class ExtractionScores:
    sentences: int
    gold: int
    found: int
    precision: float
    recall: float
    f1: float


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
