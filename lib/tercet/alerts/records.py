"""Some whole patients' rows as arrays, each in the order in which it became known."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import ALWAYS, NEVER, codes_among, encode, sort_order, timed_key, to_seconds

DEATH, OUTCOME = "death", "outcome"
READINGS_AT_ONCE = 400_000
"""Bounds the matrix of inputs that a task holds."""


@dataclass(frozen=True)
class Series:
    """The rows of one concept, event or diagnosis, sorted by patient and `known`."""

    patient: np.ndarray
    stay: np.ndarray
    """-1 outside all stays."""
    time: np.ndarray
    known: np.ndarray
    """The later of its time and its result time."""
    date_only: np.ndarray
    value: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Series":
        return Series(*(getattr(self, column.name)[rows] for column in fields(self)))

    def count_by(self, patient: np.ndarray, moment: np.ndarray) -> np.ndarray:
        """How many rows sort at or before each moment of a patient."""
        return np.searchsorted(timed_key(self.patient, self.known), timed_key(patient, moment), "right")

    def latest(self, patient: np.ndarray, moment: np.ndarray) -> np.ndarray:
        """The row drawn last among the patient's that were known by each moment, or -1.

        An old sample whose result comes late does not displace a newer one, and a revision does.
        """
        by_draw = np.argsort(timed_key(self.patient, self.time), kind="stable")
        rank = np.empty_like(by_draw)
        rank[by_draw] = np.arange(len(rank))
        row = np.append(by_draw[np.maximum.accumulate(rank)], -1)[self.count_by(patient, moment) - 1]
        return np.where(np.append(self.patient, -1)[row] == patient, row, -1)


_NONE = np.empty(0, np.int64)
NO_ROWS = Series(_NONE, _NONE, _NONE, _NONE, np.empty(0, bool), np.empty(0))


def at(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The values of those rows, with NaN for -1."""
    return np.append(values, np.nan)[rows]


def _by_name(names: pa.ChunkedArray, series: Series) -> dict[str, Series]:
    codes, distinct = encode(names)
    order = sort_order(timed_key(series.patient, series.known), series.time, series.value)
    order = order[np.argsort(codes[order].astype(np.min_scalar_type(len(distinct))), kind="stable")]
    bounds = np.searchsorted(codes[order], np.arange(len(distinct) + 1))
    return {name: series[order[bounds[code] : bounds[code + 1]]] for code, name in enumerate(distinct)}


@dataclass(frozen=True)
class Records:
    """Patients and stays are positions. Stays are in order of patient and start."""

    stays: pa.Table
    patient_ids: list[str]
    patient: np.ndarray
    start: np.ndarray
    end: np.ndarray
    readings: dict[str, Series]
    events: dict[str, Series]
    diagnoses: dict[str, Series]
    """By `system code`. One without a time is known when its admission's last stay has ended."""

    @classmethod
    def of(cls, stays: pa.Table, tables: Mapping[str, pa.Table]) -> "Records":
        """From the stays, and those patients' `measurements`, `events` and `diagnoses`."""
        stays = stays.sort_by([(name, "ascending") for name in ("patient_id", "start", "stay_id")]).combine_chunks()
        patient, patient_ids = encode(stays["patient_id"])
        stay_ids, end = stays["stay_id"].to_pylist(), to_seconds(stays["end"])

        def series(rows: pa.Table, known: np.ndarray) -> Series:
            has = rows.column_names
            return Series(
                codes_among(rows["patient_id"], patient_ids),
                codes_among(rows["stay_id"], stay_ids),
                to_seconds(rows["time"]),
                np.maximum(to_seconds(rows["time"], ALWAYS), known),
                rows["date_only"].to_numpy() if "date_only" in has else np.zeros(len(rows), bool),
                rows["value"].to_numpy() if "value" in has else np.ones(len(rows)),
            )

        readings, events = (
            _by_name(rows[name], series(rows, to_seconds(rows["available_time"], ALWAYS)))
            for rows, name in ((tables["measurements"], "concept"), (tables["events"], "name"))
        )
        coded = tables["diagnoses"]
        names = pc.binary_join_element_wise(coded["system"].cast(pa.string()), coded["code"].cast(pa.string()), " ")
        diagnoses = _by_name(names, series(coded, _coded_at(coded, stays, end)))
        return cls(stays, patient_ids, patient, to_seconds(stays["start"]), end, readings, events, diagnoses)

    def outcomes(self, name: str) -> np.ndarray:
        """When an event happened, as keys of patient and time. The stays themselves give `DEATH` and `OUTCOME`."""
        events, moment = self.events.get(name, NO_ROWS), np.full(len(self.end), NEVER)
        if name in (DEATH, OUTCOME):
            moment = to_seconds(self.stays["death_time"])
        if name == OUTCOME:
            had_it = self.stays["outcome"].fill_null(0).to_numpy() == 1
            moment = np.where(had_it, np.where(moment == NEVER, self.end, moment), NEVER)
        return np.append(timed_key(events.patient, events.time), timed_key(self.patient, moment)[moment != NEVER])

    def facts(self) -> dict[str, list[str | None]]:
        """Each stay's sex, ward and covariates, as text."""
        found = {name: self.stays[name].to_pylist() for name in ("sex", "ward")}
        for stay, pairs in enumerate(self.stays["covariates"].to_pylist()):
            for name, text in pairs or ():
                found.setdefault(name, [None] * len(self.stays))[stay] = text
        return found


def _coded_at(diagnoses: pa.Table, stays: pa.Table, end: np.ndarray) -> np.ndarray:
    admission, admissions = encode(stays["admission_id"])
    discharge = np.full(len(admissions) + 1, ALWAYS)
    np.maximum.at(discharge, admission, end)
    named = diagnoses["admission_id"].is_valid().to_numpy()
    by_admission = np.where(named, discharge[codes_among(diagnoses["admission_id"], admissions)], ALWAYS)
    by_stay = np.append(end, ALWAYS)[codes_among(diagnoses["stay_id"], stays["stay_id"].to_pylist())]
    coded = np.maximum(by_admission, by_stay)
    return np.where((coded == ALWAYS) & diagnoses["time"].is_null().to_numpy(), NEVER, coded)


def in_batches(stays: pa.Table, tables: Mapping[str, pa.Table]) -> Iterator[Records]:
    """One bucket as several `Records` of bounded size."""
    patient, patient_ids = encode(stays["patient_id"])
    owners = {name: codes_among(rows["patient_id"], patient_ids) for name, rows in tables.items()}
    sizes = np.bincount(owners["measurements"] + 1, minlength=len(patient_ids) + 1)[1:]
    batch = np.append((np.cumsum(sizes) - sizes) // READINGS_AT_ONCE, -1)
    batches = {name: batch[owner] for name, owner in owners.items()}
    for number in np.unique(batch[:-1]):
        own = {name: rows.filter(batches[name] == number) for name, rows in tables.items()}
        yield Records.of(stays.filter(batch[patient] == number), own)
