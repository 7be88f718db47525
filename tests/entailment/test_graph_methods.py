"""Each way of scoring entailments, by hand and beside a dense, literal version of its formula."""

import math
from collections import Counter
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit

from kgplatform.corpus.records import TypedRelation
from kgplatform.entailment.records import Entailment, Implication
from kgplatform.links.settings import LinkSettings
from kgplatform.models.entailment import chain, constraints, matrices, walks
from kgplatform.models.entailment.chain import markov_chain
from kgplatform.models.entailment.constraints import Penalties, soft_constraints
from kgplatform.models.entailment.edges import best_edges
from kgplatform.models.entailment.graph import Graph
from kgplatform.models.entailment.inclusion import inclusion
from kgplatform.models.entailment.structure import clusters
from kgplatform.models.entailment.transitivity import soft_transitivity
from kgplatform.models.entailment.walks import link_scores, walk
from kgplatform.models.links import dataset as datasets
from kgplatform.models.links.embeddings import Embeddings
from kgplatform.models.links.interactions import ConvE, TuckER
from kgplatform.models.links.labels import Labels
from kgplatform.models.links.top import top_columns

from ..corpora import dataset_of, grouped, label_of

SEEDS = range(6)


def random_triples(seed, count=150):
    random, entities = np.random.default_rng(seed), [1, 2, 3, 4, 1001, 1002, 1003]
    return [
        (int(random.choice(entities)), str(random.choice([*"abcde"])), int(random.choice(entities)))
        for _ in range(count)
    ]


def random_graph(seed):
    random = np.random.default_rng(seed)
    typed = [(text, *types) for text in "abcd" for types in product("xy", "xyz") if random.random() < 0.7]
    labels = Labels(TypedRelation(i, *relation) for i, relation in enumerate(typed))
    scores = random.random((len(labels),) * 2) * (random.random((len(labels),) * 2) < 0.6)
    scores = scores * (labels.graph[:, None] == labels.graph) + np.eye(len(labels))
    return Graph.of_scores(labels, sparse.csr_array(np.minimum(scores, 1), dtype=np.float32))


def test_the_chain_by_hand():
    dataset = dataset_of([(1, "visit", 1001), (1, "like", 1001), (2, "visit", 1002), (3, "leave", 1003)])
    order = [label_of(dataset, text) for text in ("visit", "like", "leave")]
    scores = np.empty(3, np.float32)
    scores[order] = [0.6, 0.2, 0.4]

    def row(k):
        every = np.ones(3, bool)
        walk = markov_chain(dataset, lambda _, some: np.tile(scores, (len(some), 1)), np.arange(4), every, k, 0.5)
        return walk.toarray()[order[0], order]

    assert row(0) == pytest.approx([(0.75 + 1) / 2, 0.25 / 2, 0])
    assert row(2) == pytest.approx([(0.6 + 0.75) / 2, 0.2 / 2, (0.2 + 0.25) / 2])  # "leave" joins, at 0.2


@given(
    st.lists(
        st.tuples(st.integers(1, 3), st.sampled_from("abcd"), st.sampled_from([4, 1, 1001])), min_size=2, max_size=12
    ),
    st.integers(0, 3),
)
def test_the_chain_equals_a_literal_version(triples, k):
    dataset = dataset_of([*triples, (2, "a", 1), (1001, "b", 1)])
    labels, random = dataset.labels, np.random.default_rng(0)
    scores, augmented = random.random((len(dataset.row), len(labels))), random.random(len(dataset.pair)) < 0.7
    expected = np.zeros((len(labels), len(labels)))
    for m, r in enumerate(dataset.label):
        graph = range(len(labels))[labels.of(dataset.graph[m])]
        best = sorted(graph, key=lambda q: -scores[m, q])[:k] if augmented[dataset.row[m]] else []
        kept = {q: 0.5 * scores[m, q] for q in best} | {
            q: scores[m, q] for q in dataset.label[dataset.row == dataset.row[m]]
        }
        for q, score in kept.items():
            expected[r, q] += score / sum(kept.values()) / (dataset.label == r).sum()
    found = markov_chain(dataset, lambda g, some: scores[some, labels.of(g)], np.arange(len(scores)), augmented, k, 0.5)
    assert found.toarray() == pytest.approx(expected, abs=1e-6)


