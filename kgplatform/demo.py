"""The main job on Reuters, with questions drawn from the graph that it gives; and then a taught fact."""

from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from kgplatform.answers.ask import UNKNOWN, Answer, ask
from kgplatform.build import Built, build_on
from kgplatform.corpus.ingest import Ingested, ingest_documents
from kgplatform.knowledge.ingest import ingest_knowledge, ingest_wordnet, remove_knowledge
from kgplatform.knowledge.nli import Inference, nli_pairs
from kgplatform.knowledge.train_nli import train_nli
from kgplatform.loaders.resources import TERMS, nltk_data
from kgplatform.loaders.reuters import read_reuters
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.runtime.home import Home
from kgplatform.runtime.settings import DEFAULT_PIPELINE
from kgplatform.store.connection import Address
from kgplatform.store.runs import current_run

_QUESTIONS = [("acquire", "buy"), ("buy", "own"), ("be unit of", "be part of")]  # a stated relation, and one to ask
_FACT = ("zorvatin", "IsA", "statin")
_PAIRS = [
    ("The company sells zorvatin.", "The company sells a medicine."),
    ("The company sells a medicine.", "The company sells zorvatin."),
    ("The company does not sell zorvatin.", "The company does not sell any statins."),
]
_EXAMPLES = 2_000  # enough for these pairs, in under half of the default's time


@dataclass(frozen=True)
class Demo:
    home: Path
    terms: dict[str, str]
    built: Built
    answers: dict[tuple[str, str, str], list[Answer]]
    fact: tuple[str, str, str]
    taught: list[tuple[Inference, Inference]]  # answers before the fact is stored, and after


def demo(parent: Context, articles: int | None = None) -> Demo:
    """Build on Reuters and ask a few questions, in a home of its own: the folder `demo` of this one."""
    if Address.from_environment():
        raise InputError("The demo runs on a server of its own. Unset KGP_NEO4J_URI.")
    with closing(Context(Home(parent.home.folder("demo")), parent.progress, parent.ray_address)) as context:
        return _demo(context, articles)


def _demo(context: Context, articles: int | None) -> Demo:
    def ingest() -> Ingested:
        report, folder = Ingested(), nltk_data(context.progress) / "corpora" / "reuters"
        found = list(islice(read_reuters(folder), articles))
        ingest_documents(context, found, DEFAULT_PIPELINE, None, report, characters=sum(len(d.text) for d in found))
        return report

    built = build_on(context, ingest, "cpu", {})
    answers = {}
    for stated, asked in _QUESTIONS:
        for name in context.store.value("answers.busiest", relation=stated):
            if rows := ask(context, name, asked, UNKNOWN, 3).rows:
                answers[name, asked, UNKNOWN] = rows[-4:]
                break
    return Demo(context.home.path, TERMS, built, answers, _FACT, teach(context))


def teach(context: Context) -> list[tuple[Inference, Inference]]:
    """Load WordNet and train, unless an earlier demo has; then store one row, and train no more."""
    if not current_run(context.store, "nli"):
        ingest_wordnet(context)
        train_nli(context, examples=_EXAMPLES)
    with TemporaryDirectory() as folder:
        (table := Path(folder, "fact.csv")).write_text(f"head,relation,tail\n{','.join(_FACT)}\n")
        remove_knowledge(context, table)
        before = list(nli_pairs(context, _PAIRS))
        ingest_knowledge(context, table)
    return list(zip(before, nli_pairs(context, _PAIRS), strict=True))
