from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from tercet.evaluation.metrics import auroc, sigmoid
from tercet.models.folds import assign_folds, splits
from tercet.models.grid.families import FAMILIES, PRESETS, Problem, search
from tercet.models.grid.fidelity import call_agreement, fold_change, rank_agreement
from tercet.models.grid.lasso import fit_lassos
from tercet.models.linear import Scaler, fit_lasso, lasso_strength

QUICK = PRESETS["quick"]


@pytest.fixture(scope="module")
def cell():
    """A problem whose first two columns matter, with gaps, a repeated and an empty column; and its test outcomes."""
    random = np.random.default_rng(0)
    x = random.normal(size=(600, 14)).astype(np.float32)
    outcome = (random.random(600) < sigmoid(2 * x[:, 0] - 2 * x[:, 1] - 1)).astype(int)
    x[:, 2:][random.random((600, 12)) < 0.3] = np.nan
    x[:, 12], x[:, 13] = x[:, 0], np.nan
    return Problem(x[:300], outcome[:300], assign_folds(np.arange(300), outcome[:300], 4), x[300:], 0), outcome[300:]


@pytest.mark.parametrize("family", ["logistic", "boosting", "network", "knn"])
@pytest.mark.parametrize("preset", PRESETS)
def test_each_family_tries_several_settings_and_finds_the_signal(cell, family, preset):
    problem, outcome = cell
    best, tried = search(family, problem, preset)
    assert len({row["setting"] for row in tried if row["folds"] == 4}) >= {"quick": 3, "full": 6}[preset]
    assert [row["setting"] for row in tried if row["chosen"]] == [best.setting]
    assert max(tried, key=lambda row: row["cv_auroc"])["chosen"]
    assert auroc(outcome, best.test) > 0.83
    assert family == "knn" or set(np.argsort(best.weights)[-2:]) == {0, 1}


@pytest.mark.parametrize("family", ["logistic", "boosting", "network", "knn"])
def test_a_folds_outcomes_do_not_reach_the_fit_that_holds_it_out(cell, family):
    problem, held = cell[0], cell[0].held[0]
    outcome = problem.outcome.copy()
    outcome[held] = outcome[held][::-1]
    first, second = (list(FAMILIES[family](each, QUICK))[-1] for each in (problem, replace(problem, outcome=outcome)))
    # The lasso's fits stop together, so they agree only to its tolerance.
    np.testing.assert_allclose(first.held_out[0], second.held_out[0], atol=0.03 if family == "logistic" else 1e-5)
    assert np.abs(first.held_out[1] - second.held_out[1]).max() > 0.1


def test_shared_lassos_equal_liblinear_fitted_one_at_a_time():
    random = np.random.default_rng(1)
    x = (random.normal(size=(150, 200)) + random.normal(size=(150, 1))).astype(np.float32)
    outcome = (random.random(150) < sigmoid(x[:, 0] - x[:, 1] - 1)).astype(int)
    included, z = np.array([np.arange(150) % 3 != fold for fold in (0, 1, 3)]), [2, 1, 0.7]
    penalties = np.array([1 / lasso_strength(outcome[rows], own) for rows, own in zip(included, z, strict=True)])
    for rows, own, intercept, ours in zip(included, z, *fit_lassos(x, outcome, included, penalties), strict=True):
        their_intercept, theirs = fit_lasso(x[rows], outcome[rows], own, seed=0)
        np.testing.assert_allclose(sigmoid(intercept + x @ ours), sigmoid(their_intercept + x @ theirs), atol=0.03)
        assert np.sum((ours != 0) != (theirs != 0)) <= 2


@pytest.mark.parametrize("emphasis", [None, np.arange(14.0)[::-1] ** 2])
def test_shared_distances_give_scikit_learns_neighbours(cell, emphasis):
    problem = replace(cell[0], emphasis=emphasis)
    x, test = (
        Scaler.fit(problem.x)(rows) * (1 if emphasis is None else emphasis**0.5) for rows in (problem.x, problem.test)
    )
    fit, held = next(splits(problem.fold))
    for k, tried in zip(QUICK["neighbours"], FAMILIES["knn"](problem, QUICK), strict=True):
        for rows, scored, ours in ((fit, x[held], tried.held_out[0]), (slice(None), test, tried.test)):
            theirs = KNeighborsClassifier(k).fit(x[rows], problem.outcome[rows]).predict_proba(scored)[:, 1]
            np.testing.assert_allclose(ours, theirs)


@pytest.mark.parametrize("family", ["logistic", "boosting", "network", "knn"])
@pytest.mark.parametrize("varies", [True, False])
def test_one_case_and_no_test_stays_give_a_model_but_no_figure(cell, family, varies):
    x, outcome = cell[0].x[:6] * varies, np.array([1, 0, 0, 0, 0, 0])
    best, tried = search(family, Problem(x, outcome, assign_folds(np.arange(6), outcome, 10), x[:0], 0), "quick")
    assert (len(best.test), tried[0]["cv_auroc"], tried[0]["chosen"]) == (0, None, True)


def test_complexity_and_fidelity():
    assert (round(fold_change(614, 1058), 1), fold_change(20, 10), fold_change(0, 10)) == (-1.7, 2, None)
    rising = np.arange(10.0)
    assert (rank_agreement(rising**2, rising), rank_agreement(rising * 0, rising)) == (pytest.approx(1), None)
    assert (call_agreement(rising, rising**2, 0.2), call_agreement(rising, -rising, 0.2)) == (1, 0.6)
