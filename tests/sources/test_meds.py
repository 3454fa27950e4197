from datetime import timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.demos import demo_folder, demo_run, demo_table, rows_read
from support.wards import START, counts, rows, study
from tercet.errors import InputError
from tercet.study.source import MedsSource

SCHEMA = pa.schema(
    {
        "subject_id": pa.int64(),
        "time": pa.timestamp("us"),
        "code": pa.string(),
        "numeric_value": pa.float32(),
        "text_value": pa.large_string(),
    }
)


def row(hours, code, number=None, subject=1):
    time = None if hours is None else START + timedelta(hours=hours)
    return {"subject_id": subject, "time": time, "code": code, "numeric_value": number}


def admitted(subject=1, destination=""):
    return [
        row(1, "HOSPITAL_ADMISSION", subject=subject),
        row(100, f"HOSPITAL_DISCHARGE{destination}", subject=subject),
    ]


def meds(folder, data, **metadata):
    for name in ("data/train", "metadata"):
        (folder / name).mkdir(parents=True)
    pq.write_table(pa.Table.from_pylist(data, SCHEMA), folder / "data/train/0.parquet")
    for name, own in metadata.items():
        pq.write_table(pa.Table.from_pylist(own), folder / f"metadata/{name}.parquet")
    return {"kind": "meds", "path": str(folder)}


def labels(folder, *given):
    made = [{"subject_id": s, "prediction_time": START + timedelta(hours=h), "boolean_value": v} for s, h, v in given]
    pq.write_table(pa.Table.from_pylist(made), folder / "labels.parquet")
    return {"labels": "labels.parquet"}


def test_the_demo_accounts_for_every_row_and_trains_on_tuning(shared, tmp_path_factory):
    run, folder = demo_run(shared, tmp_path_factory, "meds"), demo_folder(shared, "meds")
    assert rows_read(run) == {"data": sum(pq.read_metadata(file).num_rows for file in folder.glob("data/*/*"))}
    given = pd.read_parquet(folder / "metadata/subject_splits.parquet").astype(str).set_index("subject_id").split
    stays = run.read("stays").to_pandas()
    sides = set(zip(given[stays.patient_id], stays.split, strict=True))
    assert sides == {("train", "train"), ("tuning", "train"), ("held_out", "test")}


def test_the_demo_has_the_stays_of_mimic4(shared, tmp_path_factory):
    columns = ["stay_id", "patient_id", "admission_id", "start", "end", "outcome", "sex", "race", "ward", "moved"]
    columns += ["death_time"]
    ours, theirs = (demo_run(shared, tmp_path_factory, kind).read("stays", columns) for kind in ("meds", "mimic4"))
    assert ours.sort_by("stay_id").to_pylist() == theirs.sort_by("stay_id").to_pylist()


def test_the_demo_has_the_hourly_lab_values_of_mimic4(shared, tmp_path, tmp_path_factory):
    """MEDS has neither result times nor comments, so MIMIC-IV is read without them."""
    for name in ("hosp/patients", "hosp/admissions", "icu/icustays", "hosp/labevents"):
        table = demo_table(shared, "mimic4", name)
        table = table.assign(storetime="", comments="") if name == "hosp/labevents" else table
        table.to_csv(tmp_path / f"{name.partition('/')[2]}.csv", index=False)

    def cells(folder, source):
        everything = {"tensors": {"concepts": 500}, "split": {"by": "hash", "test_fraction": 0}}
        run = study(folder, source, "tensors", cohort={"first_stay_only": False}, **everything)
        return run.read("tensor_cells").to_pandas().set_index(["concept", "stay_id", "hour"]).sort_index()

    theirs = cells(tmp_path, {"kind": "mimic4", "path": "."})
    ours = cells(tmp_path_factory.mktemp("meds"), {"kind": "meds", "path": str(demo_folder(shared, "meds"))})
    ours = ours[ours.index.get_level_values("concept").isin(theirs.index.get_level_values("concept"))]
    print(f"{len(theirs):,} hourly cells of {theirs.index.get_level_values('concept').nunique()} concepts")
    assert len(theirs) > 5000
    assert list(ours.index) == list(theirs.index)
    moments = ["mean", "min", "max", "std", "skew"]
    np.testing.assert_allclose(ours[moments], theirs[moments], rtol=1e-6, atol=1e-6)


def test_a_float32_value_stays_on_its_edge(tmp_path):
    run = study(tmp_path, meds(tmp_path, [*admitted(), row(2, "LOINC/2744-1", 7.35)]))
    assert rows(run, "measurements", "concept", "value") == [("ph", 7.35)]


