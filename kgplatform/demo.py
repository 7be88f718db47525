"""What the product does, shown on a made-up local paper; and on request the main job, on Reuters."""

from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from kgplatform.answers.ask import ask
from kgplatform.answers.check import check
from kgplatform.answers.records import Answers, Verdict
from kgplatform.build import Built, build_on
from kgplatform.corpus.ingest import Ingested, ingest_documents, ingest_text
from kgplatform.knowledge.ingest import ingest_knowledge, remove_knowledge
from kgplatform.language.questions import GAP
from kgplatform.loaders.resources import TERMS, reuters_folder
from kgplatform.loaders.reuters import read_reuters
from kgplatform.models.hub import model_folder
from kgplatform.runtime.ahead import fetch_ahead
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.home import Home
from kgplatform.runtime.settings import (
    CAREFUL_NLI,
    DEFAULT_JUDGE,
    DEFAULT_NLI,
    DEFAULT_PIPELINE,
    DEFAULT_READER,
    FILLER,
    RANKER,
)
from kgplatform.store.connection import Address

_QUESTIONS = {
    "A question in English": ("Where did Ines Heron study?",),
    "An answer that is only implied": (GAP, "own", "Marlow Foods"),
    "A plan is no deal, and a stake is no ownership": ("Who bought Skerry Ferries?",),
    "Two facts, joined": ("Where was the founder of Lantern Works born?",),
}
_CLAIM = "Gale Bank bought Nordvik Dairies."
_FACT, _TAUGHT = ("zorvatin", "IsA", "antibiotic"), (GAP, "recall", "an antibiotic")
_OF_REUTERS = [("acquire", "buy"), ("buy", "own"), ("be unit of", "be part of")]  # a stated relation, and one to ask


class Shown(NamedTuple):
    point: str
    asked: tuple[str, ...]  # the arguments of `ask` or of `check`
    result: Answers | Verdict


@dataclass
class Demo:
    home: Path
    shown: list[Shown] = field(default_factory=list)
    built: Built | None = None  # on Reuters
    terms: dict[str, str] = field(default_factory=dict)


def demo(parent: Context, articles: int | None = None, full: bool = False) -> Demo:
    """Ask a few questions of a few short texts, in a home of its own: the folder `demo` of this one.

    With `full`, or a number of `articles`, then build on Reuters and ask that.
    """
    if Address.from_environment():
        raise InputError("The demo runs on a server of its own. Unset KGP_NEO4J_URI.")
    with closing(Context(Home(parent.home.folder("demo")), parent.progress, parent.ray_address)) as context:
        fetch_ahead(
            *(
                partial(model_folder, name)
                for name in (DEFAULT_READER, DEFAULT_JUDGE, FILLER, DEFAULT_NLI, RANKER, CAREFUL_NLI)
            )
        )
        ingest_text(context, str(files("kgplatform.examples") / "gazette.jsonl"), replace=True, sync=True)
        found = Demo(
            context.home.path,
            tour(context),
            terms={n: t for n, t in TERMS.items() if full or articles or "Reuters" not in n},
        )
        if full or articles:
            found.built = _build_on_reuters(context, articles)
            found.shown += _of_reuters(context)
    return found


def tour(context: Context) -> list[Shown]:
    remove_knowledge(context, [_FACT])  # which an earlier demo has left
    shown = [Shown(point, asked, _ask(context, *asked)) for point, asked in _QUESTIONS.items()]
    shown.append(Shown("A claim", (_CLAIM,), check(context, _CLAIM)))
    shown.append(Shown("A word that no model knows", _TAUGHT, _ask(context, *_TAUGHT)))
    ingest_knowledge(context, [_FACT])
    return [*shown, Shown(f"The same, once the row `{' '.join(_FACT)}` is stored", _TAUGHT, _ask(context, *_TAUGHT))]


def _ask(context: Context, first: str, relation: str | None = None, object_: str | None = None) -> Answers:
    return ask(context, first, relation, object_)


def _build_on_reuters(context: Context, articles: int | None) -> Built:
    def ingest() -> Ingested:
        report, found = Ingested(), list(islice(read_reuters(reuters_folder(context.progress)), articles))
        ingest_documents(context, found, DEFAULT_PIPELINE, None, report, characters=sum(len(d.text) for d in found))
        return report

    return build_on(context, ingest, "cpu", {})


def _of_reuters(context: Context) -> list[Shown]:
    """Questions about the organizations that most often stand in a relation."""
    shown = []
    for stated, relation in _OF_REUTERS:
        for name in context.store.value("answers.busiest", relation=stated):
            if (found := ask(context, name, relation, GAP, 3)).rows:
                shown.append(Shown("From Reuters", (name, relation, GAP), Answers(found.rows[-4:])))
                break
    return shown
