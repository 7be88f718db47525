"""Predicting links, checking them against their evidence, and scoring the stated facts."""

from dataclasses import asdict, replace
from typing import Any
from uuid import uuid4

import numpy as np

from kgplatform.answers.relations import predict_relation
from kgplatform.answers.settings import MIXTURE, PredictSettings, RelationSettings
from kgplatform.answers.support import Inferred, support
from kgplatform.answers.touched import remember, touched_pairs
from kgplatform.corpus.records import pair_ids
from kgplatform.links import training
from kgplatform.models.answers.scorer import scorer as answer_scorer
from kgplatform.models.entailment.graph import Graph
from kgplatform.models.links.candidates import Candidates, in_doubt, propose, worth_reading
from kgplatform.models.links.dataset import Dataset
from kgplatform.models.pretrained import fingerprint
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.store import edges
from kgplatform.store.entailments import read_entailments
from kgplatform.store.projection import apply_rejections
from kgplatform.store.runs import Run, amending, current_run, recorded, revision

_MIN_BUDGET = 500


def predict(context: Context, /, *, touched: bool = False, relation: str | None = None, **changes: Any) -> Run:
    """Write PREDICTED edges, and `score` on FACT edges. The settings are those of `PredictSettings`.

    With `match`, only its pairs' links are replaced; with `touched`, those of the pairs whose mentions have changed.

    With a `relation`, the text is read for every pair that it holds of, and other predictions stay. That needs no
    trained model, always reads only what has changed, and has the settings of `RelationSettings`.
    """
    if relation is not None:
        return predict_relation(context, RelationSettings().changed({"relation": relation, **changes}))
    settings = PredictSettings().changed(changes)
    if touched and settings.match:
        raise InputError("--touched and --match each choose the pairs. Give one of them.")
    with context.writing() as store:
        model = training.current_model(context, settings.model)
        graph = current_run(store, "graphs")
        parents = [model.id, *([graph.id] if graph else [])]
        run = Run(f"predict-{uuid4().hex[:12]}", "predict", MIXTURE, asdict(settings), revision(store), parents)
        run.models = [fingerprint(settings.nli)] if settings.check else []
        current = current_run(store, "predict", MIXTURE)
        selection = edges.select_pairs(store, settings.match) if settings.match else None
        if touched and current and current.repeats(replace(run, revision=current.revision)):
            selection = touched_pairs(context, current)
        elif touched:
            context.progress.note("No predictions have this model, graph and settings yet, so all pairs are read.")
        if current and (current.repeats(run) or (touched and selection and not selection.subjects)):
            context.progress.note("The predictions are up to date.")
            return current
        chosen = selection.pairs if selection else None
        amended = current if selection else None
        before = edges.read_links(store, amended.id).pairs if amended else np.empty(0, np.int64)
        links, pairs = _links(context, model, graph, chosen, before, settings)
        with amending(store, amended) if amended else recorded(store, run) as run:
            run.metrics = {
                "links": len(links),
                "pairs": len(pairs),
                "scored_facts": _score_facts(context, model, pairs),
            }
            with context.progress.step("Writing predictions", len(links), "links") as advance:
                edges.write_predictions(store, run, links, selection if amended else None, advance)
            apply_rejections(store)
            if not settings.match:
                remember(context, run)
    return run


def _links(
    context: Context, model: Run, graph: Run | None, chosen: Array | None, before: Array, settings: PredictSettings
) -> tuple[list[edges.Prediction], Array]:
    """The links, and the pairs that the model read. `before` has the pair of each stored link."""
    saved, dataset, predictor = training.load(context, model)
    weights = Graph.of_edges(dataset.labels, read_entailments(context.store, graph.id)[1] if graph else []).scores
    if chosen is None:
        facts = np.unique(dataset.corpus.fact, return_index=True)[1]
        chosen = pair_ids(dataset.corpus.subject[facts], dataset.corpus.object[facts])
    budget = max(int(settings.per_fact * len(chosen) + np.isin(before, chosen).sum()), _MIN_BUDGET)
    doubted = in_doubt(dataset.corpus)
    pairs = worth_reading(dataset, chosen, doubted, weights, budget)
    examples = np.flatnonzero(np.isin(dataset.pair, np.setdiff1d(pairs, doubted))[dataset.row])
    if not len(examples):
        return [], pairs
    scorer = predictor.scorer(examples, np.ones(len(dataset.pair), bool))
    with context.progress.step("Proposing links", len(np.unique(dataset.pair[dataset.row[examples]])), "pairs") as done:
        batches = propose(dataset, examples, scorer, weights, settings.beta, saved.calibration, done)
        found = Candidates(*map(np.concatenate, zip(*batches, strict=True)))
    stored = np.isin(dataset.labels.ids[found.relation], list(dataset.corpus.relations))  # a stale model knows others
    best = np.argsort(-found.mixture, kind="stable")
    best = best[(stored & (found.probability >= settings.threshold))[best]][:budget]
    return _checked(context, dataset, Candidates(*(column[best] for column in found)), settings), pairs


def _checked(
    context: Context, dataset: Dataset, found: Candidates, settings: PredictSettings
) -> list[edges.Prediction]:
    corpus = dataset.corpus
    places = list(zip(corpus.sentence[found.mention].tolist(), corpus.fact[found.mention].tolist(), strict=True))
    links, inferred = [], []
    rows = zip(*(column.tolist() for column in found), strict=True)
    for (mention, index, reversed_, mixture, probability), place, evidence in zip(
        rows, places, edges.read_evidence(context.store, places), strict=True
    ):
        if evidence:
            relation, step = dataset.labels.relations[index], -1 if reversed_ else 1
            subject, object_ = (int(corpus.subject[mention]), int(corpus.object[mention]))[::step]
            inferred.append(Inferred(evidence, relation.text, reversed_, probability))
            links.append(
                edges.Prediction(
                    subject, object_, relation.text, relation.id, probability, mixture, None, evidence.text, *place
                )
            )
    supported = zip(links, support(context, settings.nli if settings.check else None, inferred), strict=True)
    least = answer_scorer().link if settings.check else 0
    return [link._replace(nli=nli, probability=sure) for link, (nli, sure) in supported if sure >= least]


def _score_facts(context: Context, model: Run, chosen: Array) -> int:
    """A fact's score is the mean of Pr(its relation | mention). The default model predicts other relations only."""
    scoring = current_run(context.store, "links", "cooce") if model.method == "default" else model
    if not scoring:
        return 0
    _, dataset, predictor = training.load(context, scoring)
    examples = np.flatnonzero(np.isin(dataset.pair, chosen)[dataset.row] & ~dataset.mirrored)
    if not len(examples):
        return 0
    scorer, scores = predictor.scorer(examples, np.ones(len(dataset.pair), bool)), np.zeros(len(dataset.row))
    with context.progress.step("Scoring facts", len(examples), "mentions") as advance:
        for graph, batch in dataset.by_graph(examples):
            columns, own = np.unique(dataset.own(graph, batch), return_inverse=True)
            scores[batch] = scorer(graph, batch, columns)[np.arange(len(batch)), own]
            advance(len(batch))
        examples = examples[scores[examples] > 0]  # ConvE and TuckER give 0 to entities that they do not know
        facts, fact = np.unique(dataset.corpus.fact[dataset.mention[examples]], return_inverse=True)
        means = np.bincount(fact, scores[examples]) / np.bincount(fact)
        edges.write_fact_scores(context.store, scoring.id, zip(facts.tolist(), means.tolist(), strict=True))
    return len(facts)
