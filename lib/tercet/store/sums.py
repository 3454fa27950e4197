"""Adding up tasks' counts before they travel, so that the driver gets few rows however large the data."""

from collections.abc import Mapping, Sequence

import pyarrow as pa

from tercet.store.workers import Outputs

Sums = Mapping[str, Sequence[str]]
"""Outputs that are added up: their key columns, by name. Every other column is summed."""
_MOST_PENDING_ROWS = 500_000


def add_up(rows: pa.Table, keys: Sequence[str]) -> pa.Table:
    """One row for each key, with every other column summed."""
    amounts = [name for name in rows.column_names if name not in keys]
    totals = rows.group_by(list(keys), use_threads=False).aggregate([(name, "sum") for name in amounts])
    return totals.rename_columns({f"{name}_sum": name for name in amounts}).select(rows.column_names)


def summed(outputs: Outputs, sums: Sums) -> Outputs:
    """Pass outputs on as they come, except those in `sums`, whose totals follow at the end."""
    pending: dict[str, list[pa.Table]] = {}
    for name, rows in outputs:
        if name not in sums:
            yield name, rows
            continue
        pending.setdefault(name, []).append(rows)
        if sum(map(len, pending[name][1:])) > _MOST_PENDING_ROWS:
            pending[name] = [add_up(pa.concat_tables(pending[name]), sums[name])]
    for name, tables in pending.items():
        yield name, add_up(pa.concat_tables(tables), sums[name])
