"""Edges that NLI models accept. Shared entity pairs alone cannot tell "buy" from "sell"."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from kgplatform.entailment.records import Entailment, Implication
from kgplatform.language.names import UNTYPED
from kgplatform.language.relation import parse_relation
from kgplatform.language.statements import stand_ins, statement
from kgplatform.models.entailment.judge import Judge
from kgplatform.models.entailment.nearness import Embed, similarities
from kgplatform.models.entailment.proposals import Proposer
from kgplatform.models.entailment.scorer import scorer, wording_columns
from kgplatform.models.entailment.transitivity import chains, soft_transitivity
from kgplatform.models.entailment.vocabulary import Vocabulary
from kgplatform.models.entailment.wording import Wording, contrapositive, one_way, symmetric
from kgplatform.runtime.arrays import Array

type _Arguments = Sequence[tuple[str, str]]
type Examples = Callable[[set[int]], Mapping[int, tuple[str, str]]]  # the subject and object of a fact, by relation id

# How the budget is spent
_DEEPER = 4  # times as many candidates, for a premise that its first ones leave with no edge
_CONFIRMED, _CONFIRMED_AT_MOST = 3, 6  # for each premise; more for the commonest, and if the screen alone would accept
_COMMONEST = 40


class _Judged(NamedTuple):
    score: float
    nli: float  # the careful model's own probability


@dataclass(frozen=True)
class Rescorer:
    """A quick model screens the candidates, and a careful one confirms each premise's best.

    Two relation texts are judged once for all their types. The careful model reads about half as many pairs
    as the quick one's budget.
    """

    vocabulary: Vocabulary
    proposer: Proposer
    wording: Wording
    embed: Embed
    quick: Judge
    careful: Judge
    examples: Examples

    def edges(self, budget: int) -> Iterator[Entailment]:
        least = scorer().accepted
        proposed = list(islice(chain.from_iterable(map(self.proposer.of, self.vocabulary.premises)), budget))
        judged, tried = self._judged(proposed, budget), {*proposed}
        served = {edge.premise for edge, (score, _) in judged.items() if score >= least and _leaves_base(edge)}
        lacking = dict.fromkeys(implication.premise for implication in proposed if implication.premise not in served)
        further = (q for text in lacking for q in self.proposer.of(text, _DEEPER) if q not in tried)
        judged |= self._judged(list(islice(further, budget // 2)), budget // 25)
        scores = {edge: score for edge, (score, _) in judged.items()}
        implied = dict.fromkeys(edge for _, _, edge in chains(scores, least) if edge not in judged)
        closing = filter(None, (self.vocabulary.implication(*edge.texts, edge.reversed) for edge in implied))
        judged |= self._confirmed(list(islice(filter(self.wording.plausible, closing), budget // 42)))
        final = soft_transitivity({edge: score for edge, (score, _) in judged.items()}, least)
        for edge in sorted(edge for edge, score in final.items() if score >= least):
            for premise, hypothesis in self.vocabulary.typed(edge):
                yield Entailment(premise.id, hypothesis.id, edge.reversed, final[edge], nli=judged[edge].nli)

    def screening(self, implications: list[Implication]) -> dict[str, Array]:
        """The quick model's odds, the wording, and what the corpus shows of the two relations."""
        asked = [contrapositive(implication) or implication for implication in implications]
        counts = np.log([self.vocabulary.counts[text] for q in implications for text in q.texts])
        return wording_columns(asked, self.wording) | {
            "quick": self._odds(self.quick, implications, "Screening entailments")[:, 0],
            "similarity": similarities(implications, self.embed),
            "overlap": np.log(self.vocabulary.overlaps(implications) + 0.01),
            "rarer": counts[1::2] - counts[::2],
            "light": np.array([self.wording.is_light(implication.premise) for implication in implications]),
        }

    def confirming(self, implications: list[Implication]) -> dict[str, Array]:
        """With the careful model's odds; and the quick one's for a real fact's arguments, and for the converse."""
        premises = [next(self.vocabulary.typed(implication))[0].id for implication in implications]
        examples, what = self.examples(set(premises)), "Confirming entailments"
        converses = [implication.converse() for implication in implications]
        entails, contradicts = self._odds(self.careful, implications, what).T
        return self.screening(implications) | {
            "entails": entails,
            "contradicts": contradicts,
            "real": self._odds(self.quick, implications, what, [examples[id_] for id_ in premises])[:, 0],
            "converse": self._odds(self.quick, converses, what)[:, 0],
        }

    def _judged(self, implications: list[Implication], most: int) -> dict[Implication, _Judged]:
        best = _best(implications, scorer()("screen", self.screening(implications))) if implications else []
        return self._confirmed(best[: max(most, 1)])

    def _confirmed(self, implications: list[Implication]) -> dict[Implication, _Judged]:
        """Models are lax about who does what to whom, so a reversal fails as far as the plain order passes too."""
        if not implications:
            return {}
        scores = scorer()("edge", columns := self.confirming(implications))
        turned = [i for i, q in enumerate(implications) if q.reversed and all(map(one_way, q.texts))]
        plain = [implications[i]._replace(reversed=False) for i in turned]
        scores[turned] *= expit(-self._odds(self.careful, plain, "Checking argument order")[:, 0])
        rows = zip(implications, scores.tolist(), expit(columns["entails"]).tolist(), strict=True)
        return {implication.untyped(): _Judged(score, own) for implication, score, own in rows}

    def _odds(self, judge: Judge, implications: list[Implication], what: str, names: _Arguments = ()) -> Array:
        """As sentences with the names, or with made-up ones of their types."""
        asked, lexicon, pairs = [contrapositive(q) or q for q in implications], self.wording.lexicon, []
        for q, own in zip(asked, names or [stand_ins(*q.types or (UNTYPED, UNTYPED)) for q in asked], strict=True):
            first, second = own[::-1] if q.reversed and not symmetric(q) else own
            pairs.append(
                (statement(own[0], q.premise, own[1], lexicon), statement(first, q.hypothesis, second, lexicon))
            )
        return judge.odds(pairs, what)


def _leaves_base(edge: Implication) -> bool:
    return parse_relation(edge.premise).base != parse_relation(edge.hypothesis).base


def _best(implications: list[Implication], scores: Array) -> list[Implication]:
    """Each premise's most promising, with the premises in their order."""
    by_premise: dict[str, list[tuple[float, Implication]]] = defaultdict(list)
    for implication, score in zip(implications, scores.tolist(), strict=True):
        if score >= scorer().promising:
            by_premise[implication.premise].append((-score, implication))
    return [
        implication
        for rank, some in enumerate(by_premise.values())
        for place, (negated, implication) in enumerate(sorted(some)[:_CONFIRMED_AT_MOST])
        if place < _CONFIRMED or rank < _COMMONEST or -negated >= scorer().accepted
    ]
