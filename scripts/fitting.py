"""What the scripts that fit the extractor's weights share."""

import json

import numpy as np
from scipy import sparse
from xopen import xopen

from kgplatform import Progress
from kgplatform.loaders.lexicon import lexicon_file, read_lexicon
from kgplatform.loaders.resources import spacy_pipeline
from kgplatform.models.corpus.extractor import Extractor
from kgplatform.models.corpus.fitted import fitted, path_of
from kgplatform.runtime.settings import DEFAULT_PIPELINE


def records(path):
    with xopen(path) as lines:
        return [json.loads(line) for line in lines]


def extractor(**models):
    return Extractor(spacy_pipeline(DEFAULT_PIPELINE, Progress()), read_lexicon(lexicon_file(Progress())), **models)


def matrix_of(rows):
    """A row of 0 and 1 for each list of features, and the names of the columns."""
    names = sorted({name for row in rows for name in row})
    column = {name: i for i, name in enumerate(names)}
    places = [(i, column[name]) for i, row in enumerate(rows) for name in row]
    return sparse.csr_array((np.ones(len(places)), np.array(places).T), (len(rows), len(names))), names


def save(name, features, weights, threshold):
    kept = {
        feature: round(float(weight), 3)
        for feature, weight in zip(features, weights, strict=True)
        if abs(weight) > 0.005
    }
    path_of(name).write_text(json.dumps({"threshold": threshold, "weights": kept}, indent=0) + "\n")
    fitted.cache_clear()
