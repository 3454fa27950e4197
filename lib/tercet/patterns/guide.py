"""A smooth estimate of each training row's risk, for the search to follow.

Picking ten conditions out of thousands on a few hundred cases mostly picks lucky ones. The outcomes'
noise averages out in a model that uses every variable a little, so a checklist fitted to that model
ranks new patients better than one fitted to the outcomes. The guide is then thrown away.
"""

import warnings

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from tercet.patterns.candidates import Candidates

_ROWS_PER_LEAF = 40


def _boosted(levels: np.ndarray, categorical: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    model = HistGradientBoostingClassifier(
        learning_rate=0.05,
        max_iter=150,
        max_depth=3,
        max_features=min(1.0, max(0.15, 5 / levels.shape[1])),
        min_samples_leaf=min(_ROWS_PER_LEAF, max(1, len(outcome) // 20)),
        l2_regularization=10,
        categorical_features=categorical,
        early_stopping=False,
        random_state=0,
    )
    # On several threads, scikit-learn's binning can lose its warning filters, and then warns for every variable.
    with threadpool_limits(1, user_api="openmp"):
        return np.asarray(model.fit(levels, outcome).decision_function(levels))


def _linear(levels: np.ndarray, categorical: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    numbers = levels[:, ~categorical]
    scaled = np.nan_to_num((numbers - np.nanmean(numbers, axis=0)) / (np.nanstd(numbers, axis=0) + 1e-6))
    categories = [column[:, None] == np.unique(column[column > 0]) for column in levels[:, categorical].T]
    # Squares let both ends of a range be risky.
    design = np.hstack([scaled, scaled**2 / 2, np.isnan(numbers), *categories], dtype=np.float32)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # A nearly fitted guide serves as well.
        return np.asarray(LogisticRegression(C=0.003, max_iter=200).fit(design, outcome).decision_function(design))


def guide_log_odds(candidates: Candidates, outcome: np.ndarray) -> np.ndarray:
    """The mean of shallow boosted trees and a ridge regression, both on the variables' coded levels."""
    categorical = np.zeros(len(candidates.codes), bool)
    categorical[candidates.variable[[isinstance(condition.value, str) for condition in candidates.conditions]]] = True
    used = np.unique(candidates.variable)
    levels = np.where(candidates.codes[used] > 0, candidates.codes[used], np.float32("nan")).T
    return (_boosted(levels, categorical[used], outcome) + _linear(levels, categorical[used], outcome)) / 2
