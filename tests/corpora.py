"""Corpora made in memory."""

import numpy as np

from kgplatform.corpus.records import MENTION_COLUMNS, Corpus, TypedRelation
from kgplatform.links.settings import LinkSettings
from kgplatform.models.links.dataset import Dataset
from kgplatform.models.links.labels import Labels
from kgplatform.runtime.ids import content_id

GROUPS = [("buy", "own", "acquire"), ("sue", "accuse", "blame"), ("praise", "admire", "thank")]


def corpus_of(triples):
    """Rows of subject, relation, object and optionally a sentence's number. Entities under 1000 are firms."""
    relations, rows = {}, []
    for i, (subject, text, object_, *sentence) in enumerate(triples):
        types = ["firm" if entity < 1000 else "place" for entity in (subject, object_)]
        id_ = content_id(text, *types)
        relations[id_] = TypedRelation(id_, text, *types)
        rows.append((content_id(subject, id_, object_), subject, id_, object_, i, *(sentence or [-i - 1]), -1, -1))
    columns = dict(zip(MENTION_COLUMNS, np.array(rows).T, strict=True))
    return Corpus.of(relations, columns, lambda ids: [None] * len(ids), lambda ids: [f"Firm {i}" for i in ids])


def dataset_of(triples):
    corpus = corpus_of(triples)
    return Dataset(corpus, Labels(corpus.relations.values()), LinkSettings())


def grouped(pairs=240):
    random = np.random.default_rng(0)
    ends = [(int(random.integers(10)) * 3 + pair % 3, 100 + pair) for pair in range(pairs)]
    return [(a, str(text), b) for a, b in ends for text in random.choice(GROUPS[a % 3], 2, replace=False)]


def label_of(dataset, text, flipped=False):
    labels = dataset.labels
    return next(
        i
        for i in range(len(labels))
        if (labels.relations[labels.relation[i]].text, labels.flipped[i]) == (text, flipped)
    )
