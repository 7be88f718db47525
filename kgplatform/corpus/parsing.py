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

from kgplatform.corpus.records import Document, Part
from kgplatform.loaders.lexicon import lexicon_file, read_lexicon
from kgplatform.loaders.resources import spacy_pipeline
from kgplatform.models.corpus.extractor import RULES, Extraction, Extractor
from kgplatform.models.corpus.prose import sections
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import KgpError
from kgplatform.runtime.ids import content_digest
from kgplatform.runtime.progress import Advance, Progress
from kgplatform.runtime.reading import Skipped
from kgplatform.runtime.startup import settle_down, without
from kgplatform.runtime.streams import ahead
from kgplatform.runtime.workers import Workers

_TASK_CHARACTERS = 100_000
_MAX_WORKERS = 16  # one writer cannot keep up with more
_IDLE_SECONDS = 30
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Section(NamedTuple):
    part: Part  # with no sentences yet
    text: str


def digest_of(document: Document, pipeline: str) -> str:
    """Of a document and of how it is read. A stored one with the same digest is not parsed again."""
    return content_digest(document.text, document.title, document.source, document.date, pipeline, RULES)


def sections_of(document: Document, pipeline: str) -> list[Section]:
    texts, digest = sections(document.text), digest_of(document, pipeline)
    header = document._replace(text="")
    return [Section(Part(header, digest, i, i == len(texts) - 1, []), text) for i, text in enumerate(texts)]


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
        for (part, text), extraction in zip(task, extractions, strict=True):
            advance(len(text))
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
        if (size := size + len(section.text)) >= _TASK_CHARACTERS:
            yield task
            task, size = [], 0
    if task:
        yield task


def _resources(pipeline: str, progress: Progress) -> tuple[str, Path]:
    return spacy_pipeline(pipeline, progress), lexicon_file(progress)


def _extract(pipeline: str, only_parses: bool, texts: list[str]) -> list[Extraction]:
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
