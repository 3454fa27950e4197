"""Labels, exclusions and variables at an index procedure, through the whole reading path."""

from datetime import datetime, timedelta

import duckdb
import pytest

import tercet
from support.studies import run_study, write_tables
from tercet.errors import InputError
from tercet.patterns import open_editor
from tercet.patterns.stages.variables import read_variables, rows_of
from tercet.study.load import parse_study

NOON = datetime(2020, 3, 10, 12)
SECOND, WEEK = 1 / 3600, 168
USUAL = [(-2, 1.0), (24, 1.0)]


def at(when):
    """Hours from the procedure, or a date."""
    return when if isinstance(when, str) else str(NOON + timedelta(seconds=round(when * 3600)))


def case(expected, creatinine=USUAL, events=(), scans=(0,), codes=(), **stay):
    return {"expected": expected, "creatinine": creatinine, "events": events, "scans": scans, "codes": codes, **stay}


NO_BEFORE, NO_AFTER = "no creatinine before", "no creatinine in the 7 days after"
LABELS = {
    "rise of 0.3": case(1, [(-2, 0.9), (24, 1.2)]),
    "rise of 0.29": case(0, [(-2, 0.9), (24, 1.19)]),
    "1.5 times": case(1, [(-2, 0.4), (24, 0.6)]),
    "under 1.5 times": case(0, [(-2, 0.4), (24, 0.59)]),
    "26.5 micromoles": case(1, [(-2, 80, "µmol/L"), (24, 106.5, "umol/L")]),
    "26 micromoles": case(0, [(-2, 80, "µmol/L"), (24, 106, "µmol/L")]),
    "both units": case(2, [(-2, 88.4, "µmol/L"), (24, 2.1)]),
    "the end of day 7": case(1, [*USUAL, (WEEK, 1.4)]),
    "just after day 7": case(0, [*USUAL, (WEEK + SECOND, 1.4)]),
    "the latest baseline, not the lowest": case(0, [(-20, 0.5), *USUAL]),
    "the peak, not the last": case(3, [(-2, 1.0), (24, 3.1), (48, 1.0)]),
    "a value at the procedure is before it": case(0, [(-2, 0.5), (0, 1.0), (SECOND, 1.0)]),
    "a baseline from before the stay": case(1, [(-2000, 1.0), (24, 1.3)]),
    "two baselines at once": case(1, [(-2, 0.8), (-2, 1.2), (24, 1.3)]),
    "a reading dated that day is on neither side": case(0, [*USUAL, ("2020-03-10", 3.0)]),
    "a dated scan spans its day": case(1, [(-13, 1.0), (-2, 5.0), (5, 5.0), (WEEK + 11, 1.4)], scans=["2020-03-10"]),
    "only the first scan counts": case(0, [*USUAL, (WEEK + 24, 3.0)], scans=[0, 100]),
    "a scan before the stay began": case(1, [(-40, 1.0), (-2, 1.4)], scans=[-30]),
    "new dialysis": case(3, events=[(WEEK, "Dialysis - CRRT")]),
    "dialysis after day 7": case(0, events=[(WEEK + 1, "Haemodialysis")]),
    "a dialysis catheter": case(0, events=[(-5, "Dialysis Catheter")]),
    "renal disease coded in a later stay": case(0, codes=[("later", "icd10", "N18.6")]),
    "earlier chronic kidney disease": case(0, codes=[("earlier", "icd9", "5853")]),
    "no scan": case("no index procedure", scans=[]),
    "nothing before": case(NO_BEFORE, [(24, 1.0)]),
    "nothing after": case(NO_AFTER, [(-2, 1.0), (WEEK + 1, 2.0)]),
    "dialysis before": case("prior dialysis", events=[(-5, "Hemodialysis")]),
    "dialysis dated that day": case("prior dialysis", events=[("2020-03-10", "Peritoneal dialysis")]),
    "coded dialysis": case("prior dialysis", codes=[("earlier", "icd10", "Z99.2")]),
    "renal disease": case("prior end-stage renal disease", codes=[("own", "icd9", "5856")]),
    "coded transplant": case("prior kidney transplant", codes=[("earlier", "icd10", "Z94.0")]),
    "transplant surgery": case("prior kidney transplant", events=[(-9, "Kidney transplant")]),
    "an excluding covariate": case("refused", refused="yes"),
}
DIABETES = ("icd10", "E11.9")
VARIABLES = {
    "plain": case({"creatinine": 1.0, "diabetes": "no", "diuretic": "no", "age": 60, "volume": 100}),
    "late result": case({"creatinine": 0.7}, [(-9, 0.7), (-2, 1.0, "mg/dL", at(SECOND)), (24, 1.0)]),
    "stale result": case({"creatinine": None}, [(-49, 1.0), (24, 1.0)]),
    "coded earlier": case({"diabetes": "yes"}, codes=[("earlier", *DIABETES)]),
    "coded at discharge": case({"diabetes": "no"}, codes=[("own", *DIABETES), ("later", *DIABETES)]),
    "drug before": case({"diuretic": "yes"}, events=[(-1, "Furosemide")]),
    "drug after": case({"diuretic": "no"}, events=[(SECOND, "Furosemide"), ("2020-03-10", "Furosemide")]),
    "scan before admission": case({"volume": None, "age": 60}, [(-40, 1.0), (-2, 1.0)], scans=[-30]),
}
SETTINGS = {
    "events": ["CT Scan"],
    "excluded_covariates": ["refused"],
    "variables": {
        "age": {"covariate": "age"},
        "volume": {"covariate": "volume"},
        "creatinine": {"concept": "Creatinine", "hours": 48},
        "diabetes": {"diagnoses": ["icd9:250", "icd10:E11"]},
        "diuretic": {"events": ["furosemide"]},
    },
}


