import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from support.demos import demo_folder, demo_run, rows_read
from support.studies import run_study, write_csv
from support.wards import at, counts, rows, study
from tercet.errors import InputError
from tercet.sources.omop_visits import PASSED_OVER, SHORT_VISIT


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


def detail(number, start, end, concept=32037, visit=1):
    ids = {"visit_detail_id": number, "visit_occurrence_id": visit, "visit_detail_concept_id": concept}
    return ids | dated("visit_detail_start", at(start)) | dated("visit_detail_end", at(end))


def test_icu_stays_come_from_visit_detail(tmp_path):
    details = [detail(2, 1, 70, 8717), detail(3, 70, 90), detail(4, 90, 150, 4305366), detail(1, 5, 99, visit=2)]
    source = omop(tmp_path, visit_detail=details, measurement=[result(80, 4, visit_occurrence_id=1)])
    assert any("source.stays" in note for note in study(tmp_path, source).notes)
    run = study(tmp_path, source | {"stays": "icu"})
    assert rows(run, "stays", "stay_id", "admission_id", "start", "end", "moved") == [("3", "1", 70, 150, True)]
    assert (rows(run, "stays", "outcome", patient="2"), rows(run, "measurements", "stay_id")) == ([1], ["3"])
    assert counts(run, "visit_detail") == {"used": 3, "not intensive care": 1}


@pytest.mark.parametrize(("ends", "kept"), [((9, 99, 99), 3), ((99, 9, 9), 1)])
def test_emergency_visits_are_admissions_unless_they_are_short_as_most_such_visits_are(tmp_path, ends, kept):
    visits = [visit(number + 1, end=end, visit_concept_id=8870) for number, end in enumerate(ends)]
    assert len(study(tmp_path, omop(tmp_path, visit_occurrence=visits)).read("stays")) == kept


def test_long_visits_that_are_passed_over_earn_a_note(tmp_path):
    visits = [visit(), visit(2), visit(3, visit_concept_id=0), visit(4, end=2, visit_concept_id=9202)]
    run = study(tmp_path, omop(tmp_path, visit_occurrence=visits))
    assert counts(run, "visit_occurrence") == {"used": 2, PASSED_OVER: 1, SHORT_VISIT: 1}
    assert any("source.visit_concepts" in note for note in run.notes)


@pytest.mark.parametrize(("stays", "count", "deaths"), [("hospital", 270, 15), ("icu", 140, 20)])
def test_the_demo_of_ohdsis_converter(shared, tmp_path, stays, count, deaths):
    source = {"kind": "omop", "path": str(shared / "data/mimic-iv-demo-omop"), "stays": stays}
    outcomes = study(tmp_path, source, "cohort").read("stays")["outcome"].to_pylist()
    assert (len(outcomes), sum(outcomes)) == (count, deaths)


def test_units_and_codes_with_no_vocabulary(tmp_path):
    results = [
        result(2, 0.41, 3023314, unit_concept_id=8523),
        result(3, 7500, 3000905, unit_concept_id=8784),
        result(4, 7.4, 0, "2744-1", unit_concept_id=8510, unit_source_value="units"),
        result(5, 120, 0, "76534-7", unit_concept_id=8876),
    ]
    assert rows(study(tmp_path, omop(tmp_path, measurement=results)), "measurements", "concept", "value") == [
        ("hematocrit", pytest.approx(41)),
        ("white_cells", pytest.approx(7.5)),
        ("ph", 7.4),
        ("systolic_bp", 120),
    ]


def test_only_observations_of_a_known_concept_are_readings(tmp_path):
    observed = [
        {"person_id": 1, "observation_concept_id": 0, "observation_source_value": name, "value_as_number": 9}
        | dated("observation", at(3))
        for name in ("9269-2", "Days until discharge")
    ]
    run = study(tmp_path, omop(tmp_path, observation=observed))
    assert rows(run, "measurements", "concept") == ["potassium", "gcs"]


def test_doses_and_billing(tmp_path):
    dose = {"quantity": 40, "dose_unit_source_value": "mg", **dated("drug_exposure_end", at(7))}
    procedures = [
        {"person_id": 1, "procedure_concept_id": 0, "procedure_source_value": "Bronchoscopy"}
        | dated("procedure", at(hours))
        | {"procedure_type_concept_id": kind}
        for hours, kind in ((8, 38000250), (9, 38000275))
    ]
    drugs = [drug(2, "Lasix", **dose), drug(3, "Lasix", quantity=30)]
    run = study(tmp_path, omop(tmp_path, drug_exposure=drugs, procedure_occurrence=procedures))
    assert rows(run, "events", "time", "end_time", "amount") == [(2, 7, 40), (3, None, None), (9, None, None)]


def test_two_deaths_of_one_person_give_no_outcome(tmp_path):
    deaths = [{"person_id": 1, "death_date": date} for date in ("2150-05-10", "2153-01-01")]
    assert rows(study(tmp_path, omop(tmp_path, death=deaths)), "stays", "outcome", "death_time") == [(None, None)]


def test_a_study_may_choose_a_few_of_the_visits(tmp_path):
    visits = [visit(), visit(2), *(visit(number, visit_concept_id=8870) for number in (3, 4, 5))]
    source = omop(tmp_path, visit_occurrence=visits, measurement=[result(2, 4), result(2, 4, person_id=2)])
    run = study(tmp_path, source | {"visit_concepts": [9201]}, "cohort")
    assert len(run.read("cohort")) == 2
    assert any("source.visit_concepts" in note for note in run.notes)
