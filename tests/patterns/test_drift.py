import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, f_oneway

from tercet.patterns.drift import drift_of


def test_p_values_equal_scipys_and_leave_gaps_out():
    random = np.random.default_rng(0)
    first = np.arange(300) < 200
    number = pd.Series(random.normal(size=300) + 0.2 * first).mask(random.random(300) < 0.1)
    (row,) = drift_of(number, first)
    assert row["p"] == pytest.approx(f_oneway(number[first].dropna(), number[~first].dropna()).pvalue)
    ward = pd.Series(random.choice(["a", "b", "c", None], 300), dtype="category")
    known = ward.notna()
    assert {row["level"]: row["p"] for row in drift_of(ward, first)} == pytest.approx(
        {level: chi2_contingency(pd.crosstab(ward[known] == level, first[known])).pvalue for level in "abc"}
    )
