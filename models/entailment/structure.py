"""The shape of the graph around one relation: clusters of paraphrases, and the fewest edges that imply the rest."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import networkx as nx

from kgplatform.entailment.records import Entailment


class Member(NamedTuple):
    """A relation, said of the first relation's two arguments in their order or, if `reversed`, in the other."""

    relation: int
    reversed: bool


@dataclass(frozen=True)
class Paraphrases:
    """Relations that entail each other, with the clusters that lie one step further."""

    members: list[Member]
    score: float | None  # of the best edge between it and the cluster before
    further: list[Paraphrases] = field(default_factory=list)


def clusters(edges: Iterable[Entailment], relation: int, depth: int) -> tuple[Paraphrases, Paraphrases]:
    """The relation's own cluster, twice: as the root of what it entails, and of what entails it.

    Clusters are the strongly connected components. Each stands once in a tree, on a shortest path of the transitive
    reduction, so nothing that a chain implies is repeated.
    """
    graph, root = nx.DiGraph(), Member(relation, False)
    graph.add_node(root)
    for edge in edges:
        for turned in (False, True):
            start, end = Member(edge.premise, turned), Member(edge.hypothesis, turned != edge.reversed)
            graph.add_edge(start, end, score=edge.score)
    graph = graph.subgraph({root, *nx.descendants(graph, root), *nx.ancestors(graph, root)})
    condensed = nx.condensation(graph)
    component, reduced = condensed.graph["mapping"], nx.transitive_reduction(condensed)
    scores: dict[frozenset[int], float] = {}
    for start, end, score in graph.edges(data="score"):
        between = frozenset((component[start], component[end]))
        scores[between] = max(scores.get(between, 0), score)

    def grown(tree: nx.DiGraph, node: int, score: float | None) -> Paraphrases:
        further = (grown(tree, child, scores[frozenset((node, child))]) for child in tree[node])
        members = sorted(condensed.nodes[node]["members"], key=lambda member: (member != root, member))
        return Paraphrases(
            members, score, sorted(further, key=lambda cluster: (-(cluster.score or 0), cluster.members))
        )

    onward, backward = (nx.bfs_tree(reduced, component[root], reverse, depth) for reverse in (False, True))
    return grown(onward, component[root], None), grown(backward, component[root], None)
