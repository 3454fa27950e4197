"""Small random records as clean tables, and the expression language as plain loops over them."""

import math
import random
import statistics
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa

from tercet.expressions.check import check
from tercet.expressions.evaluate import Evaluator
from tercet.expressions.vocabulary import DataNames, Vocabulary, definitions_from
from tercet.knowledge.concepts import Dictionary
from tercet.knowledge.events import EventNames
from tercet.store.contracts import contract
from tercet.timelines.gather import gather_timelines
from tercet.timelines.rows import Moments
from tercet.timelines.stored import from_table, to_table

HOUR, DAY = 3600, 86_400
ORIGIN = 20_000 * DAY
NEVER = math.inf
VOCABULARY = Vocabulary(
    Dictionary.load(),
    EventNames.load(),
    data=DataNames(["a", "b"], ["x", "y", "CT scan"], {"smoker": "text", "lvef": "number"}),
)


def vocabulary(**derived):
    return replace(VOCABULARY, derived=definitions_from(derived))


@dataclass(frozen=True)
class Stay:
    id: str
    patient: str
    start: int
    end: int | None = None
    outcome: int | None = 0
    death: int | None = None
    admission: str | None = None
    age: float | None = 50


@dataclass(frozen=True)
class Reading:
    patient: str
    concept: str
    time: int
    value: float
    stored: int | None = None
    replaced: float = NEVER
    date_only: bool = False

    def stands(self, now):
        return max(self.time, self.stored or self.time) < now <= self.replaced


@dataclass(frozen=True)
class Event:
    patient: str
    name: str
    time: int
    stored: int | None = None
    end: int | None = None
    amount: float | None = None
    rate: float | None = None
    kind: str = "administration"
    date_only: bool = False

    def stands(self, now):
        return max(self.time, self.stored or self.time) < now


@dataclass(frozen=True)
class Record:
    stays: list
    readings: list = ()
    events: list = ()
    diagnoses: list = ()
    """Rows of the table `diagnoses`."""

    def stay_of(self, patient, time):
        holding = [
            s for s in self.stays if s.patient == patient and s.start <= time <= (NEVER if s.end is None else s.end)
        ]
        return max(holding, key=lambda stay: (stay.start, stay.id), default=None)

    def as_of(self, now):
        """Without all that was unknown then."""
        readings = [replace(row, replaced=NEVER) for row in self.readings if row.stands(now)]
        return replace(self, readings=readings, events=[row for row in self.events if row.stands(now)])

    def timelines(self):
        def table(name, rows):
            return pa.Table.from_pylist(list(rows), contract(name).schema)

        def shared(row):
            stay = self.stay_of(row.patient, row.time)
            ids = {"patient_id": row.patient, "stay_id": stay and stay.id}
            return ids | {"time": stamp(row.time), "date_only": row.date_only, "available_time": stamp(row.stored)}

        stays = (
            {"stay_id": s.id, "patient_id": s.patient, "admission_id": s.admission, "split": "train", "age": s.age}
            | {"start": stamp(s.start), "end": stamp(s.end), "outcome": s.outcome, "death_time": stamp(s.death)}
            | {"sex": "female", "ward": "MICU", "covariates": [("smoker", "Never"), ("lvef", "35")]}
            for s in self.stays
        )
        readings = (
            shared(r) | {"concept": r.concept, "value": r.value, "replaced_time": stamp(r.replaced)}
            for r in sorted(self.readings, key=lambda row: row.value)
        )
        events = (
            shared(e) | {"name": e.name, "kind": e.kind, "end_time": stamp(e.end), "amount": e.amount, "rate": e.rate}
            for e in self.events
        )
        tables = table("measurements", readings), table("events", events), table("diagnoses", self.diagnoses)
        (timelines,) = gather_timelines(table("stays", stays), *tables)
        return from_table(contract("timelines").conform(to_table(timelines)), None)

    def values(self, texts, asked, names=VOCABULARY):
        """Each expression at each (stay, time)."""
        timelines = self.timelines()
        ids = timelines.stays["stay_id"].to_pylist()
        stay, time = np.array([ids.index(stay.id) for stay, _ in asked]), np.array([time for _, time in asked])
        values = Evaluator(timelines, names.event_names).at(Moments.in_stays(timelines, stay, ORIGIN + time))
        return [values.of(check(text, names).node) for text in texts]


