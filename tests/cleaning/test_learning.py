"""Names and missing units are decided by training patients' rows alone."""

from dataclasses import replace

import numpy as np
import pytest

from support.cleaning import PATIENTS, Cleaned, everyone, row
from tercet.cleaning.labels import Label
from tercet.cleaning.learned import learned_from, learned_table
from tercet.cleaning.reasons import UNIT_NEEDED


def test_a_name_is_mapped_by_its_specimen_code_and_unit_and_the_reason_is_kept():
    readings = [
        row(1, "POTASSIUM, SERUM", 4.1, unit="mmol/L"),
        row(2, "Glucose", 30, unit="mg/dL", specimen="Urine"),
        row(3, "lab 17", 1.1, unit="mg/dL", loinc="2160-0"),
        row(4, "Creatinine (umol/L)", 88.4),
        row(5, "PCT", 0.2, unit="%"),
        row(6, "PCT", 0.4, unit="ng/mL"),
    ]
    cleaned = Cleaned(readings)
    found = {
        time: (concept, value) for time, concept, value in cleaned.rows("measurements", "time", "concept", "value")
    }
    assert [found[hour] for hour in (1, 3, 4, 6)] == [
        ("potassium", 4.1),
        ("creatinine", 1.1),
        ("creatinine", pytest.approx(1, abs=0.01)),
        ("procalcitonin", 0.4),
    ]
    assert found[2][0] != "glucose" and found[5][0] != "procalcitonin"
    assert ("lab 17", "creatinine") in cleaned.rows("mapped_names", "name", "concept")
    assert all(cleaned.rows("mapped_names", "why"))


@pytest.mark.parametrize(("trained", "tested", "is_blood"), [(7.4, 5.5, True), (5.5, 7.4, False)])
def test_only_training_values_decide_a_name_and_the_decision_is_saved(trained, tested, is_blood):
    cleaned = Cleaned([*everyone("pH", trained), *(row(hour, "pH", tested, 99) for hour in range(100))])
    rules = cleaned.result.rules
    restored = replace(rules, learned=learned_from(learned_table(rules.learned)))
    assert restored.learned == Cleaned(everyone("pH", trained)).learned
    blood = rules.dictionary.by_name("pH")
    assert (restored.named(Label("labs", "measurements", name="pH")).concept == blood) == is_blood


def test_an_unmapped_name_is_listed_with_its_unit_and_its_training_values():
    values = np.geomspace(1, 1000, 10 * PATIENTS)
    readings = [row(n, "Zeta factor", value, n % PATIENTS, unit="U/L") for n, value in enumerate(values)]
    others = [row(1, "Zeta factor", 1e6, 99, unit="U/L"), *(row(hour, "Rare", 3) for hour in range(9))]
    listed = Cleaned([*readings, *others]).rows("unmapped", "label", "unit", "rows", "low", "median", "high")
    assert listed[0][:3] == ("Zeta factor", "U/L", 121)
    assert listed[0][3:] == pytest.approx(np.quantile(values, [0.1, 0.5, 0.9]), rel=0.1)
    assert listed[1] == ("Rare", None, 9, None, None, None)


@pytest.mark.parametrize(("name", "value", "expected"), [("creatinine", 88.4, 1.0), ("glucose", 6.0, 108)])
def test_values_that_fit_only_another_unit_are_converted_with_a_note(name, value, expected):
    cleaned = Cleaned([*everyone(name, value), row(1, name, value, 99)])
    assert cleaned.rows("measurements", "value") == pytest.approx([expected] * 13, rel=0.01)
    (note,) = cleaned.notes
    assert f"{name} as " in note and "(13 rows)" in note


def test_one_patients_high_values_are_illness_and_not_another_unit():
    assert Cleaned([row(hour, "bilirubin", 17) for hour in range(9)]).rows("measurements", "value") == [17] * 9


def test_values_that_fit_the_expected_unit_are_left_alone_whatever_test_patients_have():
    cleaned = Cleaned([*everyone("glucose", 110), *(row(hour, "glucose", 20, 99) for hour in range(50))])
    assert set(cleaned.rows("measurements", "value")) == {110, 20}


@pytest.mark.parametrize(
    "readings",
    [
        [row(hour, "creatinine", 88) for hour in range(PATIENTS)],
        [*everyone("bilirubin", 17), *everyone("bilirubin", 0.9, unit="mg/dL", time="2150-05-02 03:00")],
        everyone("glucose", 90_000, loinc="2345-7"),
    ],
    ids=["too few patients to choose a unit", "other rows state another unit", "no unit fits"],
)
def test_values_whose_unit_is_in_doubt_are_held_back(readings):
    cleaned = Cleaned(readings)
    assert cleaned.counts("labs")[UNIT_NEEDED] == PATIENTS
    assert any("Give the unit" in note for note in cleaned.notes)
