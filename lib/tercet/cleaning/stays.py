"""Putting a reader's stays in order."""

import numpy as np
import pyarrow as pa

from tercet.arrays import NEVER, encode, run_heads, to_timestamps
from tercet.errors import InputError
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


def ordered_stays(given: pa.Table, zone: str | None) -> pa.Table:
    """A reader's stays with every column of the contract, by patient, start and id."""
    if not len(given):
        raise InputError("The source has no stay with an id, a patient and a start. Check its table of stays.")
    schema = contract("stays").schema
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

    start = stays["start"].cast(pa.int64()).to_numpy()
    order = np.lexsort([id_ranks(stays["stay_id"]), start, encode(stays["patient_id"])[0]])
    return stays.take(order)


def first_stays(stays: pa.Table) -> np.ndarray:
    """True for each patient's first stay, in a table ordered by `ordered_stays`."""
    return run_heads(encode(stays["patient_id"])[0])
