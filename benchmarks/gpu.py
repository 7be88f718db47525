"""Every model's training and inference on a GPU, beside a plain transcription, and its agreement with the CPU.

    python benchmarks/gpu.py [SCALE [JOB...]]

It needs no network, database or data: see stand_ins.py. Each side runs once on a small input, and is then timed.
Plain inference is the library's, in bf16, on batches of 32 sorted by length; plain training is in fp32. The gap is the
largest difference between the two devices' outputs, over the CPU's largest output.
"""

import os
import sys
import time
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from unittest.mock import patch

import fine_tuning
import numpy as np
import stand_ins
import torch
import transformers
import triple_models
from torch import nn

from kgplatform import Progress
from kgplatform.knowledge.records import NEG, POS, Fact
from kgplatform.knowledge.settings import KnowledgeSettings, NliSettings
from kgplatform.links.settings import link_settings
from kgplatform.links.training import learnable
from kgplatform.models.answers.reader import Reader
from kgplatform.models.classifier import Classifier
from kgplatform.models.devices import device, tensor
from kgplatform.models.knowledge.embeddings import PairEncoder, TransE
from kgplatform.models.knowledge.ernie import Ernie, Mark, Marked
from kgplatform.models.links.dataset import DEV, TRAIN
from kgplatform.models.links.embeddings import TripleModel
from kgplatform.models.links.encoder import Encoder
from kgplatform.models.links.interactions import ConvE, TuckER
from kgplatform.models.links.saved import Saved
from kgplatform.models.training.trainer import Trainer

TRIPLE_SIZES = 11_065, 11_058  # ReVerb20K's entities and relations


def epoch(model, settings):
    trainer = Trainer(model.to(device()), settings, Progress())
    batches = trainer.batches(0)
    for step in range(len(batches)):
        trainer.step(batches, 0, step)


def library(name, kind, training=False):
    """A function from a batch of texts or pairs to the model's outputs, and the model."""
    model = getattr(transformers, kind).from_pretrained(name, dtype=torch.float32 if training else torch.bfloat16)
    model, tokenizer = model.to(device()).train(training), transformers.AutoTokenizer.from_pretrained(name)
    return lambda batch: model(**tokenizer(batch, padding=True, return_tensors="pt").to(device())), model


@torch.inference_mode()
def plain_inference(run, inputs, keep):
    inputs = sorted(inputs, key=lambda item: len(str(item)))
    return [keep(run(inputs[start : start + 32])).float().cpu() for start in range(0, len(inputs), 32)]


def plain_training(name, pairs, size):
    run, model = library(name, "AutoModelForSequenceClassification", training=True)
    optimizer = torch.optim.Adam(model.parameters(), 2e-5)
    for start in range(0, len(pairs), size):
        logits = run(pairs[start : start + size]).logits
        optimizer.zero_grad()
        nn.functional.cross_entropy(logits, tensor(np.arange(len(logits)) % 2)).backward()
        optimizer.step()


def pairs_of(count, first=(8, 45), second=(4, 16)):
    return list(zip(stand_ins.texts(count, *first), stand_ins.texts(count, *second), strict=True))


# A job takes a size, and returns our side, the plain side, and a function that gives outputs to compare.


