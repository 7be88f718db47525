"""COOCE MC and Aug MC: entailment as a walk from a relation to its mentions and on to other relations."""

import numpy as np
from scipy import sparse

from kgplatform.core.corpus import Array
from kgplatform.core.progress import Advance
from kgplatform.core.workers import HERE, Workers
from kgplatform.models.links.dataset import Dataset
from kgplatform.models.links.predictor import Scorer

MENTION_LINKS = 100  # the paper's K
_BATCH, _BATCHES_AT_ONCE = 1024, 16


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
        blocks = []
        for graph, batch in dataset.by_graph(some, _BATCH):
            kept = _kept(scorer(graph, batch), dataset.positives(graph, batch), augmented[dataset.row[batch]], k, alpha)
            premises, premise = np.unique(dataset.label[batch], return_inverse=True)
            weight = 1 / (kept.sum(1) * mentions[premises][premise])
            walk = sparse.csr_array((weight.astype(np.float32), (premise, np.arange(len(batch))))) @ kept
            row, column = walk.nonzero()
            blocks.append((walk[row, column], premises[row], column + labels.bounds[graph]))
        values, starts, ends = map(np.concatenate, zip(*blocks, strict=True))
        return sparse.csr_array((values, (starts, ends)), shape).tocoo()

    examples = examples[np.argsort(dataset.label[examples], kind="stable")]  # a batch then has few premises
    size = _BATCH * _BATCHES_AT_ONCE
    pieces, parts = [examples[start : start + size] for start in range(0, len(examples), size)], []
    for piece, part in zip(pieces, workers.map(walked, pieces), strict=True):
        parts.append((part.data, part.row, part.col))
        advance(len(piece))
    values, starts, ends = map(np.concatenate, zip(*parts, strict=True)) if parts else ([], [], [])
    return sparse.csr_array((values, (starts, ends)), shape)


def _kept(scores: Array, positives: sparse.csr_array, augmented: Array, k: int, alpha: float) -> Array:
    """The scores of R(m), and 0 elsewhere."""
    scores, observed = np.maximum(scores, 1e-12), positives.nonzero()
    kept = np.zeros_like(scores)
    if best := min(k, scores.shape[1]):
        rows = np.flatnonzero(augmented)[:, None]
        top = np.argpartition(scores[rows[:, 0]], -best, axis=1)[:, -best:]
        kept[rows, top] = alpha * scores[rows, top]
    kept[observed] = scores[observed]
    return kept
