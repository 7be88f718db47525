"""The promising candidates: the marker that each has in its sentence, and the statement that would make it right."""

import math
import re
from collections import Counter
from functools import partial

from kgplatform.answers.choosing import SURELY_READ
from kgplatform.answers.inquiry import Inquiry
from kgplatform.answers.records import NO, STAKE, STATED
from kgplatform.language.lexicon import Lexicon
from kgplatform.language.names import UNTYPED, Span
from kgplatform.language.questions import AMOUNT, GAP, Frame
from kgplatform.language.relation import ASSERTED, NEGATED, Relation, parse_relation
from kgplatform.models.answers.candidates import Candidate, overlap
from kgplatform.models.answers.gate import UNSURE, Gate, Link
from kgplatform.models.answers.likeness import Likeness
from kgplatform.models.answers.reader import Reader
from kgplatform.models.answers.scorer import Scorer
from kgplatform.models.corpus.vocabulary import DEALING
from kgplatform.models.entailment.wording import one_way

_JUDGED = 4
_PREFIX = re.compile(r"^(?:.*-|re|co|un|de|pre|out|over)")
_ENDED, _ALREADY = "no longer", "already"


def promising(inquiry: Inquiry, scorer: Scorer, lexicon: Lexicon) -> list[Candidate]:
    """For each answer its best place, or two if they are likely."""
    found, seen, closed = list[Candidate](), Counter[str](), not inquiry.framed.frame.is_open
    for candidate in sorted(inquiry.candidates, key=lambda candidate: -candidate.score):
        led, key = candidate.is_inferred or closed, candidate.key(lexicon)
        strong = candidate.score >= scorer.threshold or candidate.features.get("passage:likeness", 0) >= SURELY_READ
        room = len(found) < _JUDGED + 2 * inquiry.limit * (strong or led) and (seen[key] <= strong or closed)
        if room and candidate.passage.id in inquiry.sentences and (led or candidate.score >= scorer.promising):
            seen[key] += 1
            found.append(candidate)
    return found


