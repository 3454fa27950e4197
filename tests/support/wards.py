"""Tiny invented sources around one stay, and plain views of what a run made of them.

Stay 1 of patient 1 runs from 2150-05-01 00:00 to 05-10 and ends in survival. Stay 2 of patient 2 ends in death and
has two sodium values, so that a run always has both outcomes and something to fit.
"""

from datetime import datetime, timedelta

from support.studies import run_study, write_csv, write_tables

START = datetime(2150, 5, 1)
EVERYTHING = {"split": {"test_fraction": 0}, "triplets": {"min_count": 0, "min_patients": 0}}


def at(hours):
    return (START + timedelta(hours=hours)).isoformat(" ")


def stay(number=1, **changes):
    return {"stay_id": number, "patient_id": number, "start": at(0), "end": at(216), "outcome": 0, **changes}


def reading(hours, name, value, **more):
    return {"patient_id": 1, "time": at(hours), "name": name, "value": value, **more}


def event(hours, name, **more):
    return {"patient_id": 1, "time": at(hours), "name": name, **more}


def tables(folder, measurements=(), events=(), stays=(), **more):
    """A `tables` source."""
    other = [reading(hours, "sodium", 140, patient_id=2) for hours in (1, 3)]
    stays = [*(stays or [stay()]), stay(2, outcome=1)]
    return write_tables(folder, stays=stays, measurements=[*measurements, *other], events=events, **more)


_ROW = {"subject_id": 1, "hadm_id": 11}
_IN_ICU = {**_ROW, "icustay_id": 1, "storetime": ""}
_ORDER = {**_IN_ICU, "statusdescription": "FinishedRunning", "cancelreason": 0}
_MIMIC3_DEFAULTS = {
    "PATIENTS": {"subject_id": 1, "gender": "F", "dob": "2090-01-01 00:00:00", "expire_flag": 0},
    "ADMISSIONS": {**_ROW, "admittime": at(-1), "dischtime": at(240), "deathtime": "", "hospital_expire_flag": 0},
    "ICUSTAYS": {**_ROW, "icustay_id": 1, "dbsource": "metavision", "intime": at(0), "outtime": at(216)},
    "LABEVENTS": {**_ROW, "valuenum": "", "valueuom": ""},
    "CHARTEVENTS": {**_IN_ICU, "valuenum": "", "valueuom": "", "error": 0},
    "OUTPUTEVENTS": {**_IN_ICU, "valueuom": "ml", "iserror": ""},
    "PRESCRIPTIONS": {**_ROW, "drug_type": "MAIN", "route": "IV"},
    "INPUTEVENTS_MV": {**_ORDER, "amount": 1, "ordercomponenttypedescription": "Main order parameter"},
    "INPUTEVENTS_CV": {**_IN_ICU, "amount": "", "rate": "", "stopped": ""},
    "PROCEDUREEVENTS_MV": _ORDER,
    "DIAGNOSES_ICD": _ROW,
    "PROCEDURES_ICD": _ROW,
}
_SECOND = {"subject_id": 2, "hadm_id": 22}


def lab(hours, item, value, **more):
    return {"charttime": at(hours), "itemid": item, "value": value, **more}


def mimic3(folder, **given):
    """A `mimic3` source. Each table is a list of rows, of which only the cells that matter need be given."""
    second = {
        "PATIENTS": [{"subject_id": 2}],
        "ADMISSIONS": [{**_SECOND, "hospital_expire_flag": 1, "deathtime": at(240)}],
        "ICUSTAYS": [{**_SECOND, "icustay_id": 2}],
        "LABEVENTS": [lab(hours, 50983, 140, **_SECOND) for hours in (1, 3)],
    }
    for name, rows in ({"PATIENTS": [{}], "ADMISSIONS": [{}], "ICUSTAYS": [{}], "LABEVENTS": []} | given).items():
        defaults = _MIMIC3_DEFAULTS.get(name, {})
        write_csv(folder / f"{name}.csv", [defaults | row for row in (*rows, *second.get(name, ()))])
    return {"kind": "mimic3", "path": str(folder)}


def study(folder, source, until="load", workers=None, **settings):
    return run_study(folder, {"source": source, **EVERYTHING, **settings}, until, workers)


def rows(run, table, *columns, patient="1"):
    """The patient's rows, sorted, as tuples or, for one column, as values. Times are hours from `START`."""

    def plain(value):
        return (value.replace(tzinfo=None) - START) / timedelta(hours=1) if isinstance(value, datetime) else value

    found = [row for row in run.read(table).to_pylist() if row.get("patient_id", patient) == patient]
    found.sort(key=lambda row: [str(row.get(name)) for name in ("time", *columns)])
    picked = [tuple(plain(row[name]) for name in columns) for row in found]
    return [row[0] for row in picked] if len(columns) == 1 else picked


def counts(run, table):
    """What became of a source table's rows."""
    return {row["reason"]: row["rows"] for row in run.read("row_counts").to_pylist() if row["source_table"] == table}
