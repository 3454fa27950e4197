"""Whole runs: what an edit repeats, what editors see, what is fitted, and what is predicted."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tercet
from support.inline import InlineWorkers
from support.pages import HOSTILE, Parsed
from support.studies import run_study, write_tables
from tercet.cli.main import main
from tercet.errors import InputError
from tercet.patterns.stages.editing import open_editor, training_of
from tercet.patterns.stages.start import write_demo
from tercet.patterns.stages.variables import read_variables
from tercet.study.load import parse_study
from tercet.synthetic.catheter import catheter_patients


@pytest.fixture(autouse=True, scope="module")
def no_jvm():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tercet.api.workers_for", lambda *_: InlineWorkers())
        yield


class Ran:
    def __init__(self):
        self.stages = []

    def started(self, stage):
        self.stages.append(stage)

    def finished(self, stage, seconds):
        pass


@pytest.fixture(scope="module")
def patients():
    rows = catheter_patients().query("excluded == ''").iloc[::3]
    return rows.assign(aki=(rows.aki_stage > 0).astype(int)).drop(columns=["aki_stage", "excluded", "stay_id"])


def settings(**changes):
    table = {"file": "cohort.csv", "outcome": "aki", "date": "time"} | changes.pop("table", {})
    patterns = {
        "table": table,
        "learners": False,
        "search": {"objective": "gmean", "per_variable": 1, "beam": 2},
    } | changes
    return {"method": "patterns", "split": {"test_fraction": 0.3}, "patterns": patterns}


def page(run, name="report.html"):
    return Parsed((run.output / name).read_bytes().decode())


@pytest.fixture(scope="module")
def demo(tmp_path_factory, no_jvm):
    study = write_demo(tmp_path_factory.mktemp("demo"))
    return study, tercet.run(study)


def test_the_demo_reproduces_the_papers_table_1(demo):
    report = page(demo[1])
    assert report.row("Variable", "Training (N = 1,791)", "Test (N = 769)")
    assert report.row("Acute kidney injury (the paper's rule, not KDIGO), n (%)")[1:4] == [
        "149 (8.3%)",
        "40 (5.2%)",
        "0.007",
    ]
    assert report.row("Anaemia, n (%)")[1:4] == ["33 (1.8%)", "27 (3.5%)", "0.016"]
    assert report.row("Urgent pci, n (%)")[1:4] == ["204 (11.4%)", "114 (14.8%)", "0.019"]
    assert report.row("Contrast volume, mean (SD)")[3] == "< 0.001"
    assert report.row("Balloon pump, n (%)")[2:4] == ["1–10", "–"]
    assert training_of(demo[1]).variables.shape == (1791, 16)


def test_the_demo_finds_the_stages_that_were_planted(demo):
    found = demo[1].read("procedures").to_pandas().set_index("patient_id").aki_stage
    assert found.to_dict() == catheter_patients().query("excluded == ''").set_index("patient_id").aki_stage.to_dict()


def test_the_demo_compares_with_four_scores_and_four_learners(demo):
    metrics = demo[1].read("pattern_metrics").to_pandas()
    assert metrics.groupby("family").model.nunique().to_dict() == {"learner": 4, "pattern": 2, "score": 4}
    assert (metrics.rows == 769).all() and (metrics.auc > 0.55).all()
    assert "Synthetic data" in page(demo[1], "checklist.html").text and "Contrast volume" in page(demo[1]).drawn


def test_new_procedures_are_scored_as_in_training_with_nothing_from_after_them(demo, tmp_path):
    study, run = demo
    shutil.copytree(study.parent / "data", tmp_path / "new")
    readings = pd.read_csv(tmp_path / "new/measurements.csv", parse_dates=["time"])
    before = readings.time < readings.patient_id.map(catheter_patients().set_index("patient_id").time)
    readings[before].to_csv(tmp_path / "new/measurements.csv", index=False)
    scored = tercet.predict(study, tmp_path / "new", tmp_path / "scores.csv")
    risks = pd.read_csv(tmp_path / "scores.csv").set_index("stay_id").probability
    tested = run.read("predictions").to_pandas()
    assert risks[tested.stay_id].tolist() == pytest.approx(tested.probability.tolist())
    assert scored.stays + scored.unscored.total() == 2700 and scored.unscored["prior dialysis"] > 0


def test_an_edit_repeats_no_search_and_takes_the_test_figures_away(patients, tmp_path):
    patients.to_csv(tmp_path / "cohort.csv", index=False)
    run = run_study(tmp_path, settings())
    assert not run.has("pattern_metrics") and "Test AUC" not in page(run).text
    assert not [line for line in run.summary if line.startswith("Test:")]
    assert "Test AUC" in page(run_study(tmp_path, settings(), also=["evaluate"])).text

    editor = open_editor(parse_study(settings(), tmp_path), "a clinician")
    editor.add("age > 70.5")
    editor.set_ratio("50%")
    editor.save()
    run = run_study(tmp_path, settings(), progress=(ran := Ran()))
    assert ran.stages == ["train", "report"] and "Test AUC" not in page(run).text
    assert "Age > 70.5" in page(run, "checklist.html").text

    metrics = run_study(tmp_path, settings(), also=["evaluate"]).read("pattern_metrics").to_pandas().set_index("model")
    assert list(metrics.index[:4]) == ["Pre-mode, the paper's search", "Pre-mode", "In-mode", "Post-mode"]
    assert metrics.threshold["Post-mode"] == editor.pattern.rule
    assert metrics.note["Chen"] == "needs clearance" and np.isnan(metrics.auc["Chen"])

    other = run_study(tmp_path, settings() | {"split": {"by": "hash"}}, until="train")
    assert any("made on other training patients" in note for note in other.notes)


def test_nothing_fitted_depends_on_the_test_patients(patients, tmp_path):
    late = patients.time > patients.time.quantile(0.71)
    altered = patients.assign(
        aki=patients.aki ^ late, egfr=patients.egfr.mask(late, 5), diabetes=patients.diabetes.mask(late, "maybe")
    )
    fitted = []
    for name, rows in (("first", patients), ("second", altered.iloc[::-1])):
        (tmp_path / name).mkdir()
        rows.to_csv(tmp_path / name / "cohort.csv", index=False)
        run = run_study(tmp_path / name, settings(learners=True, search={"objective": "ranking"}), until="train")
        fitted.append([(run.folder("models") / "checklist.tercet").read_bytes(), run.facts("compare")])
    assert fitted[0] == fitted[1]


SAVED = {
    "cohort.csv": lambda rows, file: rows.to_csv(
        file, index=False, sep=";", decimal=",", encoding="utf-8-sig", date_format="%d.%m.%Y %H:%M"
    ),
    "cohort.tsv": lambda rows, file: rows.replace({True: "Yes", False: "No"}).to_csv(file, sep="\t", na_rep="NA"),
    "cohort.xlsx": lambda rows, file: rows.to_excel(file, index=False),
    "cohort.parquet": lambda rows, file: rows.astype({"hdl": "float32", "diabetes": int}).to_parquet(file, index=False),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_ready_table_reads_the_same_however_it_is_saved(patients, tmp_path, name):
    rows = patients.assign(lvef=patients.lvef.mask(patients.age > 80))
    SAVED[name](rows, tmp_path / name)
    tercet.init("tables", tmp_path / name, tmp_path, method="patterns")
    run = tercet.run(tmp_path, until="variables")
    expected = rows.drop(columns=["patient_id", "time", "aki"]).reset_index(drop=True)
    expected = expected.apply(lambda column: column.map({True: "yes", False: "no"}) if column.dtype == bool else column)
    pd.testing.assert_frame_equal(
        read_variables(run), expected, check_dtype=False, check_categorical=False, check_exact=True
    )
    assert run.read("cohort")["split"].to_pylist() == ["train"] * 598 + ["test"] * 256


def test_a_ready_table_is_scored_with_no_outcome_and_a_lost_column_is_refused(patients, tmp_path):
    patients.to_csv(tmp_path / "cohort.csv", index=False)
    study = parse_study(settings(), tmp_path)
    tercet.run(study, until="train")
    pattern = open_editor(study).pattern
    patients.drop(columns=["aki", "time"]).to_csv(tmp_path / "new.csv", index=False)
    tercet.predict(study, tmp_path / "new.csv", tmp_path / "scores.csv")
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert scores.positive.tolist() == pattern.matches(read_variables(tercet.open_run(study))).tolist()
    patients.drop(columns=pattern.conditions[0].variable).to_csv(tmp_path / "new.csv", index=False)
    with pytest.raises(InputError, match=pattern.conditions[0].variable):
        tercet.predict(study, tmp_path / "new.csv", tmp_path / "scores.csv")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: rows.drop(columns="aki"), "aki"),
        (lambda rows: rows.assign(aki=2), "column 'aki': '2' is not understood"),
        (lambda rows: rows.assign(aki=0), "some with it and some without"),
        (lambda rows: rows.assign(patient_id="P1"), "853 rows repeat an id"),
        (lambda rows: rows.assign(time="soon"), "column 'time'"),
        (lambda rows: rows.iloc[:0], "no rows"),
        (lambda rows: rows[["patient_id", "time", "aki"]], "no variable"),
        (lambda rows: rows[["patient_id", "time", "aki"]].assign(dose="1,200"), "patterns.table.decimal"),
    ],
)
def test_a_faulty_table_gets_one_message(patients, tmp_path, spoil, message):
    spoil(patients).to_csv(tmp_path / "cohort.csv", index=False)
    with pytest.raises(InputError, match=message):
        run_study(tmp_path, settings())


def test_names_stay_text_and_no_person_reaches_a_page(patients, tmp_path):
    rows = patients.rename(columns=dict(zip(["egfr", "lvef", "age", "heart_failure"], HOSTILE, strict=False)))
    rows.assign(name="Name " + rows.patient_id).to_csv(tmp_path / "cohort.csv", index=False)
    pins = ['"<script>alert(1)</script>" <= 50', '"=1+1" < 40']
    run = run_study(tmp_path, settings(evaluate=True, target=HOSTILE[1], search={"pin": pins, "max_conditions": 4}))
    assert run.notes == ["Left out as names, dates or free text: name."]
    for shown in (page(run), page(run, "checklist.html")):
        assert "script" not in shown.tags and f"{HOSTILE[1]} ≤ 50" in shown.text and "p00" not in shown.text.lower()


def test_few_test_cases_get_no_curve_and_no_exact_figure(patients, tmp_path):
    patients.iloc[:300].to_csv(tmp_path / "cohort.csv", index=False)
    run = run_study(tmp_path, settings(evaluate=True))
    assert 0 < run.read("evaluated")["cases"][0].as_py() <= 10
    line = page(run).row("Pre-mode")
    assert line[2].startswith("about") and line[3:7] == ["–"] * 4 and "Sensitivity" not in page(run).drawn


def test_stays_are_summarised_up_to_the_cutoff_on_spark(tmp_path, spark_workers):
    random, start = np.random.default_rng(0), pd.Timestamp("2020-01-01")
    lactate = random.uniform(1, 6, 80).round(1)
    stay = {"start": start, "end": start + pd.Timedelta(days=4)}
    stays = [{"stay_id": f"s{n:02}", "patient_id": n, **stay, "outcome": int(lactate[n] > 4)} for n in range(80)]
    measurements = [
        {"stay_id": f"s{n:02}", "time": start + pd.Timedelta(hours=hours), "name": "lactate", "value": value}
        for n in range(80)
        for hours, value in ((2, 0.5), (30, lactate[n]), (48, 9))
    ]
    study = {
        "method": "patterns",
        "source": write_tables(tmp_path, stays=stays, measurements=measurements),
        "spark": {"buckets": 2},
    }
    study |= {"patterns": {"learners": False}, "accept_inputs": ["lactate"]}
    run = run_study(tmp_path, study, until="train", workers=spark_workers)
    variables = read_variables(run)
    assert variables.lactate_last.tolist() == variables.lactate_lowest_24h.tolist() == lactate.tolist()
    assert (variables.lactate_lowest == 0.5).all() and any("almost perfectly" in note for note in run.notes)
    tercet.predict(parse_study(study, tmp_path), tmp_path, tmp_path / "out" / "scores.csv")
    assert (pd.read_csv(tmp_path / "out" / "scores.csv").sort_values("stay_id").positive == (lactate > 4)).mean() > 0.95


def test_the_manuals_edits_and_code(demo, tmp_path, monkeypatch):
    """On a copy of the demo's run. The evaluation that ends the first block is tested above."""
    text = (Path(__file__).parents[3] / "docs" / "patterns.md").read_text("utf-8")
    shutil.copytree(demo[0].parent, tmp_path / "cath")
    monkeypatch.chdir(tmp_path)
    for line in re.findall(r"^tercet (pattern change .*)", text, re.MULTILINE):
        with pytest.raises(SystemExit, match="0"):
            main(shlex.split(line))
    Path("example.py").write_text("\n".join(re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)))
    names = runpy.run_path("example.py")
    assert [version.mode for version in names["editor"].history.versions] == ["pre", "in", "post", "in"]
    assert str(names["model"].pattern_.conditions[0]) == "age > 70"


