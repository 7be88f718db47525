"""ConvE and TuckER MC and Aug MC (Hosseini et al. 2019): a walk from a relation to its entity pairs, and on."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse
from scipy.special import expit

from kgplatform.models.entailment.matrices import by_rows, pruned, stochastic
from kgplatform.models.links.dataset import Dataset
from kgplatform.models.links.top import top_columns
from kgplatform.runtime.arrays import Array, mix, positions
from kgplatform.runtime.progress import Advance
from kgplatform.runtime.workers import HERE, Workers

# For entities and relations, with reverses after the relations: a vector whose product with a tail's is its logit.
type Queries = Callable[[Array, Array], Array]

SUBJECT_LINKS = 50  # their K
_LEAST_SCORE = 1e-6
_QUERIES = 4_096


def walk(links: sparse.csr_array, floor: float, workers: Workers = HERE) -> sparse.csr_array:
    """[labels, labels]: w(r, q) = sum over pairs f of S(r, f) / S(r, .) * S(q, f) / S(., f)."""
    out, back = stochastic(links), stochastic(links.T)
    return by_rows(links.shape[0], lambda some: out[some] @ back, floor, workers)


def link_scores(
    dataset: Dataset, queries: Queries, tails: Array, augmented: Array, k: int, advance: Advance = lambda _: None
) -> sparse.csr_array:
    """[labels, rows]: S for the observed links and, for each relation and subject, its k best unseen objects.

    Those come from the rows that `augmented` marks, so no new entity pair appears. A relation between equal types
    also gains subjects for each object. A link that is scored from both ends keeps the higher score.
    """
    labels = dataset.labels
    same_types = labels.same_types[labels.relation]
    from_second = labels.flipped & ~same_types  # the labels whose subject is their row's second entity
    found: list[tuple[Array, Array, Array]] = [(np.empty(0, np.float32), np.empty(0, np.int64), np.empty(0, np.int64))]
    observed = dataset.observed.tocoo()
    for end in (0, 1):
        chosen = from_second[observed.col] == end
        for label, rows, scores, seen in _blocks(
            dataset, observed.row[chosen], observed.col[chosen], end, queries, tails
        ):
            kept = seen.copy()
            if k:
                allowed = ~seen & augmented[rows]
                np.put_along_axis(kept, top_columns(scores * allowed, k), True, axis=1)
                kept &= seen | allowed
            i, j = kept.nonzero()
            found.append((scores[i, j], label[i], rows[j]))
            advance(int(seen.sum()))
    score, label, row = map(np.concatenate, zip(*found, strict=True))
    shape, same = (len(labels), len(dataset.pair)), same_types[label]
    turned = positions(mix(*dataset.ends), mix(*dataset.ends[::-1]))
    mirrors = sparse.csr_array((score[same], (labels.mirror[label[same]], turned[row[same]])), shape)
    return pruned(sparse.csr_array((score, (label, row)), shape).maximum(mirrors), _LEAST_SCORE)


def _blocks(
    dataset: Dataset, row: Array, label: Array, end: int, queries: Queries, tails: Array
) -> Iterator[tuple[Array, Array, Array, Array]]:
    """For each entity at one end of a type pair: its labels, its rows, all their scores, and which are observed."""
    labels, heads = dataset.labels, dataset.ends[end]
    graph = np.zeros(len(heads), np.int64)
    graph[dataset.row] = dataset.graph
    group = graph * len(dataset.entities) + heads  # of each row
    by_group = np.argsort(group, kind="stable")
    groups = group[by_group]
    codes, first, query = np.unique(group[row] * len(labels) + label, return_index=True, return_inverse=True)
    seen = sparse.csr_array((np.ones(len(row), bool), (query, row)), shape=(len(codes), len(heads)))
    reverse = labels.flipped & labels.same_types[labels.relation]
    for start in range(0, len(codes), _QUERIES):
        some = first[start : start + _QUERIES]
        states = queries(heads[row[some]], (labels.relation + reverse * len(labels.relations))[label[some]])
        keys, bounds = np.unique(group[row[some]], return_index=True)
        lows, highs = (np.searchsorted(groups, keys, side) for side in ("left", "right"))
        for a, b, low, high in zip(bounds, [*bounds[1:], len(some)], lows, highs, strict=True):
            rows, spans = by_group[low:high], seen.indptr[start + a : start + b + 1]
            mask = np.zeros((b - a, len(rows)), bool)
            mask[np.repeat(np.arange(b - a), np.diff(spans)), rows.searchsorted(seen.indices[spans[0] : spans[-1]])] = 1
            yield label[some[a:b]], rows, expit(states[a:b] @ tails[dataset.ends[1 - end, rows]].T), mask
