"""Each stay's index procedure, and its patient's rows on either side of it. One bucket at a time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from tercet.arrays import codes_among, encode, ranges, run_heads, to_seconds
from tercet.days import day_start


def spans(rows: pa.Table, zone: str | None) -> tuple[np.ndarray, np.ndarray]:
    """The first and last second at which each row may have happened: a whole day, where it has only a date."""
    end = to_seconds(rows["time"])
    return np.where(rows["date_only"].to_numpy(), day_start(end, zone), end), end


def named(events: pa.Table, wanted: Callable[[str], bool]) -> pa.Table:
    codes, names = encode(events["name"])
    return events.filter(np.array([wanted(name) for name in names], bool)[codes])


def pairs(left: pa.Table, right: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """The row numbers of all pairs that share a patient, in order of `left` and then of `right`."""
    own, patients = encode(left["patient_id"])
    theirs = codes_among(right["patient_id"], patients)
    order = np.argsort(theirs, kind="stable")
    first, after = (np.searchsorted(theirs[order], own, side) for side in ("left", "right"))
    return np.repeat(np.arange(len(left)), after - first), order[ranges(first, after - first)]


@dataclass(frozen=True)
class Anchors:
    """The stays that have an index procedure, each with its first. Times are seconds."""

    stays: pa.Table
    begin: np.ndarray
    end: np.ndarray
    """The same as `begin`, unless the procedure has only a date."""
    inside: np.ndarray
    """False for a procedure outside all stays, such as a scan in the emergency room. It goes to the nearest."""
    zone: str | None

    def __len__(self) -> int:
        return len(self.stays)

    @classmethod
    def of(cls, stays: pa.Table, procedures: pa.Table, zone: str | None) -> "Anchors":
        begin, end = spans(procedures, zone)
        event, stay = pairs(procedures, stays)
        own = codes_among(procedures["stay_id"], stays["stay_id"].to_pylist())
        early, late = (
            to_seconds(stays["start"])[stay] - end[event],
            begin[event] - to_seconds(stays["end"], 1 << 60)[stay],
        )
        distance = np.where(own[event] == stay, -1, np.maximum(np.maximum(early, late), 0))
        nearest = np.lexsort((distance, event))
        nearest = nearest[run_heads(event[nearest])]
        # Of a timed and a date-only record of one procedure, the timed one comes first.
        first = nearest[np.lexsort((end[event[nearest]], stay[nearest]))]
        first = first[run_heads(stay[first])]
        return cls(stays.take(stay[first]), begin[event[first]], end[event[first]], distance[first] <= 0, zone)

    def only(self, kept: np.ndarray) -> "Anchors":
        return Anchors(self.stays.filter(kept), self.begin[kept], self.end[kept], self.inside[kept], self.zone)

    def first_of_patient(self) -> np.ndarray:
        patient, _ = encode(self.stays["patient_id"])
        order, first = np.lexsort((self.end, patient)), np.zeros(len(self), bool)
        first[order[run_heads(patient[order])]] = True
        return first

    def before(self, rows: pa.Table, seconds: float | None = None, *, known: bool) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of an anchor and a row from at or before it. With `known`, the row had also been recorded by then."""
        anchor, row = pairs(self.stays, rows)
        time, moment = to_seconds(rows["time"])[row], self.begin[anchor]
        kept = (time <= moment) & (moment - time <= (np.inf if seconds is None else seconds))
        if known:
            kept &= to_seconds(rows["available_time"], -(1 << 60))[row] <= moment
        if "replaced_time" in rows.column_names:
            kept &= to_seconds(rows["replaced_time"])[row] > (moment if known else 1 << 60)
        return anchor[kept], row[kept]

    def after(self, rows: pa.Table, seconds: float) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of an anchor and a row from later, by no more than `seconds`. Revised results count as last revised."""
        anchor, row = pairs(self.stays, rows)
        begin, end = spans(rows, self.zone)
        kept = (begin[row] > self.end[anchor]) & (end[row] <= self.end[anchor] + seconds)
        if "replaced_time" in rows.column_names:
            kept &= rows["replaced_time"].is_null().to_numpy()[row]
        return anchor[kept], row[kept]

    def any_of(self, anchor: np.ndarray) -> np.ndarray:
        """Whether each anchor is among these."""
        return np.bincount(anchor, minlength=len(self)) > 0

    def latest(self, readings: pa.Table, seconds: float | None = None, *, known: bool) -> np.ndarray:
        """Each anchor's last value of one concept; the mean, where several share that time; NaN for none."""
        anchor, row = self.before(readings, seconds, known=known)
        time, last = to_seconds(readings["time"])[row], np.full(len(self), -(1 << 60))
        np.maximum.at(last, anchor, time)
        anchor, row = anchor[time == last[anchor]], row[time == last[anchor]]
        number = np.bincount(anchor, minlength=len(self))
        return np.bincount(anchor, readings["value"].to_numpy()[row], len(self)) / np.where(number, number, np.nan)
