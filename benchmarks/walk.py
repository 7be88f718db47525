"""COOCE's walk through all mentions, as in the paper, beside ours through those of pairs with several relations.

    python benchmarks/walk.py HOME LEVY_HOLT_DEV

HOME is built. Each graph is scored on the dev pairs and on Levy/Holt's dev set.
"""

import sys
import time

import numpy as np

from kgplatform import Platform
from kgplatform.entailment import curves
from kgplatform.entailment.graph_scores import model_of
from kgplatform.entailment.records import implication_of
from kgplatform.links import training
from kgplatform.links.scoring import mention_precisions
from kgplatform.links.settings import ALPHA
from kgplatform.loaders.entailments import read_labelled
from kgplatform.loaders.files import sources
from kgplatform.models.entailment.chain import MENTION_LINKS, markov_chain
from kgplatform.models.entailment.graph import Graph
from kgplatform.models.links.candidates import graph_scorer
from kgplatform.models.links.dataset import DEV, TRAIN
from kgplatform.runtime.reading import READING, Skipped

with Platform(sys.argv[1]) as platform, sources([sys.argv[2]], READING, Skipped()) as files:
    context = platform._context
    rows = read_labelled(next(iter(files)), context.lexicon)
    asked, right = [implication_of(*row.sides, context.lexicon) for row in rows], np.array([row.label for row in rows])
    _, dataset, predictor = training.load(context, model_of(context, "cooce-aug-mc"))
    train, dev = dataset.split == TRAIN, dataset.examples(DEV)
    for name, examples in (("ours", dataset.examples(TRAIN)), ("all", np.flatnonzero(train[dataset.row]))):
        started = time.perf_counter()
        scorer = predictor.scorer(np.concatenate([examples, dev]), train)
        for k in (0, MENTION_LINKS):
            scores = markov_chain(dataset, scorer, examples, train, k, ALPHA)
            novel = np.nanmean(mention_precisions(dataset, graph_scorer(dataset, scores), dev)[1])
            support = Graph.of_scores(dataset.labels, scores).support(asked)
            precision = curves.average_precision(right[support.covered], support.backed_off[support.covered])
            print(f"{name}, k = {k}: MAP of novel relations {novel:.3f} on {len(dev):,} examples;", end=" ")
            print(f"AP {precision:.3f} on the {support.covered.sum():,} covered rows")
        print(f"{len(examples):,} examples in {time.perf_counter() - started:.0f} s")
