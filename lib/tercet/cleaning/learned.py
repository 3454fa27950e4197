"""What cleaning infers from the data, by a vote among the training patients' rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

VOTES = pa.schema({"fact": pa.string(), "subject": pa.string(), "value": pa.string(), "rows": pa.int64()})
Learned = dict[str, dict[str, str]]
"""The winning value by fact and subject."""

CLOCK, TIMES, DATES = "clock", "times", "dates"
ENOUGH_MIDNIGHTS = 10
"""So many different midnights, and no other time, are too many to be real."""


def votes(
    fact: str, codes: np.ndarray, keys: list[Any], ballot: Callable[[Any], tuple[str | None, str | None]]
) -> pa.Table:
    """One vote for each code. `ballot` gives a key's subject and value, and a key without either abstains."""
    counts = np.bincount(codes, minlength=len(keys))
    cast = [(*ballot(keys[code]), counts[code]) for code in np.flatnonzero(counts)]
    rows = [dict(zip(VOTES.names, (fact, *vote), strict=True)) for vote in cast if vote[0] and vote[1]]
    return pa.Table.from_pylist(rows, VOTES)


def count_votes(cast: pa.Table) -> Learned:
    """A tie goes to the value that sorts first. A clock is no matter of majority: one real time decides it."""
    totals = cast.group_by(["fact", "subject", "value"], use_threads=False).aggregate([("rows", "sum")])
    learned: Learned = {}
    order = [("fact", "ascending"), ("subject", "ascending"), ("rows_sum", "descending"), ("value", "ascending")]
    clocks: dict[str, set[str]] = {}
    for row in totals.sort_by(order).to_pylist():
        learned.setdefault(row["fact"], {}).setdefault(row["subject"], row["value"])
        if row["fact"] == CLOCK:
            clocks.setdefault(row["subject"], set()).add(row["value"])
    for clock, seen in clocks.items():
        padded = TIMES not in seen and (DATES in seen or len(seen) >= ENOUGH_MIDNIGHTS)
        learned[CLOCK][clock] = DATES if padded else TIMES
    return learned


def learned_table(learned: Learned) -> pa.Table:
    rows = [
        {"fact": fact, "subject": subject, "value": value}
        for fact, answers in learned.items()
        for subject, value in answers.items()
    ]
    return pa.Table.from_pylist(rows, VOTES.remove(3))


def learned_from(table: pa.Table) -> Learned:
    return count_votes(table.append_column("rows", pa.repeat(1, len(table))))
