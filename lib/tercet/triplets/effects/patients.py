"""Residuals summed within each patient, since one patient's readings are not independent evidence."""

import numpy as np
from numba import njit

from tercet.triplets.effects.gaps import BASIC, COVARIATES, HORIZONS, Exposures, Gaps
from tercet.triplets.effects.regression import Terms
from tercet.triplets.effects.totals import mean_of, snap, snap_to

# Sums over an event's starts. Those up to STARTS are weighted, and those up to CLUSTERED are also kept by patient.
WEIGHT, RESIDUAL, LATER_RESIDUAL, LEAD, LEVEL, CLUSTERED = range(6)
SCORE, LATER_SCORE, SQUARE, LATER_SQUARE, STARTS, BEFORE, AFTER, LATER_AFTER, PATIENTS, BY_BASIC = range(5, 15)
START_SUMS = BY_BASIC + BASIC


# The sums are exact, so the compiler may take them in any order.
@njit(cache=True, fastmath={"reassoc", "contract"})
def residuals_of(terms: Terms, columns: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """Times the root weight, as the columns are. `coefficients` has a row for each horizon."""
    residuals = np.empty((len(columns), len(HORIZONS)))
    for gap in range(len(columns)):
        for horizon in range(len(HORIZONS)):
            fitted = 0.0
            for column in range(COVARIATES):
                fitted += columns[gap, column] * coefficients[horizon, column]
            for entry in range(terms.first[gap], terms.first[gap + 1]):
                fitted += terms.value[entry] * coefficients[horizon, COVARIATES + terms.column[entry]]
            residuals[gap, horizon] = snap(columns[gap, COVARIATES + horizon] - fitted)
    return residuals


@njit(cache=True)
def patient_scores(gaps: Gaps, terms: Terms, columns: np.ndarray, residuals: np.ndarray, width: int) -> np.ndarray:
    """By horizon and patient, the sum of products of the residuals with each covariate and term."""
    scores = np.zeros((len(HORIZONS), len(gaps.first) - 1, width))
    for own in range(len(gaps.first) - 1):
        for horizon in range(len(HORIZONS)):
            row = scores[horizon, own]
            for gap in range(gaps.first[own], gaps.first[own + 1]):
                residual = residuals[gap, horizon]
                for column in range(COVARIATES):
                    row[column] += residual * columns[gap, column]
                for entry in range(terms.first[gap], terms.first[gap + 1]):
                    row[COVARIATES + terms.column[entry]] += residual * terms.value[entry]
    return scores


@njit(cache=True)
def add_squares(gaps: Gaps, columns: np.ndarray, residuals: np.ndarray, sums: np.ndarray) -> None:
    """The weighted products of the basic covariates with the squared residuals."""
    for gap in range(len(columns)):
        for horizon in range(len(HORIZONS)):
            square = snap(residuals[gap, horizon] ** 2 * gaps.root_weight[gap])
            for column in range(BASIC):
                sums[column, horizon] += square * columns[gap, column]


@njit(cache=True)
def start_values(
    gaps: Gaps,
    score: np.ndarray,
    value: np.ndarray,
    columns: np.ndarray,
    residuals: np.ndarray,
    usual_score: float,
    unit_steps: float,
) -> np.ndarray:
    """What a start in each gap adds to its event's sums.

    The lead is the surprise in the reading that opens the gap, and the level is its distance from the usual score.
    The event comes after both, so they can only show why it was given.
    """
    rows = np.zeros((len(gaps.before), START_SUMS))
    for gap in range(len(rows)):
        row, before, root_weight = rows[gap], gaps.before[gap], gaps.root_weight[gap]
        weight = row[WEIGHT] = root_weight**2
        for horizon in range(len(HORIZONS)):
            outcome = gaps.outcomes[gap, horizon]
            row[RESIDUAL + horizon] = snap(residuals[gap, horizon] * root_weight)
            row[SCORE + horizon], row[SQUARE + horizon] = snap(outcome * weight), snap(outcome**2 * weight)
        if gap > 0 and gaps.before[gap - 1] == before - 1:
            row[LEAD] = snap(residuals[gap - 1, 0] / gaps.root_weight[gap - 1] * weight)
        row[LEVEL] = snap((score[before] - usual_score) * weight)
        row[STARTS], row[BEFORE], row[AFTER] = (
            1,
            snap_to(value[before], unit_steps),
            snap_to(value[before + 1], unit_steps),
        )
        row[LATER_AFTER] = snap_to(mean_of(value, before + 1, gaps.last[gap] + 1), unit_steps)
        for column in range(BASIC):
            row[BY_BASIC + column] = columns[gap, column] * root_weight
    return rows


@njit(cache=True)
def add_starts(gaps: Gaps, exposures: Exposures, values: np.ndarray, sums: np.ndarray, products: np.ndarray) -> None:
    """For each event, the sums of `start_values`, and the products of each patient's own first `CLUSTERED` sums."""
    own_sums, had = np.zeros((len(sums), CLUSTERED)), np.empty(len(sums), np.int32)
    entry = 0
    for own in range(len(gaps.first) - 1):
        events = 0
        while entry < len(exposures.gap) and exposures.gap[entry] < gaps.first[own + 1]:
            gap, event = exposures.gap[entry], exposures.event[entry]
            if exposures.started[entry]:
                if own_sums[event, WEIGHT] == 0:
                    had[events] = event
                    events += 1
                for column in range(CLUSTERED):
                    own_sums[event, column] += values[gap, column]
                for column in range(START_SUMS):
                    sums[event, column] += values[gap, column]
            entry += 1
        for event in had[:events]:
            sums[event, PATIENTS] += 1
            for first in range(CLUSTERED):
                for second in range(first, CLUSTERED):
                    products[event, first, second] += own_sums[event, first] * own_sums[event, second]
            for column in range(CLUSTERED):
                own_sums[event, column] = 0
