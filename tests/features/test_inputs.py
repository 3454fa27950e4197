"""The default model's inputs, from files to named columns."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from support import wards
from support.hospitals import DAY, EDGES, EVENTS, hospitals, timelines_of
from support.wards import event, reading, stay
from tercet.features.derived import load_definitions
from tercet.features.inputs import InputPlan
from tercet.features.profile import plan_inputs, profile
from tercet.knowledge.concepts import Dictionary
from tercet.timelines.excerpts import LATE, read_timelines
from tercet.triplets.bins import Bins
from tercet.triplets.instances import Reach

DEFINITIONS = load_definitions()


def inputs(folder, measurements=(), *, events=(), race=False, lookback=0, covariates=(), **facts):
    """Stay 1's inputs by name."""
    source = wards.tables(folder, measurements, events, [stay(**facts)]) | {"covariates": list(covariates)}
    run = wards.study(folder, source, "timelines", cohort={"lookback_hours": lookback}, spark={"buckets": 1})
    (batch,) = read_timelines(run.parts("timelines")[0])
    options = {"hours": 48, "lookback": lookback > 0, "race": race, "recorded": {}}
    plan = plan_inputs(profile(batch, DEFINITIONS), DEFINITIONS, Dictionary.load(), [], **options)
    row = plan.matrix(batch, Bins({}), Reach())[batch.stays["stay_id"].to_pylist().index("1")]
    return dict(zip((column.name for column in plan.columns), row, strict=True))


def test_cuff_and_arterial_pressures_are_one_series_and_feed_the_shock_index(tmp_path):
    rows = [reading(1, "systolic_bp", 120), reading(44, "invasive_systolic_bp", 80), reading(45, "heart_rate", 120)]
    found = inputs(tmp_path, [*rows, reading(30, "heart_rate", 60), reading(48, "systolic_bp", 50)])
    assert (found["Systolic pressure, first value"], found["Systolic pressure, last value"]) == (120, 80)
    assert (found["Shock index, last value"], found["Shock index, number of readings"]) == (1.5, 1)
    assert found["Systolic pressure, number of readings as 'Systolic pressure, arterial line'"] == 1


def test_severity_points_by_hand(tmp_path):
    values = {"heart_rate": 125, "systolic_bp": 95, "urea_nitrogen": 28, "potassium": 4, "sodium": 140, "fio2": 0.5}
    rows = [reading(30, name, value) for name, value in {**values, "pao2": 75, "peep": 5, "urine_output": 600}.items()]
    rows += [reading(25, "gcs", 3), *(reading(40, f"gcs_{part}", 3) for part in ("eye", "verbal", "motor"))]
    found = inputs(tmp_path, rows, age=72)
    age, heart, pressure, urea, lungs, urine, coma = 15, 4, 5, 6, 9, 4, 7
    assert found["Points after SAPS II, last 24 h"] == age + heart + pressure + urea + lungs + urine + coma
    assert found["Points after SAPS II, first 24 h"] == age


def test_coma_scores_are_told_apart_by_ventilation(tmp_path):
    rows = [reading(1, "gcs", 12), reading(2, "peep", 5), reading(8, "gcs", 3), reading(9, "gcs", 14)]
    found = inputs(tmp_path, rows)
    assert (found["Coma score while ventilated, mean"], found["Coma score while not ventilated, mean"]) == (3, 13)


def test_the_lookback_gives_one_more_input_and_enters_no_other(tmp_path):
    rows = [reading(-30, "creatinine", 1), reading(-5, "creatinine", 2), reading(5, "creatinine", 3)]
    found = inputs(tmp_path, rows, lookback=48)
    assert (found["Creatinine, last value before the stay"], found["Creatinine, lowest"]) == (2, 3)


@pytest.mark.parametrize("race", [False, True])
def test_race_is_an_input_only_on_request(tmp_path, race):
    facts = {"sex": "F", "lvef": 35, "smoker": "never", "Ethnic group": "A"}
    source = {"covariates": ["lvef", "smoker", "Ethnic group"], "events": [event(3, "heparin"), event(50, "heparin")]}
    found = inputs(tmp_path, race=race, **source, **facts)
    assert (found["Sex, female"], found["lvef"], found["smoker, never"], found["heparin, times recorded"]) == (
        1,
        35,
        1,
        1,
    )
    assert ("Ethnic group, A" in found) == race


def test_every_derived_input_refers_to_known_concepts():
    known = {*Dictionary.load().concepts, "age", "ventilated"}
    for name, made in DEFINITIONS["concepts"]:
        parts = [made[way] for way in ("pool", "add", "subtract", "divide") if way in made] or [[made["of"]]]
        assert set(parts[0]) <= known
        known.add(name)
    assert {*DEFINITIONS["amounts"], *DEFINITIONS["ventilation"]} <= known
    for rule in (rule for score in DEFINITIONS["scores"].values() for part in score["parts"] for rule in part):
        assert rule["concept"] in known
        assert (len(rule["points"]), rule["edges"]) == (len(rule["edges"]) + 1, sorted(rule["edges"]))


@settings(max_examples=40)
@given(hospitals())
def test_a_stays_inputs_depend_on_neither_late_rows_nor_other_stays(hospital):
    ratio = {"concepts": [["ratio", {"label": "a / b", "divide": ["a", "b"], "hours": 24}]]}
    concepts, triplets = [*EDGES, "ratio"], [[event, "a"] for event in EVENTS]
    labels, events = {name: [name, None] for name in concepts}, [[event, "other"] for event in EVENTS]
    plan = InputPlan(48, True, DEFINITIONS | ratio, concepts, [], [], [], [], events, {}, triplets, labels)
    timelines = timelines_of(hospital, lookback=DAY)
    whole = plan.matrix(timelines, Bins(EDGES), Reach())
    assert whole.shape[1] == len(plan.columns)

    readings, happenings = timelines.readings, timelines.events
    changed = replace(readings, value=np.where(readings.flags & LATE, 99, readings.value))
    tampered = replace(timelines, readings=changed, events=happenings.take(happenings.flags & LATE == 0))
    np.testing.assert_array_equal([plan.matrix(one, Bins(EDGES), Reach())[0] for one in tampered.slices(1)], whole)
