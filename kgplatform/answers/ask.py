"""Answering a question from stated facts, entailments and predicted links."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from heapq import merge
from itertools import chain, repeat
from typing import NamedTuple

from kgplatform.answers.holdings import holdings
from kgplatform.answers.support import Inferred, support
from kgplatform.entailment.records import Implication
from kgplatform.language.names import tidy
from kgplatform.language.phrases import normal_form
from kgplatform.language.relation import Oriented, may_lead_to, parse_relation
from kgplatform.operations.records import REREAD_DUE
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.settings import DEFAULT_NLI, MIN_CONFIDENCE
from kgplatform.store import answers
from kgplatform.store.answers import Attested, Side
from kgplatform.store.connection import Connection
from kgplatform.store.naming import find_entities, unknown_entity, unknown_relation
from kgplatform.store.outdated import count_outdated
from kgplatform.store.runs import current_run

UNKNOWN = "?"
_KINDS = ("stated", "entailed", "predicted")
_CIRCUMSTANCES = {"in": ["time", "place"], "on": ["time"], "during": ["time"], "at": ["place"], "for": ["amount"]}
_CHECKS_PER_ANSWER = 2
_SUPPORTED = 0.8  # "visited California" gives "met California" 0.67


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
    date_precision: str | None = None  # "year" or "month", if the document's date is no more exact
    page: int | None = None


@dataclass
class Answers:
    rows: list[Answer] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # unknown names and relations, with near matches


def ask(
    context: Context,
    subject: str,
    relation: str,
    object: str,
    limit: int = 20,
    nli: str | None = DEFAULT_NLI,
    min_score: float = MIN_CONFIDENCE,
) -> Answers:
    """Every stated answer, and at most `limit` inferred ones. At most one part is "?".

    The NLI model checks what is inferred against its evidence, unless `nli` is None. Facts with a confidence under
    `min_score` are not used.
    """
    parts = subject, relation, object_ = tidy(subject), " ".join(tidy(relation).split()), tidy(object)
    if parts.count(UNKNOWN) > 1 or not all(parts):
        raise InputError("A question has a subject, a relation and an object, of which at most one is ?.")
    store, found = context.store, Answers()
    subjects, objects = (None if n == UNKNOWN else find_entities(store, n, lambda: context.lexicon) for n in parts[::2])
    side = Side(subjects, objects, min_score)
    if () in (subjects, objects):
        found.notes = [
            unknown_entity(store, name) for name, ids in ((subject, subjects), (object_, objects)) if ids == ()
        ]
    elif relation == UNKNOWN:
        found.rows = _between(store, side, limit)
    else:
        question = _Question(context, side, relation, limit, nli)
        found.rows = question.answers()
        found.notes = [] if found.rows else unknown_relation(store, relation, question.text)
    found.rows.sort(key=_rank)
    if due := count_outdated(store).documents:
        found.notes.append(REREAD_DUE.format(due))
    return found


def _between(store: Connection, side: Side, limit: int) -> list[Answer]:
    sides = (side, side.turned())
    held = ((None, ids) for way in set(sides) for ids in answers.held(store, way).values())
    stated = answers.facts(store, held)
    known = {link.triple for link in stated}
    predicted = [link for way in sides for link in answers.predictions(store, way, None) if link.triple not in known]
    return [*(_answer(link, "stated") for link in stated), *(_answer(link, "predicted") for link in predicted[:limit])]


class _Fact(NamedTuple):
    link: Attested
    turned: bool  # whether it runs against the question

    @property
    def pair(self) -> tuple[str, str]:
        return (self.link.object, self.link.subject) if self.turned else (self.link.subject, self.link.object)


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
            Oriented(text, turned): None
            for turned, held in self._held.items()
            for text in held.spellings.get((self.text, turned), ())
        }
        found = {fact.pair: _answer(fact.link, "stated") for fact in reversed(self._facts(same, None))}
        found = {(row.subject, row.object): row for row in self._circumstances()} | found
        if limit := self._limit:
            room = len(found) + limit
            facts = self._facts(self._premises(same), len(found) + limit * _CHECKS_PER_ANSWER)
            waiting = [fact for fact in facts if fact.pair not in found][: limit * _CHECKS_PER_ANSWER]
            while waiting and (lacking := room - len(found)):  # a sentence is read only while an answer is lacking
                for row in self._checked(waiting[:lacking]):
                    found.setdefault((row.subject, row.object), row)
                waiting = [fact for fact in waiting[lacking:] if fact.pair not in found]
            for link in answers.predictions(self._store, self._forward, self.text) if len(found) < room else ():
                if len(found) < room:
                    found.setdefault((link.subject, link.object), _answer(link, "predicted"))
        return list(found.values())

    def _circumstances(self) -> list[Answer]:
        """ "Was acquired in" asks when or where someone acquired its subject. The best answers come last."""
        verb, _, preposition = self.text.rpartition(" ")
        if not verb or preposition not in _CIRCUMSTANCES:
            return []
        active, passive = normal_form(f"{verb} by", self._lexicon)
        text, properties = active if passive else verb, _CIRCUMSTANCES[preposition]
        links = answers.circumstances(self._store, self._forward, text, passive, properties)
        return sorted((_answer(link, "stated")._replace(relation=self.text) for link in links), key=_rank, reverse=True)

    def _facts(self, scores: Mapping[Oriented, float | None], limit: int | None) -> list[_Fact]:
        """The facts of the given relations, best first, each with its relation's score."""
        found = []
        for turned, held in self._held.items():
            if scored := [(score, held.facts[text]) for (text, against), score in scores.items() if against == turned]:
                found += [_Fact(link, turned) for link in answers.facts(self._store, scored, limit)]
        return sorted(found, key=lambda fact: -fact.link.score)

    def _premises(self, stated: Mapping[Oriented, None]) -> dict[Oriented, float]:
        """How surely the entity's other relations entail the one asked: by the graph, or else by the NLI model."""
        graph, asked = current_run(self._store, "graphs"), parse_relation(self.text)

        def may_lead(key: Oriented) -> bool:
            return key not in stated and may_lead_to(parse_relation(key.text), asked)

        edges = answers.premises_of(self._store, graph.id, self.text) if graph else {}
        scores = {
            key: score for key, score in edges.items() if key.text in self._held[key.reversed].facts and may_lead(key)
        }
        ranked = merge(*(zip(held.commonest, repeat(turned)) for turned, held in self._held.items()))
        implications = (
            Implication(text, self.text, turned, types)
            for (_, text, types), turned in ranked
            if (text, turned) not in scores and may_lead(Oriented(text, turned))
        )
        if self._nli and (first := next(implications, None)):
            from kgplatform.entailment import judges

            accepted = judges.relation_judge(self._context, self._nli).accepted(chain([first], implications))
            scores.update({Oriented(found.premise, found.reversed): score for found, score in accepted})
        return scores

    def _checked(self, facts: list[_Fact]) -> list[Answer]:
        """The answers that the facts entail, less those that the NLI model does not find in the evidence."""
        if self._nli:
            found = support(
                self._context, self._nli, [Inferred(link.evidence, self.text, turned) for link, turned in facts]
            )
            facts = [fact for fact, probability in zip(facts, found, strict=True) if probability >= _SUPPORTED]
        return [
            _answer(fact.link, "entailed")._replace(subject=subject, relation=self.text, object=object_)
            for fact in facts
            for subject, object_ in [fact.pair]
        ]


def _answer(link: Attested, kind: str) -> Answer:
    subject, relation, object_, score, evidence, date, document, *_ = link
    return Answer(
        subject,
        relation,
        object_,
        kind,
        score,
        evidence.text,
        date,
        document,
        evidence.relation,
        link.date_precision,
        link.page,
    )


def _rank(row: Answer) -> tuple[object, ...]:
    return (
        _KINDS.index(row.kind),
        -(row.date or datetime.date.min).toordinal(),
        -row.score,
        row.subject,
        row.relation,
        row.object,
    )
