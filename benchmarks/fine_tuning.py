"""Training speed beside a plain transcription of the COOCE paper, with the same encoder, data and split.

    python benchmarks/fine_tuning.py MENTIONS.parquet [SHARE]

The transcription fine-tunes in fp32, encodes a 40-token window for each mention and argument order, and runs dense
Adam over one table of relations. SHARE keeps that share of the entity pairs, for a quicker run. Times include
tokenizing and encoding, and scores are on the dev pairs after one epoch.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import nn

from kgplatform import Progress
from kgplatform.corpus.records import MENTION_COLUMNS, pair_ids
from kgplatform.links.ranking import estimate
from kgplatform.links.scoring import mention_precisions
from kgplatform.links.settings import link_settings
from kgplatform.links.training import learnable
from kgplatform.loaders.mentions import read_mentions
from kgplatform.models.devices import device, has_bf16, tensor
from kgplatform.models.links.dataset import DEV, TRAIN
from kgplatform.models.links.encoder import Encoder
from kgplatform.models.links.saved import Saved
from kgplatform.models.training.trainer import Trainer
from kgplatform.runtime.arrays import mix


def plain(dataset, settings):
    random = np.random.default_rng(0)
    encoder = Encoder(settings.encoder, 40, training=True).train()
    width = encoder.width
    projections, queries = (
        nn.ModuleList(nn.Linear(width, width) for _ in range(2)).to(device()),
        nn.Embedding(len(dataset.labels), width, device=device()),
    )
    nn.init.normal_(queries.weight, std=0.02)
    rest = [*projections.parameters(), queries.weight]
    optimizer = torch.optim.Adam(
        [{"params": encoder.parameters(), "lr": settings.encoder_rate}, {"params": rest}], settings.rate
    )

    def vectors(examples):
        sequences, places = encoder.passes(dataset.corpus.contexts(dataset.mention[examples]))
        states = encoder([sequences[i] for i in places[:, 0]], np.column_stack([np.arange(len(places)), places[:, 1:]]))
        states = nn.functional.dropout(states, settings.dropout, encoder.training)
        return torch.where(tensor(dataset.mirrored[examples])[:, None], *(p(states) for p in projections[::-1]))

    batches = list(dataset.by_graph(random.permutation(dataset.examples(TRAIN)), 64))
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    for i in random.permutation(len(batches)):
        graph, examples = batches[i]
        positives = dataset.positives(graph, examples).toarray()
        seen = np.flatnonzero(positives.any(0))
        others = random.permutation(np.flatnonzero(~positives.any(0)))[: max(len(seen), settings.negatives)]
        candidates = np.concatenate([seen, others])
        logits = vectors(examples) @ queries(tensor(candidates + dataset.labels.bounds[graph])).T
        loss = nn.functional.binary_cross_entropy_with_logits(logits, tensor(positives[:, candidates]), reduction="sum")
        optimizer.zero_grad()
        (loss / 64).backward()
        optimizer.step()
        schedule.step()
    encoder.eval()
    return lambda _: torch.no_grad()(
        lambda graph, some: (vectors(some) @ queries.weight[dataset.labels.of(graph)].T).cpu().numpy()
    )


def ours(dataset, settings, model, cache):
    predictor = Saved(model, settings, "", dataset.labels.relations).predictor(dataset, cache, Progress())
    trainer = Trainer(predictor, settings, Progress())
    batches = trainer.batches(0)
    for step in range(len(batches)):
        trainer.step(batches, 0, step)
    return lambda examples: predictor.scorer(examples, dataset.split == TRAIN)


def main(path, share):
    corpus = read_mentions(path)
    kept = mix(pair_ids(corpus.subject, corpus.object), 1) % 1000 < 1000 * share
    corpus = replace(corpus, **{name: getattr(corpus, name)[kept] for name in MENTION_COLUMNS})
    tuned = link_settings("cooce", "cpu", {"fine_tune": True, "epochs": 1})
    dataset = learnable(corpus, tuned)
    dev, mentions = dataset.examples(DEV), len(np.unique(dataset.mention[dataset.examples(TRAIN)]))
    print(f"{mentions:,} training mentions, {len(dataset.labels.relations):,} relations")
    runs = {
        "plain, fp32": lambda _: plain(dataset, tuned),
        "ours": lambda cache: ours(dataset, tuned, "cooce", cache),
        **(
            {"ours, fp32": lambda cache: ours(dataset, replace(tuned, bf16=False), "cooce", cache)}
            if has_bf16()
            else {}
        ),
        "ours, all layers, fp32": lambda cache: ours(
            dataset, replace(tuned, bf16=False, tuned_layers=0), "cooce", cache
        ),
        "default model, frozen": lambda cache: ours(
            dataset, link_settings("default", "cpu", {"epochs": 1}), "default", cache
        ),
    }
    Encoder(tuned.encoder)  # so that no side pays for the imports
    baseline = None
    for name, run in runs.items():
        with TemporaryDirectory() as cache:
            started = time.perf_counter()
            scorer = run(Path(cache))
            seconds = time.perf_counter() - started
            scores = [
                estimate(row, dataset.pair[dataset.row[dev]]) for row in mention_precisions(dataset, scorer(dev), dev)
            ]
        baseline = baseline or seconds
        maps = ", ".join(
            "{} {:.3f} ({:.3f}-{:.3f})".format(what, *score)
            for what, score in zip(("MAP", "novel"), scores, strict=True)
        )
        print(
            f"{name}: {seconds:.0f} s, {mentions / seconds:.0f} mentions/s, {baseline / seconds:.1f}x; {maps}",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]) if sys.argv[2:] else 1.0)
