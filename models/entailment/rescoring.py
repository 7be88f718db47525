"""A second opinion on candidate edges from an NLI model. Shared entity pairs alone cannot tell "buy" from "sell"."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kgplatform.core.corpus import Array, TypedRelation
from kgplatform.core.lexicon import Lexicon
from kgplatform.core.phrases import PREPOSITIONS
from kgplatform.core.records import Entailment
from kgplatform.core.relation import Relation, may_lead_to, parse_relation
from kgplatform.core.statements import stand_ins, statement
from kgplatform.models.entailment.edges import typed_as

Entails = Callable[[Sequence[tuple[str, str]]], Array]
Examples = Mapping[int, tuple[str, str]]  # the subject and object of a fact, by its relation's id

ACCEPTED = 0.9
_FROM_CHAIN = 8
_FROM_WORDING = 8
_MIN_MENTIONS = 3
_OWNING = ("own", "have", "hold", "control", "possess")
_CHAIN_WEIGHT = 0.2


class Question(NamedTuple):
    """Whether one relation entails another, for arguments of the premise's types."""

    premise: TypedRelation
    hypothesis: str
    reversed: bool


def judge(questions: Sequence[Question], entails: Entails, lexicon: Lexicon, examples: Examples | None = None) -> Array:
    """The probability of each entailment, for made-up arguments of the premise's types.

    NLI models are lax about who does what to whom, so what passes is asked again. A reversed edge fails as far as
    the plain order passes too, unless both relations are symmetric; and any edge must hold of a real example.
    """
    scores = np.zeros(len(questions), np.float32)

    def asked(chosen: list[int], turn: bool = False, real: Examples | None = None) -> Array:
        return entails([_sentences(questions[i], turn, real, lexicon) for i in chosen])

    sound = [i for i, question in enumerate(questions) if not changes_roles(question)]
    scores[sound] = asked(sound)
    turned = [i for i in sound if scores[i] >= ACCEPTED and questions[i].reversed and not _symmetric(questions[i])]
    scores[turned] *= 1 - asked(turned, turn=True)
    passed = [i for i in sound if scores[i] >= ACCEPTED and examples and questions[i].premise.id in examples]
    scores[passed] = np.minimum(scores[passed], asked(passed, real=examples))
    return scores


def changes_roles(question: Question) -> bool:
    """Whether the hypothesis is about another party or event: what one sells is not whom one sells to.

    NLI models accept these for their shared words, and link a bare "is" with nearly anything.
    """
    first, second = (parse_relation(text).base.split() for text in (question.premise.text, question.hypothesis))
    if ["be"] in (first, second):
        return first not in (["become"], ["remain"])
    if first[0] in _OWNING and Relation("", " ".join(second)).whole and second[0] not in (*_OWNING, "be"):
        return True  # what one owns one need not have bought
    ends = [
        words[-1] if words[-1] in PREPOSITIONS and words[-2:] != ["take", "over"] else "" for words in (first, second)
    ]
    if question.reversed or ends[0] == ends[1]:
        return False
    same_verb = first[0] == second[0] != "be" and max(len(first), len(second)) == 2
    return same_verb or (second[0] != "be" and ends in (["", "to"], ["", "from"], ["to", ""], ["from", ""]))


def _symmetric(question: Question) -> bool:
    return all(text.endswith((" with", "meet", "marry")) for text in (question.premise.text, question.hypothesis))


def _sentences(question: Question, turn: bool, examples: Examples | None, lexicon: Lexicon) -> tuple[str, str]:
    premise, hypothesis, reversed_ = question
    names = examples[premise.id] if examples else stand_ins(premise.subject_type, premise.object_type)
    first, second = names[::-1] if reversed_ != turn else names
    return statement(names[0], premise.text, names[1], lexicon), statement(first, hypothesis, second, lexicon)


def rescore(
    relations: Mapping[TypedRelation, int],
    chain: Iterable[Entailment],
    embed: Callable[[list[str]], Array],
    entails: Entails,
    lexicon: Lexicon,
    budget: int,
    examples: Callable[[set[int]], Examples],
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
    verdicts = judge(questions, entails, lexicon, examples({question.premise.id for question in questions}))
    typed = {relation[1:]: relation.id for relation in relations}
    for (premise, text, reversed_), nli in zip(questions, verdicts.tolist(), strict=True):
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
