"""Figures for many bootstrap samples at once, from each patient's sums, so that no sample passes over the rows.

Each function takes the rows, with patients numbered from 0, and returns a function of a block of sample by patient
that says how often each was drawn.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

OfDraws = Callable[[np.ndarray], np.ndarray]
_CELLS_AT_ONCE = 1_000_000


def ratio(above: np.ndarray, below: np.ndarray, patient: np.ndarray) -> OfDraws:
    sums = np.bincount(patient, above), np.bincount(patient, below)
    return lambda draws: (draws @ sums[0]) / (draws @ sums[1])


def _ranked(
    outcome: np.ndarray, score: np.ndarray, patient: np.ndarray, figure: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> OfDraws:
    """`figure` takes cases and controls, as sample by falling rank. Controls with no case between them share a rank."""
    case = outcome == 1
    case_scores = np.unique(-score[case])
    rank = np.searchsorted(case_scores, -score, "left") + np.searchsorted(case_scores, -score, "right")
    shape = (2 * len(case_scores) + 1, patient.max() + 1)
    sides = [sparse.csr_array((np.ones(own.sum()), (rank[own], patient[own])), shape) for own in (case, ~case)]

    def of_draws(draws: np.ndarray) -> np.ndarray:
        pieces = np.array_split(draws, min(len(draws), len(draws) * shape[0] // _CELLS_AT_ONCE + 1))
        return np.concatenate([figure(*((side @ piece.T).T for side in sides)) for piece in pieces])

    return of_draws


def _area(cases: np.ndarray, controls: np.ndarray) -> np.ndarray:
    won = np.sum(controls * (np.cumsum(cases, axis=1) - cases / 2), axis=1)
    return won / (cases.sum(axis=1) * controls.sum(axis=1))


def _precision(cases: np.ndarray, controls: np.ndarray) -> np.ndarray:
    precision = np.cumsum(cases, axis=1) / np.maximum(np.cumsum(cases + controls, axis=1), 1)
    return np.where(controls.any(axis=1), np.sum(cases * precision, axis=1) / cases.sum(axis=1), np.nan)


def auroc(outcome: np.ndarray, score: np.ndarray, patient: np.ndarray) -> OfDraws:
    return _ranked(outcome, score, patient, _area)


def average_precision(outcome: np.ndarray, score: np.ndarray, patient: np.ndarray) -> OfDraws:
    return _ranked(outcome, score, patient, _precision)


def slope(outcome: np.ndarray, x: np.ndarray, patient: np.ndarray, fitted: np.ndarray, whole: float) -> OfDraws:
    """The slope of a logistic line on `x`, by one Newton step from the fit on all rows, whose slope is `whole`."""
    error, weight = outcome - fitted, fitted * (1 - fitted)
    sums = np.stack([np.bincount(patient, own) for own in (error, error * x, weight, weight * x, weight * x * x)])

    def of_draws(draws: np.ndarray) -> np.ndarray:
        errors, errors_x, weights, weights_x, weights_xx = sums @ draws.T
        return whole + (weights * errors_x - weights_x * errors) / (weights * weights_xx - weights_x**2)

    return of_draws
