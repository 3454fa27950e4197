"""One regression for each concept, on its covariates and its chosen events together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from tercet.knowledge.events import GIVEN
from tercet.triplets.effects.doses import FALL
from tercet.triplets.effects.gaps import COVARIATES, HORIZONS, LAST, ONE, Exposures, Gaps
from tercet.triplets.effects.series import Series
from tercet.triplets.effects.survey import LARGEST_DOSE, Treatments
from tercet.triplets.effects.totals import FINE_STEPS, snap, snapped

STARTED, MORE_DOSE, STOPPED, EARLIER = range(4)
"""An event's terms: it starts in the gap; by more than a typical dose; it falls or stops; it was given before."""
TERMS, REPORTED = 4, 3
DENSE = COVARIATES + len(HORIZONS)
# In gaps' worth of evidence for a coefficient of 0. Terms that are reported get only enough to be solvable.
_COVARIATE_RIDGE, _TERM_RIDGES = 0.1, np.array([0.001, 0.001, 0.001, 5.0])


class Terms(NamedTuple):
    """The events' terms that are not 0, times the root weight, as compressed sparse rows."""

    first: np.ndarray
    column: np.ndarray
    """`TERMS` times the event's place among the joint events, plus the term."""
    value: np.ndarray


@njit(cache=True)
def terms_of(
    series: Series, gaps: Gaps, exposures: Exposures, treatments: Treatments, place: np.ndarray, pace: int
) -> Terms:
    """`place` has each event's position among the joint events, or -1."""
    joint = place.max() + 1
    size = 2 * len(exposures.gap) + joint * len(gaps.before)
    first, column, value = np.empty(len(gaps.before) + 1, np.int64), np.empty(size, np.int32), np.empty(size)
    given_until, count, entry = np.empty(joint, np.int64), 0, 0
    for own in range(len(gaps.first) - 1):
        patient = series.patient[gaps.before[gaps.first[own]]]
        change = treatments.first[patient]
        given_until[:] = series.time[gaps.before[gaps.first[own]]] - pace
        for gap in range(gaps.first[own], gaps.first[own + 1]):
            first[gap], before, root_weight = count, gaps.before[gap], gaps.root_weight[gap]
            while change < treatments.first[patient + 1] and treatments.time[change] < series.earliest[before]:
                at = place[treatments.event[change]]
                if at >= 0 and treatments.sign[change] != FALL:
                    given_until[at] = max(given_until[at], treatments.until[change])
                change += 1
            for at in range(joint):
                # An earlier dose may still be taking hold, or wearing off. Its term fades over the concept's pace.
                since = series.earliest[before] - given_until[at]
                if since < pace:
                    column[count], value[count] = TERMS * at + EARLIER, snap(min(1 - since / pace, 1.0) * root_weight)
                    count += 1
            while entry < len(exposures.gap) and exposures.gap[entry] == gap:
                at, dose = place[exposures.event[entry]], exposures.dose[entry]
                if at >= 0 and exposures.started[entry]:
                    column[count], value[count] = TERMS * at + STARTED, root_weight
                    count += 1
                    if dose != 1:
                        more = min(dose, LARGEST_DOSE) - 1
                        column[count], value[count] = TERMS * at + MORE_DOSE, snap(more * root_weight)
                        count += 1
                elif at >= 0:
                    fall = min(-dose, LARGEST_DOSE) if dose < 0 else 1.0
                    column[count], value[count] = TERMS * at + STOPPED, snap(fall * root_weight)
                    count += 1
                entry += 1
    first[-1] = count
    return Terms(first, column[:count], value[:count])


@njit(cache=True)
def add_products(terms: Terms, columns: np.ndarray, products: np.ndarray) -> None:
    """Each term's products with the covariates, the outcomes and the terms."""
    for gap in range(len(columns)):
        for entry in range(terms.first[gap], terms.first[gap + 1]):
            row, value = products[terms.column[entry]], terms.value[entry]
            for column in range(DENSE):
                row[column] += value * columns[gap, column]
            for other in range(terms.first[gap], terms.first[gap + 1]):
                row[DENSE + terms.column[other]] += value * terms.value[other]


def _reported_weights(inverse: np.ndarray, names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each reported term's row of the inverse, without the columns that it is not adjusted for; and its own column.

    An order acts through its administrations, so neither is held fixed for the other. The effect of a start is the
    mean over the doses that were given.
    """
    columns = COVARIATES + np.arange(TERMS * len(names)).reshape(-1, TERMS)
    weights, place = inverse[columns[:, :REPORTED]], {name: at for at, name in enumerate(names)}
    for event, name in enumerate(names):
        twin = place.get(name.removesuffix(GIVEN) if name.endswith(GIVEN) else name + GIVEN)
        if twin is not None:
            rows = inverse[columns[twin]]
            weights[event] -= weights[event][:, columns[twin]] @ np.linalg.solve(rows[:, columns[twin]], rows)
    events, dose = np.arange(len(names)), columns[:, MORE_DOSE]
    with_dose = weights[events, STARTED, dose] / weights[events, MORE_DOSE, dose]
    weights[:, STARTED] -= with_dose[:, None] * weights[:, MORE_DOSE]
    return weights.reshape(-1, len(inverse)), columns[:, :REPORTED].ravel()


@dataclass(frozen=True)
class Regression:
    """One concept's fit. Arrays of estimates have a row for each of the `REPORTED` terms of each joint event."""

    coefficients: np.ndarray
    """Of the covariates and then the terms, for each horizon."""
    estimates: np.ndarray
    contrasts: np.ndarray
    """The combination of columns that is left of each reported term once the other columns are regressed out."""
    information: np.ndarray
    """That combination's sum of squares."""
    noise: np.ndarray
    """The residuals' covariance between horizons."""
    free_share: float
    """The share of the gaps' degrees of freedom that the fit leaves."""
    usual_score: float

    @classmethod
    def of(cls, totals: Mapping[str, np.ndarray], names: Sequence[str]) -> "Regression":
        """`names` are those of the joint events."""
        gram, by_outcome = totals["gram"][:COVARIATES, :COVARIATES], totals["gram"][:, COVARIATES:]
        products = totals["products"]
        gaps = max(totals["gaps"].item(), 1)
        normal = np.block([[gram, products[:, :COVARIATES].T], [products[:, :COVARIATES], products[:, DENSE:]]])
        targets = np.vstack([by_outcome[:COVARIATES], products[:, COVARIATES:DENSE]])
        ridge = np.append(np.full(COVARIATES, _COVARIATE_RIDGE), np.tile(_TERM_RIDGES, len(names)))
        inverse = np.linalg.inv(normal + np.diag(ridge))
        coefficients = inverse @ targets
        squares = by_outcome[COVARIATES:] - 2 * coefficients.T @ targets + coefficients.T @ normal @ coefficients
        freedom = gaps - np.sum(inverse * normal)

        weights, columns = _reported_weights(inverse, names)
        variance = weights[np.arange(len(columns)), columns]
        return cls(
            coefficients=snapped(coefficients, FINE_STEPS),
            estimates=weights @ targets,
            contrasts=snapped(weights / variance[:, None], FINE_STEPS),
            information=1 / variance,
            noise=(squares + squares.T) / 2 / max(freedom, 1),
            free_share=max(freedom, 1) / gaps,
            usual_score=snap(gram[ONE, LAST] / max(gram[ONE, ONE], 1)),
        )
