"""Loading text and triples."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain, islice, pairwise
from pathlib import Path

from kgplatform.corpus.origins import Changes, Policy, Record, Survey, reconcile
from kgplatform.corpus.parsing import Section, first_digest, parse, sections_of
from kgplatform.corpus.records import Document, Part
from kgplatform.corpus.removal import forget
from kgplatform.loaders.documents import read_documents
from kgplatform.loaders.files import Source, sources
from kgplatform.loaders.lexicon import lexicon_file
from kgplatform.loaders.resources import spacy_pipeline
from kgplatform.loaders.tables import estimate_rows
from kgplatform.loaders.triples import READER, read_aliases, read_triples
from kgplatform.runtime.ahead import fetch_ahead
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.files import sha256_of, storable
from kgplatform.runtime.ids import content_digest, content_id
from kgplatform.runtime.memory import rare_collection
from kgplatform.runtime.progress import Advance, Progress
from kgplatform.runtime.reading import READING, Data, Reading, Skipped
from kgplatform.runtime.settings import DEFAULT_PIPELINE
from kgplatform.runtime.streams import batches, prefetched
from kgplatform.runtime.tabular import Tabular
from kgplatform.store import documents, projection
from kgplatform.store.naming import stored_resolver
from kgplatform.store.origins import delete_origins, write_origins
from kgplatform.store.unfinished import loading

BATCH_SENTENCES = 12_000
_TRIPLE = ("subject", "relation", "object")
_BATCH_SECONDS = 30  # of parsing, which is all that an interruption can cost
_LOOKUP_DOCUMENTS = 200


@dataclass
class Ingested(Tabular):
    """What an ingest read, and what it stored. Records are documents, or rows of triples."""

    read: int = 0
    unchanged: int = 0  # documents that were stored already
    replaced: int = 0  # stored documents of which this is another version
    removed: int = 0  # documents that their files had lost
    kept: int = 0  # such documents that stay
    sentences: int = 0
    mentions: int = 0
    skipped: Skipped = field(default_factory=Skipped)  # records, and their dates
    left_out: Skipped = field(default_factory=Skipped)  # what is not prose, within documents


def ingest_text(
    context: Context,
    *paths: Data,
    reading: Reading = READING,
    pipeline: str | None = None,
    aliases: Data | None = None,
    sync: bool = False,
    keep: bool = False,
    replace: bool = False,
    prefix_ids: bool = False,
) -> Ingested:
    """Add documents, or replace those that the same file gave with other text. A repeat changes nothing.

    Documents that a file or folder has lost need `sync`, which removes them, or `keep`. An id that another file
    holds with other text needs `replace`, or `prefix_ids`, which keeps both. `pipeline` is by default the last one.
    In place of a path, give a data frame, or a list of texts or of mappings with `text`.
    """
    policy = Policy(sync, keep, replace)
    report, sizes = Ingested(), dict[str, int]()
    columns = [reading.text_column]
    if not context.has_store:  # while Neo4j is fetched and started
        fetch_ahead(
            partial(lexicon_file, Progress()), partial(spacy_pipeline, pipeline or DEFAULT_PIPELINE, Progress())
        )
    with sources(paths, reading, report.skipped, context.progress, columns) as files, context.writing() as store:
        chosen = pipeline or store.value("store.marker").get("pipeline", DEFAULT_PIPELINE)

        def records(source: Source) -> Iterator[Record]:
            for document in read_documents([source], prefix_ids):
                sizes[document.id] = len(document.text)
                yield Record(document.id, content_id(document.text), first_digest(document, chosen))

        changes = _placed(context, Survey.of("text", files, records), policy)
        found = read_documents(files[::-1] if changes.contested else files, prefix_ids)  # of which the first counts
        ingest_documents(context, found, chosen, aliases, report, sum(sizes.values()), paths, changes)
        store.value("store.pipeline", pipeline=chosen)
    return report


def ingest_documents(
    context: Context,
    found: Iterable[Document],
    pipeline: str,
    aliases: Data | None,
    report: Ingested,
    characters: int | None = None,
    paths: Sequence[Data] = (),
    changes: Changes | None = None,
) -> None:
    """`characters` is the total for the bar, and `paths` are what `status` names until the ingest is complete."""
    with (
        _storing(context, paths, aliases, changes or Changes(), report) as write,
        context.progress.step("Parsing", characters, "characters") as advance,
    ):
        todo = _unstored(context, iter(found), pipeline, report, advance)
        write(parse(context, todo, pipeline, report.left_out, advance))


def ingest_triples(
    context: Context,
    *paths: Data,
    reading: Reading = READING,
    aliases: Data | None = None,
    sync: bool = False,
    keep: bool = False,
) -> Ingested:
    """Add tables of subject, relation and object, or parsed NewsSpike. Each file is one document.

    In place of a path, give a data frame, or a list of triples or of mappings.
    """
    report, policy = Ingested(), Policy(sync, keep)
    with sources(paths, reading, report.skipped, context.progress, _TRIPLE) as files, context.writing():
        survey = Survey.of("triples", files, lambda source: [_triples_record(source)])
        with (
            _storing(context, paths, aliases, _placed(context, survey, policy), report) as write,
            context.progress.step("Loading triples", sum(map(estimate_rows, files)), "rows") as advance,
        ):
            write(part for file in files for part in _triple_parts(context, file, report, advance))
    return report


def _placed(context: Context, survey: Survey, policy: Policy) -> Changes:
    with context.progress.step("Comparing with the store"), rare_collection():
        return reconcile(context.store, survey, policy)


@contextmanager
def _storing(
    context: Context, paths: Sequence[Data], aliases: Data | None, changes: Changes, report: Ingested
) -> Iterator[Callable[[Iterator[Part]], None]]:
    """Yield a function that stores parts. When the block ends, entities and facts are brought up to date."""
    with context.writing() as store, loading(store, paths) as begin, rare_collection():
        if aliases is not None:
            with sources([aliases], Reading(), report.skipped, columns=("name", "alias", "type")) as files:
                projection.set_aliases(store, [row for file in files for row in read_aliases(file)])
        resolver = stored_resolver(store)

        @cache
        def place() -> None:
            """Not before there is something to store, so that a command that fails at once has changed nothing."""
            write_origins(store, changes.written.values())
            delete_origins(store, changes.dropped)

        def write(parts: Iterator[Part]) -> None:
            for batch in in_batches(parts, report):
                begin()
                place()
                documents.write_parts(store, batch, resolver)

        try:
            yield write
        except InputError:
            projection.settle(store, context.progress)  # what was stored before the bad file is kept, and is made whole
            raise
        if report.read:
            place()
            report.removed, report.kept = len(forget(context, changes.lost)) if changes.lost else 0, changes.kept
        projection.settle(store, context.progress)
    if not report.read:
        raise InputError(f"Nothing could be read: {report.skipped.summary()}.")
    for note in changes.notes:
        context.progress.warn(note)


def in_batches(parts: Iterator[Part], report: Ingested) -> Iterator[list[Part]]:
    """With only the mentions that are to be stored, which are counted."""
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
        stored = documents.stored_documents(context.store, (first.part.document.id for first, *_ in group))
        for sections in group:
            head = sections[0].part
            state = stored.get(head.document.id)
            done = state.parts if state and state.digest == head.digest else 0
            report.unchanged += done == len(sections)
            report.replaced += bool(state and not done)
            advance(sum(section.size for section in sections[:done]))
            yield from sections[done:]


def _some(found: Iterator[Document]) -> Iterator[Document]:
    size = 0
    for document in islice(found, _LOOKUP_DOCUMENTS):
        yield document
        if (size := size + len(document.text)) > 2_000_000:
            return


def _triples_record(source: Source) -> Record:
    """A file of triples is one document, which a changed file replaces."""
    content = content_digest(sha256_of(source.path), source.reading)
    id_ = content if source.is_stream else storable(source.path.resolve())
    return Record(id_, content_id(content), content_digest(content, READER))


def _triple_parts(context: Context, source: Source, report: Ingested, advance: Advance) -> Iterator[Part]:
    id_, _, digest = _triples_record(source)
    document = Document(id_, "", source=storable(Path(Path(source.name).name)))
    state = documents.stored_documents(context.store, [document.id]).get(document.id)
    done = state.parts if state and state.digest == digest else 0
    if state and not done:  # read the new version through before the old one is given up
        for _ in read_triples(source.quietly(), lambda: context.lexicon):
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
