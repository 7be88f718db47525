from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from kgplatform.corpus import carb
from kgplatform.links.metrics import reliability
from kgplatform.links.ranking import average_precisions, estimate, reciprocal_ranks
from kgplatform.models.links.calibration import Calibration


def precisions(scores, positives):
    """Column 0 is the mention's own relation."""
    return average_precisions(np.array([scores], float), sparse.csr_array([positives]), np.array([0]))[:, 0]


def test_average_precision_by_hand():
    # With the own relation first, the hits are at 1, 3 and 5; without it, at 2 and 4.
    found = precisions([0.0, 0.9, 0.8, 0.7, 0.6], [1, 0, 1, 0, 1])
    assert found == pytest.approx([(1 + 2 / 3 + 3 / 5) / 3, (1 / 2 + 2 / 4) / 2])


@given(
    st.lists(st.tuples(st.integers(0, 2), st.booleans()), min_size=1, max_size=5).filter(lambda r: any(p for _, p in r))
)
def test_ties_count_as_the_mean_over_every_order(rows):
    def plain(hits):
        return np.mean([(i + 1) / (rank + 1) for i, rank in enumerate(np.flatnonzero(hits))])

    orders = [[hit for _, hit in sorted(order, key=lambda row: -row[0])] for order in permutations(rows)]
    expected = [np.mean([plain([True] * forced + hits) for hits in orders]) for forced in (1, 0)]
    assert precisions([0, *(score for score, _ in rows)], [1, *(int(hit) for _, hit in rows)]) == pytest.approx(
        expected
    )


def test_reciprocal_rank_and_hits_with_a_tie():
    found = reciprocal_ranks(np.array([[0.9, 0.5, 0.5, 0.1]]), np.array([1]), k=2)
    assert found[:, 0] == pytest.approx([(1 / 2 + 1 / 3) / 2, 0.5])


def test_intervals_resample_whole_groups():
    values = np.repeat([0.0, 1.0], 500)
    assert estimate(values, np.repeat([0, 1], 500)) == (0.5, 0, 1)
    assert estimate(values, np.arange(1000)) == pytest.approx((0.5, 0.47, 0.53), abs=0.005)


def test_calibration_recovers_the_true_rate():
    random = np.random.default_rng(0)
    shares = random.uniform(0.01, 0.9, 20_000)
    right = random.random(20_000) < shares / (3 - 2 * shares)  # a third of the odds
    calibration = Calibration.fit(shares, right)
    assert calibration == pytest.approx((1, -np.log(3)), abs=0.06)
    assert all(abs(row.predicted - row.observed) < 0.02 for row in reliability(calibration.probability(shares), right))


def test_carb_by_hand():
    gold = {"s": [("Ana", "is founder of", "Zeta in 1990"), ("Ana", "lives in", "Oslo")]}
    found = {"s": [("Ana Lind", "be founder of", "Zeta"), ("Ana", "founder", "Zeta"), ("Ana", "left", "Oslo")]}
    # Five of the first triple's six words match, of seven gold words. The second is all right, and is paired.
    assert carb.match(gold["s"][0], found["s"][0]) == pytest.approx((5 / 6, 5 / 7))
    assert carb.score(gold, found) == pytest.approx((1 / 3, 5 / 7 / 2))
    assert carb.match(("Ana", "said", "it rains"), ("it rains", "said", "Ana")) == (1, 1)
