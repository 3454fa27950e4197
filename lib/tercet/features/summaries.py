"""Summaries of each stay's readings of each concept within a window of time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from tercet.arrays import run_bounds
from tercet.days import HOUR


@dataclass(frozen=True)
class Series:
    """Readings sorted by (key, time). A key stands for one stay's readings of one concept."""

    key: np.ndarray
    time: np.ndarray
    value: np.ndarray

    def where(self, kept: np.ndarray | slice) -> "Series":
        return Series(self.key[kept], self.time[kept], self.value[kept])


class _Runs:
    """The readings of one window, as one run of rows for each key."""

    def __init__(self, series: Series, rising: Callable[[], np.ndarray], end: float) -> None:
        self.value, self.hours, self._rising = series.value, (series.time - end) / HOUR, rising
        self.first, self.count = run_bounds(series.key)
        self.last, self.key = self.first + self.count - 1, series.key[self.first]

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.first)

    def centred(self, values: np.ndarray) -> np.ndarray:
        # Taking the first value off makes equal values cancel exactly.
        shifted = values - np.repeat(values[self.first], self.count)
        return shifted - np.repeat(self.sum(shifted) / self.count, self.count)

    def median(self) -> np.ndarray:
        rising = self._rising()
        return (rising[self.first + (self.count - 1) // 2] + rising[self.first + self.count // 2]) / 2

    def sd(self) -> np.ndarray:
        return np.sqrt(self.sum(self.centred(self.value) ** 2) / self.count)

    def slope(self) -> np.ndarray:
        hours = self.centred(self.hours)
        spread = self.sum(hours**2)
        return self.sum(hours * self.centred(self.value)) / np.where(spread > 0, spread, np.nan)

    def step(self) -> np.ndarray:
        moves = np.abs(np.diff(self.value, prepend=0))
        moves[self.first] = 0
        return self.sum(moves) / np.where(self.count > 1, self.count - 1, np.nan)

    def recent(self, half_life_hours: float) -> np.ndarray:
        weight = np.exp2((self.hours - np.repeat(self.hours[self.last], self.count)) / half_life_hours)
        return self.sum(weight * self.value) / self.sum(weight)


STATISTICS: dict[str, Callable[[_Runs], np.ndarray]] = {
    "first": lambda runs: runs.value[runs.first],
    "last": lambda runs: runs.value[runs.last],
    "min": lambda runs: np.minimum.reduceat(runs.value, runs.first),
    "max": lambda runs: np.maximum.reduceat(runs.value, runs.first),
    "mean": lambda runs: runs.sum(runs.value) / runs.count,
    "count": lambda runs: runs.count,
    "sum": lambda runs: runs.sum(runs.value),
    "change": lambda runs: runs.value[runs.last] - runs.value[runs.first],
    "sd": _Runs.sd,
    "slope": _Runs.slope,
    "step": _Runs.step,
    "median": _Runs.median,
    "recent": partial(_Runs.recent, half_life_hours=6),
    "hours since last": lambda runs: -runs.hours[runs.last],
    "hours since first": lambda runs: -runs.hours[runs.first],
}
"""`slope` is by least squares, per hour. `step` is the mean distance from one reading to the next. `recent` is a mean
in which a reading's weight halves every 6 hours."""


@dataclass(frozen=True)
class Window:
    """The seconds from `start` up to, but without, `end`, and the statistics to take of them."""

    start: float
    end: float
    statistics: Sequence[str]


def summarise(series: Series, keys: int, windows: Sequence[Window]) -> np.ndarray:
    """A row for each key, with each window's statistics in turn. With no reading, a count is 0 and all else NaN."""
    names = [name for window in windows for name in window.statistics]
    summary = np.full((keys, len(names)), np.nan)
    summary[:, [name == "count" for name in names]] = 0

    def rising(inside: np.ndarray) -> np.ndarray:
        values = series.value[inside]
        by_value = np.argsort(values)
        return values[by_value[np.argsort(series.key[inside][by_value], kind="stable")]]

    column = 0
    for window in windows:
        inside = (series.time >= window.start) & (series.time < window.end)
        if inside.any():
            runs = _Runs(series.where(inside), partial(rising, inside), window.end)
            for offset, name in enumerate(window.statistics):
                summary[runs.key, column + offset] = STATISTICS[name](runs)
        column += len(window.statistics)
    return summary