def test_edges_know_when_arguments_turn_and_keep_the_rule_on_markers():
    dataset = dataset_of(
        [
            (1, "own", 2),
            (2, "be unit of", 1),
            (1, "agree to buy", 2),
            (3, "marry", 4),
            (4, "marry", 3),
            (5, "leave", 1001),
            (1001, "lose", 5),
        ]
    )
    labels, examples = dataset.labels, np.arange(len(dataset.row))
    walk = markov_chain(
        dataset, lambda g, some: np.ones((len(some), labels.sizes[g])), examples, np.ones(9, bool), 0, 0.5
    )
    edges = list(best_edges(Graph(labels, walk), 0.01))
    text = {relation.id: relation.text for relation in labels.relations}
    assert {(text[e.premise], text[e.hypothesis], e.reversed) for e in edges} == {
        *[("own", "be unit of", True), ("be unit of", "own", True), ("marry", "marry", True)],
        *[("leave", "lose", True), ("lose", "leave", True)],
    }
    matrix = Graph.of_edges(labels, edges).scores.toarray()
    assert matrix == pytest.approx(walk.toarray() * (matrix > 0))
    assert (matrix > 0).sum() == 8  # same-type edges have a mirror copy


def test_inclusion_by_hand():
    """p and q share three pairs with r; q has three more with s and t, as r has. N = 21."""
    triples = [(i, text, 1001) for i in (1, 2, 3) for text in "pqr"] + [
        (i, text, 1001) for i in (4, 5, 6) for text in "qrst"
    ]
    dataset = dataset_of(triples)
    p, q = (label_of(dataset, text) for text in "pq")
    of_p, of_q = 3 * math.log(21 / (3 * 3)), 3 * math.log(21 / (6 * 3))  # q's other pairs have a negative PMI
    weeds, lin, binc = (inclusion(dataset, measure, 0).toarray() for measure in ("weeds", "lin", "binc"))
    assert [weeds[p, q], lin[p, q], binc[p, q]] == pytest.approx([of_p / of_p, (of_p + of_q) / (of_p + of_q), 1])
    assert weeds[label_of(dataset, "s"), q] == 0  # all their overlap, on q's side, is 0


@pytest.mark.parametrize("seed", SEEDS)
def test_inclusion_equals_a_literal_version(seed):
    dataset = dataset_of(random_triples(seed))
    size = len(dataset.labels)
    expected = {name: np.zeros((size, size)) for name in ("weeds", "lin", "binc")}
    for graph in set(dataset.graph):
        n = Counter((p, f) for p, f, g in zip(dataset.label, dataset.row, dataset.graph, strict=True) if g == graph)
        n = {(p, f): c for (p, f), c in n.items() if sum(f == other for _, other in n) >= 3}
        n = {(p, f): c for (p, f), c in n.items() if sum(p == other for other, _ in n) >= 3}
        of_p, of_f = ({key[i]: sum(c for k, c in n.items() if k[i] == key[i]) for key in n} for i in (0, 1))
        v = {(p, f): max(0, math.log(c * sum(n.values()) / (of_p[p] * of_f[f]))) for (p, f), c in n.items()}
        overlap = {(p, q): sum(v[p, f] for f in of_f if (p, f) in n and (q, f) in n) for p in of_p for q in of_p}
        for p, q in overlap:
            if overlap[p, q] > 0 and overlap[q, p] > 0:
                weeds = overlap[p, q] / overlap[p, p]
                lin = (overlap[p, q] + overlap[q, p]) / (overlap[p, p] + overlap[q, q])
                for name, score in (("weeds", weeds), ("lin", lin), ("binc", math.sqrt(weeds * lin))):
                    expected[name][p, q] = score
    for name, scores in expected.items():
        assert ((scores > 0) & (scores < 1)).any()
        assert inclusion(dataset, name, 0).toarray() == pytest.approx(scores, abs=1e-6)


