"""A second opinion on candidate edges from an NLI model. Shared entity pairs alone cannot tell "buy" from "sell"."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kgplatform.core.corpus import Array, TypedRelation
from kgplatform.core.lexicon import Lexicon
from kgplatform.core.records import Entailment
from kgplatform.core.relation import may_lead_to, parse_relation
from kgplatform.core.statements import stand_ins, statement
from kgplatform.models.entailment.edges import typed_as

Entails = Callable[[Sequence[tuple[str, str]]], Array]

ACCEPTED = 0.8
_FROM_CHAIN = 8
_FROM_WORDING = 8
_MIN_MENTIONS = 3
_CHAIN_WEIGHT = 0.2


class Question(NamedTuple):
    """Whether one relation entails another, for arguments of the premise's types."""

    premise: TypedRelation
    hypothesis: str
    reversed: bool


def judge(questions: Sequence[Question], entails: Entails, lexicon: Lexicon) -> Array:
    """The probability of each entailment.

    NLI models are lax about who does what to whom. So what passes is asked again with the hypothesis's arguments
    exchanged, and fails if that order does clearly better; a reversed edge also needs its premise to be symmetric
    or its own order to do clearly better.
    """
    scores = entails([_sentences(question, lexicon) for question in questions])
    passed = np.flatnonzero(scores >= ACCEPTED).tolist()
    turned = [questions[i]._replace(reversed=not questions[i].reversed) for i in passed]
    for i, other in zip(passed, entails([_sentences(question, lexicon) for question in turned]).tolist(), strict=True):
        if questions[i].reversed and not _symmetric(questions[i]):
            scores[i] *= 1 - other
    return scores


def _symmetric(question: Question) -> bool:
    return all(text.endswith((" with", "meet", "marry")) for text in (question.premise.text, question.hypothesis))


def _sentences(question: Question, lexicon: Lexicon) -> tuple[str, str]:
    premise, hypothesis, reversed_ = question
    names = stand_ins(premise.subject_type, premise.object_type)
    first, second = names[::-1] if reversed_ else names
    return statement(names[0], premise.text, names[1], lexicon), statement(first, hypothesis, second, lexicon)


def rescore(
    relations: Mapping[TypedRelation, int],
    chain: Iterable[Entailment],
    embed: Callable[[list[str]], Array],
    entails: Entails,
    lexicon: Lexicon,
    budget: int,
) -> Iterator[Entailment]:
    """The edges that the NLI model accepts, among the chain's best and the relations nearest in wording.

    A pair of relation texts is judged once for all types, and the budget goes to the commonest premises first.
    """
    by_id = {relation.id: relation for relation in relations}
    by_text: dict[str, list[TypedRelation]] = defaultdict(list)
    mentions: Counter[str] = Counter()
    for relation, count in sorted(relations.items(), key=lambda item: (-item[1], item[0])):
        by_text[relation.text].append(relation)
        mentions[relation.text] += count
    local: dict[tuple[int, int, bool], float] = {}
    support: dict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
    for edge in chain:
        if (premise := by_id.get(edge.premise)) and (hypothesis := by_id.get(edge.hypothesis)):
            local[edge[:3]] = edge.score
            # Dividing by frequency keeps "be" and "have" from filling every list.
            lift = edge.score * relations[premise] / mentions[hypothesis.text] ** 0.5
            support[premise.text][hypothesis.text, edge.reversed] += lift
    texts = [text for text, count in mentions.most_common() if count >= _MIN_MENTIONS]
    questions = _questions([by_text[text][0] for text in texts], support, embed, budget)
    typed = {relation[1:]: relation.id for relation in relations}
    for (premise, text, reversed_), nli in zip(questions, judge(questions, entails, lexicon).tolist(), strict=True):
        for relation in by_text[premise.text] if nli >= ACCEPTED else ():
            if (target := typed.get(typed_as(relation, text, reversed_))) is not None:
                walk = local.get((relation.id, target, reversed_))
                shared = (walk or 0) / ((walk or 0) + 0.01)
                yield Entailment(relation.id, target, reversed_, nli * (1 - _CHAIN_WEIGHT * (1 - shared)), walk, nli)


def _questions(
    premises: list[TypedRelation],
    support: Mapping[str, Counter[tuple[str, bool]]],
    embed: Callable[[list[str]], Array],
    budget: int,
) -> list[Question]:
    if not premises:
        return []
    texts = [premise.text for premise in premises]
    vectors = embed(texts).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    commonness = -0.04 * np.log1p(np.arange(len(texts)))
    forms = [parse_relation(text) for text in texts]
    questions: list[Question] = []
    for premise, form, vector in zip(premises, forms, vectors, strict=True):
        if len(questions) >= budget:
            break
        nearest = np.argsort(-(vectors @ vector + commonness))[: 10 * _FROM_WORDING].tolist()
        worded = [(texts[i], False) for i in nearest if forms[i] != form and may_lead_to(form, forms[i])]
        chained = [key for key, _ in support.get(premise.text, Counter()).most_common(_FROM_CHAIN)]
        questions += [Question(premise, *key) for key in dict.fromkeys(chained + worded[:_FROM_WORDING])]
    return questions[:budget]
