"""Incidents: the periods of a stay in which something was measured, and ways to look back from each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tercet.alerts.periods import Calendar
from tercet.alerts.records import NO_ROWS, Records, Series, at
from tercet.alerts.rules import Measure
from tercet.arrays import ALWAYS, NEVER, timed_key
from tercet.days import day_start
from tercet.sources.reader import USED


@dataclass(frozen=True)
class Vital:
    """One variable in each incident's own period; NaN where it was not measured."""

    latest: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray


@dataclass(frozen=True)
class Incidents:
    """In order of stay and period. Only periods with a reading have a row, so gaps cost nothing."""

    stay: np.ndarray
    period: np.ndarray
    time: np.ndarray
    """When the period's last reading was known. Nothing later enters the row."""
    opened: np.ndarray
    """When its first was. The record is taken as of then, as what follows may be the answer to an alert."""
    undecided_from: np.ndarray
    """`time`, or the start of the day where the readings have only a date."""
    vitals: dict[str, Vital]

    def __len__(self) -> int:
        return len(self.stay)

    @cached_property
    def key(self) -> np.ndarray:
        return timed_key(self.stay, self.period)

    def row_of(self, stay: np.ndarray, period: np.ndarray) -> np.ndarray:
        """The incident of each stay and period, or -1."""
        wanted = timed_key(stay, period)
        row = np.searchsorted(self.key, wanted)
        return np.where(np.append(self.key, -1)[row] == wanted, row, -1)

    def earlier(self, values: np.ndarray, periods: int) -> np.ndarray:
        """The value exactly that many periods before. A skipped period is missing."""
        return at(values, self.row_of(self.stay, self.period - periods))

    def window_start(self, periods: int) -> np.ndarray:
        """The first row among the last `periods` periods, the incident's own included."""
        return np.searchsorted(self.key, timed_key(self.stay, self.period - periods + 1))

    def last_seen(self, values: np.ndarray) -> np.ndarray:
        """The latest row of the same stay that has a value, or -1."""
        row = np.maximum.accumulate(np.where(np.isnan(values), -1, np.arange(len(self))))
        return np.where(self.stay[row] == self.stay, row, -1)

    def measure(self, measure: Measure, carry_periods: int) -> np.ndarray:
        """A rule sees the period's worst reading, as a rule that runs on each reading would have."""
        vital = self.vitals[measure.variable]
        if measure.periods:
            first, rising = self.window_start(measure.periods + 1), measure.kind == "rise"
            before = reduce_rows(np.fmin if rising else np.fmax, vital.latest, first, np.arange(len(self)))
            return vital.highest - before if rising else before - vital.lowest
        own = vital.highest if measure.kind == "highest" else vital.lowest
        seen = self.last_seen(vital.latest)
        carried = at(vital.latest, np.where(self.period - self.period[seen] <= carry_periods, seen, -1))
        return np.where(np.isnan(own), carried, own)


def reduce_rows(function: np.ufunc, values: np.ndarray, first: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """The reduction of each `values[first:stop]`, and NaN for an empty one.

    Running sums would be quicker, but would let one patient's rounding errors into the next one's inputs.
    """
    reduced = function.reduceat(np.append(values, 0.0), np.column_stack([first, stop]).ravel())[::2]
    return np.where(first < stop, reduced, np.nan)


def _usable(series: Series, records: Records, calendar: Calendar, counts: Counter[str]) -> Series:
    reasons = {
        "outside all stays": series.stay < 0,
        "known only after the stay": series.known > records.end[series.stay],
        "later in the day than readings_until": calendar.too_late(series.known) & ~series.date_only,
    }
    kept = np.ones(len(series.stay), bool)
    for reason, rows in reasons.items():
        counts[reason] += int((kept & rows).sum())
        kept &= ~rows
    counts[USED] += int(kept.sum())
    return series[kept]


def _vital(series: Series, row: np.ndarray, count: int) -> Vital:
    latest, lowest, highest = (np.full(count, np.nan) for _ in range(3))
    order = np.argsort(timed_key(row, series.time), kind="stable")
    row, value = row[order], series.value[order]
    first = np.flatnonzero(np.diff(row, prepend=-1))
    latest[row[first]] = value[np.flatnonzero(np.diff(row, append=-1))]
    lowest[row[first]], highest[row[first]] = np.minimum.reduceat(value, first), np.maximum.reduceat(value, first)
    return Vital(latest, lowest, highest)


def find_incidents(
    records: Records, variables: Sequence[str], calendar: Calendar, marks: Series = NO_ROWS
) -> tuple[Incidents, Counter[str]]:
    """The incidents that readings of these variables open, and what became of the readings.

    A reading belongs to the period in which it became known. `marks` open an incident without a reading.
    """
    counts: Counter[str] = Counter()
    every = [_usable(records.readings.get(name, NO_ROWS), records, calendar, counts) for name in variables]
    every.append(marks)
    stay, known, dated = (np.concatenate([getattr(s, name) for s in every]) for name in ("stay", "known", "date_only"))
    period = calendar.period(known, records.start[stay])
    _, first, row = np.unique(timed_key(stay, period), return_index=True, return_inverse=True)

    earliest = known.copy()
    if calendar.daily:
        earliest[dated] = day_start(known[dated], calendar.zone) - 1
    time, undecided_from, opened = (np.full(len(first), start) for start in (ALWAYS, ALWAYS, NEVER))
    np.maximum.at(time, row, known)
    np.maximum.at(undecided_from, row, earliest)
    np.minimum.at(opened, row, earliest)
    rows = np.split(row, np.cumsum([len(series.stay) for series in every])[:-1])
    vitals = {name: _vital(every[n], rows[n], len(first)) for n, name in enumerate(variables)}
    return Incidents(stay[first], period[first], time, opened, undecided_from, vitals), +counts
