"""MIMIC-IV: a stay is an ICU stay, and its outcome is death in that hospital admission."""

from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from tercet.knowledge.concepts import Dictionary
from tercet.sources.columns import all_text, look_up, numbers, timestamps
from tercet.sources.deaths import as_times
from tercet.sources.folder import Folder
from tercet.sources.mimic3 import feed_pieces, hospital_deaths
from tercet.sources.mimic4_feeds import TABLES, convert
from tercet.sources.mimic_admissions import SERVICES, admission_covariates
from tercet.sources.people import HIDDEN_AGE, race_of, sex_of
from tercet.sources.reader import Feed, Reader, Stays
from tercet.sources.stay_rows import count_joined, usable_stays
from tercet.store.workers import Workers
from tercet.study.source import Mimic4Source
from tercet.tabular import TableFile

_STAY_TABLES = {  # Required, required for training only, and optional columns.
    "icustays": ("subject_id hadm_id stay_id intime", "outtime", "first_careunit last_careunit"),
    "admissions": (
        "hadm_id",
        "hospital_expire_flag",
        "subject_id admittime dischtime deathtime discharge_location race admission_type",
    ),
    "patients": ("subject_id gender anchor_age anchor_year", "", "dod"),
}
_DICTIONARIES = ("d_labitems", "d_items")


def _age(patient: pa.Table, start: pa.Array) -> pa.ChunkedArray:
    """`anchor_age` is the age in `anchor_year`, and is 91 for everyone who was above 89 then."""
    anchor = numbers(patient["anchor_age"])
    age = pc.add(anchor, pc.subtract(pc.year(start), numbers(patient["anchor_year"])))
    return pc.if_else(pc.greater(anchor, 89), HIDDEN_AGE, age)


class Mimic4Reader(Reader):
    real_dates = False

    def __init__(self, settings: Mimic4Source) -> None:
        self._folder = Folder(settings.path, ("hosp", "icu"), encoding=settings.encoding)

    def fingerprint(self) -> object:
        return self._folder.fingerprint([*_STAY_TABLES, SERVICES, *_DICTIONARIES, *TABLES])

    def check(self, dictionary: Dictionary, *, outcomes: bool = True) -> list[str]:
        for name in _STAY_TABLES:
            self._stay_table(name, outcomes).head()
        for table in self._row_tables().values():
            table.head()
        dictionary.check_labels("mimic4", self._labels())
        return self._folder.absent([*TABLES, *_DICTIONARIES])

    def stays(self, workers: Workers) -> Stays:
        icu, admissions, patients = (all_text(self._stay_table(name).read()) for name in _STAY_TABLES)
        admission = look_up(icu["hadm_id"], admissions["hadm_id"], admissions)
        patient = look_up(icu["subject_id"], patients["subject_id"], patients)
        deaths = hospital_deaths("icustays", icu, admissions, patient)
        start = timestamps(icu["intime"])
        covariates, services = admission_covariates(self._folder, icu, admission, SERVICES)
        table = pa.table(
            {
                "stay_id": icu["stay_id"],
                "patient_id": icu["subject_id"],
                "admission_id": icu["hadm_id"],
                "start": start,
                "end": timestamps(icu["outtime"]),
                "outcome": deaths.outcome,
                "death_time": as_times(deaths.seconds),
                "age": _age(patient, start),
                "sex": sex_of(patient["gender"]),
                "race": race_of(admission["race"]),
                "ward": icu["first_careunit"],
                "moved": pc.not_equal(icu["first_careunit"], icu["last_careunit"]),
                "covariates": covariates,
            }
        )
        stays = usable_stays(table, "icustays")
        stays.rows.update(count_joined("admissions", admissions["hadm_id"], stays.table["admission_id"]))
        stays.rows.update(count_joined("patients", patients["subject_id"], stays.table["patient_id"]))
        stays.rows.update(services)
        stays.oddities.update(deaths.oddities)
        return stays

    def feeds(self, stays: pa.Table) -> list[Feed]:
        labels = self._labels()
        return [
            Feed(
                name,
                partial(convert, name, labels if TABLES[name].kind == "events" else {}),
                feed_pieces(self._folder, table, TABLES[name].kind),
                system="mimic4",
                labels=labels if TABLES[name].kind == "measurements" else {},
                specimen_rows=name == "labevents",
                required=name == "labevents",
            )
            for name, table in self._row_tables().items()
        ]

    def _stay_table(self, name: str, outcomes: bool = False) -> TableFile:
        required, to_train, optional = map(str.split, _STAY_TABLES[name])
        return self._folder.open(name, required + (to_train if outcomes else []), to_train + optional)

    def _row_tables(self) -> dict[str, TableFile]:
        return {
            name: self._folder.open(name, ["subject_id", *table.required.split()], table.optional.split())
            for name, table in TABLES.items()
            if name == "labevents" or self._folder.find(name)
        }

    def _labels(self) -> dict[str, str]:
        """Lab ids and ICU ids do not overlap, so one list holds both. A fluid other than blood joins the label."""
        labels = {}
        for name in filter(self._folder.find, _DICTIONARIES):
            for item in all_text(self._folder.open(name, ["itemid", "label"], ["fluid"]).read()).to_pylist():
                label, fluid = item["label"], (item["fluid"] or "blood").lower()
                if label:
                    labels[item["itemid"]] = label if fluid in f"blood {label.lower()}" else f"{label} ({fluid})"
        return labels
