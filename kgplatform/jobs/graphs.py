"""Building entailment graphs, and writing their best edges."""

from collections.abc import Iterable
from dataclasses import asdict
from uuid import uuid4

import numpy as np
from scipy import sparse

from kgplatform.core.corpus import Array
from kgplatform.core.records import Entailment
from kgplatform.core.settings import DEFAULT_ENCODER, GraphSettings
from kgplatform.jobs import train_links
from kgplatform.jobs.context import Context
from kgplatform.models.entailment.chain import markov_chain
from kgplatform.models.entailment.edges import best_edges
from kgplatform.models.entailment.rescoring import rescore
from kgplatform.models.links.labels import pair_ids
from kgplatform.models.links.vectors import Vectors
from kgplatform.store import edges
from kgplatform.store.corpus import read_relations
from kgplatform.store.runs import Run, current_run, read_runs, recorded, revision

_EDGES_PER_PREMISE = 20
_CANDIDATES_PER_PREMISE = 50


def build_graphs(context: Context, settings: GraphSettings) -> Run:
    with context.writing() as store:
        model = train_links.current_model(context, "cooce")
        run = Run(
            f"graphs-{uuid4().hex[:12]}", "graphs", settings.method, asdict(settings), revision(store), [model.id]
        )
        if (same := current_run(store, "graphs", settings.method)) and same.repeats(run):
            context.progress.note("The entailment graphs are up to date.")
            with recorded(store, same):  # of several methods, the one built last answers questions
                return same
        chosen = selected_pairs(edges.select_pairs(store, settings.match))
        _, dataset, predictor = train_links.load(context, model)
        examples = np.flatnonzero(dataset.rich[dataset.row] & ~dataset.mirrored)
        scorer = predictor.scorer(examples, np.ones(len(dataset.pair), bool))
        k = settings.k if settings.method == "cooce-aug-mc" else 0
        with context.progress.step("Walking the chain", len(examples), "mentions") as advance:
            local = markov_chain(dataset, scorer, examples, np.isin(dataset.pair, chosen), k, settings.alpha, advance)
        limit = _CANDIDATES_PER_PREMISE if settings.nli_budget else _EDGES_PER_PREMISE
        found: Iterable[Entailment] = best_edges(local, dataset.labels, settings.threshold, limit)
        with recorded(store, run):
            if settings.nli_budget:
                found = _rescored(context, found, settings)
            folder = context.home.folder("graphs")
            sparse.save_npz(folder / f"{run.id}.npz", local, compressed=False)
            with context.progress.step("Writing entailments"):
                run.metrics = {"edges": edges.write_entailments(store, run, found), "mentions": len(examples)}
        kept = {other.id for other in read_runs(store)}
        for path in folder.glob("*.npz"):
            if path.stem not in kept:
                path.unlink()
    return run


def selected_pairs(selection: edges.Selection) -> Array:
    return pair_ids(np.array(selection.subjects, np.int64), np.array(selection.objects, np.int64))


def _rescored(context: Context, chain: Iterable[Entailment], settings: GraphSettings) -> list[Entailment]:
    cache, judge = context.home.folder("cache"), context.judge(settings.nli)
    return list(
        rescore(
            read_relations(context.store),
            chain,
            Vectors(cache, DEFAULT_ENCODER, 0, context.progress).phrases,
            lambda pairs: judge.entails_many(pairs, cache, context.progress, "Judging entailments"),
            context.lexicon,
            settings.nli_budget,
            lambda ids: edges.read_examples(context.store, ids),
        )
    )
