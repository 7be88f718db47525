"""Extraction on every core, or on a cluster: documents in, their parts out, in order and with little held in memory."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from functools import cache, partial
from itertools import chain, islice, tee
from pathlib import Path
from typing import Any, NamedTuple

from loky import cpu_count, get_reusable_executor

from kgplatform.corpus.records import Block, Document, Part
from kgplatform.loaders.lexicon import lexicon_file, read_lexicon
from kgplatform.loaders.resources import spacy_pipeline
from kgplatform.models.corpus.extractor import Excerpt, Extraction, Extractor
from kgplatform.models.corpus.prose import sections
from kgplatform.models.corpus.times import Day
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import KgpError
from kgplatform.runtime.ids import content_digest
from kgplatform.runtime.progress import Advance, Progress
from kgplatform.runtime.reading import Skipped
from kgplatform.runtime.settings import RULES
from kgplatform.runtime.startup import settle_down, without
from kgplatform.runtime.streams import ahead
from kgplatform.runtime.workers import Workers

_TASK_CHARACTERS = 100_000
_MAX_WORKERS = 16  # one writer cannot keep up with more
_IDLE_SECONDS = 30
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Section(NamedTuple):
    part: Part  # with no sentences yet
    text: Excerpt

    @property
    def size(self) -> int:
        return sum(len(block.text) for block in self.text.blocks)


def digest_of(document: Document, pipeline: str) -> str:
    """Of a document and of how it is read. A stored one with the same digest is not parsed again."""
    about = (document.title, document.source, document.date, document.precision, document.columns)
    return content_digest(document.text, *about, *(block.setting for block in document.blocks), pipeline, RULES)


def first_digest(document: Document, pipeline: str) -> str:
    """What format 1 stored for it, which tells whether a document with no origin came from this record."""
    date = None if document.precision else document.date
    return content_digest(document.text, document.title, document.source, date, pipeline, 1)


def sections_of(document: Document, pipeline: str, stored: bool = False) -> list[Section]:
    """With `stored`, its blocks are sentences, and each is to stay one."""
    groups, digest = (
        sections(document.blocks or [Block(document.text)] * (not stored), stored),
        digest_of(document, pipeline),
    )
    header, day = (
        document._replace(text="", blocks=()),
        Day(document.date, document.precision) if document.date else None,
    )
    return [
        Section(
            Part(header, digest, i, i == len(groups) - 1, [], RULES),
            Excerpt(blocks, document.title, day, stored, document.id),
        )
        for i, blocks in enumerate(groups)
    ]


def parse(
    context: Context, todo: Iterable[Section], pipeline: str, left_out: Skipped, advance: Advance
) -> Iterator[Part]:
    """Each section's part, with its sentences. What is not prose is counted in `left_out`; characters, by `advance`."""
    tasks = _tasks(todo)
    first = list(islice(tasks, min(cpu_count(), _MAX_WORKERS)))
    if not first:
        return
    _resources(pipeline, context.progress)  # fetched here, with progress, so that local workers find them
    workers = context.workers if context.ray_address else _Cores(len(first))
    given, sent = tee(chain(first, tasks))
    texts = ([text for _, text in task] for task in sent)
    for extractions, task in zip(
        workers.map(partial(_extract, pipeline, not context.ray_address), texts), given, strict=True
    ):
        for section, extraction in zip(task, extractions, strict=True):
            part = section.part
            advance(section.size)
            for reason, count in extraction.left_out.items():
                left_out.add(reason, part.document.place, count)
            yield part._replace(sentences=extraction.sentences)


class _Cores(Workers):
    """Processes on this machine, with one thread each."""

    def __init__(self, count: int) -> None:
        self.count = _Cores.count = max(count, _Cores.count)  # a pool that shrank would stall its other users

    def map(self, work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        pool = get_reusable_executor(
            self.count, timeout=_IDLE_SECONDS, env=_ONE_THREAD, initializer=_serve, initargs=(os.getpid(),)
        )
        waiting: set[Future[Any]] = set()

        def submit(item: Any) -> Future[Any]:
            future: Future[Any] = pool.submit(work, item)
            waiting.add(future)
            return future

        try:
            # So far ahead that the workers stay busy while a batch is written
            for future in ahead(map(submit, items), 8 * self.count):
                yield future.result()
                waiting.remove(future)
        except BrokenExecutor as error:
            raise KgpError("A parsing process died, perhaps for lack of memory. Run again to resume.") from error
        except KeyboardInterrupt:
            pool.shutdown(wait=False, kill_workers=True)
            raise
        finally:  # the pool itself may be serving another thread
            for future in waiting:
                future.cancel()


def _serve(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends when that is killed, even while it waits on a full pipe."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _tasks(todo: Iterable[Section]) -> Iterator[list[Section]]:
    task, size = [], 0
    for section in todo:
        task.append(section)
        if (size := size + section.size) >= _TASK_CHARACTERS:
            yield task
            task, size = [], 0
    if task:
        yield task


def _resources(pipeline: str, progress: Progress) -> tuple[str, Path]:
    return spacy_pipeline(pipeline, progress), lexicon_file(progress)


def _extract(pipeline: str, only_parses: bool, texts: list[Excerpt]) -> list[Extraction]:
    return _extractor(pipeline, only_parses).extract(texts)


@cache
def _extractor(name: str, only_parses: bool) -> Extractor:
    """Runs once in each worker. One of a cluster may go on to encode, and so keeps torch within reach."""
    pipeline, lexicon = _resources(name, Progress())
    config = Path(pipeline, "config.cfg")
    needless = only_parses and config.is_file() and "transformer" not in config.read_text("utf-8")
    with without(*["torch"] * needless):
        extractor = Extractor(pipeline, read_lexicon(lexicon))
    settle_down()
    return extractor
