"""The picture: a concept in spans of hours around an event, beside what was expected without it.

The regression gives each gap a forecast that leaves the event out. How a forecast carries on into each later span is
learned from all gaps, by a line through the forecast and the patient's long mean.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from tercet.days import HOUR
from tercet.triplets.effects.gaps import Exposures, Gaps
from tercet.triplets.effects.series import Series
from tercet.triplets.effects.survey import Scale
from tercet.triplets.effects.totals import mean_of, snap, snap_to

EDGES = np.array([-24, -12, -6, -3, -1, 0, 1, 2, 4, 8, 12, 24, 48])
"""Of the spans, in hours from the event."""
SPANS = len(EDGES) - 1
COUNT, FORECAST, LONG_MEAN, SCORE, VALUE, PATIENTS = range(6)
CURVE_SUMS, LINE_SUMS = 6, 4
DRAWN_PATIENTS, DRAWN_FOR_LINES, MOST_PICTURES = 200, 1000, 20_000
_RIDGE = 0.1
_GOLDEN = (5**0.5 - 1) / 2
"""The fractional parts of its multiples spread evenly."""


@njit(cache=True)
def _bound_spans(series: Series, near: int, when: int, bounds: np.ndarray) -> None:
    """The position of the first reading after each edge, among those of the patient who has reading `near`."""
    patient, at = series.patient[near], near
    while at > 0 and series.patient[at - 1] == patient and series.earliest[at - 1] > when + EDGES[0] * HOUR:
        at -= 1
    for edge in range(len(EDGES)):
        limit = when + EDGES[edge] * HOUR
        while at < len(series.time) and series.patient[at] == patient and series.earliest[at] <= limit:
            at += 1
        bounds[edge] = at


@njit(cache=True)
def add_lines(
    series: Series, score: np.ndarray, gaps: Gaps, forecast: np.ndarray, drawn: np.ndarray, sums: np.ndarray
) -> None:
    """For each span from a time in each drawn patient's gaps, products of 1, forecast, long mean and score."""
    bounds, row = np.empty(len(EDGES), np.int64), np.ones(LINE_SUMS)
    for gap in range(len(gaps.before)):
        before = gaps.before[gap]
        if not drawn[series.patient[before]]:
            continue
        way_through = gaps.readings[gap] * _GOLDEN % 1
        opens, closes = series.earliest[before], series.earliest[before + 1]
        _bound_spans(series, before, opens + int(way_through * (closes - opens)), bounds)
        row[FORECAST], row[LONG_MEAN] = forecast[gap], snap(gaps.long_mean[gap])
        for span in range(SPANS):
            if EDGES[span] >= 0 and bounds[span + 1] > bounds[span]:
                row[SCORE] = snap(mean_of(score, bounds[span], bounds[span + 1]))
                for first in range(LINE_SUMS):
                    for second in range(LINE_SUMS):
                        sums[span, first, second] += row[first] * row[second]


class Pictures(NamedTuple):
    """How one concept is pictured, for each studied event."""

    place: np.ndarray
    """Its position among the pictures."""
    share: np.ndarray
    """The share of its patients to draw; 0 where it has no picture."""
    own_part: np.ndarray
    """What the event itself adds to a forecast."""
    line_share: float
    """The share of all patients to draw for the lines."""
    unit_steps: float


@njit(cache=True)
def add_curves(
    series: Series,
    score: np.ndarray,
    gaps: Gaps,
    exposures: Exposures,
    forecast: np.ndarray,
    draw: np.ndarray,
    pictures: Pictures,
    sums: np.ndarray,
) -> None:
    """The sums of each picture and span. `draw` has a random number from 0 to 1 for each patient."""
    bounds, last_patient = np.empty(len(EDGES), np.int64), np.full((len(sums), SPANS), -1, np.int32)
    for entry in range(len(exposures.gap)):
        gap, event = exposures.gap[entry], exposures.event[entry]
        patient, picture = series.patient[gaps.before[gap]], pictures.place[event]
        if not exposures.started[entry] or draw[patient] >= pictures.share[event]:
            continue
        _bound_spans(series, gaps.before[gap], exposures.time[entry], bounds)
        for span in range(SPANS):
            first, stop = bounds[span], bounds[span + 1]
            if stop > first:
                row = sums[picture, span]
                row[COUNT] += 1
                row[FORECAST] += forecast[gap] - pictures.own_part[event]
                row[LONG_MEAN] += snap(gaps.long_mean[gap])
                row[SCORE] += snap(mean_of(score, first, stop))
                row[VALUE] += snap_to(mean_of(series.value, first, stop), pictures.unit_steps)
                row[PATIENTS] += last_patient[picture, span] != patient
                last_patient[picture, span] = patient


def observed_and_expected(sums: np.ndarray, lines: np.ndarray, scale: Scale) -> tuple[np.ndarray, np.ndarray]:
    """By picture and span, in the concept's unit. NaN where there is no reading, or nothing to expect yet."""
    means = sums / np.where(sums[..., [COUNT]] > 0, sums[..., [COUNT]], np.nan)
    slopes = np.linalg.solve(lines[:, :SCORE, :SCORE] + _RIDGE * np.eye(SCORE), lines[:, :SCORE, [SCORE]])[..., 0]
    expected_score = np.where(lines[:, COUNT, COUNT] > 0, np.sum(means[..., :SCORE] * slopes, axis=-1), np.nan)
    return means[..., VALUE], means[..., VALUE] - scale.value(means[..., SCORE]) + scale.value(expected_score)


def timing(change: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The hours to each picture's peak, and for which half of it remains.

    `change` is in the effect's direction, and NaN for a span that is unknown.
    """
    known = np.nan_to_num(change, nan=-np.inf)
    peak, height = known.argmax(axis=1), known.max(axis=1)
    faded = np.logical_or.accumulate((np.arange(SPANS) > peak[:, None]) & (change < height[:, None] / 2), axis=1)
    last = np.where(faded | np.isnan(change), 0, np.arange(SPANS)).max(axis=1)
    return np.where(height > 0, EDGES[peak + 1], np.nan), np.where(height > 0, EDGES[last + 1], np.nan)
