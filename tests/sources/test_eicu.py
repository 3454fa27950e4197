from datetime import timedelta

import pytest

from support.demos import demo_run, demo_table, rows_read
from support.studies import write_csv
from support.wards import counts, rows, study
from tercet.errors import InputError
from tercet.sources.eicu_feeds import AT_ADMISSION


def unit_stay(number=1, **changes):
    ids = {"patientunitstayid": number, "patienthealthsystemstayid": number, "uniquepid": str(number)}
    course = {"hospitaladmitoffset": -100, "unitdischargeoffset": 6000, "hospitaldischargeoffset": 9000}
    return ids | course | {"hospitalid": 7, "age": 60, "hospitaldischargestatus": "Alive"} | changes


def lab(minute, value, entered=None, stay=1, name="potassium"):
    times = {"labresultoffset": minute, "labresultrevisedoffset": minute if entered is None else entered}
    return {"patientunitstayid": stay, "labname": name, "labresult": value, **times}


def order(name, code, minute, stay=1, cancelled="No"):
    named = {"drugname": name, "drughiclseqno": code, "drugordercancelled": cancelled}
    return {"patientunitstayid": stay, "drugstartoffset": minute, **named}


def eicu(folder, **given):
    both_outcomes = [unit_stay(), unit_stay(2, hospitalid=8, hospitaldischargestatus="Expired")]
    for name, own in ({"patient": both_outcomes, "lab": [lab(0, 4)]} | given).items():
        write_csv(folder / f"{name}.csv", own)
    return {"kind": "eicu", "path": str(folder)}


def test_the_demo_accounts_for_every_row(shared, tmp_path_factory):
    run = demo_run(shared, tmp_path_factory, "eicu")
    names = (
        "patient",
        "lab",
        "intakeOutput",
        "medication",
        "treatment",
        "diagnosis",
        "pastHistory",
        "apachePatientResult",
    )
    expected = {name: len(demo_table(shared, "eicu", name)) for name in names}
    expected["infusionDrug"] = len(demo_table(shared, "eicu", "infusiondrug"))
    expected["vitalAperiodic"] = demo_table(shared, "eicu", "vitalAperiodic").iloc[:, 3:].count().sum()
    expected[AT_ADMISSION] = demo_table(shared, "eicu", "patient")[["admissionweight", "admissionheight"]].count().sum()
    assert rows_read(run) == expected
    assert (run.read("stays").to_pandas().groupby("patient_id").split.nunique() == 1).all()


@pytest.mark.parametrize("zone", [None, "America/New_York"])
def test_offsets_give_slots(tmp_path, zone):
    labs = [lab(minute, value) for minute, value in ((-30, 9), (0, 3), (59, 4), (60, 5))]
    run = study(tmp_path, eicu(tmp_path, lab=labs) | {"timezone": zone}, "tensors")
    assert rows(run, "tensor_cells", "hour", "min", "max") == [(0, 3, 4), (1, 5, 5)]
    assert counts(run, "lab") == {"used": 4}


@pytest.mark.parametrize(("revised_at", "seen"), [(3000, 5.9), (200, 4.1)])
def test_a_revised_lab_is_the_version_known_at_the_cutoff(tmp_path, revised_at, seen):
    run = study(tmp_path, eicu(tmp_path, lab=[lab(120, 5.9, 130), lab(120, 4.1, revised_at)]), "tensors")
    assert rows(run, "tensor_cells", "hour", "mean", "std") == [(2, pytest.approx(seen), 0)]


def test_the_first_unit_stay_has_the_largest_offset(tmp_path):
    same = {"patienthealthsystemstayid": 5, "uniquepid": "1", "unitdischargeoffset": 3000}
    stays = [unit_stay(1, hospitaladmitoffset=-4000, **same), unit_stay(2, hospitaladmitoffset=-200, **same)]
    run = study(tmp_path, eicu(tmp_path, patient=stays, lab=[lab(-3000, 4)]), "cohort")
    assert rows(run, "cohort", "stay_id") == ["2"]
    assert rows(run, "measurements", "stay_id") == ["2"]
    first, second = run.read("stays")["start"].to_pylist()
    assert second - first == timedelta(minutes=3800)