def study_of(folder, **changes):
    stays, measurements, events, diagnoses = [], [], [], []
    for name, one in (LABELS | VARIABLES).items():
        for stay, start in (("earlier", -9000), ("own", -24), ("later", 9000)):
            times = {"start": at(start), "end": at(start + 240), "age": 60, "volume": 100}
            stays.append({"stay_id": f"{name}/{stay}", "patient_id": name, **times, "refused": one.get("refused")})
        for when, *rest in one["creatinine"]:
            cells = dict(zip(("value", "unit", "available_time"), rest, strict=False))
            measurements.append({"patient_id": name, "time": at(when), "name": "creatinine", "unit": "mg/dL", **cells})
        for when, event in [*((when, "CT scan") for when in one["scans"]), *one["events"]]:
            events.append({"patient_id": name, "time": at(when), "name": event, "kind": "procedure"})
        diagnoses += [
            {"stay_id": f"{name}/{stay}", "system": system, "code": code} for stay, system, code in one["codes"]
        ]
    source = write_tables(folder, stays=stays, measurements=measurements, events=events, diagnoses=diagnoses)
    return {
        "method": "patterns",
        "source": source | {"covariates": ["volume", "refused"]},
        "split": {"test_fraction": 0},
        "spark": {"buckets": 3},
        "patterns": {"procedure": SETTINGS | changes},
    }


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("procedure")
    return run_study(folder, study_of(folder), until="variables")


@pytest.fixture(scope="module")
def fates(run):
    stages = {row["stay_id"]: row["aki_stage"] for row in run.read("procedures").to_pylist()}
    outcomes = {row["stay_id"]: row["outcome"] for row in run.read("cohort").to_pylist()}
    assert outcomes == {stay: int(stage > 0) for stay, stage in stages.items()}
    return stages | {row["stay_id"]: row["reason"] for row in run.read("excluded").to_pylist()}


@pytest.mark.parametrize("name", LABELS)
def test_label_or_exclusion(fates, name):
    assert fates[f"{name}/own"] == LABELS[name]["expected"]


def test_every_stay_is_in_the_cohort_or_has_a_reason(fates):
    assert len(fates) == 3 * len(LABELS | VARIABLES)


def test_variables_are_as_they_stood_at_the_procedure(run):
    variables = read_variables(run).set_axis(rows_of(run)[0]["patient_id"].to_pylist()).astype(object)
    rows = variables.where(variables.notna(), None).to_dict("index")
    found = {name: {key: rows[name][key] for key in one["expected"]} for name, one in VARIABLES.items()}
    assert found == {name: one["expected"] for name, one in VARIABLES.items()}