def test_the_walk_by_hand():
    links = sparse.csr_array([[0.6, 0.2], [0.2, 0.0]])
    assert walk(links, 0).toarray() == pytest.approx(np.array([[0.75 * 0.75 + 0.25, 0.75 * 0.25], [0.75, 0.25]]))


@pytest.mark.parametrize("k", [0, 1, 50])
@pytest.mark.parametrize("seed", SEEDS)
def test_augmented_links_equal_a_literal_version(seed, k, monkeypatch):
    monkeypatch.setattr(walks, "_QUERIES", 7)
    dataset, random = dataset_of(random_triples(seed, 40)), np.random.default_rng(seed)
    labels, count = dataset.labels, len(dataset.labels.relations)
    states, tails = random.normal(size=(7, 2 * count, 3)), random.normal(size=(7, 3))
    augmented = dataset.pair % 4 > 0
    row_of = {tuple(ends): row for row, ends in enumerate(dataset.ends.T)}
    types = ["firm" if entity < 1000 else "place" for entity in dataset.entities]
    expected = np.zeros((len(labels), len(dataset.pair)))
    for label, row in zip(dataset.label[~dataset.mirrored], dataset.row[~dataset.mirrored], strict=True):
        relation, step = labels.relation[label], -1 if labels.flipped[label] else 1
        subject, object_ = dataset.ends[::step, row]
        sides = [(subject, relation, object_, 1), (object_, relation + count, subject, -1)]
        for head, asked, tail, order in sides[: 1 + labels.same_types[relation]]:
            rows = {e: row_of.get((head, e)[::order][::step]) for e in range(len(types)) if types[e] == types[tail]}
            scores = {r: expit(states[head, asked] @ tails[e]) for e, r in rows.items() if r is not None}
            unseen = [r for r in scores if not dataset.observed[r, label] and augmented[r]]
            for r in [row, *sorted(unseen, key=lambda r: -scores[r])[:k]]:
                expected[label, r] = max(expected[label, r], scores[r])
                if labels.same_types[relation]:
                    expected[label + 1, row_of[tuple(dataset.ends[::-1, r])]] = expected[label, r]
    found = link_scores(dataset, lambda heads, relations: states[heads, relations], tails, augmented, k)
    assert found.toarray() == pytest.approx(expected, abs=1e-6)
    literal = (expected / (expected.sum(1, keepdims=True) + 1e-12)) @ (expected / expected.sum(0)).T
    assert walk(found, 0).toarray() == pytest.approx(literal, abs=1e-5)