def test_admissions_go_by_year_then_id_and_lie_far_apart(tmp_path):
    admissions = ((100, 2014), (3, 2015), (99, 2014))
    stays = [unit_stay(number, uniquepid="1", hospitaldischargeyear=year) for number, year in admissions]
    found = study(tmp_path, eicu(tmp_path, patient=stays, lab=[lab(0, 4, stay=3)])).read("stays").to_pandas()
    assert list(found.stay_id) == ["99", "100", "3"]
    assert found.start.diff().min() > timedelta(days=1000)


def test_a_drug_without_a_name_is_named_by_its_code(tmp_path):
    orders = [order("Morphine", 111, 10), order("", 111, 20), order("", 222, 30), order("Heparin", 5, 40, 1, "Yes")]
    run = study(tmp_path, eicu(tmp_path, medication=orders))
    assert rows(run, "events", "name") == ["morphine", "morphine", "code 222"]
    assert counts(run, "medication") == {"used": 3, "cancelled": 1}


def test_a_site_that_sends_no_orders_is_reported(tmp_path):
    source = eicu(tmp_path, medication=[order("Morphine", 1, 10)])
    coverage = study(tmp_path, source, "tensors").read("coverage").to_pylist()
    assert {row["site"]: row["stays_with_events"] for row in coverage} == {"7": 1, "8": 0}


def test_ages_and_outcomes(tmp_path):
    stays = [
        unit_stay(1, age="> 89", hospitaldischargestatus="Expired"),
        unit_stay(2, age="", hospitaldischargestatus=""),
        unit_stay(3, unitdischargestatus="Expired"),
        unit_stay(4),
    ]
    found = study(tmp_path, eicu(tmp_path, patient=stays)).read("stays").to_pydict()
    assert (found["age"], found["outcome"]) == ([90, None, 60, 60], [1, None, None, 0])
    assert found["death_time"][0] - found["start"][0] == timedelta(minutes=9000)


def test_each_filled_cell_of_the_monitor_is_a_reading(tmp_path):
    monitor = [{"patientunitstayid": 1, "observationoffset": 5, "heartrate": 80, "sao2": 97, "cvp": "", "st1": 9}]
    run = study(tmp_path, eicu(tmp_path, vitalPeriodic=monitor))
    assert rows(run, "measurements", "concept", "value") == [("potassium", 4), ("heart_rate", 80), ("spo2", 97)]
    assert counts(run, "vitalPeriodic") == {"used": 2, "not in the dictionary": 1}


def test_an_offset_that_is_no_number_is_rejected(tmp_path):
    run = study(tmp_path, eicu(tmp_path, lab=[lab(0, 4), lab("soon", 4), lab("1e30", 4), lab(0, 4, stay=9)]))
    assert counts(run, "lab") == {"used": 1, "no time": 2, "patient has no stay": 1}


def test_asthma_by_code_or_by_history(tmp_path):
    coded = {"patientunitstayid": 1, "diagnosisoffset": 5, "diagnosisstring": "airways", "icd9code": "493.90, J45"}
    history = {"patientunitstayid": 2, "pasthistoryoffset": 5, "pasthistorypath": "Past History/Pulmonary/Asthma"}
    source = eicu(tmp_path, patient=[*map(unit_stay, (1, 2, 3))], diagnosis=[coded], pastHistory=[history])
    run = study(tmp_path, source, "cohort", cohort={"presets": "asthma"})
    assert run.read("cohort")["stay_id"].to_pylist() == ["1", "2"]


