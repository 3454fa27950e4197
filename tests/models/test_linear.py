import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.preprocessing import StandardScaler

from tercet.models.columns import copies_of
from tercet.models.linear import Scaler

cells = st.sampled_from([np.nan, 0, 1, 2, 7.25])
matrices = arrays(np.float32, st.tuples(st.integers(1, 4), st.integers(1, 12)), elements=cells)


@given(matrices)
def test_copies_equal_a_plain_count(x):
    columns = [tuple(map(str, column)) for column in x.T]
    expected = [
        columns.count(column) if columns.index(column) == index and len(set(column) - {"nan"}) > 1 else 0
        for index, column in enumerate(columns)
    ]
    assert copies_of(x).tolist() == expected


def test_scaling_is_scikit_learns_with_gaps_at_the_mean():
    random = np.random.default_rng(0)
    x = np.where(random.random((1200, 4)) < 0.3, np.nan, random.normal(140, 4, (1200, 4))).astype(np.float32)
    x[:, 3] = 7.35
    expected = np.nan_to_num(StandardScaler().fit_transform(x.astype(float)))
    np.testing.assert_allclose(Scaler.fit(x)(x), expected, atol=1e-4)
    assert Scaler.fit(x)(np.float32([[1e38, -1e9, np.nan, 9]])).tolist() == [[5, -5, 0, 0]]
