"""The probability that a link which a model proposes is true, by the scorer of answers."""

from collections.abc import Sequence
from typing import NamedTuple

from kgplatform.language.statements import Evidence, premise, statement
from kgplatform.models.answers.scorer import nli_features, scorer
from kgplatform.runtime.context import Context


class Inferred(NamedTuple):
    """Another relation between the arguments of a mention."""

    evidence: Evidence
    relation: str
    reversed: bool
    score: float  # the link predictor's


def support(context: Context, nli: str | None, inferred: Sequence[Inferred]) -> list[tuple[float | None, float]]:
    """For each, the NLI model's probability that it follows from its sentence, and the scorer's that it is true."""
    from kgplatform.entailment.judges import judge  # torch is loaded only for a question that needs it

    rows = [{"fact:": 1, "fact:turned": link.reversed, "link:": 1, "link:score": link.score} for link in inferred]
    if nli and inferred:
        pairs = []
        for evidence, relation, reversed_, _ in inferred:
            first, second = (evidence.object, evidence.subject) if reversed_ else (evidence.subject, evidence.object)
            pairs.append((premise(evidence, context.lexicon), statement(first, relation, second, context.lexicon)))
        for row, (for_, against) in zip(
            rows, judge(context, nli).odds(pairs, "Checking evidence").tolist(), strict=True
        ):
            row |= nli_features(for_, against, for_)
    return [(row.get("nli:sure"), probability) for row, probability in zip(rows, scorer()(rows).tolist(), strict=True)]
