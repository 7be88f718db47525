"""Keeping what the user has rejected out of the answers, in whatever words it is asked for."""

from collections.abc import Callable, Sequence

from kgplatform.answers.inquiry import Inquiry
from kgplatform.answers.records import NO, STATED
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import NAME, name_key
from kgplatform.language.phrases import content_words
from kgplatform.language.statements import statement
from kgplatform.models.answers.candidates import Candidate, overlap
from kgplatform.store.corrections import Rejection

type Entails = Callable[[list[tuple[str, str]]], Sequence[float]]


def leave_out(inquiry: Inquiry, rejections: Sequence[Rejection], lexicon: Lexicon, entails: Entails | None) -> None:
    """Of the candidates that link a rejected fact's two ends: those that say the same, or rest on its sentences."""
    frame = inquiry.framed.frame
    asked = {text for text, _ in frame.relations(lexicon)} if frame.relation else set()

    def repeats(found: Candidate, fact: Rejection) -> bool:
        if found.kind == STATED or frame.is_list:  # a rejected edge is never fetched, but a time or place is no edge
            return bool(
                found.triple and (_key(found.triple[0]), found.triple[1]) == (_key(fact.subject), fact.relation)
            )
        if fact.relation in asked or found.passage.id in fact.sentences:
            return True
        said = found.statement or frame.filled(found.answer, lexicon)
        pair = statement(fact.subject, fact.relation, fact.object, lexicon), said
        return bool(entails and "way:" in found.features and max(entails([pair, pair[::-1]])) > 0.5)

    def tells_more(found: Candidate, fact: Rejection) -> bool:
        """Such as when or where it happened."""
        verbs = {lexicon.verb_lemma(word) for word in content_words(frame.words)}
        same = found.passage.id in fact.sentences and verbs.issuperset(content_words(fact.relation) or [""])
        return same and found.type in ("time", "location", "finance") and found.kind != STATED

    def stays(found: Candidate) -> bool:
        denies = found.answer == NO and not frame.is_open
        return denies or not any(
            (_links(inquiry, found, fact) and repeats(found, fact)) or tells_more(found, fact) for fact in rejections
        )

    inquiry.candidates, inquiry.settled = ([*filter(stays, some)] for some in (inquiry.candidates, inquiry.settled))


def _links(inquiry: Inquiry, found: Candidate, fact: Rejection) -> bool:
    """Whether the question and the answer have the fact's two ends between them."""
    spoken = (named for named in found.passage.names if found.span and overlap((named.start, named.end), found.span))
    entities = {*inquiry.framed.entities, *(named.entity for named in spoken)}
    words = f" {_key(' '.join([inquiry.framed.frame.words, found.answer, found.name]))} "
    ends = (fact.subjects, fact.subject), (fact.objects, fact.object)
    return all(not entities.isdisjoint(ids) or f" {_key(name)} " in words for ids, name in ends)


def _key(text: str) -> str:
    return name_key(text, NAME).removeprefix("name:")
