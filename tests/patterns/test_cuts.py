import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import mutual_info_score

from tercet.patterns.cuts import information_cut, rounded_cuts, roundest


@pytest.mark.parametrize("seed", range(10))
def test_the_cut_has_the_greatest_information_gain(seed):
    random = np.random.default_rng(seed)
    values = random.integers(25, size=120).astype(float)
    outcome = (random.random(120) < values / 40).astype(int)
    (cut,) = information_cut(np.append(values, np.nan), np.append(outcome, 1))
    best = max(mutual_info_score(outcome, values > other) for other in np.unique(values))
    assert mutual_info_score(outcome, values > cut) == pytest.approx(best)


@pytest.mark.parametrize(
    ("low", "high", "cut"),
    [(43, 52, 50), (43, 47, 45), (7.31, 7.38, 7.35), (58, 59, 58), (-3, 2, 0), (0.011, 0.014, 0.012)],
)
def test_the_roundest_number_is_chosen(low, high, cut):
    assert roundest(low, high) == cut


@given(st.lists(st.floats(-1e15, 1e15), min_size=2, max_size=60))
def test_each_rounded_cut_parts_the_rows_in_its_own_way(numbers):
    values = np.array(numbers)
    below = [int((values <= cut).sum()) for cut in rounded_cuts(values, np.arange(len(values)) % 2, 8)]
    assert below == sorted(set(below)) and all(0 < rows < len(values) for rows in below)
    assert bool(below) == (len(set(numbers)) > 1)