@pytest.mark.parametrize("kind", [ConvE, TuckER])
def test_a_triple_models_links_have_its_own_scores_and_none_for_unknown_entities(kind):
    torch.manual_seed(0)
    dataset = dataset_of(grouped(60))
    model, every = Embeddings(kind, dataset, LinkSettings(width=30)), np.ones(len(dataset.pair), bool)
    examples = np.arange(len(dataset.row))
    scores = model.scorer(examples, every)(0, examples)[examples, dataset.label]
    either_end = np.maximum(scores, np.roll(scores, len(scores) // 2))
    found = link_scores(dataset, model.queries, model.tails(), every, 0)[dataset.label, dataset.row]
    assert found == pytest.approx(either_end, abs=1e-5)
    assert 0 < (found == 0).sum() < len(found)


def test_soft_constraints_by_hand(monkeypatch):
    """One round. beta = 1 - 0.6^2 / 1.5 = 0.76, so the edge and its missing twin share their score."""
    monkeypatch.setattr(constraints, "ROUNDS", 1)
    typed = [TypedRelation(i, *row) for i, row in enumerate(product("pq", "x", "yz"))]
    local = Graph.of_edges(Labels(typed), [Entailment(0, 2, False, 0.6)])
    found = soft_constraints(local, Penalties(0.01, 1.5, 0.3)).support(
        [Implication("p", "q", False, ("x", t)) for t in "yz"]
    )
    assert found.typed == pytest.approx([(0.6 - 0.01) / 1.76, (0.76 * 0.6 - 0.01) / 1.76])


def literal_constraints(graph, penalties, released):
    labels, (l1, l2, eps) = graph.labels, penalties
    nodes = range(len(labels))
    text = [labels.relations[i].text for i in labels.relation]
    find = {(labels.graph[i], text[i], labels.flipped[i]): i for i in nodes}

    def twin(i, j, other):
        return find.get((labels.graph[other], text[j], labels.flipped[other] ^ labels.flipped[i] ^ labels.flipped[j]))

    w = w0 = np.where(np.eye(len(labels)), 1, graph.scores.toarray() * (graph.scores.toarray() >= l1)).astype(float)
    for _ in range(4):
        strong, new = w * (w > eps), np.eye(len(labels))
        p = 2 * strong * strong.T * (1 - np.eye(len(labels)))
        for i in nodes:
            peers = [j for j in nodes if labels.graph[j] == labels.graph[i]]
            others = [o for o in nodes if text[o] == text[i] and o != i]
            distance = {
                o: sum((w[i, j] - w[o, t]) ** 2 for j in peers if (t := twin(i, j, o)) is not None) for o in others
            }
            for j in set(peers) - {i}:
                twins = [(max(0, 1 - distance[o] / l2), w[o, t]) for o in others if (t := twin(i, j, o)) is not None]
                ks = [k for k in peers if k not in (i, j)]
                c = (w if released else w0)[i, j] + sum(beta * score for beta, score in twins)
                c += sum(p[j, k] * w[i, k] + (not released) * p[i, k] * w[k, j] for k in ks)
                c -= (
                    (w[i, j] > eps)
                    * strong[j, i]
                    * sum((w[i, k] - w[j, k]) ** 2 + (w[k, i] - w[k, j]) ** 2 for k in ks)
                )
                tau = 1 + sum(beta for beta, _ in twins) + sum(p[i, k] + p[j, k] for k in (peers if released else ks))
                new[i, j] = max(c - l1, 0) / tau
        w = new
    return w


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_soft_constraints_equal_a_literal_version(seed, released, monkeypatch):
    monkeypatch.setattr(constraints, "_ROWS", 5)
    graph, penalties = random_graph(seed), Penalties(0.01, 1.5, 0.3)
    found = soft_constraints(graph, penalties, released).scores.toarray()
    assert found == pytest.approx(literal_constraints(graph, penalties, released), abs=1e-5)
    assert ((found > 0) & (graph.scores.toarray() == 0)).any()


def test_soft_transitivity_by_hand(monkeypatch):
    monkeypatch.setattr("kgplatform.models.entailment.transitivity._EPOCHS", 1)

    def edge(ends, turned=False):
        return Implication(*ends, turned)

    scores = {edge("ab", True): 0.9, edge("bc", True): 0.8, edge("ac"): 0.3, edge("ac", True): 0.1}
    assert list(soft_transitivity(scores, 0.75).values()) == pytest.approx(
        [0.9 + 0.05 * 0.8 * math.log(0.3), 0.8 + 0.05 * 0.9 * math.log(0.3), 0.3 + 0.05 * 0.72 / 0.3, 0.1]
    )
    for unbroken in ({**scores, edge("ac"): 0.73}, {edge("ab"): 0.9, edge("bc"): 0.9}):
        assert soft_transitivity(unbroken, 0.75) == unbroken


def test_batch_size_and_order_change_scores_only_by_rounding(monkeypatch):
    def scores(triples):
        dataset = dataset_of(triples)
        labels, every = dataset.labels, np.ones(len(dataset.pair), bool)

        def scorer(graph, some):
            return expit(
                np.sin(dataset.pair[dataset.row[some], None] % 97 * (labels.ids[labels.relation] % 89))[
                    :, labels.of(graph)
                ]
                + 0.01 * labels.flipped[labels.of(graph)]
            )

        local = [
            inclusion(dataset, "binc", 0),
            markov_chain(dataset, scorer, np.arange(len(dataset.row)), every, 3, 0.5),
        ]
        graphs = [Graph.of_scores(labels, matrix) for matrix in local]
        return [soft_constraints(graph, Penalties(0.01, 1.5, 0.3)).scores.toarray() for graph in graphs]

    before = scores(random_triples(0))
    for module, name in ((chain, "_PIECE"), (datasets, "_BATCH"), (matrices, "_ROWS"), (constraints, "_ROWS")):
        monkeypatch.setattr(module, name, 3)
    for one, other in zip(before, scores(random_triples(0)[::-1]), strict=True):
        assert one == pytest.approx(other, abs=1e-5)


def test_a_large_graph_keeps_each_premises_best_edges(monkeypatch):
    dataset = dataset_of([(1, text, 1001) for text in "abcd"])
    scores = np.array([[4, 3, 2, 1], [1, 2, 3, 4], [1, 4, 3, 2], [3, 1, 2, 4]], np.float32)
    monkeypatch.setattr(matrices, "_EDGES", 8)
    monkeypatch.setattr(matrices, "_LEAST_PER_PREMISE", 1)
    found = markov_chain(dataset, lambda _, some: scores[dataset.label[some]], np.arange(4), np.ones(1, bool), 0, 0.5)
    assert found.toarray() == pytest.approx(scores * (scores > 2) / 10)


@given(st.integers(1, 3000), st.integers(1, 7))
def test_the_top_columns_are_those_of_a_sort(columns, k):
    scores = np.random.default_rng(columns).random((3, columns))
    assert np.sort(top_columns(scores, k)).tolist() == np.sort(np.argsort(-scores)[:, :k]).tolist()


def test_a_graph_is_saved_whole(tmp_path):
    graph = random_graph(0)
    graph.save(tmp_path / "a.npz")
    again = Graph.load(tmp_path / "a.npz")
    assert again.labels.relations == graph.labels.relations
    assert (again.scores != graph.scores).nnz == 0


def test_the_back_off_is_the_mean_over_ordered_type_pairs_that_have_both():
    typed = [("p", "x", "y"), ("q", "x", "y"), ("p", "x", "x"), ("q", "x", "x"), ("p", "x", "z"), ("q", "z", "x")]
    edges = [Entailment(0, 1, False, 0.9), Entailment(2, 3, False, 0.3), Entailment(4, 5, True, 0.6)]
    graph = Graph.of_edges(Labels(TypedRelation(i, *row) for i, row in enumerate(typed)), edges)
    asked = [("q", False, "xy"), ("q", False, "xz"), ("q", True, "xz"), ("r", False, "xy")]
    support = graph.support([Implication("p", text, turned, tuple(types)) for text, turned, types in asked])
    assert support.typed == pytest.approx([0.9, 0, 0.6, 0])
    assert support.untyped == pytest.approx([1.5 / 3, 1.5 / 3, 0.6 / 3, 0])
    assert support.covered.tolist() == [True, True, True, False]


def test_paraphrases_cluster_and_implied_edges_are_left_out():
    acquire, buy, own, have, be_unit_of, snap_up = range(6)
    pairs = [(acquire, buy), (buy, acquire), (buy, own), (acquire, have), (own, have), (snap_up, buy)]
    edges = [Entailment(*pair, False, 0.8) for pair in pairs]
    edges += [Entailment(own, be_unit_of, True, 0.7), Entailment(be_unit_of, own, True, 0.7)]
    onward, backward = clusters(edges, acquire, 2)
    assert onward.members == [(acquire, False), (buy, False)]
    [owning], [snapping] = onward.further, backward.further
    assert owning.members == [(own, False), (be_unit_of, True)]
    assert [cluster.members for cluster in owning.further] == [[(have, False)]]
    assert snapping.members == [(snap_up, False)]
    assert clusters(edges, acquire, 1)[0].further[0].further == []
