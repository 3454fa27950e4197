import numpy as np
import pandas as pd
import pytest

from tercet.errors import InputError
from tercet.patterns.scores import Score, score_inputs

FLAGS = (
    "hypotension hypertension diabetes anaemia heart_failure balloon_pump prior_infarction acute_infarction urgent_pci"
)
WELL = dict.fromkeys(FLAGS.split(), False) | dict(age=50, contrast_volume=0, egfr=95, clearance=95, lvef=60, hdl=1.3)  # noqa: C408
ILL = dict.fromkeys(FLAGS.split(), True) | dict(age=78, contrast_volume=350, egfr=18, clearance=18, lvef=40, hdl=0.8)  # noqa: C408


@pytest.mark.parametrize(
    ("name", "points", "positive"),
    [
        ("mehran", [5, 5, 5, 4, 3, 3, 3.5, 6], True),
        ("chen", [4, 5, 4, 6, 4, 3, 7, 3, 3], True),
        ("gao", [2, 2, 2, 2, 4, 6, 3], True),
        ("agef", [1.95, 1], True),
    ],
)
def test_a_patient_with_everything(name, points, positive):
    scored = Score.load(name).of(ILL)
    assert scored.components.iloc[0].tolist() == pytest.approx(points)
    assert (scored.total[0], scored.positive[0], scored.lacking) == (pytest.approx(sum(points)), positive, [])


@pytest.mark.parametrize(
    ("name", "variable", "points"),
    [
        ("mehran", "age", {75: 0, 76: 4}),
        ("mehran", "egfr", {60: 0, 59.9: 2, 40: 2, 39.9: 4, 20: 4, 19.9: 6}),
        ("chen", "age", {69: 0, 70: 4}),
        ("chen", "lvef", {45: 4, 46: 0}),
        ("chen", "clearance", {59: 7, 60: 0}),
        ("chen", "hdl", {0.99: 3, 1: 0}),
        ("gao", "age", {60: 0, 61: 2}),
        ("gao", "egfr", {90: 0, 89.5: 1, 70: 1, 69: 2, 50: 2, 49: 3, 30: 3, 29: 6}),
        ("gao", "contrast_volume", {100: 0, 101: 1, 300: 1, 301: 3}),
        ("agef", "egfr", {60: 50 / 60, 59: 1 + 50 / 60}),
    ],
)
def test_each_band_edge(name, variable, points):
    rows = pd.DataFrame([WELL | {variable: value} for value in points])
    assert Score.load(name).of(rows).total.tolist() == pytest.approx(list(points.values()))


@pytest.mark.parametrize(
    ("name", "at", "positive"),
    [
        ("mehran", {"hypotension": True, "contrast_volume": 280}, False),
        ("mehran", {"hypotension": True, "contrast_volume": 290}, True),
        ("chen", {"hypotension": True, "clearance": 50}, True),
        ("gao", {"balloon_pump": True, "egfr": 80}, False),
        ("agef", {"age": 33, "lvef": 50}, True),
    ],
)
def test_thresholds(name, at, positive):
    assert Score.load(name).of(WELL | at).positive.tolist() == [positive]


def test_mehran_takes_creatinine_only_where_egfr_is_missing():
    rows = pd.DataFrame(
        [WELL | {"egfr": egfr, "creatinine": value} for egfr, value in [(50, 2), (None, 2), (None, 1.5)]]
    )
    assert Score.load("mehran").of(rows).total.tolist() == [2, 4, 0]


def test_a_score_says_which_inputs_it_lacks_and_gives_no_total():
    scored = Score.load("chen").of({name: value for name, value in ILL.items() if name not in ("hdl", "diabetes")})
    assert scored.lacking == ["diabetes", "hdl"]
    assert np.isnan(scored.total[0]) and not scored.positive[0] and scored.components["age"][0] == 4


def test_variables_are_found_by_alias_and_brought_to_the_scores_units():
    rows = pd.DataFrame({"IABP": ["Yes", "no"], "Creatinine": [132.6, 88.4], "ef": [0.45, 0.6], "hdl": [900, 950]})
    inputs, origins = score_inputs(rows, np.ones(2, bool), {"lvef": "ef"})
    assert inputs.to_dict("list") == {"balloon_pump": [1, 0], "lvef": [45, 60], "creatinine": [1.5, 1]}
    assert origins["creatinine"] == "Creatinine, read as µmol/L" and origins["hdl"].startswith("nowhere")
    with pytest.raises(InputError, match="Did you mean 'lvef'"):
        score_inputs(rows, np.ones(2, bool), {"lvf": "ef"})
