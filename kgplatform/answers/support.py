"""The probability that a link which a model proposes is true, by the scorer of answers."""

from collections.abc import Sequence
from typing import NamedTuple

from kgplatform.language.lexicon import Lexicon
from kgplatform.language.phrases import content_words
from kgplatform.language.statements import Evidence, premise, statement
from kgplatform.models.answers.scorer import nli_features, scorer
from kgplatform.runtime.context import Context


class Inferred(NamedTuple):
    """Another relation between the arguments of a mention."""

    evidence: Evidence
    relation: str
    reversed: bool
    score: float  # the link predictor's

    def statement(self, lexicon: Lexicon) -> str:
        first, second = (self.evidence.subject, self.evidence.object)[:: -1 if self.reversed else 1]
        return statement(first, self.relation, second, lexicon)


def support(context: Context, nli: str | None, inferred: Sequence[Inferred]) -> list[tuple[float | None, float]]:
    """For each, the NLI model's probability that it follows from its sentence, and the scorer's that it is true."""
    rows = link_features(context, nli, inferred)
    return [(row.get("nli:sure"), probability) for row, probability in zip(rows, scorer()(rows).tolist(), strict=True)]


def link_features(context: Context, nli: str | None, inferred: Sequence[Inferred]) -> list[dict[str, float]]:
    from kgplatform.entailment.judges import judge  # torch is loaded only for a question that needs it

    rows = [
        {
            "fact:": 1,
            "fact:turned": link.reversed,
            "link:": 1,
            "link:score": link.score,
            "link:unasked": 1,
            "link:vague": not content_words(link.relation),
            "link:from vague": not content_words(link.evidence.relation),
            "link:written": _is_written(link, context.lexicon),
            "link:of nouns": link.evidence.subject.islower() + link.evidence.object.islower(),
        }
        for link in inferred
    ]
    if nli and inferred:
        pairs = [(premise(link.evidence, context.lexicon), link.statement(context.lexicon)) for link in inferred]
        odds = judge(context, nli).odds(pairs, "Checking evidence").tolist()
        for row, (for_, against) in zip(rows, odds, strict=True):
            row |= nli_features(for_, against, for_)
    return rows


def _is_written(link: Inferred, lexicon: Lexicon) -> bool:
    """Whether the sentence has a word of the relation."""
    written = {lexicon.verb_lemma(word) for word in content_words(link.evidence.text)}
    return not written.isdisjoint(map(lexicon.verb_lemma, content_words(link.relation)))
