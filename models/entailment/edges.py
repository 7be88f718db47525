"""From a matrix over labels to edges between relations, and back."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse

from kgplatform.core.corpus import TypedRelation
from kgplatform.core.records import Entailment
from kgplatform.core.relation import may_lead_to, parse_relation
from kgplatform.models.links.labels import Labels


def best_edges(local: sparse.csr_array, labels: Labels, threshold: float, limit: int) -> Iterator[Entailment]:
    """Each premise's best edges at or above the threshold, of those that the rule on markers allows."""
    forms = [parse_relation(relation.text) for relation in labels.relations]
    for premise, label in enumerate(labels.first.tolist()):
        row = slice(local.indptr[label], local.indptr[label + 1])
        columns, scores = local.indices[row], local.data[row]
        kept = 0
        for i in np.argsort(-scores, kind="stable").tolist():
            if kept == limit or scores[i] < threshold:
                break
            hypothesis = labels.relation[columns[i]]
            if columns[i] != label and may_lead_to(forms[premise], forms[hypothesis]):
                reversed_ = bool(labels.flipped[label] != labels.flipped[columns[i]])
                score = float(scores[i])
                yield Entailment(labels.relations[premise].id, labels.relations[hypothesis].id, reversed_, score, score)
                kept += 1


def edge_matrix(edges: Iterable[Entailment], labels: Labels) -> sparse.csr_array:
    """[labels, labels] of the edges' scores, with the mirror copies of same-type edges."""
    rows = list(edges)
    premise, hypothesis = (labels.find(np.array([edge[i] for edge in rows], np.int64)) for i in (0, 1))
    known = (premise >= 0) & (hypothesis >= 0)
    premise, hypothesis = premise[known], hypothesis[known]
    scores = np.array([edge.score for edge in rows], np.float32)[known]
    same = labels.same_types[premise]
    turned = np.array([edge.reversed for edge in rows], bool)[known] & same
    starts = np.concatenate([labels.first[premise], labels.first[premise[same]] + 1])
    ends = np.concatenate([labels.first[hypothesis] + turned, (labels.first[hypothesis] + ~turned)[same]])
    return sparse.csr_array((np.concatenate([scores, scores[same]]), (starts, ends)), shape=(len(labels), len(labels)))


def typed_as(relation: TypedRelation, text: str, reversed_: bool) -> tuple[str, str, str]:
    """The text and types of a hypothesis about the same two entities."""
    _, _, first, second = relation
    return (text, second, first) if reversed_ else (text, first, second)