def test_validation_labels_new_data_as_the_study_did(tmp_path):
    settings = study_of(tmp_path)
    settings["patterns"] |= {
        "learners": False,
        "search": {"objective": "gmean", "pin": ["creatinine < 1"], "max_conditions": 1},
    }
    study = parse_study(settings, tmp_path)
    trained = open_editor(study, run=tercet.run(study, until="train")).assess().auc
    found = tercet.validate(study, tmp_path, tmp_path / "out-validated").metrics.to_pandas().set_index("metric")
    assert found.value["auroc"] == pytest.approx(trained)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"events": ["CT scn"]}, "no event is called 'CT scn'. Did you mean 'ct scan'"),
        ({"variables": {"x": {"concept": "creatnine"}}}, "Did you mean 'creatinine'"),
        ({"variables": {"x": {"covariate": "volum"}}}, "Did you mean 'volume'"),
        ({"variables": {"x": {"diagnoses": ["250"]}}}, "needs icd9:"),
        ({"excluded_covariates": ["volume"]}, "only yes and no"),
        ({"outcome": "stay"}, "Outcome is known"),
    ],
)
def test_a_faulty_setting_is_named(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        run_study(tmp_path, study_of(tmp_path, **changes), until="variables")


SQL = """
WITH done AS (SELECT * FROM procedureevents_mv WHERE statusdescription <> 'Rewritten' AND cancelreason = '0'),
scan AS (
    SELECT subject_id, min(starttime::TIMESTAMP) AS time, arg_min(hadm_id, starttime::TIMESTAMP) AS hadm_id
    FROM done WHERE itemid = '221214' GROUP BY subject_id),
creatinine AS (
    SELECT subject_id, charttime::TIMESTAMP AS time, valuenum::DECIMAL(6, 2) AS value
    FROM labevents WHERE itemid = '50912' AND valuenum IS NOT NULL),
dialysis AS (
    SELECT subject_id, starttime::TIMESTAMP AS time FROM done
    WHERE itemid IN ('225441', '225802', '225803', '225805', '225809', '225955', '225436')),
facts AS (
    SELECT subject_id,
        (SELECT arg_max(value, c.time) FROM creatinine c WHERE c.subject_id = s.subject_id AND c.time <= s.time) AS low,
        (SELECT max(value) FROM creatinine c
         WHERE c.subject_id = s.subject_id AND c.time > s.time AND c.time <= s.time + INTERVAL 7 DAY) AS peak,
        EXISTS (FROM dialysis d WHERE d.subject_id = s.subject_id AND d.time <= s.time + INTERVAL 7 DAY) AS dialysed
    FROM scan s
    WHERE NOT EXISTS (FROM dialysis d WHERE d.subject_id = s.subject_id AND d.time <= s.time)
    AND NOT EXISTS (
        FROM diagnoses_icd d JOIN admissions a USING (hadm_id)
        WHERE d.subject_id = s.subject_id AND a.admittime::TIMESTAMP <= s.time
        AND regexp_matches(icd9_code, '^(5856|V451|V56|V420|99681)')))
SELECT subject_id, low::DOUBLE, peak::DOUBLE,
    CASE WHEN dialysed OR peak > 3 * low OR (peak >= 4 AND peak - low >= 0.5) THEN 3
         WHEN peak > 2 * low THEN 2 WHEN peak - low >= 0.3 OR peak >= 1.5 * low THEN 1 ELSE 0 END
FROM facts WHERE low IS NOT NULL AND peak IS NOT NULL
"""


def test_labels_after_ct_scans_in_the_mimic3_demo_equal_sql_on_the_raw_files(shared, tmp_path):
    data, database = shared / "data" / "mimic-iii-demo-1.4", duckdb.connect()
    for table in ("procedureevents_mv", "labevents", "diagnoses_icd", "admissions"):
        database.register(table, database.read_csv(str(data / f"{table.upper()}.csv.gz"), all_varchar=True))
    expected = sorted(database.sql(SQL).fetchall())
    settings = {"source": {"kind": "mimic3", "path": str(data)}, "patterns": {"procedure": {"events": ["CT scan"]}}}
    rows = run_study(tmp_path, {"method": "patterns", **settings}, until="cohort").read("procedures")
    assert (
        sorted(tuple(row.values()) for row in rows.select(["patient_id", "baseline", "peak", "aki_stage"]).to_pylist())
        == expected
    )
    assert len(expected) > 10 and len({row[3] for row in expected}) > 1
