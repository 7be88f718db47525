"""Extraction with no database: to look at."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from kgplatform.corpus.parsing import parse, sections_of
from kgplatform.corpus.records import Document
from kgplatform.loaders.documents import count_characters, read_documents
from kgplatform.loaders.files import sources
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.progress import Advance
from kgplatform.runtime.reading import READING, Data, Reading, Skipped
from kgplatform.runtime.settings import DEFAULT_PIPELINE
from kgplatform.runtime.tabular import streamed


class Triple(NamedTuple):
    subject: str
    relation: str
    object: str
    subject_type: str
    object_type: str
    subject_phrase: str
    relation_phrase: str  # with the "be", "has" or "of" that an apposition or a possessive leaves out
    object_phrase: str
    unresolved: bool  # an argument is a pronoun with no certain antecedent, so ingest would not store it
    sentence: str
    document: str
    confidence: float  # that the sentence supports it
    time: str | None
    place: str | None
    amount: str | None


@streamed
def extract(
    context: Context,
    *paths: Data,
    reading: Reading = READING,
    pipeline: str = DEFAULT_PIPELINE,
    skipped: Skipped | None = None,
) -> Iterator[Triple]:
    """The triples of some files, with no database. What is left out is counted in `skipped`."""
    skipped = skipped or Skipped()
    with sources(paths, reading, skipped, context.progress, [reading.text_column]) as files:
        found = read_documents(files)
        if not (first := next(found, None)):
            raise InputError(f"Nothing could be read: {skipped.summary()}.")
        with context.progress.step("Extracting", count_characters(files), "characters") as advance:
            yield from triples_of(context, chain([first], found), pipeline, skipped, advance)


def triples_of(
    context: Context, documents: Iterable[Document], pipeline: str, left_out: Skipped, advance: Advance
) -> Iterator[Triple]:
    todo = (section for document in documents for section in sections_of(document, pipeline))
    for part in parse(context, todo, pipeline, left_out, advance):
        for text, mention in ((s.text or "", mention) for s in part.sentences for mention in s.mentions):
            subject, object_, about = mention.subject, mention.object, mention.circumstances
            first, second = (text[slice(*argument.span or (0, 0))] for argument in (subject, object_))
            names = (subject.text, mention.relation, object_.text, subject.type, object_.type)
            yield Triple(
                *names, first, mention.phrase, second, not mention.resolved, text, part.document.id,
                mention.confidence or 0.0, about.time, about.place, about.amount,
            )  # fmt: skip
