"""Scoring extraction against labelled sentences."""

from collections import defaultdict
from dataclasses import dataclass

from kgplatform.corpus import carb
from kgplatform.corpus.extract import triples_of
from kgplatform.corpus.records import Document
from kgplatform.loaders.carb import read_gold
from kgplatform.loaders.files import sources
from kgplatform.runtime.context import Context
from kgplatform.runtime.reading import Place, Reading, Skipped
from kgplatform.runtime.settings import DEFAULT_PIPELINE


@dataclass(frozen=True)
class ExtractionScores:
    sentences: int
    gold: int
    found: int
    precision: float
    recall: float
    f1: float
    stored_f1: float  # of those that an ingest would store, which have no unresolved pronoun


def evaluate_extraction(context: Context, gold: Place, pipeline: str = DEFAULT_PIPELINE) -> ExtractionScores:
    """Score the phrases that `extract` prints against a file in CaRB's format. Each sentence is a document."""
    with sources([gold], Reading(format="csv"), Skipped(), context.progress) as files:
        wanted = {sentence: tuples for file in files for sentence, tuples in read_gold(file).items()}
    phrases, stored = defaultdict(list), defaultdict(list)
    with context.progress.step("Extracting", sum(map(len, wanted)), "characters") as advance:
        for triple in triples_of(context, (Document(text, text) for text in wanted), pipeline, Skipped(), advance):
            phrases[triple.document].append((triple.subject_phrase, triple.relation_phrase, triple.object_phrase))
            if not triple.unresolved:
                stored[triple.document].append(phrases[triple.document][-1])
    scores, counts = carb.score(wanted, phrases), (sum(map(len, some.values())) for some in (wanted, phrases))
    return ExtractionScores(len(wanted), *counts, *scores, scores.f1, carb.score(wanted, stored).f1)