class Linker:
    def __init__(self, gate: Gate, reader: Reader, likeness: Likeness, lexicon: Lexicon) -> None:
        self._gate, self._reader, self._likeness, self._lexicon = gate, reader, likeness, lexicon

    def pair(self, inquiry: Inquiry, candidate: Candidate) -> tuple[str, str]:
        """Set the candidate's marker, and return the premise and the hypothesis that the NLI model is to judge."""
        frame, link = inquiry.framed.frame, self._link(inquiry, candidate)
        found = Relation(link.marker, "stake in" * link.partial) if link else parse_relation(candidate.stated)
        if candidate.kind != STATED:
            candidate.ended = link.ended if link else found.marker == _ENDED
            denies, asked = candidate.answer == NO and not frame.is_open, self._asked(inquiry)
            candidate.marker = _misfit(found, asked, not frame.is_open)
            if link and link.parted and frame.is_open and asked.holding and not (candidate.marker or asked.marker):
                candidate.marker = _ENDED
            negative = found.standing == NEGATED or "deny" in found.marker
            if denies and (candidate.marker == STAKE or negative):
                candidate.marker = ""
            if denies and (negative or candidate.ended) and asked.standing != NEGATED:
                candidate.features["claim:no"] = 0.0  # a denial in so many words is as sure as an assertion
            twin = negative and candidate.marker and not frame.is_open  # the sentence's "no" speaks for it
            if twin or (link and self._is_obscure(link, inquiry, candidate)):
                del candidate.features["way:"]
        candidate.statement = self._statement(frame, candidate, inquiry)
        return _premise(inquiry, candidate), candidate.statement

    def turned(self, inquiry: Inquiry, candidate: Candidate) -> str | None:
        """The statement with its two names exchanged, if they are of one type and it cannot hold both ways."""
        frame, entities = inquiry.framed.frame, inquiry.framed.entities
        types = {named.type for named in candidate.passage.names if named.entity in entities}
        alike = "named" in candidate.features and (candidate.type in types or UNTYPED in (*types, candidate.type))
        if not (alike and frame.relation and frame.object and one_way(frame.relations(self._lexicon)[0].text)):
            return None
        return self._statement(frame._replace(subject=frame.object, object=frame.subject), candidate, inquiry)

    def _is_obscure(self, link: Link, inquiry: Inquiry, candidate: Candidate) -> bool:
        """Models take a verb that they do not know for whichever is asked."""
        said = " ".join([inquiry.framed.frame.words.lower(), *candidate.knowledge])
        verbs = {*link.verbs, *(_PREFIX.sub("", verb) for verb in link.verbs)} - {""}
        forms = [form for verb in verbs for form in (verb, self._lexicon.past(verb), self._lexicon.present(verb))]
        return bool(verbs) and not any(verb[:4] in said for verb in verbs) and not self._reader.has_any(forms)

    def _asked(self, inquiry: Inquiry) -> Relation:
        """A claim has no frame, so its marker is found as a sentence's is."""
        frame = inquiry.framed.frame
        if not frame.is_claim:
            asked = parse_relation(frame.relations(self._lexicon)[0].text)
            if frame.wanted and asked.marker.endswith(" to"):  # "move to Oslo in" has no infinitive
                question = frame.question
                if not any(question[:at].lower().endswith(" to ") for at in self._gate.verbs(question)):
                    return Relation(parse_relation(asked.marker).marker, asked.base)
            return asked
        spans = sorted((at := frame.subject.index(name), at + len(name)) for name in inquiry.framed.names)
        link = self._gate.link(frame.subject, spans[-1], spans[:-1]) if spans else Link()
        return Relation(link.marker, "stake in" if link.partial else next(iter(link.verbs), ""))

    def _link(self, inquiry: Inquiry, candidate: Candidate) -> Link | None:
        """With the features of the way through the parse."""
        (prospect, _), features, span = inquiry.sentences[candidate.passage.id], candidate.features, candidate.span
        known: list[Span] = [other for other in prospect.known if not span or not overlap(other, span)]
        if not span and len(known) > 1 and prospect.features["names it"] == 1 < len(inquiry.framed.names):
            span = known.pop()
        features["way:"] = 1.0
        if not span or candidate.bare:
            return None
        link = self._gate.link(prospect.passage.text, span, known, partial(self._means, inquiry))
        words = " ".join([*link.words, *(edit.term for edit in prospect.edits)])
        features["way:likeness"] = float(self._likeness.of(inquiry.asked, [words])[0])
        features |= {"way:names": min(link.between, 3), "way:listed": link.listed}
        features |= {"way:none": 1.0} if link.steps is None else {"way:steps": math.log1p(link.steps)}
        features["way:verbless"] = float(not link.verbs)
        features["way:role"] = float((link.role == "subject") == (inquiry.framed.frame.subject == GAP))
        return link

    def _means(self, inquiry: Inquiry, verb: str) -> bool:
        frame = inquiry.framed.frame
        owning = frame.relation and parse_relation(frame.relations(self._lexicon)[0].text).whole and verb in DEALING
        return bool(owning) or any(verb in self._likeness.kin(lemma) for lemma in inquiry.asked)

    def _statement(self, frame: Frame, candidate: Candidate, inquiry: Inquiry) -> str:
        """With the candidate's marker, so that a plan is judged as a plan."""
        sentence, answer, marker = inquiry.sentences[candidate.passage.id][1], candidate.answer, candidate.marker
        if candidate.span and "named" in candidate.features:
            answer = sentence.words(candidate.span) or answer
        if candidate.type == "people":
            answer = self._lexicon.homelands.get(answer.lower(), answer)
        if answer.startswith("United ") and candidate.type in ("people", "location"):
            answer = f"the {answer}"
        if frame.wanted == AMOUNT and frame.kind not in answer and self._is_noun(frame.kind):
            answer += f" {frame.kind}"
        if marker == STAKE:
            answer, marker = (f"a stake in {answer}", "") if frame.object == GAP else (answer, "partly")
        elif candidate.ended and not marker and frame.is_open and _ENDED in sentence.text:
            marker = _ENDED
        return frame.filled(answer, self._lexicon, marker)

    def _is_noun(self, words: str) -> bool:
        return words in self._lexicon.nouns or words.endswith("s")


def _premise(inquiry: Inquiry, candidate: Candidate) -> str:
    """A sentence that lacks one of the question's names comes after the nearest one that has more of them."""
    (prospect, sentence), own = inquiry.sentences[candidate.passage.id], candidate.passage
    if candidate.beside:
        ordered = sorted([own, *candidate.beside], key=lambda passage: passage.position)
        return " ".join(inquiry.sentences[passage.id][1].text for passage in ordered)
    if prospect.is_whole or not inquiry.framed.names:
        return sentence.text
    fuller = (
        s for found, s in inquiry.sentences.values() if found.features["names it"] > prospect.features["names it"]
    )
    naming = (s for s in fuller if s.passage.document == own.document)
    nearest = min(naming, key=lambda other: abs(other.passage.position - own.position + 0.5), default=None)
    return f"{nearest.text} {sentence.text}" if nearest else sentence.text


def _misfit(found: Relation, asked: Relation, closed: bool) -> str:
    """The marker that keeps an answer from the rows, or nothing. What is asserted settles a denial or a hedge."""
    if found.partial and asked.whole:
        return STAKE
    if asked.standing == found.standing and (asked.marker != "will" or "will" in found.marker.split()):
        return ""
    settles = asked.standing == ASSERTED or (closed and (asked.standing == NEGATED or asked.marker == UNSURE))
    return found.marker or ("" if settles else _ALREADY)
