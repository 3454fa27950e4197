import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from support import wards
from support.inline import InlineWorkers
from support.studies import run_study
from tercet import api, resources
from tercet.errors import InputError
from tercet.evaluation.metrics import auroc
from tercet.models import boosting, summary_models
from tercet.models.saved import SavedModel
from tercet.synthetic.hospital import write_hospital

MODELS = ["default", "additive", "xgboost", "logistic"]
QUICK = {"bootstrap": 20, "folds": 2, "xgboost": {"trees": 15, "rate": 0.3}}
SETTINGS = {
    "source": {"kind": "mimic3", "path": "data"},
    "split": {"test_fraction": 0.3},
    "tensors": {"concepts": 5, "subset": "labs+demo+events"},
    "spark": {"buckets": 2},
    "models": QUICK,
}
_PREDICT = """
import sys, tercet
from support.inline import InlineWorkers
from tercet import api
api.workers_for = lambda *_: InlineWorkers()
for model in sys.argv[1:]:
    tercet.predict("study.yaml", "data", f"{model}.csv", model=model)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    write_hospital(folder / "data", stays=160)
    shutil.copy(resources.conf("reviews", "asthma.csv"), folder / "review.csv")
    (folder / "study.yaml").write_text(json.dumps(SETTINGS))
    return folder


@pytest.fixture(scope="module")
def run(folder):
    return run_study(folder, SETTINGS, "train")


def table(run, name):
    return run.read(name).to_pandas()


def saved(run):
    return {file.name: file.read_bytes() for file in run.folder("models").list()}


def test_figures_are_those_of_the_predictions_for_the_test_stays(run):
    cohort, figures = table(run, "cohort"), table(run, "model_metrics").set_index(["model", "metric"])
    assert list(table(run, "trained_models").model) == MODELS
    for model, rows in table(run, "predictions").groupby("model"):
        assert set(rows.stay_id) == set(cohort.stay_id[cohort.split == "test"])
        assert figures.value[model, "auroc"] == auroc(rows.outcome, rows.probability)
    assert figures.value["default", "auroc"] > 0.85
    gap = figures.value["logistic", "auroc"] - figures.value["default", "auroc"]
    assert figures.value["logistic", "auroc_minus_default"] == pytest.approx(gap)
    groups = table(run, "subgroup_metrics").groupby(["model", "attribute"]).stays.sum()
    assert (len(groups), set(groups)) == (12, {sum(cohort.split == "test")})


def test_importance_and_shapes_find_the_planted_signal(run):
    importance = table(run, "importance")
    for model in ("default", "additive"):
        leading = set(importance.concept[importance.model == model][:8])  # Of about 100, of which 15 are planted.
        assert {"lactate", "anion_gap", "platelets", "urine_output", "creatinine"} <= leading
    assert set(table(run, "importance_by_hour").groupby(["model", "concept"]).size()) == {48}
    lactate = table(run, "concept_shapes").query("concept == 'lactate'").dropna(subset="value").contribution
    assert lactate.iloc[0] < 0 < lactate.iloc[-1]
    assert table(run, "model_selection").groupby("model").chosen.sum().to_dict() == {"default": 1, "additive": 1}


def test_race_is_left_out_of_the_summary_models_and_the_card_says_so(run):
    cards = {row.model: json.loads(row.card)["Model"] for row in table(run, "trained_models").itertuples()}
    assert [cards[model]["Race as an input"] for model in MODELS] == ["no", "no", "yes", "yes"]
    inputs = SavedModel.from_bytes(saved(run)["default.tercet"]).state["inputs"]
    assert {fact for fact, _ in inputs["levels"]} == {"sex", "ward", "covariate admission_type"}
    assert ["furosemide", "potassium"] in inputs["triplets"]


def test_test_patients_row_order_and_buckets_change_no_byte_of_any_model(folder, run, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("out"))
    tested = set(table(run, "predictions").patient_id)
    for file in (tmp_path / "data").glob("[!D]*.csv"):
        rows = pd.read_csv(file, dtype=str, keep_default_na=False).sample(frac=1, random_state=0)
        changes = {"VALUE": "4", "VALUENUM": "4", "HOSPITAL_EXPIRE_FLAG": "0", "DEATHTIME": "", "GENDER": "F"}
        for column in changes.keys() & set(rows.columns):
            rows.loc[rows.SUBJECT_ID.isin(tested), column] = changes[column]
        rows.to_csv(file, index=False)
    other = run_study(tmp_path, SETTINGS | {"spark": {"buckets": 5}}, "train")
    assert saved(other) == saved(run)
    assert table(other, "model_metrics").query("metric == 'auroc'").value.isna().all()
    assert any("cannot be estimated" in note for note in other.notes)


def test_predict_from_raw_files_in_a_new_process_gives_the_runs_own_risks(folder, run):
    tests = Path(__file__).parents[2]
    program = f"import sys; sys.path.append({str(tests)!r})\n{_PREDICT}"
    subprocess.run([sys.executable, "-c", program, *MODELS], cwd=folder, check=True)
    for model, own in table(run, "predictions").groupby("model"):
        scored = pd.read_csv(folder / f"{model}.csv", dtype={"stay_id": str}).set_index("stay_id").loc[own.stay_id]
        np.testing.assert_allclose(scored.probability, own.probability, rtol=0, atol=1e-6)
    reasons = pd.read_csv(folder / "default.csv").nlargest(5, "probability").reasons
    assert reasons.str.fullmatch(r"[^;]+: [^;]+ \(raises risk\); .+").all()


def test_predict_says_when_new_data_lacks_what_training_stays_had(folder, run, tmp_path, monkeypatch):
    monkeypatch.setattr(api, "workers_for", lambda *_: InlineWorkers())
    write_hospital(tmp_path / "new", stays=8, seed=1)
    (tmp_path / "new" / "CHARTEVENTS.csv").unlink()
    notes = api.predict(folder, tmp_path / "new", tmp_path / "risks.csv").notes
    assert ["heart_rate" in note and "sodium" not in note for note in notes if "Nearly all" in note] == [True]


@pytest.mark.parametrize("engine", ["local", "spark"])
def test_too_little_memory_means_all_rows_from_disk_and_no_logistic(
    engine, folder, run, spark_workers, tmp_path, monkeypatch
):
    monkeypatch.setattr(summary_models, "_ENOUGH_HELD_OUT", 1)  # As in a large study, one fold is enough.
    monkeypatch.setattr(boosting, "_FEWEST_ROUNDS", 30)
    models = QUICK | {"memory_gb": 0.002, "xgboost": QUICK["xgboost"] | {"workers": 2}}
    workers = spark_workers if engine == "spark" else InlineWorkers()
    short = run_study(folder, SETTINGS | {"output": str(tmp_path), "models": models}, "train", workers)
    trained = table(short, "trained_models").set_index("model")
    assert trained.engine.to_dict() == dict.fromkeys(["default", "additive", "xgboost"], engine)
    assert set(trained.train_stays) == set(table(run, "trained_models").train_stays)
    assert "Only the trees saw all rows" in json.loads(trained.card["default"])["Model"]["Sample"]
    assert sum("memory" in note for note in short.notes) == 2
    spread, local = (
        table(each, "predictions").pivot(index="stay_id", columns="model", values="probability")
        for each in (short, run)
    )
    assert spread.corrwith(local).dropna().min() > 0.7


def two_stays(folder, **models):
    return wards.study(folder, wards.tables(folder), "train", models=QUICK | models)


def test_two_stays_and_no_test_patients_are_enough(tmp_path):
    run = two_stays(tmp_path)
    assert run.facts("train")["models"] == MODELS
    assert not table(run, "trained_models").calibrated.any()
    assert table(run, "model_metrics").value.isna().all()


@pytest.mark.parametrize(
    ("models", "said"),
    [
        ({"train": ["logistic"]}, "use xgboost, the distributed trainer"),
        ({"train": ["xgboost"], "xgboost": {"engine": "local"}}, "engine: spark"),
    ],
)
def test_a_trainer_that_would_run_out_of_memory_is_refused_first(tmp_path, models, said):
    with pytest.raises(InputError, match=said):
        two_stays(tmp_path, memory_gb=1e-6, **models)
