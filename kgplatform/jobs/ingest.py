"""Loading text and triples, and removing documents."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from pathlib import Path

from kgplatform.core.errors import InputError
from kgplatform.core.files import sha256_of
from kgplatform.core.ids import content_digest
from kgplatform.core.memory import rare_collection
from kgplatform.core.progress import Advance
from kgplatform.core.records import Document, Part, Reading, Skipped
from kgplatform.core.streams import batches, prefetched
from kgplatform.jobs.context import Context
from kgplatform.jobs.parsing import Section, parse, sections_of
from kgplatform.loaders.documents import count_characters, read_documents
from kgplatform.loaders.files import STDIN, Source, sources
from kgplatform.loaders.tables import estimate_rows
from kgplatform.loaders.triples import read_aliases, read_triples
from kgplatform.store import documents, projection
from kgplatform.store.unfinished import loading

BATCH_SENTENCES = 12_000
_BATCH_SECONDS = 30  # of parsing, which is all that an interruption can cost
_LOOKUP_DOCUMENTS = 200


@dataclass
class Ingested:
    """What an ingest read, and what it stored. Records are documents, or rows of triples."""

    read: int = 0
    unchanged: int = 0  # documents that were stored already
    replaced: int = 0  # stored documents of which this is another version
    sentences: int = 0
    mentions: int = 0
    skipped: Skipped = field(default_factory=Skipped)  # records, and their dates
    left_out: Skipped = field(default_factory=Skipped)  # what is not prose, within documents


def ingest_text(
    context: Context, paths: Sequence[str | Path], reading: Reading, pipeline: str, aliases: str | Path | None
) -> Ingested:
    report = Ingested()
    with sources(paths, reading, report.skipped) as files:
        ingest_documents(context, read_documents(files), pipeline, aliases, report, count_characters(files), paths)
    return report


def ingest_documents(
    context: Context,
    found: Iterable[Document],
    pipeline: str,
    aliases: str | Path | None,
    report: Ingested,
    characters: int | None = None,
    paths: Sequence[str | Path] = (),
) -> None:
    """`characters` is the total for the bar, and `paths` are what `status` names until the ingest is complete."""
    with (
        _storing(context, paths, aliases, report) as write,
        context.progress.step("Parsing", characters, "characters") as advance,
    ):
        todo = _unstored(context, iter(found), pipeline, report, advance)
        write(parse(context, todo, pipeline, report.left_out, advance))


def ingest_triples(
    context: Context, paths: Sequence[str | Path], reading: Reading, aliases: str | Path | None
) -> Ingested:
    report = Ingested()
    with (
        sources(paths, reading, report.skipped) as files,
        _storing(context, paths, aliases, report) as write,
        context.progress.step("Loading triples", sum(map(estimate_rows, files)), "rows") as advance,
    ):
        write(part for file in files for part in _triple_parts(context, file, report, advance))
    return report


def remove(context: Context, ids: Sequence[str]) -> list[str]:
    """Retract documents, each named by its id or the path of its file. If one is unknown, none is removed."""
    with context.writing() as store:
        paths = {id_: str(Path(id_).resolve()) for id_ in ids}
        stored = documents.stored_documents(store, [*ids, *paths.values()])
        if unknown := [id_ for id_ in ids if id_ not in stored and paths[id_] not in stored]:
            projection.settle(store)  # this may be a second try at a removal that was interrupted
            raise InputError(f"No document has the id {', '.join(unknown)}. Nothing was removed.")
        found = list(dict.fromkeys(id_ if id_ in stored else paths[id_] for id_ in ids))
        with context.progress.step("Removing", sum(stored[id_].sentences for id_ in found), "sentences") as advance:
            documents.delete_documents(store, found, advance)
        projection.settle(store, context.progress)
    return found


@contextmanager
def _storing(
    context: Context, paths: Sequence[str | Path], aliases: str | Path | None, report: Ingested
) -> Iterator[Callable[[Iterator[Part]], None]]:
    """Yield a function that stores parts. When the block ends, entities and facts are brought up to date."""
    with context.writing() as store, loading(store, paths) as begin, rare_collection():
        if aliases:
            with sources([aliases], Reading(), report.skipped) as files:
                projection.set_aliases(store, [row for file in files for row in read_aliases(file)])
        resolver = projection.stored_resolver(store)

        def write(parts: Iterator[Part]) -> None:
            for batch in _batches(parts, report):
                begin()
                documents.write_parts(store, batch, resolver)

        try:
            yield write
        except InputError:
            projection.settle(store, context.progress)  # what was stored before the bad file is kept, and is made whole
            raise
        projection.settle(store, context.progress)
    if not report.read:
        raise InputError(f"Nothing could be read: {report.skipped.summary()}.")


def _batches(parts: Iterator[Part], report: Ingested) -> Iterator[list[Part]]:
    batch: list[Part] = []
    size, started = 0, time.monotonic()
    for part in parts:
        sentences = [s._replace(mentions=[m for m in s.mentions if m.resolved]) for s in part.sentences]
        batch.append(part._replace(sentences=sentences))
        report.sentences += len(sentences)
        report.mentions += sum(len(sentence.mentions) for sentence in sentences)
        size += len(sentences) + 1
        if size >= BATCH_SENTENCES or time.monotonic() - started > _BATCH_SECONDS:
            yield batch
            batch, size, started = [], 0, time.monotonic()
    if batch:
        yield batch


def _unstored(
    context: Context, found: Iterator[Document], pipeline: str, report: Ingested, advance: Advance
) -> Iterator[Section]:
    """The sections that the store lacks, so that nothing stored is parsed again."""
    while group := [sections_of(document, pipeline) for document in _some(found)]:
        report.read += len(group)
        stored = documents.stored_documents(context.store, (sections[0][0].document.id for sections in group))
        for sections in group:
            head = sections[0][0]
            state = stored.get(head.document.id)
            done = state.parts if state and state.digest == head.digest else 0
            report.unchanged += done == len(sections)
            report.replaced += bool(state and not done)
            advance(sum(len(text) for _, text in sections[:done]))
            yield from sections[done:]


def _some(found: Iterator[Document]) -> Iterator[Document]:
    size = 0
    for document in islice(found, _LOOKUP_DOCUMENTS):
        yield document
        if (size := size + len(document.text)) > 2_000_000:
            return


def _triple_parts(context: Context, source: Source, report: Ingested, advance: Advance) -> Iterator[Part]:
    """A file of triples is one document, which a changed file replaces."""
    digest = content_digest(sha256_of(source.path), source.reading)
    document = Document(
        digest if source.name == STDIN else str(source.path.resolve()), "", source=Path(source.name).name
    )
    state = documents.stored_documents(context.store, [document.id]).get(document.id)
    done = state.parts if state and state.digest == digest else 0
    if state and not done:  # read the new version through before the old one is given up
        for _ in read_triples(Source(source.path, source.name, source.reading), lambda: context.lexicon):
            pass
        report.replaced += 1
    rows = read_triples(source, lambda: context.lexicon)
    number = 0
    for sentences, following in pairwise(chain(prefetched(batches(rows, BATCH_SENTENCES)), [[]])):
        report.read += len(sentences)
        if number >= done:
            yield Part(document, digest, number, not following, sentences)
        advance(len(sentences))
        number += 1
    report.unchanged += bool(done) and done == number
