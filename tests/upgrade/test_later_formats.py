"""What versions 0.2.0 and 0.3.0 stored still opens, and gives the same predictions.

`format2/` was written by commit 4c65aa7 and `format3/` by 7d5ece2, in the same way as `format1/` and from the same
synthetic data. Each is named after the format of its models.
"""

import json
import shutil

import pytest

from support.upgrade import STORED, assert_same_predictions, with_output
from tercet import api

FORMATS = ("format2", "format3")
MODELS = sorted((file.parents[1].name, file.stem) for file in (STORED / "format2").glob("*/models/*.tercet"))


@pytest.fixture(params=FORMATS)
def stored(request, tmp_path):
    for name in ("ward", "ward-new", "home", "home-new"):
        shutil.copytree(STORED / "format1" / name, tmp_path / name)
    return shutil.copytree(STORED / request.param, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize(("study", "model"), MODELS)
def test_a_saved_model_gives_the_same_predictions(stored, study, model):
    data, file = "home-new" if study == "alerts-daily" else "ward-new", stored / study / "models" / f"{model}.tercet"
    api.predict(stored / study, stored / data, stored / "scores.csv", model=file)
    assert_same_predictions(stored / "scores.csv", stored / study, model)


def test_a_stored_run_opens_scores_and_runs_again(stored):
    folder = with_output(stored / "triplets")
    run = api.open_run(folder)
    assert {table: len(run.read(table)) for table in run.tables} == json.loads((folder / "table_rows.json").read_text())
    api.predict(folder, stored / "ward-new", stored / "scores.csv")
    assert_same_predictions(stored / "scores.csv", folder, "default")
    before = run.read("task_rows").sort_by("stay_id")
    assert api.run(folder).read("task_rows").sort_by("stay_id").to_pylist() == before.to_pylist()
