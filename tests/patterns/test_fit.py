import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from tercet.evaluation.metrics import Confusion
from tercet.patterns.fit import assess, fit_ratio
from tercet.patterns.pattern import Condition, Pattern


def test_the_papers_in_mode_row_gives_its_f_score_and_g_mean():
    """Sensitivity 0.70 and specificity 0.80, with 40 cases in 769."""
    outcome = np.repeat([1, 1, 0, 0], [28, 12, 146, 583])
    rows = pd.DataFrame({"x": np.repeat([1.0, 0, 1, 0], [28, 12, 146, 583])})
    figures = assess(Pattern.at_least(1, ["x = 1"]), rows, outcome).figures
    assert [round(figures[name], 2) for name in ("sensitivity", "specificity", "f1", "g_mean")] == [
        0.7,
        0.8,
        0.26,
        0.75,
    ]


@pytest.mark.parametrize("seed", range(5))
def test_the_ratio_and_the_links_equal_brute_force(seed):
    random = np.random.default_rng(seed)
    rows = pd.DataFrame(random.normal(size=(203, 5)) + random.normal(size=(203, 1)), columns=list("abcde"))
    outcome = (rows.sum(axis=1) + 3 * random.normal(size=203) > 3).to_numpy(int)
    pattern = fit_ratio([Condition(name, ">", 0.3) for name in rows], rows, outcome)
    found, met = assess(pattern, rows, outcome), (rows > 0.3).to_numpy()
    assert found.confusion.g_mean == max(Confusion.of(outcome, met.sum(axis=1) >= k).g_mean for k in range(1, 6))
    assert [tally.cases for tally in found.by_count] == [outcome[met.sum(axis=1) == k].sum() for k in range(6)]
    assert len(found.links) == 5 + 10
    for link in found.links:
        other = outcome if link.second is None else met[:, link.second]
        assert link.p == pytest.approx(chi2_contingency(pd.crosstab(met[:, link.first], other)).pvalue)
