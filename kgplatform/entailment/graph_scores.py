"""The local and global scores of each method of building entailment graphs."""

import numpy as np
from scipy import sparse

from kgplatform.entailment.settings import GraphSettings, model_for
from kgplatform.links import training
from kgplatform.links.settings import LinkSettings
from kgplatform.models.entailment.chain import MENTION_LINKS, markov_chain
from kgplatform.models.entailment.constraints import ROUNDS, Penalties, soft_constraints
from kgplatform.models.entailment.graph import Graph
from kgplatform.models.entailment.inclusion import MIN_RELATIONS, inclusion
from kgplatform.models.entailment.matrices import pruned
from kgplatform.models.entailment.walks import SUBJECT_LINKS, link_scores, walk
from kgplatform.models.links.dataset import Dataset
from kgplatform.models.links.embeddings import Embeddings
from kgplatform.models.links.labels import Labels
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import NotTrainedError
from kgplatform.store.runs import Run, current_run

# The authors' settings for each kind of local score
_INCLUSION = Penalties(0.01, 1.5, 0.3)
_WALK, _AUGMENTED_WALK = Penalties(0, 1.5, 1), Penalties(2e-4, 1, 0.3)
_CHAIN = Penalties(5e-5, 1.5, 0.3)
_LEAST_WALK = 1e-4


def model_of(context: Context, method: str, make_current: bool = True) -> Run | None:
    """The link predictor that a method needs, trained now if there is none."""
    if not (name := model_for(method)):
        return None
    run = current_run(context.store, "links", name)
    return run or training.train(context, name, training.settings_for(name, "default", {}), make_current)


def local_scores(context: Context, settings: GraphSettings, model: Run | None, chosen: Array | None) -> Graph:
    """`chosen` are the entity pairs that may be augmented; None is all."""
    if model:
        dataset, scores = _walked(context, settings, model, chosen)
    else:
        corpus = context.corpus()
        dataset = Dataset(corpus, Labels.learnable(corpus, MIN_RELATIONS, 1), LinkSettings())
        with context.progress.step(f"Computing {settings.method}"):
            scores = inclusion(
                dataset, settings.method, min(_INCLUSION.sparsity, settings.threshold or 1e-9), context.workers
            )
    graph = Graph.of_scores(dataset.labels, scores)
    if not len(graph.labels):
        raise NotTrainedError(
            f"The corpus is too small for {settings.method}, which needs relations that share three entity pairs "
            "with two other relations, and that not every pair has."
        )
    return graph


def global_scores(context: Context, settings: GraphSettings, local: Graph) -> Graph:
    if not settings.method.endswith("-mc"):
        penalties = _INCLUSION
    else:
        penalties = _CHAIN if settings.method.startswith("cooce") else _AUGMENTED_WALK if settings.augments else _WALK
    with context.progress.step("Applying soft constraints", ROUNDS * len(local.labels), "relations") as advance:
        return soft_constraints(local, penalties, settings.update == "released", advance, context.workers)


def _walked(
    context: Context, settings: GraphSettings, model: Run, chosen: Array | None
) -> tuple[Dataset, sparse.csr_array]:
    _, dataset, predictor = training.load(context, model)
    augmented = np.ones(len(dataset.pair), bool) if chosen is None else np.isin(dataset.pair, chosen)
    k = settings.augments * (settings.k or (SUBJECT_LINKS if isinstance(predictor, Embeddings) else MENTION_LINKS))
    if isinstance(predictor, Embeddings):
        with context.progress.step("Scoring links", dataset.observed.nnz, "links") as advance:
            links = link_scores(dataset, predictor.queries, predictor.tails(), augmented, k, advance)
        return dataset, walk(links, _LEAST_WALK, context.workers)
    every = np.flatnonzero(~dataset.mirrored)
    examples = dataset.sampled(every, settings.max_mentions)
    if len(examples) < len(every):
        context.progress.warn(f"Walking through {len(examples):,} of {len(every):,} mentions (--max-mentions).")
    scorer = predictor.scorer(examples, np.ones(len(dataset.pair), bool))
    with context.progress.step("Walking the chain", len(examples), "mentions") as advance:
        scores = markov_chain(dataset, scorer, examples, augmented, k, settings.alpha, advance, context.workers)
    return dataset, pruned(scores, min(_CHAIN.sparsity, settings.threshold))
