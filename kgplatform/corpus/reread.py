"""Extracting again from the stored sentences, after an upgrade."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from kgplatform.corpus.ingest import Ingested, in_batches
from kgplatform.corpus.parsing import Section, parse, sections_of
from kgplatform.corpus.records import Block, Document, Setting
from kgplatform.runtime.context import Context
from kgplatform.runtime.memory import rare_collection
from kgplatform.runtime.settings import DEFAULT_PIPELINE
from kgplatform.store import projection
from kgplatform.store.documents import rewrite_parts
from kgplatform.store.naming import stored_resolver
from kgplatform.store.outdated import count_outdated, outdated_texts


@dataclass(frozen=True)
class Reread:
    documents: int
    sentences: int
    mentions: int


def reread(context: Context) -> Reread:
    """Read again the documents that an earlier release read, without their files. An interrupted run resumes.

    The user's own triples stay as they are. Models and graphs become stale, and `build` renews them.
    """
    report, done = Ingested(), Counter[str]()
    with context.writing() as store, rare_collection():
        pipeline, due = store.value("store.marker").get("pipeline", DEFAULT_PIPELINE), count_outdated(store)
        resolver = stored_resolver(store)

        def sections() -> Iterator[Section]:
            for id_, title, date, precision, sentences in outdated_texts(store):
                blocks = [Block(text, Setting(*setting)) for text, *setting in sentences]
                document = Document(id_, "", title, None, date, id_, precision, blocks=blocks)
                yield from sections_of(document, pipeline, stored=True)

        with context.progress.step("Reading again", due.sentences, "sentences") as advance:
            for batch in in_batches(parse(context, sections(), pipeline, report.left_out, lambda _: None), report):
                rewrite_parts(store, batch, resolver, done)
                advance(sum(len(part.sentences) for part in batch))
        projection.settle(store, context.progress)
    return Reread(due.documents, report.sentences, report.mentions)
