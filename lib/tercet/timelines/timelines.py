"""Timelines: all that is recorded of some patients, as sorted flat arrays. Every kernel works on these.

Times are whole seconds since 1970. Patients, stays, concepts and events are positions in the batch's own lists.
"""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from tercet.arrays import ALWAYS, run_heads, to_seconds
from tercet.days import day_start

KINDS = ("prescription", "administration", "procedure", "other")
DATE_ONLY, BELOW, ABOVE = 1, 2, 4
"""Flags. `BELOW` and `ABOVE` mark the results `<x` and `>x`."""
NO_STAY = -1


@dataclass(frozen=True)
class Arrays:
    """Equally long arrays that are taken from together."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def take(self, rows: np.ndarray | slice) -> Self:
        """By position, by mask or by slice."""
        if isinstance(rows, np.ndarray) and rows.dtype == bool:
            if rows.all():
                return self
            rows = np.flatnonzero(rows)
        return replace(self, **{field.name: getattr(self, field.name)[rows] for field in fields(self)})


@dataclass(frozen=True)
class Recorded(Arrays):
    patient: np.ndarray
    stay: np.ndarray
    """The stay that the row is in, or `NO_STAY`."""
    time: np.ndarray
    """When it was taken or done. What has only a date is at its day's end."""
    known: np.ndarray
    """When it was stored, and never before `time`."""


@dataclass(frozen=True)
class Readings(Recorded):
    """Sorted by patient, concept and time."""

    replaced: np.ndarray
    """When a revision took its place, or `NEVER`."""
    value: np.ndarray
    concept: np.ndarray
    flags: np.ndarray


@dataclass(frozen=True)
class Events(Recorded):
    """Sorted by patient, event and time."""

    event: np.ndarray
    kind: np.ndarray
    """The position in `KINDS`."""
    flags: np.ndarray
    end: np.ndarray
    """The same as `time` where the source gives no end."""
    amount: np.ndarray
    """NaN where unknown, as is `rate`."""
    rate: np.ndarray


@dataclass(frozen=True)
class Diagnoses(Recorded):
    """Sorted by patient. `time` is when the admission began, which only hindsight may use; `known` is when it was over.

    `stay` is the admission's last.
    """

    code: np.ndarray


@dataclass(frozen=True)
class Timelines:
    """A batch of whole patients. The lists of names differ between batches."""

    stays: pa.Table
    """The rows of `stays`, by patient and start."""
    stay_patient: np.ndarray
    readings: Readings
    events: Events
    diagnoses: Diagnoses
    concepts: list[str]
    event_names: list[str]
    codes: list[str]
    """Diagnoses as `system:code`."""
    zone: str | None = None

    def __len__(self) -> int:
        """The number of patients."""
        return int(self.stay_patient[-1]) + 1 if len(self.stay_patient) else 0

    @cached_property
    def start(self) -> np.ndarray:
        return to_seconds(self.stays["start"])

    @cached_property
    def end(self) -> np.ndarray:
        """`NEVER` for a stay that still lasts."""
        return to_seconds(self.stays["end"])

    @cached_property
    def death(self) -> np.ndarray:
        return to_seconds(self.stays["death_time"])

    @cached_property
    def first_stay(self) -> np.ndarray:
        """Of each patient."""
        return np.flatnonzero(run_heads(self.stay_patient))

    @cached_property
    def patients(self) -> pa.Table:
        """Each patient's `patient_id` and `split`."""
        return self.stays.select(["patient_id", "split"]).take(self.first_stay)

    @cached_property
    def last_heard(self) -> np.ndarray:
        """For each stay, the latest time that its own rows are sure to have reached."""
        heard = self.start.copy()
        for rows in (self.readings, self.events):
            dated = (rows.flags & DATE_ONLY).astype(bool)
            time = rows.time.copy()
            time[dated] = day_start(time[dated], self.zone)
            np.maximum.at(heard, rows.stay, np.where(rows.stay == NO_STAY, ALWAYS, time))
        return heard

    def of_patients(self, first: int, stop: int) -> "Timelines":
        """The patients from `first` up to `stop`, counted from 0 again."""
        if (first, stop) == (0, len(self)):
            return self
        bounds = np.array([first, stop], np.int32)
        stays = slice(*np.searchsorted(self.stay_patient, bounds).tolist())
        recorded = {}
        for name in ("readings", "events", "diagnoses"):
            rows = getattr(self, name)
            rows = rows.take(slice(*np.searchsorted(rows.patient, bounds)))
            stay = np.where(rows.stay == NO_STAY, NO_STAY, rows.stay - stays.start)
            recorded[name] = replace(rows, patient=rows.patient - first, stay=stay)
        return replace(self, stays=self.stays[stays], stay_patient=self.stay_patient[stays] - first, **recorded)