@pytest.mark.parametrize("kind", ["pandas", "spark"])
def test_a_frame_is_a_ready_table_as_its_file_is(kind, patients, spark, tmp_path, monkeypatch):
    monkeypatch.setattr("tercet.api.workers_for", lambda *_: InlineWorkers(lambda: spark))
    patients = patients.assign(time=patients.time.astype(str))
    patients.to_csv(file := tmp_path / "cohort.csv", index=False)
    frame = patients if kind == "pandas" else spark.read.csv(str(file), header=True)
    scores = []
    for name, given in {"file": str(file), "frame": frame}.items():
        study = settings(table={"file": given}) | {"output": str(tmp_path / name)}
        tercet.run(study)
        found = tercet.predict(study, given).scores
        scores.append(found if isinstance(found, pd.DataFrame) else found.toPandas())
    pd.testing.assert_frame_equal(*(own[["stay_id", "probability", "reasons"]] for own in scores))


def test_a_spark_frame_that_has_changed_is_read_again(patients, spark, tmp_path):
    patients[:100].to_csv(file := tmp_path / "cohort.csv", index=False)
    study = parse_study(settings(table={"file": spark.read.csv(str(file), header=True)}), tmp_path)
    sizes = [len(tercet.run(study, until="cohort").read("cohort"))]
    patients[:50].to_csv(file, index=False)
    assert [*sizes, len(tercet.run(study, until="cohort").read("cohort"))] == [100, 50]