def test_a_lab_is_in_the_unit_that_its_number_is_in(tmp_path):
    def result(minute, name, made, system, sent, interface):
        units = {"labmeasurenamesystem": system, "labmeasurenameinterface": interface}
        return lab(minute, made, name=name) | {"labresulttext": sent, **units}

    labs = [
        result(1, "ammonia", 74, "mcg/dL", 74, "umol/L"),
        result(2, "ionized calcium", 4.4, "mg/dL", 1.1, "mmol/L"),
        result(3, "MCHC", 33, "g/dL", 33, "%"),
        result(4, "Base Deficit", 6, "mEq/L", 6, "mmol/L"),
        result(5, "Base Deficit", -3, "mEq/L", -3, ""),
        result(6, "FiO2", 4000, "%", 40, "%"),
    ]
    assert rows(study(tmp_path, eicu(tmp_path, lab=labs)), "measurements", "value") == pytest.approx(
        [74, 1.1, 33, -6, -3, 0.4]
    )


def test_the_nursing_and_respiratory_charts_and_the_admission_give_readings(tmp_path):
    def nursed(label, name, value):
        named = {"nursingchartcelltypevallabel": label, "nursingchartcelltypevalname": name}
        return {"patientunitstayid": 1, "nursingchartoffset": 5, **named, "nursingchartvalue": value}

    nursing = [nursed("Glasgow coma score", "GCS Total", 9), nursed("Score (Glasgow Coma Scale)", "Value", 10)]
    nursing += [nursed("Temperature", f"Temperature ({scale})", value) for scale, value in (("C", 37), ("F", 98.6))]
    respiratory = [
        {"patientunitstayid": 1, "respchartoffset": 6, "respchartvaluelabel": label, "respchartvalue": value}
        for label, value in (("RT Vent On/Off", "Start"), ("FiO2", "40"))
    ]
    stays = [unit_stay(admissionweight=80, admissionheight=170, dischargeweight=70)]
    run = study(tmp_path, eicu(tmp_path, patient=stays, nurseCharting=nursing, respiratoryCharting=respiratory))
    assert sorted(rows(run, "measurements", "concept", "value")) == [
        *(("fio2", 0.4), ("gcs", 9), ("gcs", 10), ("height", 170), ("mechanical_ventilation", 1)),
        *(("potassium", 4), ("temperature", 37), ("weight", 80)),
    ]


def test_orders_and_infusions_keep_their_doses(tmp_path):
    stops = {60: 0, 120: 600, 180: 100}
    orders = [order("LASIX", 1, start) | {"dosage": "40 3", "drugstopoffset": stop} for start, stop in stops.items()]
    drips = [
        {"patientunitstayid": 1, "infusionoffset": minute, "drugname": "Norepinephrine (mcg/min)", "drugrate": rate}
        for minute, rate in ((240, 8), (300, 0))
    ]
    run = study(
        tmp_path, eicu(tmp_path, patient=[unit_stay(admissionweight=80)], medication=orders, infusionDrug=drips)
    )
    found = [
        (end and end - time, *dose) for time, end, *dose in rows(run, "events", "time", "end_time", "amount", "rate")
    ]
    assert found == [(None, 40, None), (pytest.approx(8), 40, None), (pytest.approx(1), None, pytest.approx(0.1))]
    assert counts(run, "medication") == {"used": 2, "stopped before it started": 1}


def test_the_remedy_for_a_bad_byte_works(tmp_path):
    source = eicu(tmp_path, lab=[lab(1, 88.4, name="creatinine") | {"labmeasurenamesystem": "µmol/L"}])
    (tmp_path / "lab.csv").write_bytes((tmp_path / "lab.csv").read_text().encode("cp1252"))
    with pytest.raises(InputError, match=r"source\.encoding"):
        study(tmp_path, source)
    assert rows(study(tmp_path, source | {"encoding": "cp1252"}), "measurements", "value") == [pytest.approx(1)]
