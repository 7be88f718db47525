"""Whether a sentence supports a statement: the one check behind `ask` and `predict`."""

from collections.abc import Sequence
from typing import NamedTuple

from kgplatform.language.statements import Evidence, premise, statement
from kgplatform.runtime.context import Context


class Inferred(NamedTuple):
    """Another relation between the arguments of a mention."""

    evidence: Evidence
    relation: str
    reversed: bool


def support(context: Context, nli: str, inferred: Sequence[Inferred]) -> list[float]:
    """The NLI model's probability that each one follows from its sentence."""
    if not inferred:
        return []
    from kgplatform.entailment.judges import judge  # torch is loaded only for a question that needs it

    pairs = []
    for evidence, relation, reversed_ in inferred:
        first, second = (evidence.object, evidence.subject) if reversed_ else (evidence.subject, evidence.object)
        pairs.append((premise(evidence, context.lexicon), statement(first, relation, second, context.lexicon)))
    return list(judge(context, nli).entails(pairs, "Checking evidence").tolist())
