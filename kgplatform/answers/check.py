"""Whether the text supports a claim, refutes it, or leaves it open."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from kgplatform.answers import rows
from kgplatform.answers.asker import Asker
from kgplatform.answers.framing import Claim, Question, checked
from kgplatform.answers.inquiry import Inquiry
from kgplatform.answers.records import NO, REFUTED, SUPPORTED, UNKNOWN, YES, Passage, Verdict
from kgplatform.answers.search import Day, scope_of
from kgplatform.loaders.questions import read_claims
from kgplatform.models.answers.candidates import Candidate
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.reading import READING, Data, Reading
from kgplatform.runtime.settings import CAREFUL_NLI
from kgplatform.runtime.tabular import streamed


def check(
    context: Context,
    claim: str,
    nli: str = CAREFUL_NLI,
    *,
    since: Day = None,
    until: Day = None,
    source: str | None = None,
    where: Mapping[str, Any] | None = None,
) -> Verdict:
    """Check a claim against the stored text. If the text says both, the newer side decides, and both are returned."""
    asker = Asker(context, nli=nli, scope=scope_of(context, since, until, source, where))
    return _verdicts(context, asker, [checked(Claim(claim))])[0]


@streamed
def check_claims(
    context: Context,
    claims: Data,
    nli: str = CAREFUL_NLI,
    *,
    since: Day = None,
    until: Day = None,
    source: str | None = None,
    where: Mapping[str, Any] | None = None,
    reading: Reading = READING,
) -> Iterator[Verdict]:
    """`check` for each claim in turn, with the models run on batches. One that is refused is `unknown`, with a note.

    A file has a claim on each line. A table or a data frame has `claim`.
    """
    asker = Asker(context, nli=nli, scope=scope_of(context, since, until, source, where))

    def refused(claim: Question, error: InputError) -> Verdict:
        return Verdict(str(claim), UNKNOWN, 1.0, notes=[str(error)])

    listed = list(map(Claim, read_claims(claims, reading, context.progress)))
    return asker.in_batches(listed, lambda some: _verdicts(context, asker, some), refused)


def _verdicts(context: Context, asker: Asker, claims: list[Question]) -> list[Verdict]:
    found = []
    for claim, inquiry in zip(claims, asker.inquiries(claims), strict=True):
        verdict = Verdict(str(claim), UNKNOWN, 1.0, notes=[*asker.notes])
        sides = {YES: verdict.supporting, NO: verdict.refuting}
        for candidate in rows.passing(inquiry, asker.scorer.verdict, context.lexicon):
            side = verdict.hedged if candidate.marker else sides[candidate.answer]
            for passage in _evidence(candidate, inquiry, asker):
                if all(row.evidence != passage.text for row in side):
                    side.append(rows.row_of(inquiry, replace(candidate, passage=passage), context.lexicon))
        if said := [*verdict.supporting, *verdict.refuting]:
            newest = max(said, key=lambda row: (rows.day(row.date), row.score))
            verdict.verdict = SUPPORTED if newest.answer == YES else REFUTED
            verdict.score = sides[newest.answer][0].score
        else:
            verdict.score = 1 - max((c.score for c in inquiry.candidates if not c.marker), default=0)
            verdict.passages = asker.nearest(inquiry)
        found.append(verdict)
    return found


def _evidence(candidate: Candidate, inquiry: Inquiry, asker: Asker) -> Iterator[Passage]:
    """Of sentences that were judged together, the first, and each that brings another word of the claim."""
    left = {*inquiry.asked}
    for passage in (candidate.passage, *candidate.beside):
        if (own := left.intersection(asker.pipeline.likeness.lemmas(passage.text))) or passage is candidate.passage:
            left -= own
            yield passage
