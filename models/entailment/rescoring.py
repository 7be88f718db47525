"""Edges that NLI models accept. Shared entity pairs alone cannot tell "buy" from "sell"."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from kgplatform.entailment.records import Entailment, Implication
from kgplatform.language.names import UNTYPED
from kgplatform.language.relation import parse_relation
from kgplatform.language.statements import stand_ins, statement
from kgplatform.models.entailment.comparison import log_odds
from kgplatform.models.entailment.judge import Judge
from kgplatform.models.entailment.proposals import Proposer
from kgplatform.models.entailment.transitivity import chains, soft_transitivity
from kgplatform.models.entailment.vocabulary import Vocabulary
from kgplatform.models.entailment.wording import Wording, contrapositive, one_way, symmetric
from kgplatform.runtime.arrays import Array

type _Arguments = Sequence[tuple[str, str]]
type Examples = Callable[[set[int]], Mapping[int, tuple[str, str]]]  # the subject and object of a fact, by relation id

_ACCEPTED, _ACCEPTED_AS_BEST = 0.88, 0.65  # of any edge, and of a premise's best one to another base
_ACCEPTED_IF_SECONDED = 0.83  # by the graph, or by an edge the other way
_ACCEPTED_IF_LIGHT = 0.92  # a model reads "take" in whichever sense suits the hypothesis
_DEEPER = 4  # times as many candidates, for a premise that its first ones leave with no edge
_PROMISING = 0.3
# For each premise; more go to the commonest, and to strong candidates that the graph backs
_CONFIRMED, _CONFIRMED_AT_MOST = 3, 6
_COMMONEST = 40
_STRONG = 0.85  # of a candidate, and of the two edges of a chain
_USUAL_OVERLAP, _OF_OVERLAP = 0.12, 0.9


class _Judged(NamedTuple):
    score: float
    nli: float  # the model's own probability


@dataclass(frozen=True)
class RelationJudge:
    """Scores implications between relations, as sentences."""

    judge: Judge
    wording: Wording

    def read(
        self, implications: Sequence[Implication], what: str, names: _Arguments | None = None
    ) -> tuple[Array, Array]:
        """Each one's score, and the model's own probability; for the names, or for made-up ones of its types."""
        asked = [contrapositive(implication) or implication for implication in implications]
        names = names or [stand_ins(*implication.types or (UNTYPED, UNTYPED)) for implication in asked]
        odds = self.judge.odds([self._sentences(*row) for row in zip(asked, names, strict=True)], what)
        scores = expit(log_odds(asked, odds, self.wording))
        # Models are lax about who does what to whom, so a reversal fails as far as the plain order passes too.
        turned = [
            i for i, q in enumerate(asked) if q.reversed and scores[i] >= _PROMISING and all(map(one_way, q.texts))
        ]
        plain = [self._sentences(asked[i]._replace(reversed=False), names[i]) for i in turned]
        scores[turned] *= 1 - self.judge.entails(plain, what)
        return scores, expit(odds[:, 0])

    def _sentences(self, implication: Implication, names: tuple[str, str]) -> tuple[str, str]:
        first, second = names[::-1] if implication.reversed and not symmetric(implication) else names
        lexicon = self.wording.lexicon
        premise = statement(names[0], implication.premise, names[1], lexicon)
        return premise, statement(first, implication.hypothesis, second, lexicon)


@dataclass(frozen=True)
class Rescorer:
    """A quick model screens the candidates, and a careful one confirms each premise's best.

    Two relation texts are judged once for all their types. The careful model reads about half as many pairs
    as the quick one's budget.
    """

    vocabulary: Vocabulary
    proposer: Proposer
    quick: RelationJudge
    careful: RelationJudge
    examples: Examples

    def edges(self, budget: int) -> Iterator[Entailment]:
        proposed = dict(islice(chain.from_iterable(map(self.proposer.of, self.vocabulary.premises)), budget))
        backed = {implication.untyped() for implication, by_graph in proposed.items() if by_graph}
        judged = self._judged(list(proposed), backed, budget)
        served = {
            edge.premise for edge, (score, _) in judged.items() if score >= _ACCEPTED_AS_BEST and _leaves_base(edge)
        }
        lacking = dict.fromkeys(implication.premise for implication in proposed if implication.premise not in served)
        further = (implication for text in lacking for implication, _ in self.proposer.of(text, _DEEPER))
        judged |= self._judged(
            list(islice((q for q in further if q not in proposed), budget // 2)), backed, budget // 25
        )
        scores = {edge: score for edge, (score, _) in judged.items()}
        implied = dict.fromkeys(edge for _, _, edge in chains(scores, _STRONG) if edge not in judged)
        closing = filter(
            self.quick.wording.plausible,
            filter(None, (self.vocabulary.implication(*e.texts, e.reversed) for e in implied)),
        )
        judged |= self._confirmed(list(islice(closing, budget // 42)))
        return self._accepted(judged, backed)

    def _accepted(self, judged: dict[Implication, _Judged], backed: set[Implication]) -> Iterator[Entailment]:
        final = soft_transitivity({edge: score for edge, (score, _) in judged.items()}, _STRONG)
        served: set[int] = set()
        for edge in sorted(final, key=lambda edge: (-final[edge], edge)):
            seconded = (
                edge in backed or final.get(Implication(edge.hypothesis, edge.premise, edge.reversed), 0) >= _ACCEPTED
            )
            needed = _ACCEPTED_IF_SECONDED if seconded else _ACCEPTED
            needed = _ACCEPTED_IF_LIGHT if self.quick.wording.is_light(edge.premise) else needed
            as_best = _ACCEPTED_AS_BEST if _leaves_base(edge) else needed
            for premise, hypothesis in self.vocabulary.typed(edge):
                if final[edge] >= (needed if premise.id in served else as_best):
                    served.update([premise.id] * _leaves_base(edge))
                    yield Entailment(premise.id, hypothesis.id, edge.reversed, final[edge], nli=judged[edge].nli)

    def _judged(
        self, implications: list[Implication], backed: set[Implication], most: int
    ) -> dict[Implication, _Judged]:
        screened = self._weighed(implications, self.quick.read(implications, "Screening entailments")[0])
        return self._confirmed(_best(implications, screened, backed)[: max(most, 1)])

    def _confirmed(self, implications: list[Implication]) -> dict[Implication, _Judged]:
        """The lower of the scores with made-up arguments and with a real fact's, and the model's own probability."""
        scores, nli = self.careful.read(implications, "Confirming entailments")
        passed = np.flatnonzero(self._weighed(implications, scores) >= _ACCEPTED_AS_BEST).tolist()
        premises = {i: next(self.vocabulary.typed(implications[i]))[0].id for i in passed}
        examples = self.examples(set(premises.values()))
        names = [examples[premises[i]] for i in passed]
        real, _ = self.careful.read([implications[i] for i in passed], "Trying real examples", names)
        scores[passed] = np.minimum(scores[passed], real)
        rows = zip(implications, self._weighed(implications, scores).tolist(), nli.tolist(), strict=True)
        return {implication.untyped(): _Judged(score, own) for implication, score, own in rows}

    def _weighed(self, implications: list[Implication], scores: Array) -> Array:
        """With odds that grow with how far the two relations take the same objects in the corpus."""
        ratio = (self.vocabulary.overlaps(implications) + 0.01) / _USUAL_OVERLAP
        return np.asarray(expit(logit(scores) + _OF_OVERLAP * np.log(np.minimum(ratio, 2))))


def _leaves_base(edge: Implication) -> bool:
    return parse_relation(edge.premise).base != parse_relation(edge.hypothesis).base


def _best(implications: list[Implication], scores: Array, backed: set[Implication]) -> list[Implication]:
    """Each premise's most promising, with the premises in their order."""
    by_premise: dict[str, list[tuple[float, Implication]]] = defaultdict(list)
    for implication, score in zip(implications, scores.tolist(), strict=True):
        if score >= _PROMISING:
            by_premise[implication.premise].append((-score, implication))
    return [
        implication
        for rank, some in enumerate(by_premise.values())
        for place, (negated, implication) in enumerate(sorted(some)[:_CONFIRMED_AT_MOST])
        if place < _CONFIRMED or rank < _COMMONEST or (-negated >= _STRONG and implication.untyped() in backed)
    ]
