"""Print the dev MAP of each `beta` of `predict`: the default model's weight in its mixture with the graph in use.

    python scripts/fit_beta.py HOME

HOME is built. MAP rewards what a corpus states together, which need not be true: see "Predicted links" in the results.
"""

import sys

import numpy as np

from kgplatform import Platform
from kgplatform.links import training
from kgplatform.links.scoring import mention_precisions
from kgplatform.models.entailment.graph import Graph
from kgplatform.models.links.candidates import graph_scorer, mixed_scorer
from kgplatform.models.links.dataset import DEV, TRAIN
from kgplatform.store.entailments import read_entailments
from kgplatform.store.runs import current_run

with Platform(sys.argv[1]) as platform:
    context = platform._context
    _, dataset, predictor = training.load(context, training.current_model(context, "default"))
    edges = read_entailments(context.store, current_run(context.store, "graphs").id)[1]
    dev = dataset.examples(DEV)
    scorers = (
        predictor.scorer(dev, dataset.split == TRAIN),
        graph_scorer(dataset, Graph.of_edges(dataset.labels, edges).scores),
    )
    for beta in (0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 1):
        found = mention_precisions(dataset, mixed_scorer(*scorers, beta), dev)
        print(f"beta {beta}: MAP of novel relations {np.nanmean(found[1]):.3f}")
