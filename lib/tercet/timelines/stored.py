"""Timelines as the rows of their Delta table: one row a patient, in any order and any files."""

from collections.abc import Container, Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import NEVER, decode, encode, run_bounds, run_heads
from tercet.store.parts import Part
from tercet.timelines.timelines import NO_STAY, Diagnoses, Events, Readings, Recorded, Timelines

STAY_COLUMNS = (
    *("stay_id", "admission_id", "start", "end", "outcome", "death_time"),
    *("age", "sex", "race", "site", "ward", "moved", "covariates", "apache_iva"),
)
# Small enough that a kernel's arrays stay in the processor's cache, and a batch's results in little memory.
BATCH_ROWS = 150_000
BATCH_PATIENTS = 500
_FINAL = -1
_LONGEST_DELAY = np.iinfo(np.int32).max


def _stored_name(stay_column: str) -> str:
    return f"stay_{stay_column.removeprefix('stay_')}"


def _delay(later: np.ndarray, time: np.ndarray) -> np.ndarray:
    return np.clip(later - time, 0, _LONGEST_DELAY).astype(np.int32)


def to_table(timelines: Timelines) -> pa.Table:
    readings, events, diagnoses = timelines.readings, timelines.events, timelines.diagnoses

    def by_patient(patient: np.ndarray, **columns: np.ndarray | pa.Array) -> dict[str, pa.Array]:
        offsets = pa.array(np.searchsorted(patient, np.arange(len(timelines) + 1, dtype=patient.dtype)), pa.int32())
        return {name: pa.ListArray.from_arrays(offsets, pa.array(values)) for name, values in columns.items()}

    def own_stay(rows: Recorded) -> np.ndarray:
        return np.where(rows.stay == NO_STAY, NO_STAY, rows.stay - timelines.first_stay[rows.patient]).astype(np.int32)

    series, lengths = run_bounds(readings.patient, readings.concept)
    stays = {_stored_name(name): timelines.stays[name].combine_chunks() for name in STAY_COLUMNS}
    return pa.table(
        {name: timelines.patients[name] for name in ("patient_id", "split")}
        | by_patient(timelines.stay_patient, **stays)
        | by_patient(
            readings.patient[series],
            concepts=decode(readings.concept[series], timelines.concepts).dictionary_decode(),
            concept_readings=lengths,
        )
        | by_patient(
            readings.patient,
            reading_stay=own_stay(readings),
            reading_time=readings.time,
            reading_known=_delay(readings.known, readings.time),
            reading_replaced=np.where(readings.replaced == NEVER, _FINAL, _delay(readings.replaced, readings.time)),
            reading_value=readings.value,
            reading_flags=readings.flags,
        )
        | by_patient(
            events.patient,
            event_name=decode(events.event, timelines.event_names).dictionary_decode(),
            event_stay=own_stay(events),
            **{f"event_{name}": getattr(events, name) for name in ("kind", "time", "known", "end")},
            **{f"event_{name}": getattr(events, name) for name in ("amount", "rate", "flags")},
        )
        | by_patient(
            diagnoses.patient,
            diagnosis_code=decode(diagnoses.code, timelines.codes).dictionary_decode(),
            diagnosis_stay=own_stay(diagnoses),
            diagnosis_time=diagnoses.time,
            diagnosis_known=diagnoses.known,
        )
    )


def from_table(table: pa.Table, zone: str | None) -> Timelines:
    def flat(name: str) -> np.ndarray:
        return np.asarray(pc.list_flatten(table[name]).to_numpy())

    def patient_of(name: str) -> np.ndarray:
        return np.repeat(np.arange(len(table), dtype=np.int32), pc.list_value_length(table[name]).to_numpy())

    stay_patient = patient_of("stay_id")
    first_stay = np.flatnonzero(run_heads(stay_patient)).astype(np.int32)

    def placed(prefix: str) -> dict[str, np.ndarray]:
        patient, own = patient_of(f"{prefix}_time"), flat(f"{prefix}_stay")
        stay = np.where(own == NO_STAY, NO_STAY, own + first_stay[patient])
        return {"patient": patient, "stay": stay, "time": flat(f"{prefix}_time")}

    concept, concepts = encode(pc.list_flatten(table["concepts"]))
    event, event_names = encode(pc.list_flatten(table["event_name"]))
    code, codes = encode(pc.list_flatten(table["diagnosis_code"]))
    drawn, replaced = placed("reading"), flat("reading_replaced")
    readings = Readings(
        **drawn,
        known=drawn["time"] + flat("reading_known"),
        replaced=np.where(replaced == _FINAL, NEVER, drawn["time"] + replaced),
        value=flat("reading_value"),
        concept=np.repeat(concept, flat("concept_readings")),
        flags=flat("reading_flags"),
    )
    details = {name: flat(f"event_{name}") for name in ("known", "kind", "flags", "end", "amount", "rate")}
    events = Events(**placed("event"), event=event, **details)
    diagnoses = Diagnoses(**placed("diagnosis"), known=flat("diagnosis_known"), code=code)
    stays = {name: table[name].take(stay_patient) for name in ("patient_id", "split")}
    stays |= {name: pc.list_flatten(table[_stored_name(name)]) for name in STAY_COLUMNS}
    return Timelines(pa.table(stays), stay_patient, readings, events, diagnoses, concepts, event_names, codes, zone)


def batch_bounds(split: pa.ChunkedArray, rows: np.ndarray) -> Iterator[tuple[int, int]]:
    """Runs of patients, given each one's number of rows. Where a training batch ends never depends on test patients."""
    side = encode(split)[0]
    cost = np.maximum(rows, BATCH_ROWS // BATCH_PATIENTS)
    filled = np.concatenate([np.cumsum(own) - own for own in np.split(cost, np.flatnonzero(run_heads(side))[1:])])
    return pairwise([*np.flatnonzero(run_heads(side, filled // BATCH_ROWS)).tolist(), len(side)])


def read_timelines(
    part: Part, zone: str | None, *, training_only: bool = False, patients: Container[str] | None = None
) -> Iterator[Timelines]:
    """One bucket in batches, each from one side of the split; all its patients, or only these."""
    for table in part.batches():
        wanted = np.ones(len(table), bool)
        if training_only:
            wanted &= pc.equal(table["split"], "train").to_numpy()
        if patients is not None:
            wanted &= np.array([name in patients for name in table["patient_id"].to_pylist()], bool)
        if not wanted.any():
            continue
        table = table if wanted.all() else table.filter(wanted)
        if len(pc.unique(table["split"])) > 1:  # A compacted file holds both sides.
            table = table.sort_by([("split", "descending"), ("patient_id", "ascending")])
        for first, stop in batch_bounds(table["split"], pc.list_value_length(table["reading_time"]).to_numpy()):
            yield from_table(table[first:stop], zone)
