"""eICU's tables of measurements, events and diagnoses, under the common column names."""

from collections.abc import Callable
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from tercet.sources.codes import diagnosis_system
from tercet.sources.columns import all_text, constant, each_distinct, first_reason, is_one_of, look_up, numbers
from tercet.sources.distinct import describe
from tercet.sources.reader import Kind
from tercet.tabular.cells import Column

Columns = dict[str, Column]
_FARTHEST_MINUTES = 1e9


def after(start: Column, minutes: Column) -> Column:
    """The time so many minutes after each start; null where the minutes are no number."""
    minutes = numbers(minutes)
    minutes = pc.if_else(pc.less(pc.abs(minutes), _FARTHEST_MINUTES), minutes, None)
    return pc.add(start, pc.floor(pc.multiply(minutes, 60)).cast(pa.int64()).cast(pa.duration("s")))


def _labs(rows: pa.Table) -> Columns:
    return {
        "item": rows["labname"],
        "value": pc.coalesce(rows["labresulttext"], rows["labresult"]),
        "number": rows["labresult"],
        "unit": rows["labmeasurenamesystem"],
        "available_time": after(rows["start"], rows["labresultrevisedoffset"]),
    }


def _cells(rows: pa.Table) -> Columns:
    return {"item": rows["item"], "value": rows["value"]}


def _fluids(rows: pa.Table) -> Columns:
    entered = after(rows["start"], rows["intakeoutputentryoffset"])
    return {"item": rows["celllabel"], "value": rows["cellvaluenumeric"], "available_time": entered}


def _orders(rows: pa.Table) -> Columns:
    return {
        "name": rows["drugname"],
        "code": rows["drughiclseqno"],
        "route": rows["routeadmin"],
        "kind": constant("prescription", len(rows)),
        "available_time": after(rows["start"], rows["drugorderoffset"]),
        "skip": first_reason({"cancelled": is_one_of(rows["drugordercancelled"], ["yes"])}),
    }


def _infusions(rows: pa.Table) -> Columns:
    skip = first_reason({"nothing given": pc.less_equal(numbers(rows["drugrate"]), 0)})
    return {"name": rows["drugname"], "kind": constant("administration", len(rows)), "skip": skip}


def _treatments(rows: pa.Table) -> Columns:
    # One treatment is filed under several organ systems, and the last step of its path may be just "blood".
    name = each_distinct(rows["treatmentstring"], lambda path: ": ".join(path.split("|")[1:][-2:]) or path, pa.string())
    return {"name": name, "kind": constant("procedure", len(rows))}


def _diagnosis(codes: str | None, text: str | None) -> tuple[str | None, str]:
    """The column lists one diagnosis in both ICD versions, so its first code will do."""
    first = (codes or "").split(",")[0].strip()
    return (first, diagnosis_system(first)) if first else (text, "text")


def _diagnoses(rows: pa.Table) -> Columns:
    found = describe([rows["icd9code"], rows["diagnosisstring"]], _diagnosis, ("code", "system"))
    return {"code": found["code"], "system": found["system"]}


def _history(rows: pa.Table) -> Columns:
    return {"code": rows["pasthistorypath"], "system": constant("text", len(rows))}


class SourceTable(NamedTuple):
    """What is read from one file, beside `patientunitstayid`."""

    kind: Kind
    columns: Callable[[pa.Table], Columns]
    offset: str
    required: str = ""
    optional: str = ""
    wide: bool = False
    """Each optional column is an item."""


TABLES = {
    "lab": SourceTable(
        "measurements",
        _labs,
        "labresultoffset",
        "labname labresult labresultrevisedoffset",
        "labresulttext labmeasurenamesystem",
    ),
    "vitalPeriodic": SourceTable(
        "measurements",
        _cells,
        "observationoffset",
        optional="temperature sao2 heartrate respiration cvp etco2 systemicsystolic systemicdiastolic systemicmean "
        "pasystolic padiastolic pamean icp st1 st2 st3",
        wide=True,
    ),
    "vitalAperiodic": SourceTable(
        "measurements",
        _cells,
        "observationoffset",
        optional="noninvasivesystolic noninvasivediastolic noninvasivemean "
        "paop cardiacoutput cardiacinput svr svri pvr pvri",
        wide=True,
    ),
    "intakeOutput": SourceTable(
        "measurements", _fluids, "intakeoutputoffset", "celllabel cellvaluenumeric", "intakeoutputentryoffset"
    ),
    "medication": SourceTable(
        "events", _orders, "drugstartoffset", "drugname drugordercancelled", "drughiclseqno routeadmin drugorderoffset"
    ),
    "infusionDrug": SourceTable("events", _infusions, "infusionoffset", "drugname", "drugrate"),
    "treatment": SourceTable("events", _treatments, "treatmentoffset", "treatmentstring"),
    "diagnosis": SourceTable("diagnoses", _diagnoses, "diagnosisoffset", "diagnosisstring", "icd9code"),
    "pastHistory": SourceTable("diagnoses", _history, "pasthistoryoffset", "pasthistorypath"),
}


def _long(rows: pa.Table, items: list[str]) -> pa.Table:
    """One row for each filled cell."""
    shared = rows.select(["patientunitstayid", "time"])
    parts = []
    for item in items:
        filled = shared.append_column("value", rows[item]).filter(rows[item].is_valid())
        parts.append(filled.append_column("item", constant(item, len(filled))))
    return pa.concat_tables(parts)


def convert(name: str, starts: pa.Table, rows: pa.Table) -> dict[Kind, pa.Table]:
    """One table's rows on the invented calendar, given each stay's start."""
    table, rows = TABLES[name], all_text(rows)
    start = look_up(rows["patientunitstayid"], starts["stay_id"], starts["start"])
    rows = rows.append_column("start", start).append_column("time", after(start, rows[table.offset]))
    rows = _long(rows, table.optional.split()) if table.wide else rows
    return {table.kind: pa.table({"stay_id": rows["patientunitstayid"], "time": rows["time"], **table.columns(rows)})}
