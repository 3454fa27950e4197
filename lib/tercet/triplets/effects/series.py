"""A batch's readings, one concept at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import njit

from tercet.arrays import NEVER, run_bounds
from tercet.days import day_start
from tercet.timelines.timelines import DATE_ONLY, NO_STAY, Timelines


class Series(NamedTuple):
    """One concept's final readings by patient and time. Several at one time count as their mean."""

    patient: np.ndarray
    time: np.ndarray
    value: np.ndarray
    earliest: np.ndarray
    """The same as `time`, or the start of the day for a reading that has only a date."""
    clock: np.ndarray
    """Seconds since midnight."""
    in_stay: np.ndarray
    """Seconds since the stay's start, or -1 outside all stays."""


@njit(cache=True)
def _merge(
    firsts: np.ndarray, lengths: np.ndarray, replaced: np.ndarray, time: np.ndarray, value: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Of these runs of readings: the first final row at each time, and the mean value there."""
    rows, means, count, together = np.empty(size, np.int64), np.empty(size), 0, 0
    for run in range(len(firsts)):
        begun = count
        for row in range(firsts[run], firsts[run] + lengths[run]):
            if replaced[row] != NEVER:
                continue
            if count > begun and time[row] == time[rows[count - 1]]:
                together += 1
                means[count - 1] += (value[row] - means[count - 1]) / together
            else:
                rows[count], means[count], together = row, value[row], 1
                count += 1
    return rows[:count], means[:count]


def final_readings(timelines: Timelines) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each concept, with its rows in the batch's readings and their values."""
    readings = timelines.readings
    firsts, lengths = run_bounds(readings.patient, readings.concept)
    # Numba compiles anew for an array that is read-only, as those from Arrow sometimes are.
    replaced, time, value = (
        np.require(column, requirements="W") for column in (readings.replaced, readings.time, readings.value)
    )
    concept = readings.concept[firsts]
    for code, name in enumerate(timelines.concepts):
        own = concept == code
        rows, values = _merge(firsts[own], lengths[own], replaced, time, value, lengths[own].sum())
        if len(rows):
            yield name, rows, values


def series_of(timelines: Timelines) -> Iterator[tuple[str, Series]]:
    readings = timelines.readings
    any_dated = (readings.flags & DATE_ONLY).any()
    for concept, rows, value in final_readings(timelines):
        time, stay = readings.time[rows], readings.stay[rows]
        midnight = day_start(time, timelines.zone)
        earliest = np.where(readings.flags[rows] & DATE_ONLY, midnight, time) if any_dated else time
        in_stay = np.where(stay == NO_STAY, -1, time - timelines.start[stay])
        yield concept, Series(readings.patient[rows], time, value, earliest, time - midnight, in_stay)
