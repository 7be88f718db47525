"""One score for the entailment of two triples, from an NLI model, their wording and an entailment graph."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from kgplatform.entailment.records import Implication, Worded, crossed, implication_of, likeness
from kgplatform.language.statements import statement
from kgplatform.models.entailment.judge import Judge
from kgplatform.models.entailment.nearness import Embed, LookedUp, similarities
from kgplatform.models.entailment.scorer import scorer, wording_columns
from kgplatform.models.entailment.wording import Wording, contrapositive, objection, one_way, symmetric
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.settings import CAREFUL_NLI


class Decision(NamedTuple):
    score: float
    decided_by: str  # nli, wording, graph, nearest, identity, negation, argument order or marker
    nli: float | None  # the model's own probability
    graph: float | None  # the edge, if the graph has both relations
    through: str | None  # the edge between nearest relations, if one decided


class Comparison:
    """Reads pairs once, and can then score them with any graph, or with none."""

    def __init__(self, pairs: Sequence[tuple[Worded, Worded]], wording: Wording) -> None:
        self._wording, self._pairs = wording, pairs
        self._asked = [implication_of(*pair, wording.lexicon) for pair in pairs]
        self.implications = [contrapositive(implication) or implication for implication in self._asked]
        self._turned = [mine != theirs for mine, theirs in zip(self.implications, self._asked, strict=True)]
        self.objections = [objection(implication) for implication in self._asked]
        self.columns = wording_columns(self.implications, wording)
        self.columns["known"] = np.array([all(map(wording.knows, q.texts)) for q in self.implications], bool)
        self.columns["same arguments"] = np.array([_same_arguments(*pair) for pair in pairs], bool)

    def read(self, judge: Judge) -> None:
        sentences = [self._sentences(*row) for row in zip(self._pairs, self._asked, self.implications, strict=True)]
        rows = judge.examine(sentences, "Judging pairs")
        self.columns["entails"], self.columns["contradicts"] = rows[:, :2].T
        if judge.name == CAREFUL_NLI:
            self.columns["state"] = rows[:, 2:]
        self._check_order(judge)

    def compare_words(self, embed: Embed) -> None:
        self.columns["similarity"] = similarities(self.implications, embed)

    def typed(self, types: Callable[[str], str]) -> list[Implication]:
        arguments = (self._arguments(pair[turned]) for pair, turned in zip(self._pairs, self._turned, strict=True))
        return [q._replace(types=(types(a), types(b))) for q, (a, b) in zip(self.implications, arguments, strict=True)]

    def decisions(self, found: LookedUp | None = None) -> list[Decision]:
        """The best of what was read, the graph's edge, and an edge between the nearest known relations.

        If no model has read them, the wording and the graph are weighed together. An objection gives 0.
        """
        found, weigh, read = found or LookedUp.nothing(len(self._pairs)), scorer(), "entails" in self.columns
        edges, near = (self.trust() * column for column in (found.edges, found.near))
        if read:
            own = weigh("entails" if "state" in self.columns else "another model", self.columns)
        else:
            own = weigh("look-up", self.columns | {"edge": edges, "near edge": near}) * self.columns["same arguments"]
        share = np.where(self.columns["known"] & read, weigh.of_edge, 1)  # where no model knows better, all of it
        scores, decisions = np.column_stack([own, share * edges, weigh.of_near_edge * near]), []
        for i, (premise, hypothesis) in enumerate(self._pairs):
            best = int(scores[i].argmax())
            source = ("negation" if self._turned[i] else "nli" if read else "wording", "graph", "nearest")[best]
            decision = Decision(
                0.0 if self.objections[i] else float(scores[i, best]),
                self.objections[i] or source,
                float(expit(self.columns["entails"][i])) if read else None,
                float(found.edges[i]) if found.covered[i] else None,
                found.through[i] if best == 2 else None,
            )
            same = premise.sentence.casefold() == hypothesis.sentence.casefold()
            decisions.append(decision._replace(score=1.0, decided_by="identity") if same else decision)
        return decisions

    def trust(self) -> Array:
        """Shared entity pairs link opposites too, so an edge yields as far as the model finds a contradiction."""
        doubt = self.columns["known"] * expit(self.columns["contradicts"]) if "contradicts" in self.columns else 0
        return np.asarray(self.columns["same arguments"] * (1 - doubt))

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

    def _check_order(self, judge: Judge) -> None:
        """Models are lax about who does what to whom. Between two plain verbs, a reversal must beat the plain order."""
        odds = self.columns["entails"]
        doubtful = [
            i
            for i, (premise, hypothesis, reversed_, _) in enumerate(self.implications)
            if reversed_ and odds[i] > 0 and not self.objections[i] and " " not in premise + hypothesis
            if one_way(premise) and one_way(hypothesis)
        ]
        sentences = [(self._pairs[i][0].sentence, self._pairs[i][1].turned().sentence) for i in doubtful]
        for i, plain in zip(doubtful, judge.odds(sentences, "Checking argument order")[:, 0], strict=True):
            if plain > odds[i]:
                self.objections[i] = "argument order"


def _same_arguments(premise: Worded, hypothesis: Worded) -> bool:
    others = (hypothesis.turned() if crossed(premise, hypothesis) else hypothesis).arguments
    return all(likeness(one, other) >= 0.5 for one, other in zip(premise.arguments, others, strict=True))
