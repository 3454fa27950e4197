"""MIMIC-III's tables of measurements, events and diagnoses, under the common column names."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from tercet.sources.columns import all_text, constant, each_distinct, first_reason, is_one_of, is_set, numbers
from tercet.sources.reader import Kind
from tercet.tabular.cells import Column

Labels = Mapping[str, str]
Columns = dict[str, Column]


def _readings(rows: pa.Table) -> Columns:
    return {"time": rows["charttime"], "item": rows["itemid"], "value": rows["value"], "unit": rows["valueuom"]}


def _labs(rows: pa.Table, _: Labels) -> Columns:
    return {**_readings(rows), "number": rows["valuenum"]}


def _chart(rows: pa.Table, _: Labels) -> Columns:
    skip = first_reason({"marked as an error": is_set(rows["error"])})
    return {**_readings(rows), "number": rows["valuenum"], "available_time": rows["storetime"], "skip": skip}


def _outputs(rows: pa.Table, _: Labels) -> Columns:
    skip = first_reason({"marked as an error": is_set(rows["iserror"])})
    return {**_readings(rows), "available_time": rows["storetime"], "skip": skip}


def _prescriptions(rows: pa.Table, _: Labels) -> Columns:
    return {
        "time": rows["startdate"],
        "date_only": constant(True, len(rows)),
        "name": rows["drug"],
        "route": rows["route"],
        "kind": constant("prescription", len(rows)),
        "skip": first_reason({"base solution": is_one_of(rows["drug_type"], ["base"])}),
    }


def _charted_events(rows: pa.Table, labels: Labels, time: str, kind: str) -> Columns:
    return {
        "time": rows[time],
        "available_time": rows["storetime"],
        "name": each_distinct(rows["itemid"], labels.get, pa.string()),
        "code": rows["itemid"],
        "kind": constant(kind, len(rows)),
    }


def _withdrawn(rows: pa.Table) -> Columns:
    return {"rewritten": is_one_of(rows["statusdescription"], ["rewritten"]), "cancelled": is_set(rows["cancelreason"])}


def _procedures(rows: pa.Table, labels: Labels) -> Columns:
    return {**_charted_events(rows, labels, "starttime", "procedure"), "skip": first_reason(_withdrawn(rows))}


def _metavision_inputs(rows: pa.Table, labels: Labels) -> Columns:
    reasons = {
        **_withdrawn(rows),
        "base solution": is_one_of(rows["ordercomponenttypedescription"], ["mixed solution"]),
        "nothing given": pc.less_equal(numbers(rows["amount"]), 0),
    }
    return {**_charted_events(rows, labels, "starttime", "administration"), "skip": first_reason(reasons)}


def _carevue_inputs(rows: pa.Table, labels: Labels) -> Columns:
    given, running = (pc.greater(numbers(rows[name]), 0).fill_null(False) for name in ("amount", "rate"))
    # The row that ends an infusion repeats its last rate.
    running = pc.and_not(running, is_one_of(rows["stopped"], ["stopped", "d/c'd"]))
    skip = first_reason({"nothing given": pc.invert(pc.or_(given, running))})
    return {**_charted_events(rows, labels, "charttime", "administration"), "skip": skip}


def _diagnoses(rows: pa.Table, _: Labels) -> Columns:
    return {"admission_id": rows["hadm_id"], "code": rows["icd9_code"], "system": constant("icd9", len(rows))}


@dataclass(frozen=True)
class SourceTable:
    """What is read from one file, beside `subject_id`."""

    kind: Kind
    columns: Callable[[pa.Table, Labels], Columns]
    required: str
    optional: str = ""

    def convert(self, labels: Labels, rows: pa.Table) -> dict[Kind, pa.Table]:
        rows = all_text(rows)
        stay = {"stay_id": rows["icustay_id"]} if "icustay_id" in rows.column_names else {}
        return {self.kind: pa.table({"patient_id": rows["subject_id"], **stay, **self.columns(rows, labels)})}


_READING = "itemid charttime value valueuom"
_ORDER = "itemid starttime statusdescription cancelreason"
_CHARTED = "icustay_id storetime"
TABLES = {
    "LABEVENTS": SourceTable("measurements", _labs, _READING, "valuenum"),
    "CHARTEVENTS": SourceTable("measurements", _chart, f"{_READING} error", f"{_CHARTED} valuenum"),
    "OUTPUTEVENTS": SourceTable("measurements", _outputs, _READING, f"{_CHARTED} iserror"),
    "PRESCRIPTIONS": SourceTable("events", _prescriptions, "startdate drug drug_type", "icustay_id route"),
    "PROCEDUREEVENTS_MV": SourceTable("events", _procedures, _ORDER, _CHARTED),
    "INPUTEVENTS_MV": SourceTable(
        "events", _metavision_inputs, _ORDER, f"{_CHARTED} amount ordercomponenttypedescription"
    ),
    "INPUTEVENTS_CV": SourceTable("events", _carevue_inputs, "itemid charttime amount rate", f"{_CHARTED} stopped"),
    "DIAGNOSES_ICD": SourceTable("diagnoses", _diagnoses, "hadm_id icd9_code"),
}
