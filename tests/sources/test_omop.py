import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from support.demos import demo_folder, demo_run, rows_read
from support.studies import run_study, write_csv
from support.wards import at, counts, rows, study
from tercet.errors import InputError
from tercet.sources.omop_visits import PASSED_OVER


def dated(stem, time):
    return {f"{stem}_date": time[:10], f"{stem}_datetime": time}


def visit(number=1, start=1, end=216, **more):
    ids = {"visit_occurrence_id": number, "person_id": number, "visit_concept_id": 9201}
    return ids | dated("visit_start", at(start)) | dated("visit_end", at(end)) | {"discharged_to_concept_id": 0} | more


def result(hours, value, concept=3023103, text="", **more):
    named = {"measurement_concept_id": concept, "measurement_source_value": text}
    return {"person_id": 1, **named, **dated("measurement", at(hours)), "value_as_number": value, **more}


def drug(hours, text, concept=0, **more):
    named = {"drug_concept_id": concept, "drug_source_value": text}
    return {"person_id": 1, **named, **dated("drug_exposure_start", at(hours)), **more}


def omop(folder, **given):
    people = [{"person_id": number, "year_of_birth": 2100, "gender_concept_id": 8532} for number in range(1, 9)]
    visits, death = [visit(), visit(2)], [{"person_id": 2, "death_date": "2150-05-10"}]
    tables = {"person": people, "visit_occurrence": visits, "measurement": [result(2, 4)], "death": death} | given
    for name, own in tables.items():
        if own:
            write_csv(folder / f"{name}.csv", own)
    return {"kind": "omop", "path": str(folder)}


def test_the_synthea_archive_accounts_for_every_row(shared, tmp_path_factory):
    run = demo_run(shared, tmp_path_factory, "omop")
    names = ("person", "death", "visit_occurrence", "measurement", "drug_exposure")
    names += ("procedure_occurrence", "condition_occurrence", "observation")
    with zipfile.ZipFile(next(demo_folder(shared, "omop").glob("*.zip"))) as archive:
        sizes = {name: len(pd.read_csv(io.BytesIO(archive.read(f"{name.upper()}.csv")))) for name in names}
    assert rows_read(run) == sizes
    readings = run.read("measurements").to_pandas()
    assert readings.date_only.all()
    assert {"creatinine", "weight", "systolic_bp"} <= set(readings.concept)


def test_the_reference_case_as_omop_gives_its_triplets_and_tensor(shared, tmp_path):
    case = shared / "cases/mimic3-tables"
    stays, readings, events = (
        pd.read_csv(case / f"{name}.csv", dtype=str) for name in ("stays", "measurements", "events")
    )

    def write(name, frame, columns):
        pd.DataFrame({"person_id": frame.patient_id, **columns}).to_csv(tmp_path / f"{name}.csv", index=False)

    def when(stem, times):
        return {f"{stem}_date": times.str[:10], f"{stem}_datetime": (times + " 00:00:00").str[:19]}

    # OMOP has no place for a split, and triplets count training patients only: so those are counted on their own.
    def run_on(chosen, until):
        ids = {"visit_occurrence_id": chosen.stay_id, "visit_concept_id": 32037}
        died = {"discharge_to_concept_id": np.where(chosen.outcome == "1", 4216643, 8536)}
        write(
            "visit_occurrence", chosen, ids | when("visit_start", chosen.start) | when("visit_end", chosen.end) | died
        )
        return study(tmp_path, {"kind": "omop", "path": "."}, until, cohort={"first_stay_only": False})

    write("person", stays.drop_duplicates("patient_id"), {"year_of_birth": 2080, "gender_concept_id": 0})
    named = {"measurement_concept_id": 0, "measurement_source_value": readings.name, "value_as_number": readings.value}
    write("measurement", readings, named | when("measurement", readings.time))
    kinds = np.where(events.time.str.len() == 10, 32838, 32817)
    named = {"drug_concept_id": 0, "drug_source_value": events.name, "drug_type_concept_id": kinds}
    write("drug_exposure", events, named | when("drug_exposure_start", events.time))

    expected = pd.read_csv(case / "expected_triplets.csv").set_index(["event", "concept"]).sort_index()
    found = run_on(stays[stays.split == "train"], "triplets").read("triplets").to_pandas()
    found = found.set_index(["event", "concept"]).sort_index()[expected.columns]
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, atol=1e-9)

    keys = ["stay_id", "concept", "hour"]
    expected = pd.read_csv(case / "expected_tensor.csv", dtype={"stay_id": str}).set_index(keys).sort_index()
    found = run_on(stays, "tensors").read("tensor_cells").to_pandas().set_index(keys).sort_index()[expected.columns]
    assert list(found.index) == list(expected.index)
    np.testing.assert_allclose(found, expected, atol=1e-4, rtol=1e-5)


def test_a_column_of_midnights_carries_only_dates(tmp_path):
    potassium = [result(22, 3.0), result(30, 3.1), result(53, 4.2)]
    run = study(tmp_path, omop(tmp_path, measurement=potassium, drug_exposure=[drug(24, "KCl")]), "triplets")
    assert rows(run, "events", "date_only") == [True]
    assert rows(run, "triplets", "event", "negative_same", "negative_increase") == [("potassium chloride", 0, 1)]


