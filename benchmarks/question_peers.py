"""The usual ways to answer a question and to check a claim: keyword search, and then a model."""

import re
from collections import Counter

import numpy as np
import torch
import transformers
from scipy import sparse

from kgplatform.models.devices import has_bf16
from kgplatform.models.hub import REVISIONS
from kgplatform.runtime.settings import CAREFUL_NLI

READER = "deepset/roberta-base-squad2"
PINNED = {**REVISIONS, READER: "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4"}


def load(kind, name):
    dtype = torch.bfloat16 if has_bf16() else torch.float32
    model = getattr(transformers, kind).from_pretrained(name, revision=PINNED[name], dtype=dtype)
    return model.eval(), transformers.AutoTokenizer.from_pretrained(name, revision=PINNED[name])


class Bm25:
    """Over passages of 100 words."""

    def __init__(self, texts):
        split = ((id_, text.split()) for id_, text in texts.items())
        self.passages = [(id_, " ".join(words[i : i + 100])) for id_, words in split for i in range(0, len(words), 100)]
        self.columns = {}
        cells = [
            (count, row, self.columns.setdefault(word, len(self.columns)))
            for row, (_, text) in enumerate(self.passages)
            for word, count in Counter(re.findall(r"\w+", text.lower())).items()
        ]
        counts, rows, columns = map(np.array, zip(*cells, strict=True))
        lengths, having = np.bincount(rows, counts), np.bincount(columns)
        rarity = np.log1p((len(lengths) - having + 0.5) / (having + 0.5))
        weights = rarity[columns] * 2.2 * counts / (counts + 1.2 * (0.25 + 0.75 * lengths[rows] / lengths.mean()))
        self.weights = sparse.csc_array((weights, (rows, columns)))

    def best(self, text, count=5):
        columns = [self.columns[word] for word in re.findall(r"\w+", text.lower()) if word in self.columns]
        return [self.passages[i] for i in np.argsort(-self.weights[:, columns].sum(1))[:count]]


class ReadingPeer:
    def __init__(self, texts):
        self.index, (self.model, self.tokenizer) = Bm25(texts), load("AutoModelForQuestionAnswering", READER)

    @torch.inference_mode()
    def __call__(self, question):
        """The best span of five passages, with its document, unless each prefers no answer."""
        found = self.index.best(question)
        inputs = self.tokenizer([question] * len(found), [text for _, text in found], padding=True, return_tensors="pt")
        outputs, spans = self.model(**inputs), []
        for (id_, text), starts, ends, tokens in zip(found, *outputs.values(), inputs.encodings, strict=True):
            inside = torch.tensor([side == 1 for side in tokens.sequence_ids])
            allowed = (inside[:, None] & inside).triu().tril(30)
            margins = (starts[:, None] + ends - starts[0] - ends[0]).float().where(allowed, -torch.inf)
            first, last = divmod(margins.argmax().item(), len(inside))
            spans.append((margins.max().item(), text[tokens.offsets[first][0] : tokens.offsets[last][1]], id_))
        return [span[1:] for span in [max(spans)] if span[0] > 0]


class CheckingPeer:
    def __init__(self, texts):
        self.index, (self.model, self.tokenizer) = Bm25(texts), load("AutoModelForSequenceClassification", CAREFUL_NLI)

    @torch.inference_mode()
    def __call__(self, claim):
        """The surest verdict of five passages, if it is likelier than not."""
        found = [text for _, text in self.index.best(claim)]
        inputs = self.tokenizer(found, [claim] * len(found), padding=True, return_tensors="pt")
        best = self.model(**inputs).logits.float().softmax(1).amax(0)
        sides = [best[self.model.config.label2id[label]].item() for label in ("entailment", "contradiction")]
        return "unknown" if max(sides) < 0.5 else ("supported", "refuted")[sides[1] > sides[0]]
