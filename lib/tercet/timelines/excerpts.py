"""Timelines: each stay's readings and events as sorted flat arrays, which every kernel works on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import decode, encode, recode, run_bounds
from tercet.store.parts import Part

KINDS = ("prescription", "administration", "procedure", "other")

DATE_ONLY, BELOW, ABOVE, LATE, REPLACED = 1, 2, 4, 8, 16
"""Flags. `BELOW` and `ABOVE` mark `<x` and `>x`. A `LATE` row is not what was known just before the cutoff."""

_ARRAYS = ("concepts", "concept_readings", "reading_", "event_")


@dataclass(frozen=True)
class _Rows:
    stay: np.ndarray
    """The row of `Timelines.stays`."""
    time: np.ndarray
    """Seconds from the stay's start. What has only a date is at its day's end."""
    flags: np.ndarray

    def __len__(self) -> int:
        return len(self.stay)

    @property
    def date_only(self) -> np.ndarray:
        return (self.flags & DATE_ONLY).astype(bool)

    def take(self, rows: np.ndarray) -> Self:
        """By position or by mask."""
        if rows.dtype == bool:
            if rows.all():
                return self
            rows = np.flatnonzero(rows)
        return replace(self, **{field.name: getattr(self, field.name)[rows] for field in fields(self)})

    def of_stays(self, first: int, last: int) -> Self:
        own = slice(*np.searchsorted(self.stay, np.array([first, last], self.stay.dtype)))
        columns = {field.name: getattr(self, field.name)[own] for field in fields(self)}
        return replace(self, **(columns | {"stay": self.stay[own] - first}))


@dataclass(frozen=True)
class Readings(_Rows):
    """Sorted by stay, concept and time. Those from the lookback have negative times."""

    concept: np.ndarray
    value: np.ndarray


@dataclass(frozen=True)
class Events(_Rows):
    """Sorted by stay, event and time."""

    event: np.ndarray
    kind: np.ndarray
    """The position in `KINDS`."""
    begin: np.ndarray
    """The same as `time`, or the start of the day for an event that has only a date."""
    day_end: np.ndarray


@dataclass(frozen=True)
class Timelines:
    """A batch of stays. Codes are positions in `concepts` and `event_names`, which differ between batches."""

    stays: pa.Table
    """The columns of the `timelines` table that are not arrays."""
    concepts: list[str]
    event_names: list[str]
    readings: Readings
    events: Events
    cutoff: int
    """In seconds."""

    def __len__(self) -> int:
        return len(self.stays)

    def inputs(self) -> "Timelines":
        """Only what was known before the cutoff. Every model input is made from this."""
        readings, events = (rows.flags & LATE == 0 for rows in (self.readings, self.events))
        return replace(self, readings=self.readings.take(readings), events=self.events.take(events))

    def course(self) -> "Timelines":
        """The whole stay, with each result as last revised. Only for fitting, on training stays."""
        readings = self.readings
        return replace(self, readings=readings.take((readings.flags & REPLACED == 0) & (readings.time >= 0)))

    def within_stay(self) -> "Timelines":
        """Without the lookback."""
        return replace(self, readings=self.readings.take(self.readings.time >= 0))

    def slice(self, first: int, last: int) -> "Timelines":
        rows = {name: getattr(self, name).of_stays(first, last) for name in ("readings", "events")}
        return replace(self, stays=self.stays.slice(first, last - first), **rows)

    def slices(self, stays: int) -> Iterator["Timelines"]:
        """So many stays at a time, with no regard for patients."""
        return (self.slice(first, min(first + stays, len(self))) for first in range(0, len(self), stays))

    def only(self, concepts: Sequence[str], events: Sequence[str]) -> "Timelines":
        """With the rows of these concepts and events, and no others."""
        readings = self.readings.take((recode(self.concepts, concepts) >= 0)[self.readings.concept])
        happenings = self.events.take((recode(self.event_names, events) >= 0)[self.events.event])
        return replace(self, readings=readings, events=happenings)

    def to_table(self) -> pa.Table:
        readings, events = self.readings, self.events
        series, lengths = run_bounds(readings.stay, readings.concept)

        def by_stay(stay: np.ndarray, **columns: np.ndarray | pa.Array) -> dict[str, pa.Array]:
            offsets = pa.array(np.searchsorted(stay, np.arange(len(self) + 1)), pa.int32())
            return {name: pa.ListArray.from_arrays(offsets, pa.array(values)) for name, values in columns.items()}

        arrays = by_stay(
            readings.stay[series],
            concepts=decode(readings.concept[series], self.concepts).dictionary_decode(),
            concept_readings=lengths,
        )
        arrays |= by_stay(
            readings.stay, reading_time=readings.time, reading_value=readings.value, reading_flags=readings.flags
        )
        arrays |= by_stay(
            events.stay,
            event_name=decode(events.event, self.event_names).dictionary_decode(),
            event_kind=events.kind,
            event_time=events.time,
            event_begin=events.begin,
            event_day_end=events.day_end,
            event_flags=events.flags,
        )
        stays = {name: self.stays[name] for name in self.stays.column_names}
        return pa.table({**stays, "cutoff": np.full(len(self), self.cutoff), **arrays})

    @classmethod
    def from_table(cls, table: pa.Table) -> "Timelines":
        def flat(name: str) -> np.ndarray:
            return np.asarray(pc.list_flatten(table[name]).to_numpy())

        def stay_of(name: str) -> np.ndarray:
            return np.repeat(np.arange(len(table), dtype=np.int32), pc.list_value_length(table[name]).to_numpy())

        concept, concepts = encode(pc.list_flatten(table["concepts"]))
        event, event_names = encode(pc.list_flatten(table["event_name"]))
        readings = Readings(
            stay=stay_of("reading_time"),
            concept=np.repeat(concept, flat("concept_readings")),
            **{name: flat(f"reading_{name}") for name in ("time", "value", "flags")},
        )
        events = Events(
            stay=stay_of("event_time"),
            event=event,
            **{name: flat(f"event_{name}") for name in ("kind", "time", "begin", "day_end", "flags")},
        )
        stays = table.select([name for name in table.column_names if not name.startswith((*_ARRAYS, "cutoff"))])
        return cls(stays, concepts, event_names, readings, events, table["cutoff"][0].as_py())


def read_timelines(part: Part, *, training_only: bool = False) -> Iterator[Timelines]:
    """One bucket's batches. A batch holds whole patients, all from one side of the split."""
    for table in part.batches():
        if not training_only or table["split"][0].as_py() == "train":
            yield Timelines.from_table(table)
