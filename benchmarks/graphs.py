"""Entailment graphs: COOCE Aug MC beside a plain transcription, and the soft constraints at the paper's scale.

    python benchmarks/graphs.py aug-mc HOME      # a built home; this replaces its cooce-aug-mc graph
    python benchmarks/graphs.py constraints [RELATIONS]

The transcription uses the same trained model. As the authors' code does, it encodes a window in fp32 for each mention
and argument order, takes candidates from the batch, and sums in dictionaries. It is timed on a sample, and is not
charged for reading the store or writing edges.
"""

import resource
import sys
import time
from collections import Counter, defaultdict

import numpy as np
import torch
from scipy import sparse

from kgplatform import Platform
from kgplatform.corpus.records import TypedRelation
from kgplatform.links import training
from kgplatform.models.entailment.constraints import Penalties, soft_constraints
from kgplatform.models.entailment.graph import Graph
from kgplatform.models.entailment.matrices import stochastic
from kgplatform.models.links.encoder import Encoder
from kgplatform.models.links.heads import Batch
from kgplatform.models.links.labels import Labels

SAMPLE = 600


@torch.inference_mode()
def plain(dataset, head, encoder, examples):
    sums = defaultdict(Counter)
    for graph, batch in dataset.by_graph(examples, 64):
        sequences, places = encoder.passes(dataset.corpus.contexts(dataset.mention[batch]))
        vectors = encoder([sequences[i] for i in places[:, 0]], np.column_stack([np.arange(len(batch)), places[:, 1:]]))
        observed = dataset.positives(graph, batch).toarray()
        candidates = np.flatnonzero(observed.any(0))
        scores = head.logits(Batch(dataset, graph, batch, vectors.float()), candidates).sigmoid().tolist()
        for example, row, seen in zip(batch, scores, observed[:, candidates].tolist(), strict=True):
            best = set(sorted(range(len(row)), key=row.__getitem__)[-100:])
            kept = {q: row[q] * (1 if seen[q] else 0.5) for q in range(len(row)) if seen[q] or q in best}
            total = sum(kept.values())
            for q, score in kept.items():
                sums[dataset.label[example]][candidates[q]] += score / total
    return sums


def plain_rate(platform):
    """The mentions to walk through; how many the transcription does in a second; and how many we encode in one."""
    context = platform._context
    saved, dataset, predictor = training.load(context, training.current_model(context, "cooce"))
    mentions = np.unique(dataset.mention[dataset.rich[dataset.row]])
    sample = np.random.default_rng(0).permutation(mentions)[:SAMPLE]
    windowed, whole = Encoder(saved.settings.encoder, 40, training=True).eval(), Encoder(saved.settings.encoder).eval()
    started = time.perf_counter()
    plain(dataset, predictor.eval().head, windowed, np.flatnonzero(np.isin(dataset.mention, sample)))
    theirs, started = len(sample) / (time.perf_counter() - started), time.perf_counter()
    whole.mentions(dataset.corpus.contexts(sample))
    return len(mentions), theirs, len(sample) / (time.perf_counter() - started)


def aug_mc(home):
    with Platform(home) as platform:
        platform.query("MATCH (r:Run {kind: 'graphs', method: 'cooce-aug-mc'}) SET r.revision = -1", write=True)
        started = time.perf_counter()
        edges = platform.build_graphs(scope="local", nli_budget=0).metrics["edges"]
        seconds = time.perf_counter() - started
        mentions, theirs, encoded = plain_rate(platform)
    print(f"{mentions:,} mentions, {edges:,} edges. Plain: {theirs:.0f} mentions/s")
    for name, spent in (
        ("with the vectors that training left", seconds),
        ("encoding anew", seconds + mentions / encoded),
    ):
        print(f"ours, {name}: {mentions / spent:.0f} mentions/s, {mentions / spent / theirs:.1f}x")


def generated(count, edges=150):
    """Relation texts and types with a Zipf skew. Each relation has `edges` draws of a hypothesis, and rows sum to 1."""
    random = np.random.default_rng(0)

    def skewed(choices, size):
        return np.exp(random.random(size) * np.log(choices + 1)).astype(np.int64) - 1

    draws = zip(skewed(count, 4 * count), skewed(26, 4 * count), skewed(26, 4 * count), strict=True)
    distinct = list(dict.fromkeys(tuple(map(str, draw)) for draw in draws))[:count]
    labels = Labels(TypedRelation(i, *row) for i, row in enumerate(distinct))
    rows = np.repeat(labels.first, edges)
    graph = labels.graph[rows]
    columns = np.array(labels.bounds)[graph] + skewed(np.array(labels.sizes)[graph], len(rows))
    scores = sparse.csr_array((random.random(len(rows)) ** 8, (rows, columns)), (len(labels),) * 2, np.float32)
    paired = labels.first[: len(labels.first) // 10 * 2].reshape(-1, 2)  # a fifth have a paraphrase
    paired = paired[labels.graph[paired[:, 0]] == labels.graph[paired[:, 1]]]
    scores += sparse.csr_array((np.full(paired.size, 20.0), (paired.ravel(), paired[:, ::-1].ravel())), scores.shape)
    return Graph.of_scores(labels, stochastic(scores).astype(np.float32))


def constraints(count):
    local = generated(count)
    started = time.perf_counter()
    found = soft_constraints(local, Penalties(5e-5, 1.5, 0.3))
    print(
        f"{len(local.labels.relations):,} generated relations in {len(local.labels.sizes)} type pairs, "
        f"{local.scores.nnz:,} -> {found.scores.nnz:,} edges: {time.perf_counter() - started:.0f} s, "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB"
    )


if __name__ == "__main__":
    aug_mc(sys.argv[2]) if sys.argv[1] == "aug-mc" else constraints(int(sys.argv[2]) if sys.argv[2:] else 100_000)
