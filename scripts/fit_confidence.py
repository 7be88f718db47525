"""Fits the confidence of a mention, and its default threshold.

    python scripts/fit_confidence.py DATA

Logistic regression on the labelled half `fit` of `samples.py`. The NLI model, CaRB dev and the factuality of UDS-IH2
train give weaker labels, each with a bias of its own, so that they shape the weights but not the calibration. By
cross-validation, the threshold is the least that reaches PRECISION, or else the highest that keeps the share KEPT of
the supported triples. Copy it to `MIN_CONFIDENCE` and the saved queries; a test compares them. Last, it scores the half
`test`.
"""

import sys
from pathlib import Path

import numpy as np
from fitting import extractor, matrix_of, records, save
from samples import labels, sampled
from scipy.optimize import minimize
from scipy.special import expit

from kgplatform import Progress
from kgplatform.corpus import carb
from kgplatform.corpus.labelled import Tokens
from kgplatform.language.relation import parse_relation
from kgplatform.language.statements import statement
from kgplatform.loaders.carb import read_gold
from kgplatform.loaders.files import Source
from kgplatform.models.entailment.judge import Judge
from kgplatform.runtime.home import cached
from kgplatform.runtime.settings import DEFAULT_NLI

PRECISION = 0.92
TESTED = 50  # of each genre, over the threshold
PENALTY = 4.0
WEAK = 0.25  # the weight of a weaker label
FOLDS = 10
JUDGED = 1_500  # of each genre
KEPT = 0.9


def is_literal(mention, sentence):
    """Whether the sentence has both names, so that the NLI model can read it alone."""
    return all(end.text.split()[-1][:4].lower() in sentence.lower() for end in (mention.subject, mention.object))


def examples(data):
    """Features, label and source."""
    seen = []
    reader, known = extractor(rate=lambda features: seen.append(features) or len(seen) - 1), labels()
    for _, found in sampled(data, "fit", reader):
        yield from (
            (seen[mention.confidence], known[digest], None) for digest, (mention, _) in found if digest in known
        )
        literal = [(m, text) for digest, (m, text) in found if digest not in known and is_literal(m, text)][:JUDGED]
        pairs = [(text, statement(m.subject.text, m.relation, m.object.text, reader._lexicon)) for m, text in literal]
        entailed = Judge(DEFAULT_NLI, cached("judged"), Progress()).entails(pairs)
        yield from ((seen[m.confidence], score, "nli") for (m, _), score in zip(literal, entailed, strict=True))
    gold = read_gold(Source(data / "carb/dev_gold.tsv", "CaRB"))
    for tuples, extraction in zip(gold.values(), reader.extract(list(gold)), strict=True):
        for text, mention in ((s.text, mention) for s in extraction.sentences for mention in s.mentions):
            phrases = text[slice(*mention.subject.span)], mention.phrase, text[slice(*mention.object.span)]
            yield seen[mention.confidence], max(carb.match(one, phrases).precision for one in tuples) > 0.5, "carb"
    rows = records(data / "factuality/train.jsonl.gz")[::2]
    tokens = [Tokens(row["tokens"]) for row in rows]
    for row, some, extraction in zip(rows, tokens, reader.extract([some.text for some in tokens]), strict=True):
        for sentence in extraction.sentences:
            token_at, events = some.locate(sentence.text), dict(row["events"])
            for mention in sentence.mentions:
                if not parse_relation(mention.relation).marker and (token := token_at(mention.span[0])) in events:
                    yield seen[mention.confidence], events[token] >= 1, "factuality"


def fit(matrix, truth, weights, free):
    def loss(slopes):
        scores, shrunk = matrix @ slopes, PENALTY * slopes * ~free
        value = weights @ (np.logaddexp(0, scores) - truth * scores)
        return value + shrunk @ slopes, matrix.T @ (weights * (expit(scores) - truth)) + 2 * shrunk

    return minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B").x


def main(data):
    features, truth, sources = zip(*examples(data), strict=True)
    matrix, names = matrix_of(
        [[*row, *[f"bias {source}"] * bool(source)] for row, source in zip(features, sources, strict=True)]
    )
    truth, own = np.array(truth, float), np.array([source is None for source in sources])
    weights, folds, free = np.where(own, 1, WEAK), np.arange(len(own)) % FOLDS, np.char.startswith(names, "bias")
    held = np.zeros(len(own))
    for fold in range(FOLDS):
        out = own & (folds == fold)
        held[out] = expit(matrix @ fit(matrix, truth, weights * ~out, free))[out]
    held, steps = held[own], [step / 100 for step in range(50, 91)]
    steps = [step for step in steps if truth[own] @ (held >= step) >= KEPT * truth[own].sum()]
    threshold = next((step for step in steps if truth[own][held >= step].mean() >= PRECISION), steps[-1])
    for step in sorted({0, 0.5, 0.6, 0.7, 0.75, 0.8, threshold}):
        over = held >= step
        print(f"from {step}: {over.mean():.1%} of {own.sum()} kept, {truth[own][over].mean():.1%} supported")
    kept = [not name.startswith("bias ") for name in names]
    save("confidence", np.array(names)[kept].tolist(), fit(matrix, truth, weights, free)[kept], threshold)
    known = labels()
    for genre, found in sampled(data, "test", extractor()):
        over = [digest for digest, (mention, _) in found if mention.confidence >= threshold]
        verdicts = [known[digest] for digest in over[:TESTED] if digest in known]
        print(
            f"{genre}: {len(over) / len(found):.0%} are over {threshold}; {sum(verdicts)} of {len(verdicts)} supported"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
