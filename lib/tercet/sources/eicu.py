"""eICU: a stay is a unit stay, and its outcome is death in that hospital admission.

The source has no dates, only minutes from each unit admission. So each patient's hospital admissions are laid
years apart on an invented calendar, and the unit stays of one admission keep their true distances.
"""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.knowledge.concepts import Dictionary
from tercet.sources.columns import all_text, numbers
from tercet.sources.eicu_feeds import TABLES, after, convert
from tercet.sources.folder import Folder
from tercet.sources.people import age_of, outcome_of, race_of, sex_of
from tercet.sources.reader import Feed, Reader, Stays
from tercet.sources.stay_rows import covariate_map, settle_stays
from tercet.store.workers import Workers
from tercet.study.source import EicuSource
from tercet.tabular import TableFile

FIRST_ADMISSION = int(np.datetime64("2000-01-01", "s").astype(np.int64))
BETWEEN_ADMISSIONS = 5 * 365 * 86_400

_REQUIRED = ("patientunitstayid", "patienthealthsystemstayid", "uniquepid", "hospitaladmitoffset")
_TO_TRAIN = ("unitdischargeoffset", "hospitaldischargestatus")
_COVARIATES = {"admitted_from": "unitadmitsource", "admission_weight": "admissionweight"}
_OPTIONAL = (
    *("gender", "age", "ethnicity", "hospitalid", "unittype"),
    *("unitdischargestatus", "hospitaldischargeoffset", "hospitaldischargeyear"),
    *_COVARIATES.values(),
)


def _starts(rows: pa.Table) -> pa.ChunkedArray:
    """Admissions go in order of their year, and within a year, where eICU does not know the order, of their id."""
    year, admission = (numbers(rows[name]) for name in ("hospitaldischargeyear", "patienthealthsystemstayid"))
    keys = pa.table({"patient": rows["uniquepid"], "year": year, "admission": admission})
    order = pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]).to_numpy()
    turns, seen = np.zeros(len(rows), np.int64), dict[str, dict[str, int]]()
    ids = (rows[name].take(order).to_pylist() for name in ("uniquepid", "patienthealthsystemstayid"))
    for row, patient, admission_id in zip(order, *ids, strict=True):
        earlier = seen.setdefault(patient, {})
        turns[row] = earlier.setdefault(admission_id, len(earlier))
    admitted = pa.array(FIRST_ADMISSION + turns * BETWEEN_ADMISSIONS, pa.timestamp("s", "UTC"))
    # The offset runs from the unit back to the hospital door, so the first unit stay has the largest.
    return after(admitted, pc.negate(numbers(rows["hospitaladmitoffset"]).fill_null(0)))


class EicuReader(Reader):
    real_dates = False

    def __init__(self, settings: EicuSource) -> None:
        self._folder = Folder(settings.path)

    def fingerprint(self) -> object:
        return self._folder.fingerprint(["patient", *TABLES])

    def check(self, dictionary: Dictionary, *, outcomes: bool = True) -> list[str]:
        for table in (self._patients(outcomes), *self._row_tables().values()):
            table.head()
        return self._folder.absent(TABLES)

    def stays(self, workers: Workers) -> Stays:
        rows = all_text(self._patients().read())
        start = _starts(rows)
        end, discharge = (after(start, rows[name]) for name in ("unitdischargeoffset", "hospitaldischargeoffset"))
        outcome, in_unit = (outcome_of(rows[name]) for name in ("hospitaldischargestatus", "unitdischargestatus"))
        died, died_in_unit = (pc.equal(status, 1).fill_null(False) for status in (outcome, in_unit))
        table = pa.table(
            {
                "stay_id": rows["patientunitstayid"],
                "patient_id": rows["uniquepid"],
                "admission_id": rows["patienthealthsystemstayid"],
                "start": start,
                "end": end,
                "outcome": pc.if_else(pc.and_not(died_in_unit, died), None, outcome),
                "death_time": pc.if_else(died_in_unit, end, pc.if_else(died, discharge, None)),
                "age": age_of(rows["age"]),
                "sex": sex_of(rows["gender"]),
                "race": race_of(rows["ethnicity"]),
                "site": rows["hospitalid"],
                "ward": rows["unittype"],
                "covariates": covariate_map({name: rows[column] for name, column in _COVARIATES.items()}, len(rows)),
            }
        )
        return settle_stays(table, "patient")

    def feeds(self, stays: pa.Table) -> list[Feed]:
        starts = stays.select(["stay_id", "start"])
        return [
            Feed(name, partial(convert, name, starts), table.pieces(), system="eicu", revisions=name == "lab")
            for name, table in self._row_tables().items()
        ]

    def _patients(self, outcomes: bool = False) -> TableFile:
        return self._folder.open("patient", _REQUIRED + (_TO_TRAIN if outcomes else ()), _TO_TRAIN + _OPTIONAL)

    def _row_tables(self) -> dict[str, TableFile]:
        return {
            name: self._folder.open(
                name, ["patientunitstayid", table.offset, *table.required.split()], table.optional.split()
            )
            for name, table in TABLES.items()
            if name == "lab" or self._folder.find(name)
        }
