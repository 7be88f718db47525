"""One score for the entailment of two triples, from an NLI model, their wording and an entailment graph."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from kgplatform.entailment.records import Implication, Worded, crossed, implication_of, likeness
from kgplatform.language.statements import statement
from kgplatform.models.entailment.graph import Graph
from kgplatform.models.entailment.judge import Judge
from kgplatform.models.entailment.wording import Features, Wording, contrapositive, objection, one_way, symmetric
from kgplatform.runtime.arrays import Array

type Embed = Callable[[list[str]], Array]

# A logistic regression on the dev sets of Levy/Holt and ANT, rounded to suit either default checkpoint.
_OF_ODDS = np.array([0.42, -0.07])
_OF_WORDING = np.array(Features(0.9, 1.8, 0.11, 0.4, -1.2, -0.8, -1.8))
_BIAS = -1.25
_OBJECTION = 4.0  # taken off the log odds
_OF_EDGE = 0.8
_OF_NEAR_EDGE = 0.5
_NEAREST = 4


class Decision(NamedTuple):
    score: float
    decided_by: str  # nli, graph, nearest, identity, negation, argument order or marker
    nli: float  # the model's own probability
    graph: float | None  # the edge, if the graph has both relations
    through: str | None  # the edge between nearest relations, if one decided


def log_odds(implications: Sequence[Implication], odds: Array, wording: Wording) -> Array:
    """From a judge's odds of entailment and contradiction, and the features of the wording."""
    features = np.array([wording.features(implication) for implication in implications]).reshape(-1, len(_OF_WORDING))
    return np.asarray(odds @ _OF_ODDS + features @ _OF_WORDING + _BIAS)


class Comparison:
    """Reads a pair once, and can then score it with any graph, or with none."""

    def __init__(self, pairs: Sequence[tuple[Worded, Worded]], judge: Judge, wording: Wording) -> None:
        self._wording, self._pairs = wording, pairs
        asked = [implication_of(*pair, wording.lexicon) for pair in pairs]
        self.implications = [contrapositive(implication) or implication for implication in asked]
        sentences = [self._sentences(*row) for row in zip(pairs, asked, self.implications, strict=True)]
        self._odds = judge.odds(sentences, "Judging pairs")
        self._same_arguments = np.array([_same_arguments(*pair) for pair in pairs], bool)
        self._objections = [objection(implication) for implication in asked]
        self._read = log_odds(self.implications, self._odds, wording)
        self._check_order(judge)
        self._read -= _OBJECTION * np.array([reason is not None for reason in self._objections])
        self._turned = [mine != theirs for mine, theirs in zip(self.implications, asked, strict=True)]

    def decisions(
        self, graph: Graph | None = None, embed: Embed | None = None, types: Callable[[str], str] | None = None
    ) -> list[Decision]:
        """The best of what was read, the graph's edge, and an edge between the nearest known relations."""
        count = len(self._pairs)
        edges, near, covered = np.zeros(count), np.zeros(count), np.zeros(count, bool)
        through: list[str | None] = [None] * count
        if graph and embed and types:
            implications = [self._typed(i, types) for i in range(count)]
            support = graph.support(implications)
            edges, covered = support.backed_off, support.covered
            near, through = _near_edges(implications, graph, embed)
        # Shared entity pairs link opposites too, so an edge yields as far as the model finds a contradiction.
        known = np.array([all(map(self._wording.knows, implication.texts)) for implication in self.implications], bool)
        allowed = self._same_arguments & np.array([reason is None for reason in self._objections], bool)
        weight = allowed * (1 - known * expit(self._odds[:, 1]))
        scores = np.column_stack([expit(self._read), _OF_EDGE * weight * edges, _OF_NEAR_EDGE * weight * near])
        found = []
        for i, (premise, hypothesis) in enumerate(self._pairs):
            best = int(scores[i].argmax())
            reason = self._objections[i] or ("negation" if self._turned[i] else "nli", "graph", "nearest")[best]
            decision = Decision(
                float(scores[i, best]),
                reason,
                float(expit(self._odds[i, 0])),
                float(edges[i]) if covered[i] else None,
                through[i] if best == 2 else None,
            )
            same = premise.sentence.casefold() == hypothesis.sentence.casefold()
            found.append(decision._replace(score=1.0, decided_by="identity") if same else decision)
        return found

    def _sentences(self, pair: tuple[Worded, Worded], asked: Implication, implication: Implication) -> tuple[str, str]:
        if implication == asked:
            hypothesis = pair[1].turned() if implication.reversed and symmetric(implication) else pair[1]
            return pair[0].sentence, hypothesis.sentence
        first, second = (
            statement(subject, text, object_, self._wording.lexicon)
            for text, (subject, object_) in zip(implication.texts, map(self._arguments, pair[::-1]), strict=True)
        )
        return first, second

    def _arguments(self, triple: Worded) -> tuple[str, str]:
        """In the order that the relation's text takes them."""
        _, subject, object_ = triple.normalised(self._wording.lexicon)
        return subject, object_

    def _typed(self, i: int, types: Callable[[str], str]) -> Implication:
        subject, object_ = self._arguments(self._pairs[i][self._turned[i]])
        return self.implications[i]._replace(types=(types(subject), types(object_)))

    def _check_order(self, judge: Judge) -> None:
        """Models are lax about who does what to whom. Between two plain verbs, a reversal must beat the plain order."""
        doubtful = [
            i
            for i, (premise, hypothesis, reversed_, _) in enumerate(self.implications)
            if reversed_ and self._read[i] > -1 and not self._objections[i] and " " not in premise + hypothesis
            if one_way(premise) and one_way(hypothesis)
        ]
        sentences = [(self._pairs[i][0].sentence, self._pairs[i][1].turned().sentence) for i in doubtful]
        for i, odds in zip(doubtful, judge.odds(sentences, "Checking argument order")[:, 0], strict=True):
            if odds > self._odds[i, 0]:
                self._objections[i] = "argument order"


def _same_arguments(premise: Worded, hypothesis: Worded) -> bool:
    others = (hypothesis.turned() if crossed(premise, hypothesis) else hypothesis).arguments
    return all(likeness(one, other) >= 0.5 for one, other in zip(premise.arguments, others, strict=True))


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
