import pandas as pd
import pytest

from support.demos import demo_run, demo_table, rows_read
from support.studies import write_csv
from support.wards import at, counts, lab, rows, study
from tercet.errors import InputError

ROW = {"subject_id": 1, "hadm_id": 11}
DEFAULTS = {
    "hosp/patients": {"subject_id": 1, "gender": "F", "anchor_age": 48, "anchor_year": 2146, "dod": "2151-01-01"},
    "hosp/admissions": {**ROW, "admittime": at(-1), "dischtime": at(240), "hospital_expire_flag": 0},
    "icu/icustays": {**ROW, "stay_id": 1, "intime": at(0), "outtime": at(216)},
    "hosp/labevents": {**ROW, "storetime": "", "valuenum": "", "valueuom": "", "comments": ""},
    "hosp/prescriptions": {**ROW, "drug_type": "MAIN"},
    "icu/chartevents": {**ROW, "stay_id": 1, "valueuom": ""},
}


def mimic4(folder, **given):
    """Stay 1, and stay 2, which ends in death so that both outcomes occur."""
    tables = {"patients": [{}], "admissions": [{}], "icustays": [{}], "labevents": [lab(1, 50983, 140)]} | given
    second = {"subject_id": 2, "hadm_id": 22}
    tables["admissions"] = [*tables["admissions"], {**second, "hospital_expire_flag": 1}]
    tables["icustays"] = [*tables["icustays"], {**second, "stay_id": 2}]
    paths = {path.partition("/")[2]: path for path in DEFAULTS}
    for name, own in tables.items():
        path = paths.get(name, f"hosp/{name}")
        write_csv(folder / f"{path}.csv", [DEFAULTS.get(path, {}) | row for row in own])
    return {"kind": "mimic4", "path": str(folder)}


def test_the_demo_accounts_for_every_row(shared, tmp_path_factory):
    run = demo_run(shared, tmp_path_factory, "mimic4")
    icu = ("icustays", "inputevents", "outputevents", "procedureevents")
    hosp = ("patients", "admissions", "labevents", "prescriptions", "emar", "diagnoses_icd", "microbiologyevents")
    hosp += ("services",)
    files = {name: f"{module}/{name}" for module, names in (("icu", icu), ("hosp", hosp)) for name in names}
    assert rows_read(run) == {name: len(demo_table(shared, "mimic4", path)) for name, path in files.items()}
    assert any("chartevents" in note for note in run.notes)


def test_anchor_age_is_not_the_age_at_admission(tmp_path):
    run = study(tmp_path, mimic4(tmp_path))
    assert rows(run, "stays", "age", "sex", "outcome") == [(52, "female", 0)]


def test_a_hidden_age_stays_hidden(tmp_path):
    assert rows(study(tmp_path, mimic4(tmp_path, patients=[{"anchor_age": 91}])), "stays", "age") == [90]


def test_results_that_are_redacted_or_only_in_a_comment(tmp_path):
    labs = [
        lab(1, 51003, "___", valuenum=0.42, comments="<0.01 IS NORMAL."),
        lab(2, 51003, "___"),
        lab(3, 51003, "", comments="<0.01.  Above 0.10 suggests injury."),
        lab(4, 51003, "", comments="CALLED AT 0412"),
    ]
    run = study(tmp_path, mimic4(tmp_path, labevents=labs))
    assert rows(run, "measurements", "time", "value", "comparator") == [(1, 0.42, None), (3, 0.01, "<")]
    assert counts(run, "labevents") == {"used": 2, "redacted": 1, "empty": 1}


def test_a_lab_stored_after_the_cutoff_is_no_input_and_its_copy_in_the_chart_is_not_read(tmp_path):
    labs = [lab(1, 50818, 44, hadm_id="", storetime=at(2)), lab(47.5, 50818, 60, storetime=at(49))]
    source = mimic4(tmp_path, labevents=labs, chartevents=[lab(2, 220235, 44), lab(2, 220045, 80)])
    cells = rows(study(tmp_path, source, "tensors"), "tensor_cells", "concept", "hour", "mean")
    assert cells == [("heart_rate", 2, 80), ("pco2", 1, 44)]


def test_the_specimen_row_tells_arterial_from_venous(tmp_path):
    labs = [lab(1, 52033, "ART."), lab(1, 50821, 95), lab(3, 52033, "VEN."), lab(3, 50821, 38)]
    run = study(tmp_path, mimic4(tmp_path, labevents=labs))
    assert rows(run, "measurements", "concept", "value") == [("pao2", 95), ("venous_po2", 38)]


def test_only_what_was_ordered_or_given_is_an_event(tmp_path):
    orders = [
        {"starttime": at(9), "drug": "Vancomycin HCl"},
        {"starttime": at(9), "drug": "Dextrose 5%", "drug_type": "BASE"},
        {"starttime": at(9), "drug": "VANCOMYCIN"},
        {"starttime": at(9), "stoptime": at(8), "drug": "Heparin"},
    ]
    statuses = ("Administered", "Not Given", "Hold Dose", "Stopped", "")
    doses = [{**ROW, "charttime": at(10 + i), "medication": "Lasix", "event_txt": s} for i, s in enumerate(statuses)]
    billed = [{**ROW, "chartdate": "2150-05-02", "icd_code": "9604", "icd_version": 9}]
    run = study(tmp_path, mimic4(tmp_path, prescriptions=orders, emar=doses, procedures_icd=billed))
    assert rows(run, "events", "time", "name", "date_only") == [
        (9, "vancomycin", False),
        (10, "furosemide (given)", False),
    ]


