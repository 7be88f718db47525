"""Fits the ranking of antecedents, and the least probability at which a reference is resolved.

    python scripts/fit_references.py TRAIN.jsonl.gz

The file is OntoGUM's (Zhu, Pradhan and Zeldes 2021), with `tokens` and `clusters`. A first pass over it follows the
labels, and a second follows the first's model, so that the ranking also meets the states that its own errors lead to.
"""

import sys
from itertools import pairwise, takewhile

import numpy as np
from fitting import extractor, matrix_of, records, save
from scipy.optimize import minimize

from kgplatform.corpus.labelled import Tokens
from kgplatform.language.names import NAME, name_words
from kgplatform.language.phrases import PREPOSITIONS
from kgplatform.models.corpus.references import CLASSES, likeliest

PRECISION = 0.9  # of the names that pronoun subjects are given, by cross-validation
PENALTY = 1.5
FOLDS = 4


def head_words(tokens):
    """The capitalised words of a mention, short of any phrase that follows its head."""
    head = takewhile(lambda token: token.lower() not in PREPOSITIONS and token not in ",(", tokens)
    return name_words(" ".join(token for token in head if token[:1].isupper())) if "'s" not in tokens[:-1] else ()


class Teacher:
    """Notes the options of each reference, and which of them are right."""

    def __init__(self):
        self.cases, self.follows_labels = [], True

    def begin(self, number, row):
        self.number, self.tokens, self.places = number, Tokens(row["tokens"]), {}
        spans = sorted(
            ((last - first, first, last, i) for i, cluster in enumerate(row["clusters"]) for first, last in cluster),
            reverse=True,
        )
        self.cluster = {token: i for size, first, last, i in spans if size < 25 for token in range(first, last + 1)}
        self.heads = [
            {word for first, last in cluster for word in head_words(row["tokens"][first : last + 1])}
            for cluster in row["clusters"]
        ]
        self.names = [self.tokens.name_words(cluster) for cluster in row["clusters"]]

    def token(self, word):
        return self.places.get(word, -1)

    def see(self, parse):
        token_at = self.tokens.locate(parse.text)
        self.places.update((word, token_at(word.end - 1)) for word in parse.words)

    def __call__(self, parse, word, options):
        wanted = self.cluster.get(self.token(word))
        names = self.names[wanted] if wanted is not None else set()
        heads = self.heads[wanted] if wanted is not None else set()

        def fits(chain):
            token = self.token(chain.first) + bool(chain.referent.members)  # the "and" of a group
            words = name_words(chain.referent.text.split(" of ")[0])
            by_name = chain.referent.kind == NAME and not chain.referent.members and words[-1] in heads
            return by_name or (wanted is not None and self.cluster.get(token) == wanted)

        right = [bool(chain and fits(chain)) for chain, _ in options]
        named = [fit and chain.referent.kind == NAME for fit, (chain, _) in zip(right, options, strict=True)]
        right = named if any(named) else right if any(right) else [True, *right[1:]]
        if self.token(word) >= 0:
            counts = word.lower in CLASSES and word.dep.startswith("nsubj")
            things = [chain.referent if chain and chain.referent.kind == NAME else None for chain, _ in options]
            verdicts = [thing and not names.isdisjoint(thing.text.lower().split()) for thing in things]
            self.cases.append(
                (self.number, [features for _, features in options], right, counts and bool(names), verdicts)
            )
        return (options[right.index(True)].chain, 1.0) if self.follows_labels else likeliest(parse, word, options)


def softmax(scores, starts):
    odds = np.exp(scores)
    return odds / np.repeat(np.add.reduceat(odds, starts[:-1]), np.diff(starts))


def fit(matrix, starts, right, used):
    """Maximises the probability of all right options together, over the used cases."""
    sizes = np.diff(starts)

    def loss(weights):
        shares = softmax(matrix @ weights, starts)
        mass = np.add.reduceat(shares * right, starts[:-1])
        slope = (shares - shares * right / np.repeat(mass, sizes)) * np.repeat(used, sizes)
        return PENALTY * weights @ weights - used @ np.log(mass), 2 * PENALTY * weights + matrix.T @ slope

    return minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 150}).x


def train(cases, earlier):
    """The threshold is chosen on the cases after the earlier ones."""
    documents, options, right, counted, verdicts = zip(*cases, strict=True)
    counted = [counts and i >= earlier for i, counts in enumerate(counted)]
    matrix, names = matrix_of([features for some in options for features in some])
    starts, right, folds = np.cumsum([0, *map(len, options)]), np.concatenate(right), np.array(documents) % FOLDS
    chosen = []  # for each pronoun whose best option is a name, its probability and whether that is right
    for fold in range(FOLDS):
        shares = softmax(matrix @ fit(matrix, starts, right, folds != fold), starts)
        for i, (first, end) in enumerate(pairwise(starts)):
            if folds[i] == fold and counted[i] and verdicts[i][best := shares[first:end].argmax()] is not None:
                chosen.append((shares[first + best], verdicts[i][best]))
    steps = [step / 20 for step in range(10, 19)]
    precision = {step: np.mean([good for share, good in chosen if share >= step]) for step in steps}
    threshold = next((step for step in steps if precision[step] >= PRECISION), steps[-1])
    given = sum(good for share, good in chosen if share >= threshold) / sum(counted)
    print(f"{len(cases):,} references; at {threshold}, {given:.1%} named at {precision[threshold]:.1%}")
    save("references", names, fit(matrix, starts, right, np.ones(len(cases))), threshold if earlier else steps[0])


def main(path):
    teacher = Teacher()
    reader = extractor(choose=teacher)
    parse = reader._parser.parse

    def seen(sentences):
        for sentence in sentences:
            teacher.see(sentence)
        return sentences

    reader._parser.parse = lambda paragraphs: list(map(seen, parse(paragraphs)))
    for teacher.follows_labels in (True, False):
        earlier = len(teacher.cases)
        for number, row in enumerate(records(path)):
            teacher.begin(number, row)
            reader.extract([teacher.tokens.text])
        train(teacher.cases, earlier)


if __name__ == "__main__":
    main(sys.argv[1])
