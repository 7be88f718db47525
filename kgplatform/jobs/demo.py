"""The main job on Reuters, with questions drawn from the graph that it gives."""

from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from kgplatform.core.errors import InputError
from kgplatform.core.home import Home
from kgplatform.core.settings import DEFAULT_NLI, DEFAULT_PIPELINE
from kgplatform.jobs.ask import UNKNOWN, Answer, ask
from kgplatform.jobs.build import Built, build
from kgplatform.jobs.context import Context
from kgplatform.jobs.ingest import Ingested, ingest_documents
from kgplatform.loaders.resources import TERMS, nltk_data
from kgplatform.loaders.reuters import read_reuters
from kgplatform.store.connection import Address

_QUESTIONS = [("acquire", "buy"), ("buy", "own"), ("be unit of", "be part of")]  # a stated relation, and one to ask


@dataclass(frozen=True)
class Demo:
    home: Path
    terms: dict[str, str]
    built: Built
    answers: dict[tuple[str, str, str], list[Answer]]


def demo(parent: Context, articles: int | None) -> Demo:
    """The demo has a home and a server of its own, so that its articles never mix with the user's."""
    if Address.from_environment():
        raise InputError("The demo runs on a server of its own. Unset KGP_NEO4J_URI.")
    with closing(Context(Home(parent.home.folder("demo")), parent.progress)) as context:
        return _demo(context, articles)


def _demo(context: Context, articles: int | None) -> Demo:
    def ingest() -> Ingested:
        report, found = Ingested(), read_reuters(nltk_data(context.progress) / "corpora" / "reuters")
        ingest_documents(context, islice(found, articles), DEFAULT_PIPELINE, None, report)
        return report

    built = build(context, ingest, "cpu", {})
    answers = {}
    for stated, asked in _QUESTIONS:
        for name in context.store.value("answers.busiest", relation=stated):
            if rows := ask(context, name, asked, UNKNOWN, 3, DEFAULT_NLI).rows:
                answers[name, asked, UNKNOWN] = rows[-4:]
                break
    return Demo(context.home.path, TERMS, built, answers)