def test_each_diagnosis_keeps_its_version_and_its_zeros(tmp_path):
    coded = [{**ROW, "icd_code": "0389", "icd_version": 9}, {**ROW, "icd_code": "J45909", "icd_version": 10}]
    run = study(tmp_path, mimic4(tmp_path, diagnoses_icd=coded))
    assert rows(run, "diagnoses", "system", "code") == [("icd10", "J45909"), ("icd9", "0389")]


@pytest.mark.parametrize("item", [{"label": "Sodium", "fluid": "Blood"}, {"label": "Creatinine", "fluid": "Urine"}])
def test_an_id_that_has_moved_is_refused(tmp_path, item):
    with pytest.raises(InputError, match="item 50912"):
        study(tmp_path, mimic4(tmp_path, d_labitems=[{"itemid": 50912, **item}]))


def test_a_split_by_date_is_refused(tmp_path):
    with pytest.raises(InputError, match="shifted"):
        study(tmp_path, mimic4(tmp_path), split={"by": "date"})


def test_a_missing_file_is_named(tmp_path):
    source = mimic4(tmp_path)
    (tmp_path / "icu/icustays.csv").unlink()
    with pytest.raises(InputError, match=r"icustays\.csv"):
        study(tmp_path, source)


def test_events_keep_their_dose_and_end(tmp_path):
    def infusion(hours, item, **dose):
        times = {"starttime": at(hours), "endtime": at(hours + 2), "statusdescription": "FinishedRunning"}
        return {**ROW, "itemid": item, **times, **dose}

    items = [{"itemid": 221906, "label": "Norepinephrine"}, {"itemid": 225158, "label": "NaCl 0.9%"}]
    inputs = [
        infusion(2, 221906, amount=0.96, amountuom="mg", rate=8, rateuom="mcg/min", patientweight=80),
        infusion(3, 225158, amount=500, amountuom="ml", ordercategoryname="03-IV Fluid Bolus"),
        infusion(4, 225158, amount=20, amountuom="ml", ordercategoryname="02-Fluids (Crystalloids)"),
    ]
    order = {"starttime": at(9), "stoptime": at(30), "drug": "Vancomycin", "dose_val_rx": "1", "dose_unit_rx": "g"}
    run = study(tmp_path, mimic4(tmp_path, inputevents=inputs, d_items=items, prescriptions=[order]))
    drip, bolus, ordered = rows(run, "events", "time", "end_time", "amount", "rate")
    assert (drip[:2], drip[3]) == ((2, 4), pytest.approx(0.1))
    assert (bolus, ordered) == ((3, 5, 500, None), (9, 30, 1000, None))


def test_a_culture_is_one_event_when_it_is_taken_whatever_grows(tmp_path):
    def sent(specimen, hours=None, **more):
        return {**ROW, "chartdate": at(24), "charttime": hours and at(hours), "spec_type_desc": specimen, **more}

    specimens = [sent("BLOOD CULTURE", 26, org_name=name, storetime=at(99)) for name in ("E. COLI", "YEAST")]
    specimens += [sent("MRSA SCREEN", 27), sent("Blood (EBV)", 28), sent("URINE")]
    run = study(tmp_path, mimic4(tmp_path, microbiologyevents=specimens))
    assert rows(run, "events", "name", "kind", "date_only", "available_time") == [
        ("blood culture", "procedure", False, None),
        ("microbiology test", "procedure", False, None),
        ("microbiology test", "procedure", False, None),
        ("urine culture", "procedure", True, None),
    ]


def test_a_billed_diagnosis_is_dated_at_the_discharge(tmp_path):
    coded = [{**ROW, "icd_code": "I5032", "icd_version": 10}]
    run = study(tmp_path, mimic4(tmp_path, admissions=[{"dischtime": at(230)}], diagnoses_icd=coded))
    assert rows(run, "diagnoses", "time") == [230]


def test_the_demo_has_the_norepinephrine_rates_of_mimic_code(shared, tmp_path_factory):
    expected = pd.read_csv(shared / "cases/mimic4-scores/norepinephrine.csv", dtype={"stay_id": str})
    events = demo_run(shared, tmp_path_factory, "mimic4").read("events").to_pandas()
    ours = events[events.name == "norepinephrine (given)"].assign(time=events.time.dt.tz_localize(None))
    both = expected.assign(time=pd.to_datetime(expected.time)).merge(ours, "left", ["stay_id", "time"])
    close = ((both.rate - both.mcg_kg_min).abs() <= 0.05 * both.mcg_kg_min).mean()
    print(f"{close:.1%} of {len(both)} infusions are within 5%")
    assert close >= 0.98
