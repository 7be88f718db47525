"""One set of options, with which questions are asked."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from kgplatform.answers import leads, rows
from kgplatform.answers.framing import Framed, Question, checked, framed
from kgplatform.answers.inquiry import Inquiry
from kgplatform.answers.nesting import description_in
from kgplatform.answers.records import PREDICTED, Answers, Hit, Scope
from kgplatform.answers.rejected import leave_out
from kgplatform.answers.search import nearest
from kgplatform.language.questions import GAP
from kgplatform.models.answers.candidates import Candidate, shape
from kgplatform.models.answers.scorer import Scorer, scorer
from kgplatform.operations.records import REREAD_DUE
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.settings import DEFAULT_JUDGE, MIN_CONFIDENCE
from kgplatform.runtime.streams import batches
from kgplatform.store.corrections import Rejection, read_rejections
from kgplatform.store.naming import unknown_entity, unknown_relation
from kgplatform.store.outdated import count_outdated

if TYPE_CHECKING:
    from kgplatform.answers.pipeline import Pipeline

PARTS = ("reader", "nli", "graph", "links", "knowledge")
BATCH = 64  # questions
_NEAREST, _MEANT = 3, 5  # sentences; and entities that one description stands for


class Asker:
    """`without` names the PARTS that an ablation leaves out."""

    def __init__(
        self,
        context: Context,
        limit: int = 20,
        nli: str | None = DEFAULT_JUDGE,
        min_score: float | None = None,
        scope: Scope = Scope(),  # noqa: B008
        without: Collection[str] = (),
        weights: Scorer | None = None,
    ) -> None:
        if limit < 0 or not 0 <= (min_score or 0) <= 1:
            raise InputError("The limit is 0 or more, and the least score lies between 0 and 1.")
        self._context, self._limit, self._scope, self._without = context, limit, scope, without
        self._nli, self._min_score = nli if limit else None, min_score
        self._least = MIN_CONFIDENCE if min_score is None else min_score
        self.scorer = weights or scorer()

    @cached_property
    def pipeline(self) -> Pipeline:
        from kgplatform.answers.pipeline import Pipeline  # torch is loaded only for a question that needs it

        assert self._nli
        return Pipeline(self._context, self.scorer, self._nli, self._without)

    @cached_property
    def notes(self) -> list[str]:
        return [REREAD_DUE.format(count)] if (count := count_outdated(self._context.store).documents) else []

    @cached_property
    def _rejections(self) -> list[Rejection]:
        return read_rejections(self._context.store)

    def each(self, questions: Sequence[Question], explain: bool = False) -> Iterator[Answers]:
        def refused(question: Question, error: InputError) -> Answers:
            return Answers(notes=[str(error)], question=rows.worded(question))

        return self.in_batches(questions, lambda some: self.answers(some, explain), refused)

    def in_batches[Result](
        self,
        questions: Sequence[Question],
        work: Callable[[list[Question]], list[Result]],
        refused: Callable[[Question, InputError], Result],
    ) -> Iterator[Result]:
        with self._context.progress.step("Answering", len(questions), "questions") as advance:
            for some in batches(questions, BATCH):
                valid, errors = [], {}
                for i, question in enumerate(some):
                    try:
                        valid.append(checked(question))
                    except InputError as error:
                        errors[i] = refused(question, error)
                answered = iter(work(valid))
                yield from (errors[i] if i in errors else next(answered) for i in range(len(some)))
                advance(len(some))

    def answers(self, questions: Sequence[Question], explain: bool = False, nested: bool = True) -> list[Answers]:
        found = []
        for question, inquiry in zip(questions, self.inquiries(questions), strict=True):
            found.append(answers := self.concluded(inquiry))
            if nested and isinstance(question, str):
                self._look_through(question, inquiry.framed, answers)
            answers.question = rows.worded(question)
            answers.explanation = rows.explanation(inquiry) if explain else None
            if not answers.rows:
                answers.notes, answers.passages = self._unknown(inquiry), self.nearest(inquiry)
            answers.notes += self.notes
        return found

    def inquiries(self, questions: Sequence[Question]) -> list[Inquiry]:
        """With their candidates scored."""
        inquiries = [self.inquiry(self.framed(question), self._scope) for question in questions]
        if read := [inquiry for inquiry in inquiries if self._nli and not inquiry.framed.frame.is_list]:
            self.pipeline.run(read)
        for inquiry in inquiries if self._rejections else ():
            leave_out(inquiry, self._rejections, self._context.lexicon, self.pipeline.entails if read else None)
        return inquiries

    def framed(self, question: Question) -> Framed:
        def verbs(text: str) -> Collection[int]:
            return self.pipeline.gate.verbs(text) if self._nli else ()

        return framed(self._context, question, verbs, "knowledge" not in self._without)

    def inquiry(self, found: Framed, scope: Scope) -> Inquiry:
        """With the graph's leads, scored as they stand."""
        inquiry = Inquiry(found, [], self._limit, scope)
        for lead in self._leads(found, scope) if found.ends and () not in found.ends else ():
            lead.features |= shape(lead, found.frame, self._context.lexicon)
            settled = lead.settled and lead.kind == PREDICTED and not found.frame.is_list
            (inquiry.settled if settled else inquiry.candidates).append(lead)
        self.scorer.score([*inquiry.candidates, *inquiry.settled])
        return inquiry

    def concluded(self, inquiry: Inquiry) -> Answers:
        frame = inquiry.framed.frame
        if frame.is_list:
            return rows.listed(inquiry, self._context.lexicon, frame.relation == GAP and frame.is_open)
        least = (self.scorer.threshold if frame.is_open else self.scorer.verdict) if self._nli else 0
        return rows.answers_of(inquiry, least if self._min_score is None else self._min_score, self._context.lexicon)

    def nearest(self, inquiry: Inquiry) -> list[Hit]:
        if inquiry.prospects or not self._limit:
            return [prospect.passage.hit(prospect.features["rank"]) for prospect in inquiry.prospects[:_NEAREST]]
        return nearest(self._context, inquiry.framed.frame.words, self._scope, _NEAREST)

    def _leads(self, found: Framed, scope: Scope) -> list[Candidate]:
        if found.frame.is_list:
            lister = leads.everywhere if not found.names else leads.about if found.frame.is_open else leads.between
            return lister(self._context, found, scope, self._least, self._limit)
        stored = leads.Leads(self._context, found, scope, self._least, bool(self._limit))
        candidates = stored.stated()
        if self._limit and "graph" not in self._without:
            candidates += stored.entailed(2 * self._limit)
        if self._limit and "links" not in self._without:
            candidates += stored.predicted(self._limit)
        if self._nli:
            likeness, asked = self.pipeline.likeness, self.pipeline.likeness.lemmas(found.frame.relation)
            candidates += stored.similar(lambda texts: likeness.of(asked, texts), self._limit)
        return candidates

    def _look_through(self, question: str, found: Framed, answers: Answers) -> None:
        """Where a description in the question stands for names, the answers for those take the place of its own."""
        if not (description := description_in(question, found, self._context.lexicon)):
            return
        [inner] = self.answers([description.question], nested=False)
        meant = [row for row in inner.rows if not row.answer.islower() and not row.ended][:_MEANT]
        outer = self.answers([description.filled(row.answer) for row in meant], nested=False)
        joined = [
            row._replace(score=row.score * hop.score, via=(hop,))
            for hop, some in zip(meant, outer, strict=True)
            for row in some.rows
        ]
        best = {row.answer: row for row in sorted(joined, key=lambda row: row.score)}
        if meant:
            own = [row for row in answers.rows if description.words.lower() in row.evidence.lower() and not joined]
            answers.rows = sorted(best.values(), key=lambda row: -row.score) or own

    def _unknown(self, inquiry: Inquiry) -> list[str]:
        store, frame, names = self._context.store, inquiry.framed.frame, inquiry.framed.names
        met = [name for name in names if any(name.lower() in p.passage.text.lower() for p in inquiry.prospects)]
        if unknown := [name for name, entities in names.items() if not entities and name not in met]:
            return [unknown_entity(store, name) for name in unknown]
        if frame.wanted or frame.relation == GAP:
            return []
        notes = unknown_relation(store, frame.relation, frame.relations(self._context.lexicon)[0].text)
        return notes + ["No pair is stored. `predict --relation` reads the text for them."] * frame.is_list
