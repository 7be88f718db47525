"""The public Python API. It does all that the `kgp` command does, returns records, and never prints.

Each method is a subject's function, which takes the open project first. Its module is imported when the method is first
used, so that a program pays only for the libraries that it needs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from types import MethodType
from typing import TYPE_CHECKING, Any, Concatenate, Self, cast

from kgplatform.runtime.context import Context
from kgplatform.runtime.home import Home
from kgplatform.runtime.progress import Progress
from kgplatform.runtime.reading import Place
from kgplatform.store.saved import saved_queries


@dataclass(frozen=True)
class _Name:
    """Stands for the package at run time, and only spells out the attribute that is asked of it."""

    dotted: str

    def __getattr__(self, name: str) -> _Name:
        return _Name(f"{self.dotted}.{name}")


if TYPE_CHECKING:
    import kgplatform.answers.ask
    import kgplatform.answers.check
    import kgplatform.answers.evaluation
    import kgplatform.answers.join
    import kgplatform.answers.predict
    import kgplatform.answers.search
    import kgplatform.build
    import kgplatform.corpus.corrections
    import kgplatform.corpus.evaluation
    import kgplatform.corpus.extract
    import kgplatform.corpus.ingest
    import kgplatform.corpus.removal
    import kgplatform.corpus.reread
    import kgplatform.demo
    import kgplatform.entailment.entails
    import kgplatform.entailment.evaluation
    import kgplatform.entailment.graphs
    import kgplatform.entailment.show_graph
    import kgplatform.entailment.sim_files
    import kgplatform.knowledge.evaluation
    import kgplatform.knowledge.experiments
    import kgplatform.knowledge.fetch
    import kgplatform.knowledge.ingest
    import kgplatform.knowledge.lookup
    import kgplatform.knowledge.nli
    import kgplatform.knowledge.train_knowledge
    import kgplatform.knowledge.train_nli
    import kgplatform.links.evaluation
    import kgplatform.links.training
    import kgplatform.operations.backup
    import kgplatform.operations.export
    import kgplatform.operations.frames
    import kgplatform.operations.networks
    import kgplatform.operations.query
    import kgplatform.operations.server
    import kgplatform.operations.status
else:
    kgplatform = _Name("kgplatform")


class _Method[**Arguments, Result]:
    def __init__(self, function: Callable[Concatenate[Context, Arguments], Result]) -> None:
        self._name = ":".join(cast("_Name", function).dotted.rsplit(".", 1))

    def __get__(self, platform: Platform | None, owner: Any = None) -> Callable[Arguments, Result]:
        function = resolve_name(self._name)
        return function if platform is None else MethodType(function, platform._context)


class Platform:
    """One project: its database, models and runs. The database is opened, or started, when it is first needed."""

    def __init__(
        self, home: Place | None = None, progress: Progress | None = None, ray_address: str | None = None
    ) -> None:
        self._context = Context(Home.at(home), progress or Progress(), ray_address)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def home(self) -> Path:
        return self._context.home.path

    def close(self) -> None:
        """Close the connection. The server stays up until `stop`."""
        self._context.close()

    build = _Method(kgplatform.build.build)
    demo = _Method(kgplatform.demo.demo)
    ingest_text = _Method(kgplatform.corpus.ingest.ingest_text)
    ingest_triples = _Method(kgplatform.corpus.ingest.ingest_triples)
    remove = _Method(kgplatform.corpus.removal.remove)
    reread = _Method(kgplatform.corpus.reread.reread)
    reject = _Method(kgplatform.corpus.corrections.reject)
    merge = _Method(kgplatform.corpus.corrections.merge)
    split = _Method(kgplatform.corpus.corrections.split)
    corrections = _Method(kgplatform.corpus.corrections.corrections)
    ingest_corrections = _Method(kgplatform.corpus.corrections.ingest_corrections)
    extract = _Method(kgplatform.corpus.extract.extract)
    evaluate_extraction = _Method(kgplatform.corpus.evaluation.evaluate_extraction)

    ask = _Method(kgplatform.answers.ask.ask)
    ask_questions = _Method(kgplatform.answers.ask.ask_questions)
    join = _Method(kgplatform.answers.join.join)
    check = _Method(kgplatform.answers.check.check)
    check_claims = _Method(kgplatform.answers.check.check_claims)
    evaluate_questions = _Method(kgplatform.answers.evaluation.evaluate_questions)
    evaluate_claims = _Method(kgplatform.answers.evaluation.evaluate_claims)
    search = _Method(kgplatform.answers.search.search)
    predict = _Method(kgplatform.answers.predict.predict)

    train_links = _Method(kgplatform.links.training.train_links)
    train_links_apart = _Method(kgplatform.links.training.train_links_apart)
    load_links = _Method(kgplatform.links.training.load_links)
    evaluate_links = _Method(kgplatform.links.evaluation.evaluate_links)

    build_graphs = _Method(kgplatform.entailment.graphs.build_graphs)
    use_graph = _Method(kgplatform.entailment.graphs.use_graph)
    show_graph = _Method(kgplatform.entailment.show_graph.show_graph)
    entails = _Method(kgplatform.entailment.entails.entails)
    entails_pairs = _Method(kgplatform.entailment.entails.entails_pairs)
    ingest_graph = _Method(kgplatform.entailment.sim_files.ingest_graph)
    export_sim = _Method(kgplatform.entailment.sim_files.export_sim)
    evaluate_entailment = _Method(kgplatform.entailment.evaluation.evaluate_entailment)

    resources = _Method(kgplatform.knowledge.fetch.resources)
    fetch = _Method(kgplatform.knowledge.fetch.fetch)
    ingest_conceptnet = _Method(kgplatform.knowledge.ingest.ingest_conceptnet)
    ingest_ppdb = _Method(kgplatform.knowledge.ingest.ingest_ppdb)
    ingest_wordnet = _Method(kgplatform.knowledge.ingest.ingest_wordnet)
    ingest_knowledge = _Method(kgplatform.knowledge.ingest.ingest_knowledge)
    remove_knowledge = _Method(kgplatform.knowledge.ingest.remove_knowledge)
    read_pairs = _Method(kgplatform.knowledge.lookup.read_pairs)
    look_up = _Method(kgplatform.knowledge.lookup.look_up)
    nli = _Method(kgplatform.knowledge.nli.nli)
    nli_pairs = _Method(kgplatform.knowledge.nli.nli_pairs)
    train_knowledge = _Method(kgplatform.knowledge.train_knowledge.train_knowledge)
    train_nli = _Method(kgplatform.knowledge.train_nli.train_nli)
    evaluate_nli = _Method(kgplatform.knowledge.evaluation.evaluate_nli)
    nli_experiments = _Method(kgplatform.knowledge.experiments.nli_experiments)

    status = _Method(kgplatform.operations.status.status)
    query = _Method(kgplatform.operations.query.query)
    frame = _Method(kgplatform.operations.frames.frame)
    query_frame = _Method(kgplatform.operations.frames.query_frame)
    export = _Method(kgplatform.operations.export.export)
    export_mentions = _Method(kgplatform.operations.export.export_mentions)
    export_query = _Method(kgplatform.operations.export.export_query)
    to_networkx = _Method(kgplatform.operations.networks.to_networkx)
    export_graphml = _Method(kgplatform.operations.networks.export_graphml)
    export_triples = _Method(kgplatform.operations.networks.export_triples)
    start = _Method(kgplatform.operations.server.start)
    stop = _Method(kgplatform.operations.server.stop)
    browser = _Method(kgplatform.operations.server.browser)
    py2neo = _Method(kgplatform.operations.server.py2neo)
    backup = _Method(kgplatform.operations.backup.backup)
    restore = _Method(kgplatform.operations.backup.restore)
    compact = _Method(kgplatform.operations.backup.compact)
    saved_queries = staticmethod(saved_queries)
