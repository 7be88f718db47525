"""What the scripts that fit weights share."""

import json

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit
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


def logistic(inputs, right, weights, penalty=1.0):
    """The weights of a logistic regression, and last its bias."""
    inputs, signs = np.c_[inputs, np.ones(len(right))], 2 * np.array(right) - 1

    def loss(w):
        margins, slopes = signs * (inputs @ w), np.r_[w[:-1], 0]
        gradient = 2 * penalty * slopes - (weights * signs * expit(-margins)) @ inputs
        return weights @ np.logaddexp(0, -margins) + penalty * slopes @ slopes, gradient

    return minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x


def best_threshold(scores, right):
    """From a half up, the least score that gives the best F measure in which precision counts twice."""
    order = np.argsort(-scores)
    scores, hits = scores[order], right[order].cumsum()
    last = np.argmax((scores >= 0.5) * hits / (hits[-1] / 4 + np.arange(1, len(hits) + 1)))
    print(f"{hits[last]:.0f} right of {last + 1} kept; {hits[-1]:.0f} of {len(hits)} considered")
    return float(scores[last])
