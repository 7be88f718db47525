"""Entailment as the inclusion of one relation's entity pairs in another's: Weeds, Lin and BInc."""

import numpy as np
from scipy import sparse

from kgplatform.models.entailment.matrices import by_rows
from kgplatform.models.links.dataset import Dataset
from kgplatform.runtime.workers import HERE, Workers

MIN_RELATIONS = 3  # of an entity pair
_MIN_PAIRS = 3  # of a relation


def inclusion(dataset: Dataset, measure: str, floor: float, workers: Workers = HERE) -> sparse.csr_array:
    """[labels, labels], as in Hosseini et al. (2018), over the positive PMI v of relations and entity pairs.

    With S(p) the sum of v(p, .), and O(p, q) its sum over the pairs that q has too: Weeds is O(p, q) / S(p), Lin is
    (O(p, q) + O(q, p)) / (S(p) + S(q)), and BInc is their geometric mean. All are 0 unless both overlaps are positive.
    """
    pmi, seen = _pmi(dataset)
    totals, pmi_of_pairs, seen_of_pairs = pmi.sum(1), pmi.T.tocsr(), seen.T.tocsr()

    def rows(some: slice) -> sparse.sparray:
        forth, back = pmi[some] @ seen_of_pairs, seen[some] @ pmi_of_pairs
        forth, back = forth * (back > 0), back * (forth > 0)
        weeds = sparse.diags_array(1 / np.maximum(totals[some], 1e-30)) @ forth
        lin = (forth + back).tocoo()
        lin.data /= totals[some][lin.row] + totals[lin.col]
        return weeds if measure == "weeds" else lin if measure == "lin" else (weeds * lin).sqrt()

    return by_rows(len(dataset.labels), rows, floor, workers)


def _pmi(dataset: Dataset) -> tuple[sparse.csr_array, sparse.csr_array]:
    """[labels, rows] of positive PMI within each type pair, and of 1 where there is a mention at all."""
    shape = (len(dataset.labels), len(dataset.pair))
    counts = sparse.csr_array((np.ones(len(dataset.row)), (dataset.label, dataset.row)), shape=shape).tocoo()
    kept = np.bincount(counts.col, minlength=shape[1])[counts.col] >= MIN_RELATIONS
    kept &= np.bincount(counts.row[kept], minlength=shape[0])[counts.row] >= _MIN_PAIRS
    label, row, count = counts.row[kept], counts.col[kept], counts.data[kept]
    of_graph, of_label, of_row = (np.bincount(key, count)[key] for key in (dataset.labels.graph[label], label, row))
    pmi = np.maximum(np.log(count * of_graph / (of_label * of_row)), 0)
    return sparse.csr_array((pmi, (label, row)), shape), sparse.csr_array((np.ones(len(pmi)), (label, row)), shape)
