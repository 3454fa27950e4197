"""Cleaning rows in memory, with no files, for tests of what cleaning decides."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import pyarrow as pa

from support.wards import START, at
from tercet.pipeline.load.preview import clean_in_memory
from tercet.sources.reader import Feed
from tercet.sources.stay_rows import usable_stays
from tercet.store.contracts import contract
from tercet.study.load import parse_study

PATIENTS = 12
_STUDY = {"source": {"kind": "tables", "stays": "-", "measurements": "-"}}


def stay(number, split="train", **changes):
    """Stay N of patient N, from `START` to hour 217."""
    times = {"start": at(0), "end": at(217), "death_time": None}
    return {"stay_id": str(number), "patient_id": str(number), "outcome": 0, "split": split, **times, **changes}


def row(hours, name, value=None, patient=0, **more):
    return {"patient_id": str(patient), "time": at(hours), "name": name, "value": value, **more}


def everyone(name, value, **more):
    """A reading for each training patient."""
    return [row(1, name, value, patient, **more) for patient in range(PATIENTS)]


def _texts(rows):
    names = dict.fromkeys(name for own in rows for name in own)
    columns = {name: [None if own.get(name) is None else str(own[name]) for own in rows] for name in names}
    return pa.table({name: pa.array(cells, pa.string()) for name, cells in columns.items()})


@dataclass
class _Reader:
    whole_hospital: bool = False
    remedies: dict = field(default_factory=dict)


class Cleaned:
    """Twelve training patients, numbered from 0, and the test patient 99, unless `stays` are given."""

    def __init__(self, readings=(), events=(), stays=(), feed=None, reader=None, **settings):
        table = _texts(stays or [*map(stay, range(PATIENTS)), stay(99, "test")])
        for name, kind in {"outcome": "int32", "age": "double"}.items() | {
            (name, "timestamp[s]") for name in ("start", "end", "death_time")
        }:
            if name in table.column_names:
                table = table.set_column(table.column_names.index(name), name, table[name].cast(kind))
        heads = [
            (Feed(name, lambda rows, kind=kind: {kind: rows}, **{"keep_unknown": True} | (feed or {})), [_texts(rows)])
            for name, kind, rows in (("labs", "measurements", readings), ("drugs", "events", events))
            if rows
        ]
        study, found = parse_study(_STUDY | settings), usable_stays(table, "stays")
        self.result = clean_in_memory(study, _Reader(**reader or {}), found, heads)
        self.notes, self.learned = self.result.notes, self.result.rules.learned

    def rows(self, table, *columns, patient=None):
        """As tuples or, for one column, as values. Times are hours from `START`."""

        def plain(value):
            return (value.replace(tzinfo=None) - START) / timedelta(hours=1) if isinstance(value, datetime) else value

        listings = self.result.listings
        found = getattr(listings, table)() if hasattr(listings, table) else self.result.tables.get(table)
        found = contract(table).conform(found).to_pylist() if found else []
        own = (row for row in found if patient is None or row["patient_id"] == str(patient))
        picked = [tuple(plain(row[name]) for name in columns) for row in own]
        return [row[0] for row in picked] if len(columns) == 1 else picked

    def counts(self, table):
        listed = self.rows("row_counts", "source_table", "reason", "rows")
        return Counter({reason: rows for name, reason, rows in listed if name == table})

    @property
    def lost(self):
        """The table that would stop a run, and its main reason."""
        loss = self.result.account.worst_loss()
        return (loss.source_table, loss.finding) if loss and loss.share > 0.5 else None