def stamp(seconds):
    return None if seconds in (None, NEVER) else datetime.fromtimestamp(ORIGIN + seconds, UTC)


def random_record(seed, offset=0.0):
    """With late results, revisions, date-only rows, ties, and rows before and between stays; and times to ask at."""
    rng = random.Random(seed)

    def moment():
        return rng.randrange(1, 40) * 3 * HOUR + rng.choice([0, 0, 0, -1, 1])

    stays, readings, events = [], [], []
    for patient in "pq":
        stays += [Stay(f"{patient}1", patient, 12 * HOUR, 60 * HOUR), Stay(f"{patient}2", patient, 72 * HOUR, None)]
        for _ in range(rng.randrange(40)):
            time, dated = moment(), rng.random() < 0.1
            time = time // DAY * DAY + DAY - 1 if dated else time
            stored = rng.choice([None, None, time + HOUR, time + 3 * HOUR, time + 30 * HOUR])
            row = Reading(patient, rng.choice("aab"), time, offset + rng.randrange(1, 9) / 4, stored, date_only=dated)
            if rng.random() < 0.2:
                revised = (stored or time) + rng.choice([1, 6, 24]) * HOUR
                readings.append(replace(row, value=row.value + 0.125, stored=revised))
                row = replace(row, replaced=revised)
            readings.append(row)
        for time in {moment() for _ in range(rng.randrange(10))}:
            end, stored = rng.choice([None, time + 2 * HOUR, time + 20 * HOUR]), rng.choice([None, time + 4 * HOUR])
            amount, rate = rng.choice([None, 10, 20, 40]), rng.choice([None, 0, 1, 2])
            events.append(
                Event(
                    patient,
                    rng.choice("xxy"),
                    time,
                    stored,
                    end,
                    amount,
                    rate,
                    rng.choice(["administration"] * 3 + ["prescription"]),
                )
            )
    asked = [(stay, stay.start + step * 3 * HOUR) for stay in stays for step in range(17)]
    return Record(stays, readings, events), asked


def _slope(points):
    hours = [(time - points[0][0]) / HOUR for time, _ in points]
    return (
        statistics.linear_regression(hours, [value - points[0][1] for _, value in points]).slope
        if len(set(hours)) > 1
        else math.nan
    )


def _at(points, time):
    return statistics.fmean(value for taken, value in points if taken == time)


def _recent(points):
    weights = [2 ** ((time - points[-1][0]) / (6 * HOUR)) for time, _ in points]
    return statistics.fmean([value for _, value in points], weights)


def window(function, points, now):
    """`points` are (time, value)."""
    points = sorted(points)
    values = [value for _, value in points]
    if not points:
        return 0 if function == "count" else math.nan
    return {
        "first": lambda: _at(points, points[0][0]),
        "last": lambda: _at(points, points[-1][0]),
        "min": lambda: min(values),
        "max": lambda: max(values),
        "mean": lambda: statistics.fmean(values),
        "median": lambda: statistics.median(values),
        "sum": lambda: math.fsum(values),
        "sd": lambda: statistics.pstdev(values),
        "slope": lambda: _slope(points),
        "count": lambda: len(values),
        "recent": lambda: _recent(points),
        "step": lambda: np.abs(np.diff(values)).mean() if len(values) > 1 else math.nan,
        "hours_since": lambda: (now - points[-1][0]) / HOUR,
        "hours_since_first": lambda: (now - points[0][0]) / HOUR,
    }[function]()


def points_of(record, patient, concept, begins, stop, known_by):
    own = (row for row in record.readings if (row.patient, row.concept) == (patient, concept))
    return [(row.time, row.value) for row in own if begins <= row.time < stop and row.stands(known_by)]
