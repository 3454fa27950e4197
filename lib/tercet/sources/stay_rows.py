"""From a source's rows of stays to `Stays`, with every row accounted for."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import to_seconds, to_timestamps
from tercet.days import day_end, day_start
from tercet.errors import InputError
from tercet.sources.columns import first_reason
from tercet.sources.people import OLDEST
from tercet.sources.reader import USED, Stays
from tercet.tabular.cells import Column, as_text, with_column

NO_STAY_ID, NO_PATIENT_ID, NO_START = "no stay id", "no patient id", "no start time"
ENDS_FIRST = "ends before it starts"
DEAD_BEFORE = "the death is before the start, so the outcome is unknown"
IMPOSSIBLE_AGE = "the age is impossible, and counts as unknown"


def count_rows(name: str, skip: Column) -> Counter[tuple[str, str]]:
    """Rows of one source table by the reason for leaving them out; null is used."""
    counts = pc.value_counts(skip.cast(pa.string()).fill_null(USED)).to_pylist()
    return Counter({(name, count["values"]): count["counts"] for count in counts})


def count_joined(name: str, keys: Column, used: Column, reason: str = "has no stay") -> Counter[tuple[str, str]]:
    """Rows of a table that only describes stays, such as patients: used if a stay refers to them."""
    keys = as_text(keys)
    unused = pc.invert(pc.is_in(keys, as_text(used), skip_nulls=True))
    return count_rows(name, first_reason({reason: unused, "repeated row": pa.array(_repeats(keys))}))


def covariate_map(columns: Mapping[str, Column], rows: int) -> pa.Array:
    """The `covariates` column, from one column for each name. Null values are left out."""
    chunks = [chunk for column in columns.values() for chunk in pa.chunked_array(as_text(column)).chunks]
    cells = pa.chunked_array(chunks, pa.string()).combine_chunks()
    is_given = np.asarray(cells.is_valid()).reshape(len(columns), rows)
    row, name = np.nonzero(is_given.T)
    offsets = np.append(0, np.cumsum(is_given.sum(axis=0))).astype(np.int32)
    return pa.MapArray.from_arrays(
        offsets, pa.array(list(columns), pa.string()).take(name), cells.take(name * rows + row)
    )


def _first_rows(ids: Column) -> np.ndarray:
    return np.asarray(pc.index_in(ids, ids))


def _repeats(ids: Column) -> np.ndarray:
    return _first_rows(ids) != np.arange(len(ids))


def _with(table: pa.Table, name: str, values: Column) -> pa.Table:
    return with_column(table, name, values.cast(table[name].type))


def _not_before_start(table: pa.Table, name: str, zone: str | None) -> pa.Table:
    """A later time that is the midnight with which the start's day began is a padded date.

    It moves to that day's end, or for a death to the stay's end if that is earlier.
    """
    if name not in table.column_names or not pa.types.is_timestamp(table[name].type):
        return table
    zone = zone if table[name].type.tz else None  # Times with no zone are still on the wall clock.
    start, seconds = to_seconds(table["start"], missing=0), to_seconds(table[name])
    padded = (seconds < start) & (seconds == day_start(start, zone))
    if not padded.any():
        return table
    placed = day_end(start, zone)
    if name == "death_time" and "end" in table.column_names:
        placed = np.clip(to_seconds(table["end"]), start, placed)
    moved = to_timestamps(placed).cast(table[name].type)
    return _with(table, name, pc.if_else(padded, moved, table[name]))


def _without_impossible(table: pa.Table, name: str) -> tuple[pa.Table, Counter[tuple[str, str]]]:
    impossible = {}
    if {"outcome", "death_time"} <= set(table.column_names):
        impossible["outcome", DEAD_BEFORE] = pc.less(table["death_time"], table["start"])
    if "age" in table.column_names:
        impossible["age", IMPOSSIBLE_AGE] = pc.or_(pc.less(table["age"], 0), pc.greater(table["age"], OLDEST))
    oddities: Counter[tuple[str, str]] = Counter()
    for (column, oddity), rows in impossible.items():
        if count := pc.sum(pc.and_(rows, table[column].is_valid())).as_py():
            table = _with(table, column, pc.if_else(rows.fill_null(False), None, table[column]))
            oddities[name, oddity] = count
    return table, oddities


def usable_stays(table: pa.Table, name: str, zone: str | None = None) -> Stays:
    """Leave out rows that are no stay or repeat one, and make impossible outcomes and ages unknown.

    `table` has the columns of `Stays.table`; `name` is the source table that its rows are counted under.
    `zone` is the source's, for times that have already been taken to UTC.
    """
    table = _not_before_start(_not_before_start(table, "end", zone), "death_time", zone)
    columns = table.column_names
    reasons = {
        NO_STAY_ID: table["stay_id"].is_null(),
        NO_PATIENT_ID: table["patient_id"].is_null(),
        NO_START: table["start"].is_null(),
    }
    if "end" in columns:
        reasons[ENDS_FIRST] = pc.less(table["end"], table["start"])
    skip = first_reason(reasons)
    rows = count_rows(name, skip)
    unusable = pa.table({"stay_id": as_text(table["stay_id"]), "reason": skip.cast(pa.string())}).drop_null()
    table = table.filter(skip.is_null())
    unusable = unusable.filter(pc.invert(pc.is_in(unusable["stay_id"], as_text(table["stay_id"]))))

    repeats = _repeats(table["stay_id"])
    if repeats.any():
        again, first = table.filter(repeats), table.take(_first_rows(table["stay_id"])[repeats])
        if differing := [column for column in columns if not again[column].equals(first[column])]:
            raise InputError(
                f"{name}: rows with the same stay_id differ in '{differing[0]}'. "
                "Look for the ids that occur twice, and give each stay one row and its own id."
            )
        rows[name, USED] -= again.num_rows
        rows[name, "repeated row"] = again.num_rows
        table = table.filter(~repeats)

    table, oddities = _without_impossible(table, name)
    return Stays(table, rows, unusable.sort_by([("stay_id", "ascending"), ("reason", "ascending")]), oddities)
