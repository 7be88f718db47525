"""Edges that NLI models accept. Shared entity pairs alone cannot tell "buy" from "sell"."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
from scipy.special import expit, logit

from kgplatform.entailment.records import Entailment, Question
from kgplatform.language.names import UNTYPED
from kgplatform.language.relation import parse_relation
from kgplatform.language.statements import stand_ins, statement
from kgplatform.models.entailment.comparison import log_odds
from kgplatform.models.entailment.judge import Judge
from kgplatform.models.entailment.proposals import Proposer
from kgplatform.models.entailment.transitivity import Edge, chains, soft_transitivity
from kgplatform.models.entailment.vocabulary import Vocabulary
from kgplatform.models.entailment.wording import Wording, contrapositive, one_way, symmetric
from kgplatform.runtime.arrays import Array

type Names = Sequence[tuple[str, str]]
type Examples = Callable[[set[int]], Mapping[int, tuple[str, str]]]  # the subject and object of a fact, by relation id

_ACCEPTED, _ACCEPTED_AS_BEST = 0.88, 0.65  # of any edge, and of a premise's best one to another base
_ACCEPTED_IF_SECONDED = 0.83  # by the graph, or by an edge the other way
_ACCEPTED_IF_LIGHT = 0.92  # a model reads "take" in whichever sense suits the hypothesis
_DEEPER = 4  # times as many candidates, for a premise that its first ones leave with no edge
_PROMISING = 0.3
_ANSWERS = 0.7  # an answer is also checked against its sentence
_WEIGHED_AT_ONCE, _READ_AT_ONCE = 200, 24
# For each premise; more go to the commonest, and to strong candidates that the graph backs
_CONFIRMED, _CONFIRMED_AT_MOST = 3, 6
_COMMONEST = 40
_STRONG = 0.85  # of a candidate, and of the two edges of a chain
_USUAL_OVERLAP, _OF_OVERLAP = 0.12, 0.9


@dataclass(frozen=True)
class Reader:
    """Scores questions as sentences."""

    judge: Judge
    wording: Wording

    def read(self, questions: Sequence[Question], what: str, names: Names | None = None) -> tuple[Array, Array]:
        """Each question's score, and the model's own probability; for the names, or for made-up ones of its types."""
        asked = [contrapositive(question) or question for question in questions]
        names = names or [stand_ins(*question.types or (UNTYPED, UNTYPED)) for question in asked]
        odds = self.judge.odds([self._sentences(*row) for row in zip(asked, names, strict=True)], what)
        scores = expit(log_odds(asked, odds, self.wording))
        # Models are lax about who does what to whom, so a reversal fails as far as the plain order passes too.
        turned = [i for i, q in enumerate(asked) if q.reversed and scores[i] >= _PROMISING and all(map(one_way, q[:2]))]
        plain = [self._sentences(asked[i]._replace(reversed=False), names[i]) for i in turned]
        scores[turned] *= 1 - self.judge.entails(plain, what)
        return scores, expit(odds[:, 0])

    def accepted(self, questions: Iterable[Question]) -> list[tuple[Question, float]]:
        """Those that pass, for a caller who is waiting: it reads only the few whose wording promises most."""
        plausible = list(islice(filter(self.wording.plausible, questions), _WEIGHED_AT_ONCE))
        promise = log_odds(plausible, np.zeros((len(plausible), 2)), self.wording) - 0.3 * np.log1p(
            range(len(plausible))
        )
        asked = [plausible[i] for i in np.argsort(-promise, kind="stable")[:_READ_AT_ONCE]]
        scores = self.read(asked, "Judging relations")[0].tolist()
        return [(question, score) for question, score in zip(asked, scores, strict=True) if score >= _ANSWERS]

    def _sentences(self, question: Question, names: tuple[str, str]) -> tuple[str, str]:
        first, second = names[::-1] if question.reversed and not symmetric(question) else names
        lexicon = self.wording.lexicon
        premise = statement(names[0], question.premise, names[1], lexicon)
        return premise, statement(first, question.hypothesis, second, lexicon)


@dataclass(frozen=True)
class Rescorer:
    """A quick model screens the candidates, and a careful one confirms each premise's best.

    Two relation texts are judged once for all their types. The careful model reads about half as many pairs
    as the quick one's budget.
    """

    vocabulary: Vocabulary
    proposer: Proposer
    quick: Reader
    careful: Reader
    examples: Examples

    def edges(self, budget: int) -> Iterator[Entailment]:
        proposed = dict(islice(chain.from_iterable(map(self.proposer.of, self.vocabulary.premises)), budget))
        backed = {question[:3] for question, by_graph in proposed.items() if by_graph}
        judged = self._judged(list(proposed), backed, budget)
        served = {edge[0] for edge, (score, _) in judged.items() if score >= _ACCEPTED_AS_BEST and _leaves_base(edge)}
        lacking = dict.fromkeys(question.premise for question in proposed if question.premise not in served)
        further = (question for text in lacking for question, _ in self.proposer.of(text, _DEEPER))
        judged |= self._judged(
            list(islice((q for q in further if q not in proposed), budget // 2)), backed, budget // 25
        )
        scores = {edge: score for edge, (score, _) in judged.items()}
        implied = dict.fromkeys(edges[2] for edges in chains(scores, _STRONG) if edges[2] not in judged)
        closing = filter(self.quick.wording.plausible, filter(None, (self.vocabulary.question(*e) for e in implied)))
        judged |= self._confirmed(list(islice(closing, budget // 42)))
        return self._accepted(judged, backed)

    def _accepted(self, judged: dict[Edge, tuple[float, float]], backed: set[Edge]) -> Iterator[Entailment]:
        final = soft_transitivity({edge: score for edge, (score, _) in judged.items()}, _STRONG)
        served: set[int] = set()
        for edge in sorted(final, key=lambda edge: (-final[edge], edge)):
            seconded = edge in backed or final.get((edge[1], edge[0], edge[2]), 0) >= _ACCEPTED
            needed = _ACCEPTED_IF_SECONDED if seconded else _ACCEPTED
            needed = _ACCEPTED_IF_LIGHT if self.quick.wording.is_light(edge[0]) else needed
            as_best = _ACCEPTED_AS_BEST if _leaves_base(edge) else needed
            for premise, hypothesis in self.vocabulary.typed(Question(*edge)):
                if final[edge] >= (needed if premise.id in served else as_best):
                    served.update([premise.id] * _leaves_base(edge))
                    yield Entailment(premise.id, hypothesis.id, edge[2], final[edge], nli=judged[edge][1])

    def _judged(self, questions: list[Question], backed: set[Edge], most: int) -> dict[Edge, tuple[float, float]]:
        screened = self._weighed(questions, self.quick.read(questions, "Screening entailments")[0])
        return self._confirmed(_best(questions, screened, backed)[: max(most, 1)])

    def _confirmed(self, questions: list[Question]) -> dict[Edge, tuple[float, float]]:
        """The lower of the scores with made-up arguments and with a real fact's, and the model's own probability."""
        scores, nli = self.careful.read(questions, "Confirming entailments")
        passed = np.flatnonzero(self._weighed(questions, scores) >= _ACCEPTED_AS_BEST).tolist()
        premises = {i: next(self.vocabulary.typed(questions[i]))[0].id for i in passed}
        examples = self.examples(set(premises.values()))
        names = [examples[premises[i]] for i in passed]
        real, _ = self.careful.read([questions[i] for i in passed], "Trying real examples", names)
        scores[passed] = np.minimum(scores[passed], real)
        rows = zip(questions, self._weighed(questions, scores).tolist(), nli.tolist(), strict=True)
        return {question[:3]: (score, own) for question, score, own in rows}

    def _weighed(self, questions: list[Question], scores: Array) -> Array:
        """With odds that grow with how far the two relations take the same objects in the corpus."""
        ratio = (self.vocabulary.overlaps(questions) + 0.01) / _USUAL_OVERLAP
        return np.asarray(expit(logit(scores) + _OF_OVERLAP * np.log(np.minimum(ratio, 2))))


def _leaves_base(edge: Edge) -> bool:
    return parse_relation(edge[0]).base != parse_relation(edge[1]).base


def _best(questions: list[Question], scores: Array, backed: set[Edge]) -> list[Question]:
    """Each premise's most promising, with the premises in their order."""
    by_premise: dict[str, list[tuple[float, Question]]] = defaultdict(list)
    for question, score in zip(questions, scores.tolist(), strict=True):
        if score >= _PROMISING:
            by_premise[question.premise].append((-score, question))
    return [
        question
        for rank, some in enumerate(by_premise.values())
        for place, (negated, question) in enumerate(sorted(some)[:_CONFIRMED_AT_MOST])
        if place < _CONFIRMED or rank < _COMMONEST or (-negated >= _STRONG and question[:3] in backed)
    ]
