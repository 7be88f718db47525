"""Building entailment graphs."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any
from uuid import uuid4

from kgplatform.entailment import judges
from kgplatform.entailment.graph_runs import GraphScores, keep, told_if_unused
from kgplatform.entailment.graph_scores import global_scores, local_scores, model_of
from kgplatform.entailment.records import Entailment
from kgplatform.entailment.settings import GraphSettings
from kgplatform.models.entailment.edges import best_edges
from kgplatform.models.entailment.graph import Graph
from kgplatform.models.entailment.proposals import Proposer
from kgplatform.models.entailment.rescoring import Rescorer
from kgplatform.models.entailment.scorer import PATH
from kgplatform.models.entailment.vocabulary import Vocabulary
from kgplatform.models.pretrained import fingerprint
from kgplatform.runtime.context import Context
from kgplatform.runtime.files import sha256_of
from kgplatform.runtime.settings import DEFAULT_ENCODER
from kgplatform.store import edges
from kgplatform.store.entailments import graph_run, read_examples
from kgplatform.store.runs import Run, current_run, recorded, revision


def build_graphs(context: Context, /, **changes: Any) -> Run:
    """Write ENTAILS edges. The settings are those of `GraphSettings`."""
    settings = GraphSettings().changed(changes)
    with context.writing() as store:
        selection = edges.select_pairs(store, settings.match) if settings.match else None
        model = model_of(context, settings.method)
        parents = [model.id] if model else []
        run = Run(f"graphs-{uuid4().hex[:12]}", "graphs", settings.method, asdict(settings), revision(store), parents)
        run.models = (
            [*map(fingerprint, (settings.nli, settings.confirming, DEFAULT_ENCODER)), sha256_of(PATH)[:16]]
            if settings.nli_budget
            else []
        )
        if (same := current_run(store, "graphs", settings.method)) and same.repeats(run):
            context.progress.note("The entailment graphs are up to date.")
            with recorded(store, same):  # which closes an unfinished run of this method
                pass
            return told_if_unused(context, same)
        local = local_scores(context, settings, model, selection.pairs if selection else None)
        scores = GraphScores(local, global_scores(context, settings, local) if settings.scope == "global" else None)
        graph = scores.global_ or local
        run.metrics = {"relations": len(graph.labels.relations)}
        found = _rescored(context, graph, settings) if settings.nli_budget else best_edges(graph, settings.threshold)
        return told_if_unused(context, keep(context, run, scores, found))


def use_graph(context: Context, method: str) -> Run:
    """Make a method's graph the one that answers questions. Building or importing another does not."""
    with context.writing() as store:
        run = graph_run(store, method)
        store.value("runs.use", method=method)
    return replace(run, in_use=True)


def rescorer_of(context: Context, graph: Graph, settings: GraphSettings) -> Rescorer:
    vocabulary, wording, embed = Vocabulary(context.corpus()), judges.wording(context), judges.embedder(context)
    return Rescorer(
        vocabulary,
        Proposer(vocabulary, graph, settings.threshold, embed, wording),
        wording,
        embed,
        judges.judge(context, settings.nli),
        judges.judge(context, settings.confirming),
        lambda ids: read_examples(context.store, ids),
    )


def _rescored(context: Context, graph: Graph, settings: GraphSettings) -> Iterator[Entailment]:
    found = rescorer_of(context, graph, settings).edges(settings.nli_budget)
    return (edge for edge in found if edge.score >= settings.threshold)
