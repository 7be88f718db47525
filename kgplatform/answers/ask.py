"""Answering questions, in English or as triples."""

from collections.abc import Iterator, Mapping
from typing import Any

from kgplatform.answers.asker import Asker
from kgplatform.answers.framing import checked
from kgplatform.answers.records import Answers
from kgplatform.answers.search import Day, scope_of
from kgplatform.loaders.questions import read_questions
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.reading import READING, Data, Reading
from kgplatform.runtime.settings import DEFAULT_JUDGE
from kgplatform.runtime.tabular import streamed


def ask(
    context: Context,
    subject: str,
    relation: str | None = None,
    object: str | None = None,
    limit: int = 20,
    nli: str | None = DEFAULT_JUDGE,
    min_score: float | None = None,
    *,
    since: Day = None,
    until: Day = None,
    source: str | None = None,
    where: Mapping[str, Any] | None = None,
    explain: bool = False,
) -> Answers:
    """Answer a question in English, given alone; or a triple, with "?" for what is unknown.

    The rows are every stated answer, and at most `limit` that are read from passages or inferred. With `limit` 0, or
    `nli` None, no model is loaded, and the stored edges alone answer. `min_score` replaces the least score of an answer
    and the least confidence of a fact. `since`, `until`, `source` and `where` choose among the documents.

    `NAME ? ?` lists what tells most of an entity, and `? RELATION ?` the relation's stated and predicted pairs.
    """
    if (relation is None) != (object is None):
        raise InputError("A question is one text, or a subject, a relation and an object.")
    question = checked(subject if relation is None or object is None else (subject, relation, object))
    asker = Asker(context, limit, nli, min_score, scope_of(context, since, until, source, where))
    return asker.answers([question], explain)[0]


@streamed
def ask_questions(
    context: Context,
    questions: Data,
    limit: int = 20,
    nli: str | None = DEFAULT_JUDGE,
    min_score: float | None = None,
    *,
    since: Day = None,
    until: Day = None,
    source: str | None = None,
    where: Mapping[str, Any] | None = None,
    explain: bool = False,
    reading: Reading = READING,
) -> Iterator[Answers]:
    """`ask` for each text or triple in turn, with the models run on batches. One that is refused gets a note.

    A file has a question on each line. A table or a data frame has `question`, or `subject`, `relation` and `object`.
    """
    asker = Asker(context, limit, nli, min_score, scope_of(context, since, until, source, where))
    return asker.each(list(read_questions(questions, reading, context.progress)), explain)
