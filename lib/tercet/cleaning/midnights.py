"""Dates that were padded to 00:00:00. Whether a group of rows has real times is learned from training patients."""

import numpy as np
import pyarrow as pa

from tercet.arrays import decode, encode
from tercet.cleaning.learned import CLOCK, DATES, ENOUGH_MIDNIGHTS, TIMES, VOTES, Learned
from tercet.days import day_end, day_start
from tercet.sources.reader import Feed


def doubtful_midnights(
    rows: pa.Table, times: dict[str, np.ndarray], kept: np.ndarray, training: np.ndarray, feed: Feed, zone: str | None
) -> tuple[pa.DictionaryArray, pa.Table]:
    """The `clock` of each row that is at midnight, null for the others; and the training rows' votes."""
    if "clock" not in rows.column_names:
        return decode(np.full(len(rows), -1), []), VOTES.empty_table()
    codes, clocks = encode(rows["clock"])
    timed, midnight = kept & ~times["date_only"], np.zeros(len(rows), bool)
    midnight[timed] = times["time"][timed] == day_start(times["time"][timed], zone)
    cast = []
    for code, clock in enumerate(clocks):
        own = timed & training & (codes == code)
        seen = [str(time) for time in np.unique(times["time"][own & midnight])[:ENOUGH_MIDNIGHTS]]
        values = [TIMES] if (own & ~midnight).any() else [DATES] if seen and feed.pads_dates else seen
        cast += [{"fact": CLOCK, "subject": clock, "value": value, "rows": 1} for value in values if clock]
    return decode(np.where(midnight, codes, -1), clocks), pa.Table.from_pylist(cast, VOTES)


def settle_midnights(rows: pa.Table, learned: Learned, zone: str | None) -> pa.Table:
    """A clock that no training row had counts as dates, which can only make a row known later."""
    codes, clocks = encode(rows["clock"])
    padded = np.array([bool(clock) and learned.get(CLOCK, {}).get(clock) != TIMES for clock in clocks])[codes]
    if not padded.any():
        return rows
    time = rows["time"].to_numpy().copy()
    time[padded] = day_end(time[padded], zone)
    dated = rows["date_only"].to_numpy() | padded
    return rows.drop_columns(["time", "date_only"]).append_column("time", [time]).append_column("date_only", [dated])
