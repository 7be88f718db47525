"""What an entailment graph says of implications, directly and through the relations that are nearest in wording."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kgplatform.entailment.records import Implication
from kgplatform.models.entailment.graph import Graph
from kgplatform.runtime.arrays import Array

type Embed = Callable[[list[str]], Array]

_NEAREST = 4


class LookedUp(NamedTuple):
    edges: Array
    covered: Array  # whether the graph has both relations
    near: Array
    through: list[str | None]  # the edge that gave `near`

    @classmethod
    def nothing(cls, count: int) -> LookedUp:
        return cls(np.zeros(count), np.zeros(count, bool), np.zeros(count), [None] * count)


def look_up(implications: Sequence[Implication], graph: Graph, embed: Embed) -> LookedUp:
    support = graph.support(implications)
    return LookedUp(support.backed_off, support.covered, *_near_edges(implications, graph, embed))


def similarities(implications: Sequence[Implication], embed: Embed) -> Array:
    """The cosine of each one's two relation texts."""
    if not implications:
        return np.empty(0)
    vectors = unit(embed([text for implication in implications for text in implication.texts]))
    return np.asarray((vectors[::2] * vectors[1::2]).sum(1))


def _near_edges(implications: Sequence[Implication], graph: Graph, embed: Embed) -> tuple[Array, list[str | None]]:
    """McKenna et al.'s smoothing: a relation that is no node stands for its nearest, each at 1 / (1 + distance^2)."""
    scores, through = np.zeros(len(implications)), list[str | None]([None] * len(implications))
    unknown = sorted({text for implication in implications for text in implication.texts} - graph.nodes.keys())
    if not unknown or not graph.nodes:
        return scores, through
    texts = list(graph.nodes)
    nodes, stand_ins = unit(embed(texts)), {}
    for text, vector in zip(unknown, unit(embed(unknown)), strict=True):
        closeness = 1 / (3 - 2 * (nodes @ vector))
        nearest = np.argpartition(-closeness, min(_NEAREST, len(texts)) - 1)[:_NEAREST]
        stand_ins[text] = [(texts[i], float(closeness[i])) for i in nearest]
    tries = [
        (i, implication._replace(premise=premise, hypothesis=hypothesis), one * other)
        for i, implication in enumerate(implications)
        if implication.premise in stand_ins or implication.hypothesis in stand_ins
        for premise, one in stand_ins.get(implication.premise, [(implication.premise, 1.0)])
        for hypothesis, other in stand_ins.get(implication.hypothesis, [(implication.hypothesis, 1.0)])
        if premise != hypothesis
    ]
    edges = graph.support([implication for _, implication, _ in tries]).backed_off
    for (i, implication, weight), edge in zip(tries, edges.tolist(), strict=True):
        if weight * edge > scores[i]:
            scores[i], through[i] = weight * edge, f"{implication.premise} -> {implication.hypothesis}"
    return scores, through


def unit(vectors: Array) -> Array:
    vectors = vectors.astype(np.float32)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