def test_codes_are_read_by_their_form_and_their_metadata(tmp_path):
    data = [
        *admitted(),
        row(2, "LAB//Creatinine//umol/L", 88.4),
        row(3, "k77", 4),
        row(4, "LAB//Glucose", 500),
        row(5, "Xylose", 2),
        row(6, "RxNorm/4603"),
        row(7, "MEDICATION//Heparin Sodium"),
        row(8, "PROCEDURE//ICD//9//9604"),
        row(9, "ICD10CM/J45.909"),
        row(10, "VISITOR"),
    ]
    codes = [
        {"code": "k77", "description": None, "parent_codes": ["LOINC/2823-3"]},
        {"code": "LAB//Glucose", "description": "Glucose", "parent_codes": ["LOINC/99999-5"]},
        {"code": "RxNorm/4603", "description": "Furosemide", "parent_codes": None},
    ]
    run = study(tmp_path, meds(tmp_path, data, codes=codes))
    assert rows(run, "measurements", "concept", "value") == [
        ("creatinine", 1),
        ("potassium", 4),
        ("Glucose (99999-5)", 500),
        ("Xylose", 2),
    ]
    assert rows(run, "events", "name") == ["furosemide", "heparin"]
    assert rows(run, "diagnoses", "system", "code") == [("icd10", "J45.909")]
    assert sum(counts(run, "data").values()) == len(data)


def test_a_family_of_midnights_carries_only_dates(tmp_path):
    data = [*admitted(), row(24, "MEDICATION//Heparin"), row(24, "LAB//K", 4), row(25, "LAB//K", 4)]
    run = study(tmp_path, meds(tmp_path, data))
    assert (rows(run, "events", "date_only"), rows(run, "measurements", "date_only")) == ([True], [False, False])


def test_a_stay_known_by_its_dates_holds_the_readings_of_its_last_day(tmp_path):
    data = [row(0, "HOSPITAL_ADMISSION"), row(48, "HOSPITAL_DISCHARGE"), row(60, "LAB//K", 4)]
    assert rows(study(tmp_path, meds(tmp_path, data)), "measurements", "stay_id") == ["1@2150-05-01T00:00:00"]


def test_outcomes(tmp_path):
    data = [*admitted(1, "//DIED"), *admitted(2), *admitted(3), *admitted(4, "//HOSPICE"), admitted(5)[0]]
    data += [row(hours, "MEDS_DEATH", subject=subject) for subject, hours in ((2, 96), (3, 300), (4, 96))]
    data += [row(None, "GENDER//F"), row(-24 * 366, "MEDS_BIRTH"), row(2, "LAB//K", 4)]
    run = study(tmp_path, meds(tmp_path, data))
    assert run.read("stays")["outcome"].to_pylist() == [1, 1, 0, 0, None]
    assert rows(run, "stays", "sex", "age") == [("female", pytest.approx(1, abs=0.01))]


def test_nothing_after_a_prediction_time_is_an_input_whatever_the_cutoff(tmp_path):
    data = [row(hours, "LAB//K", value) for hours, value in ((11, 3), (13, 4), (59, 5), (61, 6))]
    source = meds(tmp_path, data) | labels(tmp_path, (1, 60, True), (1, 70, False), (2, 60, False))
    run = study(tmp_path, source, "tensors", cohort={"cutoff_hours": 72})
    cells = run.read("tensor_cells").to_pandas()
    assert cells.groupby("stay_id")["max"].max().to_dict() == {"1@2150-05-03T12:00:00": 5, "1@2150-05-03T22:00:00": 6}
    assert run.read("cohort")["outcome"].to_pylist() == [1, 0, 0]
    assert counts(run, "labels") == {"used": 3}


def test_labels_that_disagree_give_no_outcome(tmp_path):
    given = labels(tmp_path, (1, 60, True), (1, 60, False), (1, 70, True), (1, 70, True))
    run = study(tmp_path, meds(tmp_path, [row(59, "LAB//K", 4)]) | given)
    assert run.read("stays")["outcome"].to_pylist() == [None, 1]


def test_new_data_is_scored_at_its_own_prediction_times():
    source = MedsSource(kind="meds", path="/old", labels="/tasks/death.parquet")
    assert [source.with_data(path).labels for path in ("/old", "/new")] == [
        "/tasks/death.parquet",
        "/new/death.parquet",
    ]


def test_a_study_names_the_codes_of_its_stays(tmp_path):
    source = meds(tmp_path, [row(1, "Visit/IP"), row(2, "LAB//K", 4), row(90, "VISIT_END")])
    with pytest.raises(InputError, match=r"source\.stay_codes"):
        study(tmp_path, source)
    run = study(tmp_path, source | {"stay_codes": ["Visit", "VISIT_END"]})
    assert rows(run, "stays", "start", "end", "outcome") == [(1, 90, 0)]
