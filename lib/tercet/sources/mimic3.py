"""MIMIC-III: a stay is an ICU stay, and its outcome is death in that hospital admission."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from tercet.knowledge.concepts import Dictionary
from tercet.sources.columns import all_text, look_up, timestamps
from tercet.sources.deaths import NO_ADMISSION, Deaths, Span, as_times, destinations_say, reconcile_deaths
from tercet.sources.folder import Folder
from tercet.sources.joined import joined_pieces
from tercet.sources.mimic3_feeds import TABLES
from tercet.sources.mimic_admissions import SERVICES, admission_covariates
from tercet.sources.people import age_at, outcome_of, race_of, sex_of
from tercet.sources.reader import Feed, Kind, Piece, Reader, Stays
from tercet.sources.stay_rows import count_joined, usable_stays
from tercet.store.workers import Workers
from tercet.study.source import Mimic3Source
from tercet.tabular import TableFile

_UNITS = ("first_careunit", "last_careunit", "first_wardid", "last_wardid")
_STAY_TABLES = {  # Required, required for training only, and optional columns.
    "ICUSTAYS": (("subject_id", "hadm_id", "icustay_id", "intime"), ("outtime",), ("dbsource", *_UNITS)),
    "ADMISSIONS": (
        ("hadm_id",),
        ("hospital_expire_flag",),
        ("subject_id", "admittime", "dischtime", "deathtime", "discharge_location", "ethnicity", "admission_type"),
    ),
    "PATIENTS": (("subject_id", "gender", "dob"), (), ("dod",)),
}
_DICTIONARIES = ("D_LABITEMS", "D_ITEMS")


def hospital_deaths(name: str, icu: pa.Table, admissions: pa.Table, patient: pa.Table) -> Deaths:
    """For each ICU stay. The admission's own flag decides, as the patient's date of death covers later deaths too."""
    admission = look_up(icu["hadm_id"], admissions["hadm_id"], admissions)
    # A patient who survives this admission may have an exact time of death in a later one.
    fatal = admissions.filter(admissions["deathtime"].is_valid()).sort_by("deathtime")
    elsewhere = look_up(icu["subject_id"], fatal["subject_id"], fatal["deathtime"])
    # An admission may have been exported twice, with different flags.
    flags = outcome_of(admissions["hospital_expire_flag"])
    said = {flag: pc.is_in(icu["hadm_id"], admissions["hadm_id"].filter(pc.equal(flags, flag))) for flag in (0, 1)}
    astray = pc.or_kleene(admission["hadm_id"].is_null(), pc.not_equal(admission["subject_id"], icu["subject_id"]))
    astray = astray.fill_null(False)
    deaths = reconcile_deaths(
        name,
        pc.if_else(astray, None, outcome_of(admission["hospital_expire_flag"])),
        second_opinions=[
            destinations_say(admission["discharge_location"]),
            *(pc.if_else(found, flag, None) for flag, found in said.items()),
        ],
        records=[Span.of(pc.coalesce(admission["deathtime"], elsewhere)), Span.of(patient["dod"])],
        admitted=Span.of(admission["admittime"]),
        discharged=Span.of(admission["dischtime"]),
        left_unit=Span.of(icu["outtime"]),
    )
    deaths.oddities.update(+Counter({(name, NO_ADMISSION): pc.sum(astray, min_count=0).as_py()}))
    return deaths


def feed_pieces(folder: Folder, table: TableFile, kind: Kind) -> Sequence[Piece]:
    """Diagnoses come with the discharge time of their admission."""
    if kind != "diagnoses":
        return table.pieces()
    return joined_pieces(table, folder.open("admissions", ["hadm_id"], ["dischtime"]), "hadm_id")


class Mimic3Reader(Reader):
    real_dates = False

    def __init__(self, settings: Mimic3Source) -> None:
        self._folder = Folder(settings.path, encoding=settings.encoding)

    def fingerprint(self) -> object:
        return self._folder.fingerprint([*_STAY_TABLES, SERVICES, *_DICTIONARIES, *TABLES])

    def check(self, dictionary: Dictionary, *, outcomes: bool = True) -> list[str]:
        for name in _STAY_TABLES:
            self._stay_table(name, outcomes).head()
        for table in self._row_tables().values():
            table.head()
        for name in _DICTIONARIES:
            dictionary.check_labels("mimic3", self._labels(name))
        return self._folder.absent([*TABLES, *_DICTIONARIES])

    def stays(self, workers: Workers) -> Stays:
        icu, admissions, patients = (all_text(self._stay_table(name).read()) for name in _STAY_TABLES)
        admission = look_up(icu["hadm_id"], admissions["hadm_id"], admissions)
        patient = look_up(icu["subject_id"], patients["subject_id"], patients)
        deaths = hospital_deaths("ICUSTAYS", icu, admissions, patient)
        first_unit, last_unit, first_ward, last_ward = (icu[name] for name in _UNITS)
        covariates, services = admission_covariates(self._folder, icu, admission, SERVICES.upper())
        table = pa.table(
            {
                "stay_id": icu["icustay_id"],
                "patient_id": icu["subject_id"],
                "admission_id": icu["hadm_id"],
                "start": timestamps(icu["intime"]),
                "end": timestamps(icu["outtime"]),
                "outcome": deaths.outcome,
                "death_time": as_times(deaths.seconds),
                "age": age_at(patient["dob"], icu["intime"]),
                "sex": sex_of(patient["gender"]),
                "race": race_of(admission["ethnicity"]),
                "site": icu["dbsource"],
                "ward": first_unit,
                "moved": pc.or_kleene(pc.not_equal(first_unit, last_unit), pc.not_equal(first_ward, last_ward)),
                "covariates": covariates,
            }
        )
        stays = usable_stays(table, "ICUSTAYS")
        stays.rows.update(count_joined("ADMISSIONS", admissions["hadm_id"], stays.table["admission_id"]))
        stays.rows.update(count_joined("PATIENTS", patients["subject_id"], stays.table["patient_id"]))
        stays.rows.update(services)
        stays.oddities.update(deaths.oddities)
        return stays

    def feeds(self, stays: pa.Table) -> list[Feed]:
        lab_labels, item_labels = map(self._labels, _DICTIONARIES)
        feeds = []
        for name, table in self._row_tables().items():
            is_measured, is_lab = TABLES[name].kind == "measurements", name == "LABEVENTS"
            feed = Feed(
                name,
                partial(TABLES[name].convert, item_labels if TABLES[name].kind == "events" else {}),
                feed_pieces(self._folder, table, TABLES[name].kind),
                system="mimic3" if is_measured else None,
                labels=(lab_labels if is_lab else item_labels) if is_measured else {},
                specimen_rows=is_lab,
                required=is_lab,
            )
            feeds.append(feed)
        return feeds

    def _stay_table(self, name: str, outcomes: bool = False) -> TableFile:
        required, to_train, optional = _STAY_TABLES[name]
        return self._folder.open(name, required + (to_train if outcomes else ()), to_train + optional)

    def _row_tables(self) -> dict[str, TableFile]:
        return {
            name: self._folder.open(name, ["subject_id", *table.required.split()], table.optional.split())
            for name, table in TABLES.items()
            if name == "LABEVENTS" or self._folder.find(name)
        }

    def _labels(self, name: str) -> dict[str, str]:
        if not self._folder.find(name):
            return {}
        items = all_text(self._folder.open(name, ["itemid", "label"]).read()).drop_null()
        return dict(zip(items["itemid"].to_pylist(), items["label"].to_pylist(), strict=True))
