"""Answering a question from stated facts, entailments and predicted links."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple

from kgplatform.core.corpus import TypedRelation
from kgplatform.core.errors import InputError
from kgplatform.core.phrases import normal_form
from kgplatform.core.relation import may_lead_to, parse_relation
from kgplatform.core.statements import premise, statement
from kgplatform.jobs.context import Context
from kgplatform.models.entailment.rescoring import ACCEPTED, Question, judge
from kgplatform.store import answers
from kgplatform.store.answers import Link, Side
from kgplatform.store.runs import current_run

UNKNOWN = "?"
_KINDS = ("stated", "entailed", "predicted")
_UNGRAPHED = 40  # relations that the NLI model is asked about, for one question
_CHECKS_PER_ANSWER = 2
_SUPPORTED = 0.5


class Answer(NamedTuple):
    subject: str
    relation: str
    object: str
    kind: str  # stated, entailed or predicted
    score: float
    evidence: str  # the sentence
    date: datetime.date | None
    document: str
    stated: str  # the relation that the sentence states


@dataclass
class Answers:
    rows: list[Answer] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # unknown names and relations, with near matches


def ask(context: Context, subject: str, relation: str, object_: str, limit: int, nli: str | None) -> Answers:
    """Every stated answer, and at most `limit` inferred ones, which the NLI model checks unless `nli` is None."""
    subject, relation, object_ = (
        " ".join(part.split()) if part is relation else part.strip() for part in (subject, relation, object_)
    )
    if [subject, relation, object_].count(UNKNOWN) > 1 or not (subject and relation and object_):
        raise InputError("A question has a subject, a relation and an object, of which at most one is ?.")
    store, found = context.store, Answers()
    ends = [None if name == UNKNOWN else answers.find_entities(store, name) for name in (subject, object_)]
    for name, ids in zip((subject, object_), ends, strict=True):
        if ids == []:
            found.notes.append(_unknown("entity", name, answers.near_entities(store, name)))
    if found.notes:
        return found
    question = _Question(context, ends[0], ends[1], limit, nli)
    found.rows = question.between() if relation == UNKNOWN else question.answer(relation)
    if not found.rows and relation != UNKNOWN and not answers.is_relation(store, [relation, question.text]):
        found.notes.append(
            _unknown("relation", relation, get_close_matches(question.text, answers.common_relations(store), 5))
        )
    found.rows.sort(
        key=lambda row: (_KINDS.index(row.kind), -(row.date or datetime.date.min).toordinal(), -row.score, row[:3])
    )
    return found


class _Question:
    def __init__(
        self, context: Context, subjects: list[int] | None, objects: list[int] | None, limit: int, nli: str | None
    ) -> None:
        self._context, self._store = context, context.store
        self._subjects, self._objects, self._limit, self._nli = subjects, objects, limit, nli
        self.text = ""

    def between(self) -> list[Answer]:
        sides = [Side(self._subjects, self._objects), Side(self._objects, self._subjects)]
        stated = [_answer(link, "stated", 1.0) for side in sides for link in answers.facts(self._store, side, None)]
        predicted = (link for side in sides for link in answers.predictions(self._store, side, None))
        return (
            stated
            + [
                _answer(link, "predicted", link.score)
                for link in predicted
                if not any(link[:3] == row[:3] for row in stated)
            ][: self._limit]
        )

    def answer(self, phrase: str) -> list[Answer]:
        store, lexicon = self._store, self._context.lexicon
        self.text, passive = normal_form(phrase, lexicon)
        forward = Side(self._objects, self._subjects) if passive else Side(self._subjects, self._objects)
        sides = {False: forward, True: Side(forward.objects, forward.subjects)}
        held = {
            (relation, turned): count
            for turned in sides
            for relation, count in answers.relations_of(store, sides[turned]).items()
        }
        same = {
            (r.text, turned)
            for r, turned in held
            if normal_form(r.text, lexicon) == (self.text, turned) or (r.text, turned) == (phrase, passive)
        }
        found: dict[tuple[str, str], Answer] = {}
        for link, _, turned in self._facts(sides, dict.fromkeys(same, 1.0), None):
            found.setdefault(
                (link.object, link.subject) if turned else (link.subject, link.object), _answer(link, "stated", 1.0)
            )
        if self._limit:
            asked = parse_relation(self.text)
            usable = {
                key: count
                for key, count in held.items()
                if (key[0].text, key[1]) not in same and may_lead_to(parse_relation(key[0].text), asked)
            }
            inferred = [
                *self._entailed(sides, usable, found),
                *(_answer(link, "predicted", link.score) for link in answers.predictions(store, forward, self.text)),
            ]
            room = len(found) + self._limit
            for row in inferred:
                if len(found) < room:
                    found.setdefault((row.subject, row.object), row)
        return list(found.values())

    def _facts(
        self, sides: dict[bool, Side], scores: dict[tuple[str, bool], float], limit: int | None
    ) -> Iterator[tuple[Link, float, bool]]:
        for turned, side in sides.items():
            if texts := {text: score for (text, reversed_), score in scores.items() if reversed_ == turned}:
                for link in answers.facts(self._store, side, texts, limit):
                    yield link, texts[link.relation], turned

    def _entailed(
        self,
        sides: dict[bool, Side],
        held: dict[tuple[TypedRelation, bool], int],
        stated: dict[tuple[str, str], Answer],
    ) -> list[Answer]:
        scores = self._premises(held)
        checks = self._limit * _CHECKS_PER_ANSWER
        candidates: list[tuple[Link, bool, Answer]] = []
        for link, score, turned in sorted(self._facts(sides, scores, checks + len(stated)), key=lambda row: -row[1]):
            subject, object_ = (link.object, link.subject) if turned else (link.subject, link.object)
            if (subject, object_) not in stated and len(candidates) < checks:
                candidates.append(
                    (
                        link,
                        turned,
                        _answer(link, "entailed", score)._replace(subject=subject, relation=self.text, object=object_),
                    )
                )
        if not self._nli or not candidates:
            return [row for _, _, row in candidates]
        lexicon, pairs = self._context.lexicon, []
        for link, turned, _ in candidates:
            first, second = (link.evidence.subject, link.evidence.object)[:: -1 if turned else 1]
            pairs.append((premise(link.evidence, lexicon), statement(first, self.text, second, lexicon)))
        verdicts = self._context.judge(self._nli).entails(pairs)
        return [row for (_, _, row), verdict in zip(candidates, verdicts, strict=True) if verdict >= _SUPPORTED]

    def _premises(self, held: dict[tuple[TypedRelation, bool], int]) -> dict[tuple[str, bool], float]:
        """How strongly each of the entity's relations entails the one asked: by the graph, or else by the NLI model."""
        graph = current_run(self._store, "graphs")
        edges, graphed = (
            answers.premises_of(self._store, graph.id, self.text, {r.text for r, _ in held}) if graph else ({}, set())
        )
        scores = {(r.text, turned): edges[r.text, turned] for r, turned in held if (r.text, turned) in edges}
        ungraphed = [
            key for key in sorted(held, key=lambda key: (-held[key], key)) if not edges or key[0].text not in graphed
        ]
        questions = list(
            {(r.text, turned): Question(r, self.text, turned) for r, turned in reversed(ungraphed)}.values()
        )[-_UNGRAPHED:]
        if self._nli and questions:
            verdicts = judge(questions, self._context.judge(self._nli).entails, self._context.lexicon)
            scores.update(
                {
                    (q.premise.text, q.reversed): score
                    for q, score in zip(questions, verdicts.tolist(), strict=True)
                    if score >= ACCEPTED
                }
            )
        return scores


def _answer(link: Link, kind: str, score: float) -> Answer:
    return Answer(
        link.subject,
        link.relation,
        link.object,
        kind,
        score,
        link.evidence.text,
        link.date,
        link.document,
        link.evidence.relation,
    )


def _unknown(what: str, name: str, near: list[str]) -> str:
    return f"No {what} is called {name}." + (f" Near matches: {'; '.join(near)}." if near else "")
