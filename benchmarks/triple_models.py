"""ConvE and TuckER on ReVerb20K, beside plain PyTorch and PyKEEN, with the same sizes and batches of 128.

    python benchmarks/triple_models.py REVERB20K_FOLDER [EPOCHS [MODEL...]]

MRR is filtered, over heads and tails of the validation triples. PyKEEN, if installed, is timed on 10 batches of its
1-N training loop, and its epoch is extrapolated.
"""

import sys
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import torch
from torch import nn

from kgplatform import Progress
from kgplatform.links.ranking import reciprocal_ranks
from kgplatform.links.settings import link_settings
from kgplatform.models.devices import device, tensor
from kgplatform.models.links.embeddings import TripleModel
from kgplatform.models.links.interactions import ConvE, TuckER
from kgplatform.models.training.trainer import Trainer

WIDTH, BATCH, PYKEEN_BATCHES = 200, 128, 10


class Plain(nn.Module):
    """Each model as its paper gives it."""

    def __init__(self, name, entities, relations):
        super().__init__()
        self.name, self.entities, self.relations = (
            name,
            nn.Embedding(entities, WIDTH),
            nn.Embedding(2 * relations, WIDTH),
        )
        for table in (self.entities, self.relations):
            nn.init.xavier_normal_(table.weight)
        if name == "conve":
            self.bias = nn.Parameter(torch.zeros(entities))
            image = [
                nn.BatchNorm2d(1),
                nn.Dropout(0.2),
                nn.Conv2d(1, 32, 3),
                nn.BatchNorm2d(32),
                nn.ReLU(),
                nn.Dropout2d(0.2),
            ]
            self.layers = nn.Sequential(
                *image, nn.Flatten(), nn.Linear(10368, WIDTH), nn.Dropout(0.3), nn.BatchNorm1d(WIDTH), nn.ReLU()
            )
        else:
            self.core = nn.Parameter(torch.empty(WIDTH, WIDTH * WIDTH).uniform_(-1, 1))
            self.before, self.after = (nn.Sequential(nn.BatchNorm1d(WIDTH), nn.Dropout(p)) for p in (0.3, 0.5))

    def forward(self, heads, relations):
        heads, relations = self.entities(heads), self.relations(relations)
        if self.name == "conve":
            return (
                self.layers(torch.cat([heads, relations], 1).view(-1, 1, 20, 20)) @ self.entities.weight.T + self.bias
            )
        matrices = nn.functional.dropout((relations @ self.core).view(-1, WIDTH, WIDTH), 0.4, self.training)
        return self.after(torch.bmm(self.before(heads)[:, None], matrices)[:, 0]) @ self.entities.weight.T


def tails_of(triples, relations):
    tails = {}
    for head, relation, tail in triples.tolist():
        tails.setdefault((head, relation), []).append(tail)
        tails.setdefault((tail, relation + relations), []).append(head)
    return tails


def train_plain(name, triples, sizes, settings):
    model, tails = Plain(name, *sizes).to(device()), tails_of(triples, sizes[1])
    optimizer, queries = torch.optim.Adam(model.parameters(), settings.rate), torch.tensor(list(tails))
    for _ in range(settings.epochs):
        for batch in queries[torch.randperm(len(queries))].tensor_split(len(queries) // BATCH):
            targets = torch.zeros(len(batch), sizes[0])
            for row, query in enumerate(batch.tolist()):
                targets[row, tails[tuple(query)]] = 1
            optimizer.zero_grad()
            logits, targets = model(*tensor(batch).T), tensor(targets)
            nn.functional.binary_cross_entropy_with_logits(logits, 0.9 * targets + 1 / sizes[0]).backward()
            optimizer.step()
    return model.eval()


def train_ours(name, triples, sizes, settings):
    model = TripleModel(ConvE if name == "conve" else TuckER, triples, *sizes, settings)
    trainer = Trainer(model, settings, Progress())
    for epoch in range(settings.epochs):
        batches = trainer.batches(epoch)
        for step in range(len(batches)):
            trainer.step(batches, epoch, step)
    model.eval()
    return lambda heads, relations: model(heads, relations) @ model.entities.T + model.bias


def pykeen_seconds(name, triples, sizes):
    """For an epoch."""
    from pykeen import models, training
    from pykeen.triples import CoreTriplesFactory

    factory = CoreTriplesFactory.create(torch.as_tensor(triples), *sizes, create_inverse_triples=True)
    kind, more = (
        (models.ConvE, {"output_channels": 32}) if name == "conve" else (models.TuckER, {"relation_dim": WIDTH})
    )
    model = kind(triples_factory=factory, embedding_dim=WIDTH, random_seed=0, **more)
    times = []

    class Clock(training.TrainingCallback):
        def post_batch(self, *_, **__):
            times.append(time.perf_counter())
            if len(times) > PYKEEN_BATCHES:
                raise TimeoutError

    loop = training.LCWATrainingLoop(model=model, triples_factory=factory, automatic_memory_optimization=False)
    with suppress(TimeoutError):
        loop.train(factory, num_epochs=1, batch_size=BATCH, label_smoothing=0.1, callbacks=Clock(), use_tqdm=False)
    batch = (times[-1] - times[0]) / (len(times) - 1)
    return batch * -(-len(tails_of(triples, sizes[1])) // BATCH)


@torch.no_grad()
def mrr(score, valid, known, relations):
    cases = [(*query, tail) for query, tails in tails_of(valid, relations).items() for tail in tails]
    heads, asked, targets = tensor(cases).T
    scores = torch.cat([score(*batch) for batch in zip(heads.split(256), asked.split(256), strict=True)]).cpu().numpy()
    for row, (head, relation, tail) in enumerate(cases):
        scores[row, [other for other in known[head, relation] if other != tail]] = -np.inf
    return reciprocal_ranks(scores, targets.cpu().numpy())[0].mean()


def main(folder, epochs, names):
    train, valid, test = (
        np.loadtxt(folder / f"{part}_trip.txt", np.int64, skiprows=1) for part in ("train", "valid", "test")
    )
    sizes = [int((folder / f"{name}2id.txt").read_text().split()[0]) for name in ("ent", "rel")]
    known = tails_of(np.concatenate([train, valid, test]), sizes[1])
    for name in names:
        settings, seconds = link_settings(name, "cpu", {"epochs": epochs}), {}
        for side, fit in (("ours", train_ours), ("plain PyTorch", train_plain)):
            torch.manual_seed(0)
            started = time.perf_counter()
            score = fit(name, train, sizes, settings)
            seconds[side] = (time.perf_counter() - started) / epochs
            ratio = seconds[side] / seconds["ours"]
            quality = f"MRR {mrr(score, valid, known, sizes[1]):.3f} after {epochs} epochs"
            print(
                f"{name}, {side}: {seconds[side]:.1f} s an epoch ({ratio:.1f}x ours), {quality}",
                flush=True,
            )
        if find_spec("pykeen"):
            other = pykeen_seconds(name, train, sizes)
            print(f"{name}, PyKEEN: {other:.0f} s an epoch ({other / seconds['ours']:.0f}x ours)", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 5, sys.argv[3:] or ["conve", "tucker"])
