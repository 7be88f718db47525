"""Answering a question from stated facts, entailments and predicted links."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from heapq import merge
from itertools import chain, repeat
from typing import NamedTuple

from kgplatform.answers.holdings import holdings
from kgplatform.entailment.records import Question
from kgplatform.language.names import tidy
from kgplatform.language.phrases import normal_form
from kgplatform.language.relation import may_lead_to, parse_relation
from kgplatform.language.statements import against_evidence
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.store import answers
from kgplatform.store.answers import Link, Side
from kgplatform.store.connection import Connection
from kgplatform.store.runs import current_run

UNKNOWN = "?"
_KINDS = ("stated", "entailed", "predicted")
_CHECKS_PER_ANSWER = 2
_SUPPORTED = 0.8  # "visited California" gives "met California" 0.67

type _Key = tuple[str, bool]  # a relation's text, and whether its facts run against the question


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
    parts = subject, relation, object_ = tidy(subject), " ".join(tidy(relation).split()), tidy(object_)
    if parts.count(UNKNOWN) > 1 or not all(parts):
        raise InputError("A question has a subject, a relation and an object, of which at most one is ?.")
    store, found = context.store, Answers()
    side = Side(*(None if name == UNKNOWN else answers.find_entities(store, name) for name in (subject, object_)))
    for name, ids in zip((subject, object_), side, strict=True):
        if ids == ():
            found.notes.append(_unknown("entity", name, answers.near_entities(store, name)))
    if found.notes:
        return found
    if relation == UNKNOWN:
        found.rows = _between(store, side, limit)
    else:
        question = _Question(context, side, relation, limit, nli)
        found.rows = question.answers()
        found.notes = [] if found.rows else unknown_relation(store, [relation, question.text])
    found.rows.sort(key=_rank)
    return found


def unknown_relation(store: Connection, spellings: list[str]) -> list[str]:
    """A note with near matches, unless a relation has one of the spellings."""
    if answers.is_relation(store, spellings):
        return []
    return [_unknown("relation", spellings[0], get_close_matches(spellings[-1], answers.common_relations(store), 5))]


def _between(store: Connection, side: Side, limit: int) -> list[Answer]:
    sides = (side, side.turned())
    held = ((1.0, ids) for way in set(sides) for ids in answers.held(store, way).values())
    stated = [_answer(link, "stated") for link in answers.facts(store, held)]
    known = {row[:3] for row in stated}
    predicted = [link for way in sides for link in answers.predictions(store, way, None) if link[:3] not in known]
    return stated + [_answer(link, "predicted") for link in predicted[:limit]]


class _Question:
    """A question that names its relation."""

    def __init__(self, context: Context, side: Side, phrase: str, limit: int, nli: str | None) -> None:
        self._context, self._store, self._lexicon, self._nli = context, context.store, context.lexicon, nli
        self.text, passive = normal_form(phrase, self._lexicon)
        self._forward, self._limit = side.turned() if passive else side, limit
        both = holdings(self._store, self._forward, self._lexicon, None if limit else self.text)
        self._held = dict(zip((False, True), both, strict=True))

    def answers(self) -> list[Answer]:
        same = {
            (text, turned): 1.0
            for turned, held in self._held.items()
            for text in held.spellings.get((self.text, turned), ())
        }
        found = {_pair(link, turned): _answer(link, "stated") for link, turned in self._facts(same, None)}
        if limit := self._limit:
            room = len(found) + limit
            facts = self._facts(self._premises(same), len(found) + limit * _CHECKS_PER_ANSWER)
            waiting = [fact for fact in facts if _pair(*fact) not in found][: limit * _CHECKS_PER_ANSWER]
            while waiting and (lacking := room - len(found)):  # a sentence is read only while an answer is lacking
                for row in self._checked(waiting[:lacking]):
                    found.setdefault((row.subject, row.object), row)
                waiting = [fact for fact in waiting[lacking:] if _pair(*fact) not in found]
            for link in answers.predictions(self._store, self._forward, self.text) if len(found) < room else ():
                if len(found) < room:
                    found.setdefault((link.subject, link.object), _answer(link, "predicted"))
        return list(found.values())

    def _facts(self, scores: Mapping[_Key, float], limit: int | None) -> list[tuple[Link, bool]]:
        """The facts of the given relations, best first, each with its relation's score."""
        found = []
        for turned, held in self._held.items():
            if scored := [(score, held.facts[text]) for (text, against), score in scores.items() if against == turned]:
                found += [(link, turned) for link in answers.facts(self._store, scored, limit)]
        return sorted(found, key=lambda fact: -fact[0].score)

    def _premises(self, stated: Mapping[_Key, float]) -> dict[_Key, float]:
        """How surely the entity's other relations entail the one asked: by the graph, or else by the NLI model."""
        graph, asked = current_run(self._store, "graphs"), parse_relation(self.text)

        def may_lead(key: _Key) -> bool:
            return key not in stated and may_lead_to(parse_relation(key[0]), asked)

        edges = answers.premises_of(self._store, graph.id, self.text) if graph else {}
        scores = {key: score for key, score in edges.items() if key[0] in self._held[key[1]].facts and may_lead(key)}
        ranked = merge(*(zip(held.commonest, repeat(turned)) for turned, held in self._held.items()))
        questions = (
            Question(text, self.text, turned, types)
            for (_, text, types), turned in ranked
            if (text, turned) not in scores and may_lead((text, turned))
        )
        if self._nli and (first := next(questions, None)):
            from kgplatform.entailment import judges

            accepted = judges.reader(self._context, self._nli).accepted(chain([first], questions))
            scores.update({(question.premise, question.reversed): score for question, score in accepted})
        return scores

    def _checked(self, facts: list[tuple[Link, bool]]) -> list[Answer]:
        """The answers that the facts entail, less those that the NLI model does not find in the evidence."""
        rows, pairs = [], []
        for link, turned in facts:
            subject, object_ = _pair(link, turned)
            rows.append(_answer(link, "entailed")._replace(subject=subject, relation=self.text, object=object_))
            pairs.append(against_evidence(link.evidence, self.text, turned, self._lexicon))
        if not self._nli or not rows:
            return rows
        from kgplatform.entailment.judges import judge

        verdicts = judge(self._context, self._nli).entails(pairs)
        return [row for row, verdict in zip(rows, verdicts, strict=True) if verdict >= _SUPPORTED]


def _pair(link: Link, turned: bool) -> tuple[str, str]:
    return (link.object, link.subject) if turned else (link.subject, link.object)


def _answer(link: Link, kind: str) -> Answer:
    subject, relation, object_, score, evidence, date, document = link
    return Answer(subject, relation, object_, kind, score, evidence.text, date, document, evidence.relation)


def _rank(row: Answer) -> tuple[object, ...]:
    return _KINDS.index(row.kind), -(row.date or datetime.date.min).toordinal(), -row.score, row[:3]


def _unknown(what: str, name: str, near: list[str]) -> str:
    return f"No {what} is called {name}." + (f" Near matches: {'; '.join(near)}." if near else "")
