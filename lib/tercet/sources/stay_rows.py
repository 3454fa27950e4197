"""From a source's rows of stays to `Stays`, with every row accounted for."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.errors import InputError
from tercet.sources.columns import first_reason
from tercet.sources.reader import USED, Stays
from tercet.tabular.cells import Column, as_text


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
    values = pa.table({name: as_text(column) for name, column in columns.items()}).to_pylist() or [{}] * rows
    pairs = [[(name, value) for name, value in row.items() if value is not None] for row in values]
    return pa.array(pairs, pa.map_(pa.string(), pa.string()))


def _first_rows(ids: Column) -> np.ndarray:
    return np.asarray(pc.index_in(ids, ids))


def _repeats(ids: Column) -> np.ndarray:
    return _first_rows(ids) != np.arange(len(ids))


def settle_stays(table: pa.Table, name: str) -> Stays:
    """Leave out rows that are no stay or repeat one, and void outcomes that the death time contradicts.

    `table` has the columns of `Stays.table`; `name` is the source table that its rows are counted under.
    """
    columns = table.column_names
    reasons = {
        "no stay id": table["stay_id"].is_null(),
        "no patient id": table["patient_id"].is_null(),
        "no start time": table["start"].is_null(),
    }
    if "end" in columns:
        reasons["ends before it starts"] = pc.less(table["end"], table["start"])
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
                f"{name}: rows with the same stay_id differ in '{differing[0]}'. Give each stay one row and its own id."
            )
        rows[name, USED] -= again.num_rows
        rows[name, "repeated row"] = again.num_rows
        table = table.filter(~repeats)

    if {"outcome", "death_time"} <= set(columns):
        dead_before = pc.less(table["death_time"], table["start"]).fill_null(False)
        table = table.set_column(columns.index("outcome"), "outcome", pc.if_else(dead_before, None, table["outcome"]))
    return Stays(table, rows, unusable.sort_by([("stay_id", "ascending"), ("reason", "ascending")]))
