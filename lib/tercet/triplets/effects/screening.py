"""The second pass: a rough look at every pair, to choose the events that each concept's regression holds together.

A regression on all events would need the square of their number in sums, for each concept.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numba import njit

from tercet.triplets.effects.gaps import BASIC, HORIZONS, LAST, ONE, Exposures, Gaps

MOST_JOINT = 48
_SUSPECTED_EFFECT, _SUSPECTED_REASON = 1.5, 4.0
"""The rough z values from which an event may move the concept, or is given because of it."""
_SUSPECTED_IN_SAMPLE = 2.5
"""Higher, where the data is large enough to be sampled: there, an event outside the regression loses little."""
_RIDGE = 0.1
_WIDTH = BASIC + len(HORIZONS)


@njit(cache=True)
def add_screen(gaps: Gaps, exposures: Exposures, columns: np.ndarray, sums: np.ndarray) -> None:
    """For each event: the sum of each column over its starts, and then its patients."""
    last_patient, own = np.full(len(sums), -1), 0
    for entry in range(len(exposures.gap)):
        gap, event = exposures.gap[entry], exposures.event[entry]
        while gap >= gaps.first[own + 1]:
            own += 1
        if exposures.started[entry]:
            for column in range(_WIDTH):
                sums[event, column] += columns[gap, column]
            sums[event, _WIDTH] += last_patient[event] != own
            last_patient[event] = own


@dataclass(frozen=True)
class Screen:
    """What the rough look says of one concept, for each studied event."""

    patients: np.ndarray
    evidence: np.ndarray
    """The larger rough |z| of the two horizons; 0 for an event with too few patients."""
    joint: np.ndarray
    """The events for the regression."""
    volatility: float
    """The mean squared change of score between readings."""
    measured: float
    """The patients who have a gap."""

    @classmethod
    def of(cls, totals: Mapping[str, np.ndarray], least_patients: float, is_sample: bool) -> "Screen":
        gram, sums = totals["gram"], totals["screen"]
        count, starts, patients = max(gram[ONE, ONE], 1), np.maximum(sums[:, ONE], 1), sums[:, _WIDTH]
        inverse = np.linalg.inv(gram[:BASIC, :BASIC] + _RIDGE * np.eye(BASIC))
        fitted, basic = inverse @ gram[:BASIC, BASIC:], sums[:, :BASIC]
        noise = np.diag(gram[BASIC:, BASIC:] - gram[BASIC:, :BASIC] @ fitted).clip(_RIDGE) / count
        information = (starts - np.sum(basic @ inverse * basic, axis=1)).clip(_RIDGE)
        excess = sums[:, BASIC:_WIDTH] - basic @ fitted
        enough = patients >= least_patients
        evidence = np.abs(excess / np.sqrt(information[:, None] * noise)).max(axis=1) * enough
        reason = np.abs(basic[:, LAST] - starts * gram[ONE, LAST] / count) / np.sqrt(starts) * enough
        bar = _SUSPECTED_IN_SAMPLE if is_sample else _SUSPECTED_EFFECT
        suspects = np.flatnonzero((evidence > bar) | (reason > _SUSPECTED_REASON))
        joint = np.sort(suspects[np.argsort(-evidence[suspects], kind="stable")[:MOST_JOINT]])
        volatility = (gram[BASIC, BASIC] - 2 * gram[BASIC, LAST] + gram[LAST, LAST]) / count
        return cls(patients, evidence, joint, float(volatility), totals["patients"].item())