def contextual(model, size):
    settings = link_settings(model, "gpu", {"encoder": "bert-base", "epochs": 1})
    dataset = learnable(stand_ins.corpus(size // 3), settings)

    def outputs():
        saved, dev = Saved(model, settings, "", dataset.labels.relations), dataset.examples(DEV)
        return saved.predictor(dataset, Path(mkdtemp(dir=".")), Progress()).scorer(dev, dataset.split == TRAIN)(0, dev)

    return (
        lambda: fine_tuning.ours(dataset, settings, model, Path(mkdtemp(dir="."))),
        lambda: fine_tuning.plain(dataset, settings),
        outputs,
    )


def triples(name, size):
    sizes, settings = TRIPLE_SIZES, link_settings(name, "gpu", {"epochs": 1})
    rows = np.random.default_rng(0).integers(sizes[1], size=(2 * size, 3))

    @torch.no_grad()
    def outputs():
        torch.manual_seed(0)
        model = TripleModel(ConvE if name == "conve" else TuckER, rows, *sizes, settings).eval()
        return (model(*tensor(rows[:, :2]).T) @ model.entities.T).cpu().numpy()

    return (
        lambda: triple_models.train_ours(name, rows, sizes, settings),
        lambda: triple_models.train_plain(name, rows, sizes, settings),
        outputs,
    )


def encoding(name, size):
    sentences, encoder, (run, _) = stand_ins.texts(2 * size, 12, 50), Encoder(name).eval(), library(name, "AutoModel")

    def ours():
        return encoder.mentions([(text, 0, 2) for text in sentences])

    return ours, lambda: plain_inference(run, sentences, lambda out: out.last_hidden_state[:, 1]), ours


def classifying(judging, size):
    name = "deberta-xsmall"
    pairs, classifier, (run, _) = pairs_of(size), Classifier(name), library(name, "AutoModelForSequenceClassification")

    def ours():
        return classifier.examine(pairs)[0] if judging else classifier.classify(pairs)

    return ours, lambda: plain_inference(run, pairs, lambda out: out.logits), ours


def reading(name, size):
    pairs, reader = pairs_of(size // 4, (5, 12), (30, 200)), Reader(name)
    run, _ = library(name, "AutoModelForQuestionAnswering")

    def ours():
        return np.array([margins.spans.max() for margins in reader.read(pairs)])

    return ours, lambda: plain_inference(run, pairs, lambda out: out.start_logits), ours


def ernie(training, size):
    """The plain side is BERT alone, which does less."""
    pairs = pairs_of(size // 4 if training else size)
    readings = [Marked(pair, [Mark(0, 0, (f"w{i % 500}", "w1"), 3)]) for i, pair in enumerate(pairs)]
    settings = NliSettings(checkpoint="bert-base", fine_tune=training)
    embedder = PairEncoder(KnowledgeSettings(encoder="minilm")).to(device())

    def train():
        model = Ernie(settings, embedder)
        model.teach(readings, np.arange(len(pairs)) % 3)
        epoch(model, settings)

    if training:
        return train, lambda: plain_training("bert-base", pairs[len(pairs) // 20 :], settings.batch_size), None
    model, (run, _) = Ernie(settings, embedder), library("bert-base", "AutoModelForSequenceClassification")

    def infer():
        return model.probabilities(readings)

    return infer, lambda: plain_inference(run, pairs, lambda out: out.logits), infer


def pair_encoder(name, size):
    pairs, settings = pairs_of(size, (1, 2), (1, 3)), KnowledgeSettings(encoder=name)

    def ours():
        model = PairEncoder(settings)
        model.teach([(pair, (POS, NEG)[i % 2]) for i, pair in enumerate(pairs)])
        epoch(model, settings)

    return (
        ours,
        lambda: plain_training(name, pairs[len(pairs) // 20 :], settings.batch_size),
        lambda: PairEncoder(settings).to(device()).vectors(pairs).cpu().numpy(),
    )


def transe(_, size):
    facts = [Fact(head, "IsA", tail, "user", POS) for head, tail in pairs_of(4 * size, (1, 2), (1, 3))]
    settings = KnowledgeSettings(method="transe")

    def plain():
        numbers = {}
        ends = tensor([[numbers.setdefault(end, len(numbers)) for end in (fact.head, fact.tail)] for fact in facts])
        table = nn.Embedding(len(numbers) + 1, 100, device=device())
        optimizer = torch.optim.Adam(table.parameters(), settings.rate)
        for batch in ends.split(settings.batch_size):
            ids = torch.cat([batch, torch.randint_like(batch[:, :1], len(numbers))], 1)
            head, tail, other = nn.functional.normalize(table(ids), dim=-1).unbind(1)
            moved = head + table.weight[-1]
            optimizer.zero_grad()
            (1 + (moved - tail).norm(dim=1) - (moved - other).norm(dim=1)).relu().mean().backward()
            optimizer.step()

    return (
        lambda: epoch(TransE.over(facts, settings), settings),
        plain,
        lambda: TransE.over(facts, settings).to(device()).vectors([(f.head, f.tail) for f in facts]).cpu().numpy(),
    )


JOBS = {
    "train cooce": (contextual, "cooce"),
    "train default": (contextual, "default"),
    "train conve": (triples, "conve"),
    "train tucker": (triples, "tucker"),
    "train pair encoder": (pair_encoder, "minilm"),
    "train transe": (transe, None),
    "train ernie": (ernie, True),
    "encode, MiniLM": (encoding, "minilm"),
    "encode, BERT-base": (encoding, "bert-base"),
    "classify, DeBERTa": (classifying, False),
    "judge, DeBERTa": (classifying, True),
    "classify, ERNIE": (ernie, False),
    "read": (reading, "tinyroberta"),
}


def seconds(side):
    started = time.perf_counter()
    side()
    torch.accelerator.synchronize() if device().type == "cuda" else None
    return time.perf_counter() - started


def main(size, names):
    print(torch.cuda.get_device_name() if device().type == "cuda" else "CPU", f"with torch {torch.__version__}")
    print("| Job | Ours | Plain | Ratio | Gap to the CPU |\n|---|---|---|---|---|")
    for name in names:
        job, variant = JOBS[name]
        *sides, outputs = job(variant, 600)
        for side in sides:
            side()
        gap = ""
        if outputs:
            with patch.dict(os.environ, KGP_DEVICE="cpu"):
                expected = job(variant, 600)[2]().astype(np.float32)
            gap = f"{np.abs(outputs() - expected).max() / np.abs(expected).max():.0e}"
        ours, plain = map(seconds, job(variant, size)[:2])
        print(f"| {name} | {ours:.2f} s | {plain:.2f} s | {plain / ours:.1f}x | {gap} |", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        for model in stand_ins.CONFIGS:
            stand_ins.save_model(model, Path())
        main(int(20_000 * float(sys.argv[1] if sys.argv[1:] else 1)), sys.argv[2:] or JOBS)
