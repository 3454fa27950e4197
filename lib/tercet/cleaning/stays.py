"""Putting a reader's stays in order, and placing those of their times that are only dates."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import NEVER, encode, run_heads, tied_rows, to_seconds, to_timestamps
from tercet.cleaning.labels import Tables
from tercet.cleaning.learned import DATES
from tercet.cleaning.midnights import CLOCKS, at_midnight, clock_evidence, to_day_end
from tercet.days import day_start
from tercet.errors import InputError
from tercet.store.contracts import contract
from tercet.tabular.cells import with_column
from tercet.tabular.times import parse_times

STAY_CLOCKS = {"start": "stays (starts)", "end": "stays (ends)", "death_time": "stays (deaths)"}


def id_ranks(ids: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """Each id's place in order: whole numbers by value, so that 9 is before 10, and then the rest as text."""
    codes, names = encode(ids)
    order = sorted(range(len(names)), key=lambda code: _id_key(names[code]))
    return np.argsort(order)[codes]


def _id_key(text: str) -> tuple[bool, int, str]:
    whole = text.removeprefix("-").isdecimal() and len(text) < 100  # Python refuses to convert very long numbers.
    return not whole, int(text) if whole else 0, text


def require_stays(count: int) -> None:
    if not count:
        raise InputError("The source has no stay with an id, a patient and a start. Check its table of stays.")


def ordered_stays(given: pa.Table, zone: str | None) -> pa.Table:
    """A reader's stays with every column of the contract, by patient, start and id."""
    require_stays(len(given))
    schema = contract("stays").schema
    columns = {}
    for field in schema:
        if field.name not in given.column_names:
            columns[field.name] = pa.nulls(len(given), field.type)
        elif field.name in STAY_CLOCKS:
            times = parse_times(given[field.name], None, zone)
            seconds = to_day_end(times.seconds, times.date_only & (field.name != "start"), zone)
            columns[field.name] = to_timestamps(np.where(times.valid, seconds, NEVER)).cast(field.type)
        else:
            columns[field.name] = given[field.name].cast(field.type)
    stays = pa.table(columns)

    return stays.take(_order(stays))


def _order(stays: pa.Table) -> np.ndarray:
    """Ranking ids takes Python, so it is done only where a patient's stays start together."""
    order = pc.sort_indices(stays, [("patient_id", "ascending"), ("start", "ascending")]).to_numpy().copy()
    keys = stays.select(["patient_id", "start"]).take(order)
    heads = first_stays(keys) | run_heads(to_seconds(keys["start"]))
    tied = tied_rows(heads)
    if len(tied):
        order[tied] = order[tied][np.lexsort([id_ranks(stays["stay_id"].take(order[tied])), np.cumsum(heads)[tied]])]
    return order


def first_stays(stays: pa.Table) -> np.ndarray:
    """True for each patient's first stay, in a table ordered by `ordered_stays`."""
    patients = stays["patient_id"]
    return np.append(True, pc.not_equal(patients[1:], patients[:-1]).to_numpy())[: len(stays)]


def survey_stay_clocks(stays: pa.Table, tables: Tables, zone: str | None) -> pa.Table:
    """What the training stays show of their time columns, in the form of `CLOCKS`.

    Where the user says of the other tables that their midnights are real, so are the stays'.
    """
    if {table.midnight_is_date for table in tables.values()} - {None} == {False}:
        return CLOCKS.empty_table()
    training = stays.filter(pc.equal(stays["split"], "train"))
    evidence = (clock_evidence(clock, to_seconds(training[name]), zone) for name, clock in STAY_CLOCKS.items())
    return pa.Table.from_pylist([row for rows in evidence for row in rows], CLOCKS)


def with_dates_placed(stays: pa.Table, clocks: Mapping[str, str], zone: str | None) -> pa.Table:
    """A padded end is its day's end. So is a padded death, unless the stay ended on that day, which then places it.

    A padded start stays at its day's start, so that the first day's rows are in the stay.
    """
    is_dates = {name: clocks.get(clock) == DATES for name, clock in STAY_CLOCKS.items()}
    end, death = to_seconds(stays["end"]), to_seconds(stays["death_time"])
    end = to_day_end(end, at_midnight(end, zone) & is_dates["end"], zone)
    on_last_day = (end != NEVER) & (death == day_start(np.where(end == NEVER, 0, end), zone))
    death = np.where(on_last_day, end, to_day_end(death, at_midnight(death, zone) & is_dates["death_time"], zone))
    for name, seconds in (("end", end), ("death_time", death)):
        stays = with_column(stays, name, to_timestamps(seconds).cast(stays[name].type))
    return stays
