"""A task's rows from a user's table, such as a MEDS label file or a frame."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import to_timestamps
from tercet.cleaning.stay_index import BucketStays, IndexOnDisk, StayIndex
from tercet.days import day_start
from tercet.errors import InputError
from tercet.location import Location
from tercet.store.workers import ShuffleOutputs
from tercet.tabular import TableFile, open_table
from tercet.tabular.cells import as_text
from tercet.tabular.date_spellings import DateOrder
from tercet.tabular.frames import Frame, select_columns
from tercet.tabular.headers import Wanted
from tercet.tabular.times import parse_times
from tercet.timelines.timelines import NO_STAY

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

ROW_TAG = "tercet_row"
"""A column that is passed through, by which results find their way back to a caller's rows."""
_HEADERS = {
    "stay_id": ("stay_id",),
    "patient_id": ("patient_id", "subject_id"),
    "time": ("time", "prediction_time"),
    "outcome": ("outcome", "boolean_value", "label"),
    ROW_TAG: (ROW_TAG,),
}
_WANTED = Wanted((), tuple(name for names in _HEADERS.values() for name in names))
_TRUE, _FALSE = ("1", "1.0", "true", "t", "yes", "y"), ("0", "0.0", "false", "f", "no", "n")
NOT_IN_SOURCE = "Its stay or patient is in the source"


def task_columns(headers: Iterable[str], where: object) -> dict[str, int]:
    """The position of each of a task's columns that a table has."""
    places = _WANTED.locate(headers := list(headers), where)
    found = {column: [places[name] for name in names if name in places] for column, names in _HEADERS.items()}
    if not (found["time"] and (found["stay_id"] or found["patient_id"])):
        raise InputError(
            f"{where} needs the columns `time`, and `stay_id` or `patient_id`. It has: {', '.join(headers)}."
        )
    return {column: positions[0] for column, positions in found.items() if positions}


@dataclass(frozen=True)
class TaskTable:
    """Either `file`, or `frame` on Spark."""

    where: str
    headers: Mapping[str, str]
    """What its batches call each column that it has."""
    file: TableFile | None = None
    frame: "DataFrame | None" = None

    @classmethod
    def open(cls, setting: str) -> "TaskTable":
        if isinstance(setting, Frame) and setting.on_spark is not None:
            columns = task_columns(setting.on_spark.columns, setting.in_words)
            return cls(
                setting.in_words, {name: name for name in columns}, frame=select_columns(setting.on_spark, columns)
            )
        location = setting.file if isinstance(setting, Frame) and setting.file else Location.of(setting)
        file = open_table(location, (), _WANTED.names)
        headers = {column: next(filter(file.has, _HEADERS[column])) for column in task_columns(file.headers, location)}
        return cls(str(location), headers, file)

    @property
    def has_outcomes(self) -> bool:
        return "outcome" in self.headers

    def _require(self, valid: np.ndarray, fault: str) -> None:
        if valid.all():
            return
        if self.file is None:
            raise InputError(f"{self.where}: in some rows, {fault}. Correct them, or filter them out.")
        raise InputError(
            f"{self.where}: in row {valid.argmin() + 1} below the header, {fault}. "
            f"Correct {'it' if (~valid).sum() == 1 else f'all {(~valid).sum():,} such rows'}."
        )

    def _by_bucket(self, rows: pa.Table, index: StayIndex, order: DateOrder | None, zone: str | None) -> ShuffleOutputs:
        def text(column: str) -> pa.ChunkedArray:
            if column not in self.headers:
                return pa.chunked_array([pa.nulls(len(rows), pa.string())])
            return pc.utf8_trim_whitespace(as_text(rows[self.headers[column]]))

        ids, words = pa.table({name: text(name) for name in ("stay_id", "patient_id")}), pc.utf8_lower(text("outcome"))
        patient, stay, contradictory = index.identify(ids)
        times = parse_times(rows[self.headers["time"]], order, zone)
        true, false = (pc.is_in(words, pa.array(known)).to_numpy() for known in (_TRUE, _FALSE))
        self._require(pc.or_(ids["stay_id"].is_valid(), ids["patient_id"].is_valid()).to_numpy(), "there is no id")
        self._require(times.valid, "`time` is not a date or a time")
        self._require(true | false | words.is_null().to_numpy(), "`outcome` is not 1, 0, true, false, yes, no or empty")
        self._require(~contradictory, "the stay is another patient's")

        time = np.where(times.date_only, day_start(times.seconds, zone), times.seconds)
        outcome = pa.array(true.astype(np.int32), mask=~(true | false))
        read = pa.table({"patient": patient, "stay": stay, "time": time, "outcome": outcome, ROW_TAG: text(ROW_TAG)})
        yield from (("rows", bucket, own) for bucket, own in index.by_bucket(read, np.flatnonzero(patient >= 0)))
        yield "unknown", None, pa.table({"rows": [(patient < 0).sum()]})

    def read(
        self, index: StayIndex | IndexOnDisk, order: DateOrder | None, zone: str | None, batches: Iterable[pa.Table]
    ) -> ShuffleOutputs:
        """The `rows` of each bucket, and for the driver how many are `unknown` to the source.

        A date alone stands for the beginning of that day, so that nothing from the day is taken as known.
        """
        for rows in filter(len, batches):
            yield from self._by_bucket(rows, index.open(), order, zone)


def given_rows(rows: pa.Table, stays: BucketStays) -> pa.Table:
    """One bucket's rows under their ids. One that names no stay is in the stay that its time falls in, if any."""
    patient, named, time = (rows[name].to_numpy() for name in ("patient", "stay", "time"))
    stay = np.where(named == NO_STAY, stays.place(patient, named, time), named)
    columns = {
        "patient_id": stays.patient_ids.take(patient),
        "stay_id": stays.stay_ids.take(pa.array(stay, mask=stay == NO_STAY)),
        "time": to_timestamps(time),
        "split": np.where(stays.is_training[patient], "train", "test"),
    }
    return pa.table(columns | {name: rows[name] for name in ("outcome", ROW_TAG)})
