"""A task's rows from a user's table, such as a MEDS label file."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import to_timestamps
from tercet.days import day_start
from tercet.errors import InputError
from tercet.location import Location
from tercet.tabular import TableFile, open_table
from tercet.tabular.cells import as_text
from tercet.tabular.times import DateOrder, parse_times
from tercet.timelines.rows import TaskRows, stay_at
from tercet.timelines.timelines import NO_STAY, Timelines

_HEADERS = {
    "stay_id": ("stay_id",),
    "patient_id": ("patient_id", "subject_id"),
    "time": ("time", "prediction_time"),
    "outcome": ("outcome", "boolean_value", "label"),
}
_TRUE, _FALSE = ("1", "1.0", "true", "t", "yes", "y"), ("0", "0.0", "false", "f", "no", "n")
NOT_IN_SOURCE = "Its stay or patient is in the source"


@dataclass(frozen=True)
class TaskTable:
    file: TableFile
    headers: dict[str, str]
    """The file's name for each column that it has."""

    @classmethod
    def open(cls, location: Location) -> "TaskTable":
        file = open_table(location, (), [name for names in _HEADERS.values() for name in names])
        found = {column: [name for name in names if file.has(name)] for column, names in _HEADERS.items()}
        headers = {column: names[0] for column, names in found.items() if names}
        if "time" not in headers or not {"stay_id", "patient_id"} & set(headers):
            raise InputError(
                f"{location} needs the columns `time`, and `stay_id` or `patient_id`. "
                f"It has: {', '.join(file.headers)}."
            )
        return cls(file, headers)

    @property
    def has_outcomes(self) -> bool:
        return "outcome" in self.headers

    def _require(self, valid: np.ndarray, fault: str) -> None:
        if not valid.all():
            raise InputError(
                f"{self.file.location}: in row {valid.argmin() + 1} below the header, {fault}. "
                f"Correct {'it' if (~valid).sum() == 1 else f'all {(~valid).sum():,} such rows'}."
            )

    def read(self, stays: pa.Table, order: DateOrder | None, zone: str | None) -> tuple[pa.Table, Counter[str]]:
        """The rows whose patient the source has, each with its `split` and `bucket`; and the others' number, by rule.

        A date alone stands for the beginning of that day, so that nothing from the day is taken as known.
        """
        rows = self.file.read()

        def text(column: str) -> pa.ChunkedArray:
            if column not in self.headers:
                return pa.chunked_array([pa.nulls(len(rows), pa.string())])
            return pc.utf8_trim_whitespace(as_text(rows[self.headers[column]]))

        stay_id, patient_id, words = text("stay_id"), text("patient_id"), pc.utf8_lower(text("outcome"))
        times = parse_times(rows[self.headers["time"]], order, zone)
        true, false = (pc.is_in(words, pa.array(known)).to_numpy() for known in (_TRUE, _FALSE))
        self._require(pc.or_(stay_id.is_valid(), patient_id.is_valid()).to_numpy(), "there is no id")
        self._require(times.valid, "`time` is not a date or a time")
        self._require(true | false | words.is_null().to_numpy(), "`outcome` is not 1, 0, true, false, yes, no or empty")

        named = pc.index_in(stay_id, stays["stay_id"])
        owner = stays["patient_id"].take(named)
        self._require(pc.equal(owner, patient_id).fill_null(True).to_numpy(), "the stay is another patient's")
        stay_of_patient = pc.coalesce(named, pc.index_in(patient_id, stays["patient_id"]))
        found = stays.select(["patient_id", "split", "bucket"]).take(stay_of_patient)
        added = {
            "stay_id": stays["stay_id"].take(named),
            "time": to_timestamps(np.where(times.date_only, day_start(times.seconds, zone), times.seconds)),
            "outcome": pa.array(true.astype(np.int32), mask=~(true | false)),
        }
        table = pa.table({name: found[name] for name in found.column_names} | added).filter(stay_of_patient.is_valid())
        return table, Counter({NOT_IN_SOURCE: len(rows) - len(table)})


def placed(timelines: Timelines, table: pa.Table) -> TaskRows:
    """The batch's rows of a table. One that names no stay is in the stay that its time falls in, if any."""
    rows = TaskRows.of(timelines, table)
    at = rows.at
    return replace(
        rows, at=replace(at, stay=np.where(at.stay == NO_STAY, stay_at(timelines, at.patient, at.time), at.stay))
    )
