"""From a matrix over labels to the edges between relations that are worth storing."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from kgplatform.entailment.records import Entailment
from kgplatform.language.relation import may_lead_to, parse_relation
from kgplatform.models.entailment.graph import Graph
from kgplatform.runtime.arrays import Array

_PER_PREMISE = 20
_LOOKED_AT = 500


def best_edges(graph: Graph, threshold: float) -> Iterator[Entailment]:
    """Each premise's best edges at or above the threshold, of those that the rule on markers allows."""
    labels = graph.labels
    forms = [parse_relation(relation.text) for relation in labels.relations]
    relation, flipped, ids = labels.relation.tolist(), labels.flipped.tolist(), labels.ids.tolist()
    for premise, label in enumerate(labels.first.tolist()):
        edges = (
            Entailment(ids[premise], ids[relation[other]], flipped[label] != flipped[other], score)
            for other, score in graph.best(label, _LOOKED_AT, threshold)
            if may_lead_to(forms[premise], forms[relation[other]])
        )
        yield from islice(edges, _PER_PREMISE)


def annotated(edges: Iterable[Entailment], local: Graph | None, global_: Graph | None) -> list[Entailment]:
    """The edges, each with its score in the local and the global graph, where it has one."""
    rows = list(edges)
    premise, hypothesis = np.array([(edge.premise, edge.hypothesis) for edge in rows], np.int64).reshape(-1, 2).T
    reversed_ = np.array([edge.reversed for edge in rows], bool)
    columns = [_scores(graph, premise, hypothesis, reversed_).tolist() for graph in (local, global_)]
    return [
        edge._replace(local=one or None, global_=other or None) for edge, one, other in zip(rows, *columns, strict=True)
    ]


def _scores(graph: Graph | None, premise: Array, hypothesis: Array, reversed_: Array) -> Array:
    found = np.zeros(len(premise))
    if graph:
        starts, ends = graph.labels.find(premise), graph.labels.find(hypothesis)
        if (known := (starts >= 0) & (ends >= 0)).any():
            found[known] = graph.scores[graph.labels.cells(starts[known], ends[known], reversed_[known])]
    return found
