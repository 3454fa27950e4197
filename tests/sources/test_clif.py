import numpy as np
import pandas as pd
import pytest

from support.demos import demo_run, rows_read
from support.studies import run_study, write_csv
from support.wards import at, counts, rows, study
from tercet.errors import InputError


def admission(number, destination="Home"):
    times = {"admission_dttm": at(1), "discharge_dttm": at(200)}
    return {"patient_id": number, "hospitalization_id": f"h{number}", **times, "discharge_category": destination}


def transfer(start, end, place="icu", number=1):
    return {"hospitalization_id": f"h{number}", "in_dttm": at(start), "out_dttm": at(end), "location_category": place}


def lab(hours, category, value, **more):
    times = {"lab_collect_dttm": at(hours), "lab_result_dttm": at(hours + 1)}
    return {"hospitalization_id": "h1", **times, "lab_category": category, "lab_value_numeric": value, **more}


def charted(hours, **cells):
    return {"hospitalization_id": "h1", "recorded_dttm": at(hours), **cells}


def clif(folder, **given):
    tables = {
        "patient": [{"patient_id": 1, "race_category": "White", "ethnicity_category": "Hispanic"}, {"patient_id": 2}],
        "hospitalization": [admission(1), admission(2, "Expired")],
        "adt": [transfer(1, 5, "ed"), transfer(5, 30), transfer(30, 90), transfer(120, 150), transfer(3, 99, number=2)],
        "labs": [lab(6, "potassium", 4)],
    }
    for name, own in (tables | given).items():
        write_csv(folder / f"clif_{name}.csv", own)
    return {"kind": "clif", "path": str(folder)}


def test_a_stay_is_a_time_in_intensive_care_or_a_whole_admission(tmp_path):
    source = clif(tmp_path)
    run = study(tmp_path, source)
    assert rows(run, "stays", "stay_id", "start", "end", "race") == [
        ("h1-1", 5, 90, "hispanic"),
        ("h1-2", 120, 150, "hispanic"),
    ]
    assert rows(run, "stays", "outcome", "death_time", patient="2") == [(1, 200)]
    assert counts(run, "clif_adt") == {"used": 4, "not intensive care": 1}
    run = study(tmp_path, source | {"stays": "hospital"})
    assert rows(run, "stays", "stay_id", "start", "end", "ward") == [("h1", 1, 200, "ed")]


def test_only_a_stated_destination_gives_an_outcome(tmp_path):
    said = ["Hospice", "expired", "Missing", "still_admitted", "Other", ""]
    source = clif(tmp_path, hospitalization=[admission(number + 1, word) for number, word in enumerate(said)])
    assert study(tmp_path, source | {"stays": "hospital"}).read("stays")["outcome"].to_pylist() == [
        0,
        1,
        None,
        None,
        0,
        None,
    ]


def test_with_no_intensive_care_the_remedy_is_named(tmp_path):
    with pytest.raises(InputError, match=r"source\.stays"):
        study(tmp_path, clif(tmp_path, adt=[transfer(1, 5, "ward")]))


def test_a_lab_has_its_unit_its_result_time_and_its_specimen(tmp_path):
    labs = [lab(6, "troponin_t", 420, reference_unit="ng/L"), lab(8, "creatinine", 9, lab_specimen_category="urine")]
    found = rows(study(tmp_path, clif(tmp_path, labs=labs)), "measurements", "concept", "value", "available_time")
    assert found == [("troponin_t", pytest.approx(0.42), 7), ("urine_creatinine", 9, 9)]


def test_bedside_tables(tmp_path):
    names = ["Arterial Blood Pressure mean", "Mean Arterial Pressure", "Non Invasive Blood Pressure mean"]
    vitals = [charted(6 + i, vital_category="map", vital_name=name, vital_value=70) for i, name in enumerate(names)]
    verbal = [charted(10, assessment_category="gcs_verbal", numerical_value=0)]
    support = [charted(11, device_category="IMV", fio2_set=0.4)]
    run = study(tmp_path, clif(tmp_path, vitals=vitals, patient_assessments=verbal, respiratory_support=support))
    found = rows(run, "measurements", "concept", "value")
    assert [name for name, _ in found if name.endswith("_bp")] == ["invasive_mean_bp", "mean_bp", "mean_bp"]
    assert {("fio2", 0.4), ("mechanical_ventilation", 1)} <= set(found)
    assert counts(run, "clif_patient_assessments") == {"not testable": 1}


def test_an_infusion_runs_until_its_next_row(tmp_path):
    def given(hours, action, dose, drug="norepinephrine", unit="mcg/kg/min"):
        dosed = {"med_category": drug, "mar_action_category": action, "med_dose": dose, "med_dose_unit": unit}
        return {"hospitalization_id": "h1", "admin_dttm": at(hours), **dosed}

    drips = [given(6, "start", 0.1), given(8, "dose_change", 0.2), given(9, "stop", 0)]
    doses = [given(10, "given", 40, "furosemide", "mg"), given(11, "not_given", 40, "furosemide", "mg")]
    run = study(tmp_path, clif(tmp_path, medication_admin_continuous=drips, medication_admin_intermittent=doses))
    assert rows(run, "events", "name", "end_time", "rate", "amount") == [
        ("norepinephrine (given)", 8, pytest.approx(0.1), None),
        ("norepinephrine (given)", 9, pytest.approx(0.2), None),
        ("furosemide (given)", None, None, 40),
    ]


def test_the_demo_in_both_schemas_has_the_stays_and_labs_of_mimic4(shared, tmp_path_factory):
    """Its converter added five hours to every time. It comes from a later release, which has more admissions."""
    runs = [
        run_study(
            tmp_path_factory.mktemp("clif"), {"source": {"kind": "clif", "path": str(shared / "data" / folder)}}, "load"
        )
        for folder in ("clif-demo", "clif-demo/3.0")
    ]
    assert runs[0].read("measurements").equals(runs[1].read("measurements"))
    assert rows_read(runs[0])["clif_labs"] == len(pd.read_parquet(shared / "data/clif-demo/clif_labs.parquet"))
    mimic, shift = demo_run(shared, tmp_path_factory, "mimic4"), pd.Timedelta(hours=5)

    ours, theirs = (run.read("stays").to_pandas() for run in (runs[0], mimic))
    both = theirs.merge(ours.assign(start=ours.start - shift, end=ours.end - shift), on=["patient_id", "start"])
    assert (len(both), (both.end_x == both.end_y).sum(), (both.outcome_x == both.outcome_y).sum()) == (138, 137, 138)

    def readings(run, shift):
        found = run.read("measurements").to_pandas()
        found = found[found.concept.isin(["creatinine", "potassium", "lactate", "platelets", "bilirubin", "inr"])]
        inside = found.assign(time=found.time - shift).merge(theirs, on="patient_id").query("start <= time <= end")
        return inside.groupby(["patient_id", "concept", "time"], observed=True).value.mean()

    ours_by_time, theirs_by_time = readings(runs[0], shift), readings(mimic, pd.Timedelta(0))
    assert list(ours_by_time.index) == list(theirs_by_time.index)
    np.testing.assert_allclose(ours_by_time, theirs_by_time)
