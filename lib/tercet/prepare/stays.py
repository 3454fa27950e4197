"""Checking a reader's stays, and putting them in order."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.errors import InputError
from tercet.prepare.arrays import NEVER, encode, run_heads, to_timestamps
from tercet.sources.reader import USED, Stays
from tercet.store.contracts import contract
from tercet.tabular.times import parse_times

_TIMES = ("start", "end", "death_time")


def id_ranks(ids: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """Each id's place in order: whole numbers by value, so that 9 is before 10, and then the rest as text."""
    codes, names = encode(ids)
    order = sorted(range(len(names)), key=lambda code: _id_key(names[code]))
    return np.argsort(order)[codes]


def _id_key(text: str) -> tuple[bool, int, str]:
    whole = text.removeprefix("-").isdecimal() and len(text) < 100
    return not whole, int(text) if whole else 0, text


def settle_stays(found: Stays, zone: str | None) -> tuple[pa.Table, Counter[tuple[str, str]], pa.Table]:
    """The usable stays by patient, start and id; the source's row counts; and the other stays with a reason."""
    schema = contract("stays").schema
    given = found.table
    columns = {}
    for field in schema:
        if field.name not in given.column_names:
            columns[field.name] = pa.nulls(len(given), field.type)
        elif field.name in _TIMES:
            times = parse_times(given[field.name], None, zone)
            columns[field.name] = to_timestamps(np.where(times.valid, times.seconds, NEVER)).cast(field.type)
        else:
            columns[field.name] = given[field.name].cast(field.type)
    stays = pa.table(columns)

    rows = Counter(found.rows)
    # Whatever is dropped here came from the table with one used row for each stay.
    origin = next((table for (table, reason), count in rows.items() if reason == USED and count == len(stays)), "stays")
    unusable = [contract("excluded").schema.empty_table()]
    for column, reason in (("stay_id", "no stay id"), ("patient_id", "no patient id"), ("start", "no start time")):
        if missing := stays[column].null_count:
            ids = stays.filter(stays[column].is_null())["stay_id"].drop_null()
            unusable.append(pa.table([ids, pa.repeat(reason, len(ids))], schema=unusable[0].schema))
            rows.update({(origin, USED): -missing, (origin, reason): missing})
            stays = stays.filter(stays[column].is_valid())
    if not len(stays):
        raise InputError(f"{origin} has no stay with an id, a patient and a start. Check the file and its columns.")
    if repeated := len(stays) - pc.count_distinct(stays["stay_id"]).as_py():
        raise InputError(f"{origin} repeats a stay id in {repeated:,} rows. Give each stay one row and its own id.")

    start = stays["start"].cast(pa.int64()).to_numpy()
    order = np.lexsort([id_ranks(stays["stay_id"]), start, encode(stays["patient_id"])[0]])
    return stays.take(order), +rows, pa.concat_tables(unusable)


def first_stays(stays: pa.Table) -> np.ndarray:
    """True for each patient's first stay, in a table ordered by `settle_stays`."""
    return run_heads(encode(stays["patient_id"])[0])
