"""Links that are not stated, proposed by the paper's mixture of a link predictor and an entailment graph."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kgplatform.corpus.records import Corpus, pair_ids
from kgplatform.language.relation import ASSERTED, parse_relation
from kgplatform.models.links.calibration import Calibration, shares
from kgplatform.models.links.dataset import Dataset, within
from kgplatform.models.links.pairs import pair_batches, pooling, scores_of
from kgplatform.models.links.predictor import Scorer
from kgplatform.models.links.top import top_columns
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.progress import Advance

_PER_PAIR = 2


class Candidates(NamedTuple):
    """Columns, with a row for each proposed link."""

    mention: Array  # its best evidence, as a position in the corpus
    relation: Array  # a position in the labels' relations
    reversed: Array  # whether its subject is the evidence's object
    mixture: Array
    probability: Array


def mixture(model: Array, graph: Array, beta: float) -> Array:
    """beta Pr(q|m) + (1 - beta) w_rq, from section 6.1 of the COOCE paper."""
    return np.asarray(beta * model + (1 - beta) * graph)


def graph_scorer(dataset: Dataset, weights: sparse.csr_array) -> Scorer:
    """Scores a mention by its relation's row of an entailment graph."""
    return lambda graph, examples: within(weights[dataset.label[examples]], dataset.labels.of(graph)).toarray()


def mixed_scorer(model: Scorer, graph: Scorer, beta: float) -> Scorer:
    return lambda type_pair, examples: mixture(model(type_pair, examples), graph(type_pair, examples), beta)


def in_doubt(corpus: Corpus) -> Array:
    """The pairs of which something is only planned, denied or partly owned. Nothing is predicted of them."""
    forms = {id_: parse_relation(relation.text) for id_, relation in corpus.relations.items()}
    marked = np.isin(corpus.relation, [id_ for id_, form in forms.items() if form.standing != ASSERTED or form.partial])
    return np.unique(pair_ids(corpus.subject[marked], corpus.object[marked]))


def worth_reading(dataset: Dataset, chosen: Array, doubted: Array, weights: sparse.csr_array, budget: int) -> Array:
    """Of the chosen pairs: those with several relations, and the `budget` others whose relation entails most surely.

    Most pairs have one mention, and encoding them all would cost more than the rest of a build.
    """
    prospect = np.zeros(len(dataset.pair))
    np.maximum.at(prospect, dataset.row, weights.max(axis=1).toarray().ravel()[dataset.label])
    prospect[np.isin(dataset.pair, doubted)] = -1
    pairs, rows = np.unique(dataset.pair, return_index=True)
    wanted, rich = np.isin(pairs, chosen), dataset.rich[rows]
    others = np.flatnonzero(wanted & ~rich)
    best = others[np.argsort(-prospect[rows[others]], kind="stable")[:budget]]
    return np.concatenate([pairs[wanted & rich], pairs[best]])


def propose(
    dataset: Dataset,
    examples: Array,
    scorer: Scorer,
    weights: sparse.csr_array,
    beta: float,
    calibration: Calibration,
    advance: Advance = lambda _: None,
) -> Iterator[Candidates]:
    """Each pair's best asserted relations that it does not have yet, in either order. Identity is never predicted."""
    labels, entailed = dataset.labels, graph_scorer(dataset, weights)
    asserted = np.array(
        [parse_relation(text).standing == ASSERTED and text != "be" for _, text, _, _ in labels.relations]
    )
    for pairs in pair_batches(dataset, examples):
        graph, rows, some, member = pairs
        relations = labels.relation[labels.of(graph)]
        scores, starts = scores_of(dataset, scorer, pairs), np.flatnonzero(np.diff(member, prepend=-1))
        pooled = pooling(dataset, member, some, np.arange(len(some)), (len(rows), len(some))) @ scores
        observed = dataset.positives(graph, some[starts]).nonzero()
        pooled[observed] = -1
        mixed = mixture(scores, entailed(graph, some), beta)
        best = np.maximum.reduceat(mixed, starts) * asserted[relations]
        best[observed] = 0
        if labels.same_types[relations[0]]:
            best[observed[0], observed[1] ^ 1] = 0
        column = top_columns(best, _PER_PAIR)
        of_examples = np.take_along_axis(mixed, column[member], 1)
        evidence = np.stack([some[np.lexsort((-values, member))[starts]] for values in of_examples.T], 1)
        strength = np.take_along_axis(best, column, 1)
        label = column + labels.bounds[graph]
        found = Candidates(
            dataset.mention[evidence],
            labels.relation[label],
            labels.flipped[label] != labels.flipped[dataset.label[evidence]],
            strength,
            calibration.probability(np.take_along_axis(shares(pooled), column, 1)),
        )
        yield Candidates(*(values[strength > 0] for values in found))
        advance(len(rows))
