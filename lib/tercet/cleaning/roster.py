"""Which patient a row belongs to, and which stay it is in."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import encode, run_heads, timed_key, to_seconds


def _positions(rows: pa.Table, column: str, among: pa.Array) -> np.ndarray:
    if column not in rows.column_names:
        return np.full(len(rows), -1, np.int32)
    ids = pc.dictionary_encode(rows[column].cast(pa.string())).combine_chunks()
    found = pc.index_in(pc.utf8_trim_whitespace(ids.dictionary), among)
    return np.asarray(found.take(ids.indices).fill_null(-1).to_numpy())


@dataclass(frozen=True)
class Roster:
    """All patients and stays, compact enough to go to every task. Rows refer to both by position."""

    patient_ids: pa.Array
    bucket: np.ndarray
    is_training: np.ndarray
    stay_ids: pa.Array
    patient: np.ndarray
    start: np.ndarray
    end: np.ndarray

    @classmethod
    def of(cls, stays: pa.Table) -> "Roster":
        """From the `stays` table, which is ordered by patient and start."""
        patient, patient_ids = encode(stays["patient_id"])
        first = run_heads(patient)
        return cls(
            pa.array(patient_ids, pa.string()),
            stays["bucket"].to_numpy()[first],
            pc.equal(stays["split"], "train").to_numpy()[first],
            stays["stay_id"].combine_chunks(),
            patient,
            to_seconds(stays["start"]),
            to_seconds(stays["end"]),
        )

    def identify(self, rows: pa.Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row's patient and named stay, or -1, and whether the two contradict each other."""
        patient, stay = _positions(rows, "patient_id", self.patient_ids), _positions(rows, "stay_id", self.stay_ids)
        owner = np.where(stay >= 0, self.patient[stay], patient)
        named = rows["patient_id"].is_valid().to_numpy() if "patient_id" in rows.column_names else False
        return owner, stay, named & (owner != patient)

    def place(self, patient: np.ndarray, named: np.ndarray, time: np.ndarray) -> np.ndarray:
        """The stay that each row is in, or -1. Where stays overlap: the one that it names, else the later one."""
        stay = np.searchsorted(timed_key(self.patient, self.start), timed_key(patient, time), "right") - 1
        reach = np.maximum.accumulate(timed_key(self.patient, self.end))
        covered = (stay >= 0) & (reach[stay] >= timed_key(patient, time))
        stay[~covered] = -1
        # A covered row whose latest stay has ended is in an earlier, longer one.
        astray = np.flatnonzero(covered & (self.end[stay] < time))
        while len(astray):
            stay[astray] -= 1
            astray = astray[self.end[stay[astray]] < time[astray]]
        in_named = (named >= 0) & (self.start[named] <= time) & (time <= self.end[named])
        return np.where(in_named, named, stay)
