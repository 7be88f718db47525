"""Scoring extraction against labelled sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from kgplatform.corpus import carb
from kgplatform.corpus.extract import triples_of
from kgplatform.corpus.labelled import Tokens
from kgplatform.corpus.parsing import parse, sections_of
from kgplatform.corpus.records import Document, Mention
from kgplatform.language.names import PRONOUN
from kgplatform.language.relation import parse_relation
from kgplatform.loaders.carb import read_gold
from kgplatform.loaders.columns import Row
from kgplatform.loaders.files import sources
from kgplatform.loaders.labelled import read_labelled
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.files import suffix_of
from kgplatform.runtime.reading import Place, Reading, Skipped
from kgplatform.runtime.settings import DEFAULT_PIPELINE, MIN_CONFIDENCE

_SURE, _DOUBTED = 2.5, 1  # on the scale of Rudinger et al. (2018), from -3 to 3


@dataclass(frozen=True)
class ExtractionScores:
    sentences: int
    gold: int
    found: int
    precision: float
    recall: float
    f1: float
    stored_f1: float  # of those that an ingest would store, which have no unresolved pronoun


@dataclass(frozen=True)
class ReferenceScores:
    documents: int
    pronouns: int  # he, she, it or they as the subject of a triple, where the text has a name for it
    named: float  # the share that were given that name
    precision: float  # of those that were given any


@dataclass(frozen=True)
class FactualityScores:
    sentences: int
    sure_events: int
    stored: float  # the share of them that lie in the relation of a stored mention with no marker
    wrong: float  # of the events that do, the share that may not have happened
    confident_stored: float  # the same, over the default confidence
    confident_wrong: float


def evaluate_extraction(
    context: Context, gold: Place, pipeline: str = DEFAULT_PIPELINE
) -> ExtractionScores | ReferenceScores | FactualityScores:
    """Score extraction against a file in CaRB's format, or JSON Lines of `tokens` with `clusters` or `events`."""
    with sources([gold], Reading(format="csv"), Skipped(), context.progress) as files:
        if not files or suffix_of(files[0].path) not in (".jsonl", ".json"):
            return _carb(
                context, {text: tuples for file in files for text, tuples in read_gold(file).items()}, pipeline
            )
        rows = [row for file in files for row in read_labelled(replace(file, reading=Reading(format="json")))]
    if not rows:
        raise InputError(f"{gold} has no usable record.")
    tokens = [Tokens(row["tokens"]) for row in rows]
    documents = [Document(str(i), some.text) for i, some in enumerate(tokens)]
    found: list[list[_Located]] = [[] for _ in rows]
    with context.progress.step(
        "Extracting", sum(len(document.text) for document in documents), "characters"
    ) as advance:
        todo = (section for document in documents for section in sections_of(document, pipeline))
        for part in parse(context, todo, pipeline, Skipped(), advance):
            for sentence in part.sentences:
                token_at = tokens[number := int(part.document.id)].locate(text := sentence.text or "")
                found[number] += [_Located(mention, text, token_at) for mention in sentence.mentions]
    return _references(rows, tokens, found) if "clusters" in rows[0] else _factuality(rows, found)


class _Located(NamedTuple):
    mention: Mention
    sentence: str
    token_at: Callable[[int], int]


def _references(rows: list[Row], tokens: list[Tokens], found: list[list[_Located]]) -> ReferenceScores:
    verdicts: dict[tuple[int, int], bool | None] = {}
    for number, (row, text, mentions) in enumerate(zip(rows, tokens, found, strict=True)):
        names = {
            first: words
            for cluster in row.get("clusters", ())
            if (words := text.name_words(cluster))
            for first, last in cluster
            if first == last
        }
        for mention, sentence, token_at in mentions:
            start, end = mention.subject.span or (0, 0)
            if sentence[start:end].lower() in ("he", "she", "it", "they") and (token := token_at(start)) in names:
                right = not names[token].isdisjoint(re.findall(r"[\w.'’]+", mention.subject.text.lower()))
                verdicts[number, token] = verdicts.get((number, token)) or (
                    None if mention.subject.kind == PRONOUN else right
                )
    counts = Counter(verdicts.values())
    return ReferenceScores(
        len(rows),
        len(verdicts),
        counts[True] / max(len(verdicts), 1),
        counts[True] / max(counts[True] + counts[False], 1),
    )


def _factuality(rows: list[Row], found: list[list[_Located]]) -> FactualityScores:
    events = []  # each with its label, and the best confidence of a mention that stores it
    for row, mentions in zip(rows, found, strict=True):
        asserted = [
            (token_at(mention.span[0]), token_at(mention.span[1] - 1), mention.confidence or 0)
            for mention, _, token_at in mentions
            if mention.resolved and mention.span and not parse_relation(mention.relation).marker
        ]
        for token, label in row.get("events", ()):
            events.append(
                (label, max((score for first, last, score in asserted if first <= token <= last), default=-1))
            )
    sure, shares = sum(label >= _SURE for label, _ in events), []
    for least in (0, MIN_CONFIDENCE):
        stored = [label for label, score in events if score >= least]
        shares += [
            sum(label >= _SURE for label in stored) / max(sure, 1),
            sum(label < _DOUBTED for label in stored) / max(len(stored), 1),
        ]
    return FactualityScores(len(rows), sure, *shares)


def _carb(context: Context, wanted: dict[str, list[carb.Phrases]], pipeline: str) -> ExtractionScores:
    """Of the phrases that `extract` prints. Each sentence is a document."""
    phrases, stored = defaultdict(list), defaultdict(list)
    with context.progress.step("Extracting", sum(map(len, wanted)), "characters") as advance:
        for triple in triples_of(context, (Document(text, text) for text in wanted), pipeline, Skipped(), advance):
            phrases[triple.document].append((triple.subject_phrase, triple.relation_phrase, triple.object_phrase))
            if not triple.unresolved:
                stored[triple.document].append(phrases[triple.document][-1])
    scores, gold, found = carb.score(wanted, phrases), sum(map(len, wanted.values())), sum(map(len, phrases.values()))
    return ExtractionScores(len(wanted), gold, found, *scores, scores.f1, carb.score(wanted, stored).f1)
