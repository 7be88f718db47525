"""Extraction on every core: documents in, their parts out, in order and with little held in memory."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from functools import cache
from itertools import chain, islice
from pathlib import Path

import psutil
from loky import cpu_count, get_reusable_executor

from kgplatform.core.errors import KgpError
from kgplatform.core.ids import content_digest
from kgplatform.core.progress import Advance, Progress
from kgplatform.core.records import Document, Part, Skipped
from kgplatform.loaders.lexicon import lexicon_file, read_lexicon
from kgplatform.loaders.resources import spacy_pipeline
from kgplatform.models.extraction.extractor import RULES, Extraction, Extractor
from kgplatform.models.extraction.prose import sections

_TASK_CHARACTERS = 100_000
_MAX_WORKERS = 16  # one writer cannot keep up with more
_IDLE_SECONDS = 30
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")

Section = tuple[Part, str]  # a part with no sentences yet, and its text


def sections_of(document: Document, pipeline: str) -> list[Section]:
    texts = sections(document.text)
    digest = content_digest(document.text, document.title, document.source, document.date, pipeline, RULES)
    header = document._replace(text="")
    return [(Part(header, digest, i, i == len(texts) - 1, []), text) for i, text in enumerate(texts)]


def parse(
    todo: Iterable[Section], pipeline: str, left_out: Skipped, progress: Progress, advance: Advance
) -> Iterator[Part]:
    """Each section's part, with its sentences. What is not prose is counted in `left_out`; characters, by `advance`."""
    tasks = _tasks(todo)
    first = list(islice(tasks, min(cpu_count(), _MAX_WORKERS)))
    if not first:
        return
    resources = (spacy_pipeline(pipeline, progress), lexicon_file(progress))
    pool = get_reusable_executor(
        len(first), timeout=_IDLE_SECONDS, env=_ONE_THREAD, initializer=_serve, initargs=(os.getpid(),)
    )
    running: deque[tuple[list[Section], Future[list[Extraction]]]] = deque()
    try:
        for task in chain(first, tasks):
            running.append((task, pool.submit(_extract, [text for _, text in task], *resources)))
            if len(running) > 8 * len(first):  # enough to keep the workers busy while a batch is written
                yield from _finished(*running.popleft(), left_out, advance)
        while running:
            yield from _finished(*running.popleft(), left_out, advance)
    except BrokenExecutor as error:
        raise KgpError("A parsing process died, perhaps for lack of memory. Run again to resume.") from error
    finally:
        if running:
            pool.shutdown(wait=False, kill_workers=True)


def _tasks(todo: Iterable[Section]) -> Iterator[list[Section]]:
    task, size = [], 0
    for section in todo:
        task.append(section)
        if (size := size + len(section[1])) >= _TASK_CHARACTERS:
            yield task
            task, size = [], 0
    if task:
        yield task


def _finished(
    task: list[Section], future: Future[list[Extraction]], left_out: Skipped, advance: Advance
) -> Iterator[Part]:
    for (part, text), extraction in zip(task, future.result(), strict=True):
        advance(len(text))
        for reason, count in extraction.left_out.items():
            left_out.add(reason, part.document.place, count)
        yield part._replace(sentences=extraction.sentences)


def _serve(parent: int) -> None:
    """Ctrl-C is for the main process, which ends its workers. If it is killed, they end themselves."""

    def follow() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


def _extract(texts: list[str], pipeline: str, lexicon: Path) -> list[Extraction]:
    return _extractor(pipeline, lexicon).extract(texts)


@cache
def _extractor(pipeline: str, lexicon: Path) -> Extractor:
    """Runs once in each worker."""
    config = Path(pipeline, "config.cfg")
    if config.is_file() and "transformer" not in config.read_text("utf-8"):
        sys.modules.setdefault("torch", None)  # type: ignore[arg-type]  # spaCy would load it unused: 3 s and 400 MB
    extractor = Extractor(pipeline, read_lexicon(lexicon))
    gc.freeze()
    gc.set_threshold(50_000)
    return extractor