def test_a_midnight_among_real_times_is_a_time(tmp_path):
    run = study(tmp_path, omop(tmp_path, measurement=[result(24, 4), result(25, 4)]))
    assert rows(run, "measurements", "time", "date_only") == [(24, False), (25, False)]


def test_the_time_of_day_may_stand_in_a_column_of_its_own(tmp_path):
    split = result(24, 4, measurement_datetime="", measurement_time="06:30:00")
    assert rows(study(tmp_path, omop(tmp_path, measurement=[split])), "measurements", "time") == [30.5]


def test_concept_0_is_never_a_concept(tmp_path):
    vocabulary = [{"concept_id": 0, "concept_name": "No matching concept", "vocabulary_id": "None", "concept_code": ""}]
    results = [result(2, 140, 0, "Sodium"), result(3, 1, 0, "2160-0"), result(4, 7, 0, "Xylose"), result(5, 7, 0)]
    drugs = [drug(2, "Lasix"), drug(3, "")]
    run = study(tmp_path, omop(tmp_path, measurement=results, drug_exposure=drugs, concept=vocabulary))
    assert rows(run, "measurements", "concept") == ["sodium", "creatinine", "Xylose"]
    assert rows(run, "events", "name") == ["furosemide"]
    assert counts(run, "measurement") == {"used": 3, "not in the dictionary": 1}


def test_comparator_and_unit_come_from_their_own_columns(tmp_path):
    results = [
        result(2, 0.01, 0, "Troponin T", operator_concept_id=4171756),
        result(3, 88.4, 3016723, unit_concept_id=8749),
        result(4, 88.4, 3016723, unit_concept_id=0, unit_source_value="µmol/L"),
        result(5, "", 3016723, value_source_value=">20", unit_source_value="mg/dL"),
        result(6, 1, 3016723, unit_concept_id=12345),
    ]
    run = study(tmp_path, omop(tmp_path, measurement=results))
    assert rows(run, "measurements", "value", "comparator") == [(0.01, "<"), (1, None), (1, None), (20, ">")]
    assert rows(run, "rejects", "reason") == ["unknown unit"]


def test_a_bare_source_name_does_not_outrank_a_concept_that_we_lack(tmp_path):
    results = [result(2, 100, 3004501, "Glucose"), result(3, 500, 1234567, "Glucose"), result(4, 2, 7654321)]
    vocabulary = [{"concept_id": 7654321, "concept_name": "x", "vocabulary_id": "LOINC", "concept_code": "2524-7"}]
    run = study(tmp_path, omop(tmp_path, measurement=results, concept=vocabulary))
    assert rows(run, "measurements", "concept") == ["glucose", "Glucose (concept 1234567)", "lactate"]


def test_outcomes(tmp_path):
    visits = [*map(visit, (1, 2, 3, 4)), visit(5, discharged_to_concept_id=4216643)]
    visits += [visit(6, discharged_to_concept_id=8536), visit(7, visit_end_date="", visit_end_datetime="")]
    visits += [visit(8, visit_concept_id=9202)]
    dates = {1: "2150-05-10", 2: "2150-05-11", 3: "2150-04-01", 6: "2150-05-03"}
    deaths = [{"person_id": number, "death_date": date} for number, date in dates.items()]
    run = study(tmp_path, omop(tmp_path, visit_occurrence=visits, death=deaths))
    assert run.read("stays")["outcome"].to_pylist() == [1, 0, None, 0, 1, None, None]
    assert counts(run, "visit_occurrence") == {"used": 7, PASSED_OVER: 1}


def test_a_visit_known_by_its_dates_holds_the_readings_of_its_last_day(tmp_path):
    source = omop(tmp_path, visit_occurrence=[visit(start=0, end=48)], measurement=[result(48, 4)])
    assert rows(study(tmp_path, source), "measurements", "stay_id", "date_only") == [("1", True)]


def test_local_times_and_parquet(tmp_path):
    source = omop(tmp_path, measurement=None) | {"timezone": "Asia/Tokyo"}
    frame = pd.DataFrame([result(12, 4.5)]).astype({"measurement_datetime": "datetime64[ns]"})
    frame.assign(measurement_date=frame.measurement_datetime.dt.date).to_parquet(tmp_path / "measurement.parquet")
    run = study(tmp_path, source)
    assert (rows(run, "stays", "start"), rows(run, "measurements", "time", "value")) == ([-8], [(3, 4.5)])


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"visit_occurrence": [visit(visit_concept_id=9202)]}, r"source\.visit_concepts"),
        ({"measurement": None}, r"measurement\.csv"),
        ({"death": None, "visit_occurrence": [dict(list(visit().items())[:-1])]}, "no death table"),
    ],
)
def test_faults_are_named(tmp_path, tables, message):
    with pytest.raises(InputError, match=message):
        run_study(tmp_path, {"source": omop(tmp_path, **tables)}, "load")


def test_an_archive_cut_short_is_named(shared, tmp_path):
    archive = next(demo_folder(shared, "omop").glob("*.zip"))
    (tmp_path / "cdm.zip").write_bytes(archive.read_bytes()[:100_000])
    with pytest.raises(InputError, match=r"cdm\.zip is cut short"):
        study(tmp_path, {"kind": "omop", "path": "."})
