"""COOCE MC and Aug MC: entailment as a walk from a relation to its mentions and on to other relations."""

import numpy as np
from scipy import sparse

from kgplatform.models.entailment.matrices import stochastic, strongest
from kgplatform.models.links.dataset import Dataset, indicator
from kgplatform.models.links.predictor import Scorer
from kgplatform.models.links.top import top_columns
from kgplatform.runtime.arrays import Array, split_between
from kgplatform.runtime.progress import Advance
from kgplatform.runtime.workers import HERE, Workers

MENTION_LINKS = 100  # the paper's K
_PIECE = 16_000  # mentions


def markov_chain(
    dataset: Dataset,
    scorer: Scorer,
    examples: Array,
    augmented: Array,
    k: int,
    alpha: float,
    advance: Advance = lambda _: None,
    workers: Workers = HERE,
) -> sparse.csr_array:
    """[labels, labels]: w(r, q) = 1/|D(r)| * sum over m in D(r) of Pr(q|m) / sum over R(m) of Pr(r'|m).

    This is section 4 of the COOCE paper. R(m) is the relations observed of m's pair and, where `augmented` marks its
    row, the k best-scoring relations of the whole type pair, of which the unobserved count `alpha` times their score.
    """
    labels, shape = dataset.labels, (len(dataset.labels),) * 2
    mentions = np.bincount(dataset.label[examples], minlength=len(labels))

    def walked(some: Array) -> sparse.coo_array:
        steps = []
        for graph, batch in dataset.by_graph(some):
            kept = _kept(scorer(graph, batch), dataset.positives(graph, batch), augmented[dataset.row[batch]], k, alpha)
            columns = kept.indices + labels.bounds[graph]
            steps.append(sparse.csr_array((kept.data, columns, kept.indptr), (len(batch), len(labels))))
        premise = dataset.label[some]
        start = sparse.csr_array((1 / mentions[premise], (premise, np.arange(len(some)))), (len(labels), len(some)))
        return strongest((start @ stochastic(sparse.vstack(steps, "csr"))).astype(np.float32)).tocoo()

    examples = examples[np.argsort(dataset.label[examples], kind="stable")]
    pieces = split_between(examples, dataset.label[examples], _PIECE) if len(examples) else []  # of whole premises
    parts = [(np.empty(0, np.float32), np.empty(0, np.int32), np.empty(0, np.int32))]
    for piece, part in zip(pieces, workers.map(walked, pieces), strict=True):
        parts.append((part.data, part.row.astype(np.int32), part.col.astype(np.int32)))
        advance(len(piece))
    values, rows, columns = map(np.concatenate, zip(*parts, strict=True))
    return sparse.csr_array((values, (rows, columns)), shape)


def _kept(scores: Array, positives: sparse.csr_array, augmented: Array, k: int, alpha: float) -> sparse.csr_array:
    """The scores of R(m)."""
    weights = positives
    if k:
        top = top_columns(scores, k)[augmented]
        best = indicator(np.repeat(np.flatnonzero(augmented), top.shape[1]), top.ravel(), positives.shape)
        weights = positives.maximum(alpha * best)
    rows = np.repeat(np.arange(len(scores)), np.diff(weights.indptr))
    values = weights.data * np.maximum(scores[rows, weights.indices], 1e-12)
    return sparse.csr_array((values, weights.indices, weights.indptr), weights.shape)
