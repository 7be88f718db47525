"""The pairs that a relation holds of, read from both of their ends."""

from collections.abc import Iterator
from typing import NamedTuple

from kgplatform.answers import rows
from kgplatform.answers.asker import Asker
from kgplatform.answers.framing import Framed
from kgplatform.answers.inquiry import Inquiry
from kgplatform.answers.records import Named, Scope
from kgplatform.answers.subjects import Subject
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.questions import GAP, Frame
from kgplatform.models.answers.candidates import overlap


class Paired(NamedTuple):
    """An answer, by ids alone, so that the cache holds no text."""

    object: int
    sentence: int
    spans: list[int]  # of the subject and the object
    probability: float
    nli: float | None
    expected: float  # how likely the relation is to take such an object


def pairs_of(asker: Asker, wording: str, subjects: list[Subject], lexicon: Lexicon) -> list[list[Paired]]:
    """A reader asked about one entity often answers for its neighbour. So each object is asked for its subjects too,
    and a pair has the mean of its two scores."""
    least = asker.scorer.threshold
    forward = _ask(asker, [(Frame(s.name, wording, GAP), s.entity, s.document) for s in subjects], least, lexicon)
    objects = {
        (named.entity, subject.document): (Frame(GAP, wording, named.name), named.entity, subject.document)
        for subject, some in zip(subjects, forward, strict=True)
        for named, _ in some
    }
    backward = dict(zip(objects, _ask(asker, list(objects.values()), 0, lexicon), strict=True))

    def averaged(subject: Subject, one: Paired) -> Paired:
        scores = (
            back.probability for named, back in backward[one.object, subject.document] if named.entity == subject.entity
        )
        return one._replace(probability=(one.probability + max(scores, default=0)) / 2)

    both = ([averaged(subject, one) for _, one in some] for subject, some in zip(subjects, forward, strict=True))
    return [[one for one in some if one.probability >= least] for some in both]


def _ask(
    asker: Asker, questions: list[tuple[Frame, int, str]], least: float, lexicon: Lexicon
) -> list[list[tuple[Named, Paired]]]:
    """Each is a triple about an entity, within a document."""
    inquiries = []
    for frame, entity, document in questions:
        name, ends = (frame.object, (None, (entity,))) if frame.subject == GAP else (frame.subject, ((entity,), None))
        inquiries.append(asker.inquiry(Framed(frame, {name: (entity,)}, ends), Scope(document=document)))
    asker.pipeline.run(inquiries)
    return [list(_pairs(inquiry, least, lexicon)) for inquiry in inquiries]


def _pairs(inquiry: Inquiry, least: float, lexicon: Lexicon) -> Iterator[tuple[Named, Paired]]:
    """The answers that are entities, best first."""
    for found in rows.passing(inquiry, least, lexicon):
        if found.score >= least and found.span and not found.marker and found.passage.id in inquiry.sentences:
            others = (n for n in found.passage.names if n.entity not in inquiry.framed.entities)
            named = [n for n in others if overlap((n.start, n.end), found.span)]
            if (
                named
                and (other := next((n for n in named if n.name == found.name), named[-1])).end >= found.span[1] - 1
            ):
                known = found.known or next(iter(inquiry.sentences[found.passage.id][0].known), (0, 0))
                spans = [*known, other.start, other.end]
                nli, expected = found.features.get("nli:sure"), found.features.get("expected:alike", 0.0)
                yield other, Paired(other.entity, found.passage.id, spans, found.score, nli, expected)
