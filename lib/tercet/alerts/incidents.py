"""Incidents: the periods of a stay in which a vital was read, or else the rows of a study's own task."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tercet.alerts.periods import Calendar
from tercet.arrays import ALWAYS, NEVER, recode, timed_key
from tercet.days import day_start
from tercet.sources.reader import USED
from tercet.timelines.rows import Moments
from tercet.timelines.timelines import DATE_ONLY, NO_STAY, Arrays, Readings, Timelines


@dataclass(frozen=True)
class Incidents(Arrays):
    """In order of stay and time. Only periods with a reading have a row, so gaps cost nothing."""

    stay: np.ndarray
    period: np.ndarray
    time: np.ndarray
    """The last second that the incident sees: when its period's last reading was known."""
    opened: np.ndarray
    """When its first was. The record is taken as of then, as what follows may be the answer to an alert."""
    undecided_from: np.ndarray
    """`time`, or the start of the day where the readings have only a date."""

    @classmethod
    def at_rows(cls, timelines: Timelines, at: Moments, calendar: Calendar) -> "Incidents":
        """A task's rows, which must be in stays. They keep their order."""
        seen = at.time - 1
        return cls(at.stay, calendar.period(seen, timelines.start[at.stay]), seen, seen, seen)

    def moments(self, timelines: Timelines) -> Moments:
        """As task rows, which see only what was known before their time."""
        return Moments.in_stays(timelines, self.stay, self.time + 1)

    def row_of(self, stay: np.ndarray, period: np.ndarray) -> np.ndarray:
        """The incident of each stay and period, or -1."""
        key, wanted = timed_key(self.stay, self.period), timed_key(stay, period)
        row = np.searchsorted(key, wanted)
        return np.where(np.append(key, -1)[row] == wanted, row, -1)


class Marks(NamedTuple):
    """Times in stays at which something is stated, such as a label."""

    stay: np.ndarray
    time: np.ndarray
    value: np.ndarray


NO_MARKS = Marks(np.empty(0, np.int32), np.empty(0, np.int64), np.empty(0))


@dataclass(frozen=True)
class Periods:
    """All of a batch's periods that have a reading."""

    incidents: Incidents
    readings: Readings
    """The vitals' readings that are in one."""
    incident_of: np.ndarray
    """For each of those readings."""
    fates: Counter[str]
    """What became of all readings of vitals."""

    def rows_of(self, at: Moments, timelines: Timelines, calendar: Calendar) -> np.ndarray:
        """The incidents that these task rows stand for."""
        return self.incidents.row_of(at.stay, calendar.period(at.time - 1, timelines.start[at.stay]))


def readings_of(timelines: Timelines, concepts: Sequence[str]) -> Readings:
    return timelines.readings.take((recode(timelines.concepts, concepts) >= 0)[timelines.readings.concept])


def _usable(readings: Readings, timelines: Timelines, calendar: Calendar, as_of: int) -> tuple[Readings, Counter[str]]:
    is_timed = (readings.flags & DATE_ONLY) == 0
    reasons = {
        "outside all stays": readings.stay == NO_STAY,
        "known only after the stay": readings.known > timelines.end[readings.stay],
        "later in the day than readings_until": calendar.too_late(readings.known) & is_timed,
        "not known before --as-of": readings.known >= as_of,
    }
    kept, fates = np.ones(len(readings), bool), Counter[str]()
    for reason, rows in reasons.items():
        fates[reason] = int((kept & rows).sum())
        kept &= ~rows
    fates[USED] = int(kept.sum())
    return readings.take(kept), +fates


def find_periods(
    timelines: Timelines, vitals: Sequence[str], calendar: Calendar, marks: Marks = NO_MARKS, as_of: int | None = None
) -> Periods:
    """A reading belongs to the period in which it became known. `marks` open an incident without a reading."""
    as_of = NEVER if as_of is None else as_of
    readings, fates = _usable(readings_of(timelines, vitals), timelines, calendar, as_of)
    reached = marks.time < as_of
    stay, known = np.append(readings.stay, marks.stay[reached]), np.append(readings.known, marks.time[reached])
    period = calendar.period(known, timelines.start[stay])
    _, first, row = np.unique(timed_key(stay, period), return_index=True, return_inverse=True)

    earliest = known.copy()
    if calendar.daily:
        dated = np.flatnonzero(readings.flags & DATE_ONLY)
        earliest[dated] = day_start(known[dated], calendar.zone) - 1
    time, undecided_from, opened = (np.full(len(first), start) for start in (ALWAYS, ALWAYS, NEVER))
    np.maximum.at(time, row, known)
    np.maximum.at(undecided_from, row, earliest)
    np.minimum.at(opened, row, earliest)
    incidents = Incidents(stay[first], period[first], time, opened, undecided_from)
    return Periods(incidents, readings, row[: len(readings)], fates)
