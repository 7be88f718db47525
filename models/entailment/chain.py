"""COOCE MC and Aug MC: entailment as a walk from a relation to its mentions and on to other relations."""

import numpy as np
from scipy import sparse

from kgplatform.core.corpus import Array
from kgplatform.core.progress import Advance
from kgplatform.models.links.dataset import Dataset
from kgplatform.models.links.predictor import Scorer

MENTION_LINKS = 100  # the paper's K
_BATCH = 1024


def markov_chain(
    dataset: Dataset,
    scorer: Scorer,
    examples: Array,
    augmented: Array,
    k: int,
    alpha: float,
    advance: Advance = lambda _: None,
) -> sparse.csr_array:
    """[labels, labels]: w(r, q) = 1/|D(r)| * sum over m in D(r) of Pr(q|m) / sum over R(m) of Pr(r'|m).

    This is section 4 of the COOCE paper. R(m) is the relations observed of m's pair and, where `augmented` marks its
    row, the k best-scoring relations of the whole type pair, of which the unobserved count `alpha` times their score.
    """
    labels = dataset.labels
    mentions = np.bincount(dataset.label[examples], minlength=len(labels))
    blocks: list[list[Array]] = [[np.empty(0, np.float32)], [np.empty(0, np.int64)], [np.empty(0, np.int64)]]
    examples = examples[np.argsort(dataset.label[examples], kind="stable")]  # a batch then has few premises
    for graph, batch in dataset.by_graph(examples, _BATCH):
        scores = np.maximum(scorer(graph, batch), 1e-12)
        observed = dataset.positives(graph, batch).nonzero()
        kept = np.zeros_like(scores)
        if best := min(k, scores.shape[1]):
            rows = np.flatnonzero(augmented[dataset.row[batch]])[:, None]
            top = np.argpartition(scores[rows[:, 0]], -best, axis=1)[:, -best:]
            kept[rows, top] = alpha * scores[rows, top]
        kept[observed] = scores[observed]
        premises, premise = np.unique(dataset.label[batch], return_inverse=True)
        weight = 1 / (kept.sum(1) * mentions[premises][premise])
        walk = sparse.csr_array((weight.astype(np.float32), (premise, np.arange(len(batch))))) @ kept
        row, column = walk.nonzero()
        for block, part in zip(blocks, (walk[row, column], premises[row], column + labels.bounds[graph]), strict=True):
            block.append(part)
        advance(len(batch))
    values, starts, ends = map(np.concatenate, blocks)
    return sparse.csr_array((values, (starts, ends)), shape=(len(labels), len(labels)))
