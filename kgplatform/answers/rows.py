"""Scored candidates as rows: each entity once, and what is only planned or denied apart."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator

from kgplatform.answers.framing import Question
from kgplatform.answers.inquiry import Inquiry
from kgplatform.answers.records import NO, STAKE, STATED, Answer, Answers, Explanation, Weighed
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.questions import GAP
from kgplatform.models.answers.candidates import Candidate, overlap

_EXPLAINED = 15


def worded(question: Question) -> str:
    return question if isinstance(question, str) else " ".join(question)


def answers_of(inquiry: Inquiry, least: float, lexicon: Lexicon) -> Answers:
    """A triple has all of its stated answers. In English they must be what the question word asks for."""
    frame, found = inquiry.framed.frame, Answers()
    places: dict[tuple[str, bool], list[Candidate]] = defaultdict(list)
    for candidate in passing(inquiry, least, lexicon):
        if candidate.answer == NO and not frame.is_open and not frame.wanted:  # a triple's row says that it holds
            candidate.marker = candidate.marker or "not"
        places[candidate.key(lexicon), bool(candidate.marker)].append(candidate)
    for (key, marked), some in places.items():
        best = min(some, key=lambda candidate: (candidate.ended, candidate.kind != STATED))
        row = row_of(inquiry, best, lexicon)._replace(score=some[0].score)
        last = max(some, key=lambda candidate: (day(candidate.passage.date), _later(candidate, best), candidate.ended))
        if not marked:
            found.rows.append(row._replace(ended=last.ended))
            if last.ended and last is not best:
                found.hedged.append(row_of(inquiry, last, lexicon, "no longer"))
        elif (key, False) not in places or "not" in best.marker.split():
            found.hedged.append(row)
    found.rows = _with_regions(found.rows, {some[0].name for some in places.values() if some[0].type == "location"})
    if frame.wanted and not frame.is_open:  # yes or no: the newer side comes first
        found.rows.sort(key=lambda row: (-day(row.date), -row.score))
    else:
        found.rows.sort(key=lambda row: (row.ended, -row.score) if frame.wanted else _rank(row))
    beyond = set(map(id, [row for row in found.rows if row.kind != STATED][inquiry.limit :]))
    found.rows = [row for row in found.rows if id(row) not in beyond]
    del found.hedged[inquiry.limit or len(found.hedged) :]
    return found


def listed(inquiry: Inquiry, lexicon: Lexicon, ordered: bool) -> Answers:
    """The stored edges as they are."""
    found = [row_of(inquiry, candidate, lexicon) for candidate in inquiry.candidates]
    return Answers(found if ordered else sorted(found, key=_rank))


def explanation(inquiry: Inquiry) -> Explanation:
    frame, best = inquiry.framed.frame, sorted(inquiry.candidates, key=lambda found: -found.score)[:_EXPLAINED]
    parts = frame.subject, " ".join([frame.relation, *frame.unsaid[:1]]), frame.object, frame.tail
    return Explanation(
        " | ".join(filter(None, parts)),
        frame.question,
        [name if entities else f"{name} (unknown)" for name, entities in inquiry.framed.names.items()],
        [window.text for window in inquiry.windows],
        [Weighed(found.answer, found.score, found.marker, found.statement, found.passage.text) for found in best],
    )


def passing(inquiry: Inquiry, least: float, lexicon: Lexicon) -> list[Candidate]:
    """The candidates that give rows, best first."""
    found = list(_unrivalled(inquiry, least, lexicon))
    return [candidate for candidate in found if inquiry.framed.frame.is_open or _adds(candidate, found)]


def _adds(candidate: Candidate, passing: list[Candidate]) -> bool:
    """Several sentences add nothing to one that suffices.

    A surer one of the other side prevails if it has more of the claim's names; or in one document, over an inferred no.
    """
    own = [other for other in passing if other.passage.document == candidate.passage.document]
    if candidate.beside and any(other.answer == candidate.answer and not other.beside for other in own):
        return False
    if candidate.kind == STATED:
        return True
    surer = [o for o in passing if o.answer != candidate.answer and o.score > candidate.score and not o.marker]
    named = candidate.features.get("passage:names it", 0)
    return not any(
        other.features.get("passage:names it", 0) > named or (candidate.features.get("claim:no") and other in own)
        for other in surer
    )


def _unrivalled(inquiry: Inquiry, least: float, lexicon: Lexicon) -> Iterator[Candidate]:
    """Best first, less any that shares words of its sentence with a better one, or that the gate did not see."""
    taken = defaultdict[int, list[Candidate]](list)

    def agree(one: Candidate, other: Candidate) -> bool:
        titles = "phrase" in one.features and "named" in other.features  # "the painter" before a name
        span = one.span and (one.span[0], one.span[1] + 2 * (titles and one.passage.text[one.span[1] :][:1] == " "))
        apart = not (span and other.span and overlap(span, other.span)) or bool(other.features.get("refers"))
        return apart or one.key(lexicon) == other.key(lexicon) or one.kind == other.kind == STATED

    for candidate in sorted([*inquiry.candidates, *inquiry.settled], key=lambda candidate: -candidate.score):
        stated, rivals = candidate.kind == STATED, taken[candidate.passage.id]
        gated = stated or "passage:" not in candidate.features or "way:" in candidate.features
        if (stated and not inquiry.framed.frame.wanted) or (
            candidate.score >= least and gated and all(agree(candidate, other) for other in rivals)
        ):
            rivals.append(candidate)
            yield candidate


def row_of(inquiry: Inquiry, candidate: Candidate, lexicon: Lexicon, marker: str = "") -> Answer:
    passage, taught = candidate.passage, inquiry.framed.knowledge
    evidence, span = (candidate.bare.text, None) if candidate.bare else (passage.text, candidate.span)
    named = {named.entity for named in passage.names}
    through = [
        row for entity, row in taught if entity in named or (not named and len(taught) == len(inquiry.framed.entities))
    ]
    return Answer(
        *(not marker and candidate.triple) or _triple(inquiry, candidate, marker or candidate.marker, lexicon),
        candidate.kind,
        candidate.score,
        evidence,
        passage.date,
        passage.document,
        candidate.stated,
        passage.date_precision,
        passage.page,
        candidate.answer,
        candidate.ended,
        span,
        tuple(dict.fromkeys([*through, *candidate.knowledge])),
    )


def day(date: datetime.date | None) -> int:
    return (date or datetime.date.min).toordinal()


def _with_regions(found: list[Answer], places: set[str]) -> list[Answer]:
    """ "Terre Haute" and "Indiana" are one answer where the sentence has "Terre Haute, Indiana", and no list."""
    kept: list[Answer] = []
    for row in sorted(found, key=lambda row: (row.evidence, row.span or (0, 0))):
        last = kept[-1] if kept else row
        if last.evidence == row.evidence and last.span and row.span and row.kind != STATED:
            named = all(not places.isdisjoint((one.subject, one.object)) for one in (last, row))
            listed = re.match(r"(, [^,]{1,30})*,? (and|or) [A-Z]", row.evidence[row.span[1] :])
            if named and not listed and row.evidence[last.span[1] : row.span[0]] == ", ":
                answer, score = f"{last.answer}, {row.answer}", max(last.score, row.score)
                kept[-1] = last._replace(answer=answer, score=score, span=(last.span[0], row.span[1]))
                continue
        kept.append(row)
    return kept


def _triple(inquiry: Inquiry, candidate: Candidate, marker: str, lexicon: Lexicon) -> tuple[str, str, str]:
    frame, names = inquiry.framed.frame, inquiry.framed.entities
    spelled = {names[named.entity]: named.name for named in candidate.passage.names if named.entity in names}
    subject, object_ = (
        candidate.name if end == GAP else candidate.other or spelled.get(end.removeprefix("the "), end)
        for end in (frame.subject, frame.object)
    )
    relation, turned = frame.relations(lexicon)[0] if frame.relation else ("", False)
    relation = f"{relation} stake in" if marker == STAKE else f"{marker} {relation}".strip().removeprefix("not not ")
    subject, object_ = (object_, subject) if turned else (subject, object_)
    return subject, relation, f"{object_} {frame.tail}".strip()


def _later(candidate: Candidate, other: Candidate) -> int:
    """Within one document, the order of the sentences stands for that of time."""
    one, two = candidate.passage, other.passage
    return one.position - two.position if one.document == two.document and min(one.position, two.position) >= 0 else 0


def _rank(row: Answer) -> tuple[object, ...]:
    newest = -day(row.date) if row.kind == STATED else 0
    return row.kind != STATED, newest, -row.score, row.subject, row.relation, row.object
