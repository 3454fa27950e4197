"""Readers that alter a source on its way in, for `tercet audit`. They work on raw rows, so cleaning is tested too."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import NEVER, codes_among, encode_rows, to_seconds
from tercet.cleaning.raw_columns import column, read_times
from tercet.cleaning.row_filter import RowFilter
from tercet.cleaning.stay_index import StayIndex
from tercet.days import HOUR
from tercet.knowledge.concepts import Dictionary
from tercet.pipeline.context import Context
from tercet.pipeline.load.read import read_source
from tercet.sources import open_reader
from tercet.sources.reader import Feed, Kind, Reader, Stays
from tercet.store.run import Run
from tercet.store.workers import Workers

AlterRows = Callable[[Feed, Kind, pa.Table], pa.Table]


def _converted(feed: Feed, alter: AlterRows, batch: pa.Table) -> Mapping[Kind, pa.Table]:
    return {kind: alter(feed, kind, rows) if len(rows) else rows for kind, rows in feed.convert(batch).items()}


@dataclass
class _Tampered(Reader):
    reader: Reader
    alter_stays: Callable[[pa.Table], pa.Table]
    alter_rows: AlterRows

    def __post_init__(self) -> None:
        self.fixed_window = self.reader.fixed_window

    def fingerprint(self) -> None:
        return None

    def check(self, dictionary: Dictionary, *, outcomes: bool = True) -> list[str]:
        return []

    def stays(self, workers: Workers) -> Stays:
        self._true_stays = self.reader.stays(workers)
        return replace(self._true_stays, table=self.alter_stays(self._true_stays.table))

    def conventions(self) -> dict[str, Any]:
        return self.reader.conventions()

    def feeds(self, stays: pa.Table) -> list[Feed]:
        return [
            replace(feed, convert=partial(_converted, replace(feed, pieces=(), frame=None), self.alter_rows))
            for feed in self.reader.feeds(self._true_stays.table)
        ]


def _with(rows: pa.Table, name: str, where: np.ndarray, values: Any) -> pa.Table:
    if name not in rows.column_names or pa.types.is_null(rows[name].type):
        return rows
    return rows.set_column(rows.column_names.index(name), name, pc.if_else(where, values, rows[name]))


def first_cohort_stays(run: Run) -> pa.Table:
    """Each patient's first stay in the cohort. What follows its cutoff may rightly be an input for a later one."""
    stays = run.read("stays")
    stays = stays.filter(pc.is_in(stays["stay_id"], run.read("cohort")["stay_id"]))
    return stays.take(np.unique(stays["patient_id"].to_numpy(), return_index=True)[1])


def _before_cutoff(
    index: StayIndex, cutoffs: np.ndarray, zone: str | None, feed: Feed, kind: Kind, rows: pa.Table
) -> pa.Table:
    if kind == "diagnoses":
        return rows.slice(0, 0)
    times = read_times(RowFilter(len(rows)), rows, feed, zone)
    return rows.filter(np.maximum(times["time"], times["available"]) < cutoffs[index.identify(rows)[0]])


def read_until_cutoff(context: Context, saved: Mapping[str, Any], original: str) -> None:
    """The data as it stood at each cutoff: no later row, and no outcome, end or death."""
    run = Run.open(original)
    index, first = StayIndex.of(run.read("stays")), first_cohort_stays(run)
    cutoff = to_seconds(first["start"]) + context.study.cohort.cutoff_hours * HOUR
    cutoffs = np.full(len(index.patient_ids) + 1, NEVER)
    cutoffs[codes_among(first["patient_id"], index.patient_ids.to_pylist())] = cutoff
    lasting = first["stay_id"].filter(to_seconds(first["end"]) >= cutoff)

    def unfinished(stays: pa.Table) -> pa.Table:
        for name, ids in (("outcome", first["stay_id"]), ("death_time", first["stay_id"]), ("end", lasting)):
            stays = _with(stays, name, pc.is_in(stays["stay_id"].cast(pa.string()), ids), None)
        return stays

    alter_rows = partial(_before_cutoff, index, cutoffs, context.study.zone)
    reader = _Tampered(open_reader(context.study.data).following(saved["conventions"]), unfinished, alter_rows)
    read_source(context, reader, Dictionary.from_dict(saved["dictionary"]))


def _scrambled(index: StayIndex, test_patients: pa.Array, _: Feed, kind: Kind, rows: pa.Table) -> pa.Table:
    """Of the test patients' rows, a third vanish and a third get another unit or name. Values change places."""
    patient = index.identify(rows)[0]
    tested = (patient >= 0) & pc.is_in(index.patient_ids, test_patients).to_numpy(zero_copy_only=False)[patient]
    third = np.arange(len(rows)) % 3
    if kind == "measurements":
        own = np.flatnonzero(tested)
        item = encode_rows(*(column(rows, name).cast(pa.string()) for name in ("item", "name")))[0][own]
        source = np.arange(len(rows))
        source[own[np.lexsort([own, item])]] = own[np.lexsort([-own, item])]
        for name in {"value", "number"} & set(rows.column_names):
            rows = _with(rows, name, tested, rows[name].take(source))
    name = "unit" if kind == "measurements" else "name"
    if name in rows.column_names:
        rows = rows.set_column(rows.column_names.index(name), name, rows[name].cast(pa.string()))
        rows = _with(rows, name, tested & (third == 1), "audit")
    return rows.filter(~(tested & (third == 0)))


def read_with_other_test_patients(context: Context, original: str) -> None:
    """The same training patients, beside test patients with other values and the opposite outcomes."""
    known = Run.open(original).read("stays")
    tested = known["stay_id"].filter(pc.equal(known["split"], "test"))

    def flipped(stays: pa.Table) -> pa.Table:
        opposite = pc.subtract(1, stays["outcome"].cast(pa.int64())).cast(stays["outcome"].type)
        return _with(stays, "outcome", pc.is_in(stays["stay_id"].cast(pa.string()), tested), opposite)

    test_patients = known["patient_id"].filter(pc.equal(known["split"], "test")).combine_chunks()
    reader = _Tampered(
        open_reader(context.study.data), flipped, partial(_scrambled, StayIndex.of(known), test_patients)
    )
    read_source(context, reader, Dictionary.load(context.study.concepts))
