import pyarrow as pa
import pytest

from tercet.knowledge.doses import convert_doses
from tercet.knowledge.events import EventNames

NAMES = EventNames.load()


def dose(text, names=NAMES, **cells):
    rows = pa.table({"name": [text], **{column: [value] for column, value in cells.items()}})
    event = pa.array([names.name(text, "administration")], pa.string())
    return pa.table(convert_doses(rows, event, names)).to_pylist()[0]


@pytest.mark.parametrize(
    ("text", "cells", "rate", "unit"),
    [
        ("Norepinephrine", {"rate": 0.1, "rate_unit": "mcg/kg/min"}, 0.1, "mcg/kg/min"),
        ("Levophed-k", {"rate": "0.1", "rate_unit": "mcgkgmin"}, 0.1, "mcg/kg/min"),
        ("Norepinephrine (mcg/min)", {"rate": "8", "weight": 80}, 0.1, "mcg/kg/min"),
        ("Noradrenaline", {"rate": 0.48, "rate_unit": "mg/h", "weight": "80"}, 0.1, "mcg/kg/min"),
        ("Norepinephrine 4 mg/250 mL (ml/hr)", {"rate": 30, "weight": 80}, 0.1, "mcg/kg/min"),
        ("Norepinephrine 4 mg in D5W 250 mL", {"rate": "30 mL/hr", "weight": 80}, 0.1, "mcg/kg/min"),
        ("Epinephrine", {"amount": 0.1, "amount_unit": "µg/kg/min"}, 0.1, "mcg/kg/min"),
        ("Dopamine gtt at 5 mcg/kg/min", {}, 5, "mcg/kg/min"),
        ("Norepinephrine (ml/hr)", {"rate": 0}, 0, "mcg/kg/min"),
        ("Vasopressin", {"rate": 2.4, "rate_unit": "units/hour"}, 0.04, "units/min"),
        ("Heparin 25,000 units/250 mL at 18 units/kg/hr", {"weight": 50}, 900, "units/h"),
        ("Norepinephrine (mcg/min)", {"rate": 8}, None, None),
        ("Norepinephrine (mcg/min)", {"rate": 8, "weight": 0}, None, None),
        ("Norepinephrine (ml/hr)", {"rate": 8, "weight": 80}, None, None),
        ("Norepinephrine", {"rate": 8, "weight": 80}, None, None),
        ("Norepinephrine 0.05-0.5 mcg/kg/min", {}, None, None),
        ("Norepinephrine", {"rate": -1, "rate_unit": "mcg/kg/min"}, None, None),
    ],
)
def test_rates(text, cells, rate, unit):
    found = dose(text, **cells)
    assert (found["rate"], found["rate_unit"], found["amount"]) == (pytest.approx(rate), unit, None)


@pytest.mark.parametrize(
    ("text", "cells", "amount", "unit"),
    [
        ("Vancomycin", {"amount": "1,250", "amount_unit": "mg"}, 1250, "mg"),
        ("Vancomycin", {"amount": "1.5 Gram"}, 1500, "mg"),
        ("Vancomycin 1 g in NS 250 mL IV q12h", {}, 1000, "mg"),
        ("Vancomycin 1 g", {"amount": 750, "amount_unit": "mg"}, 750, "mg"),
        ("Gentamicin 5 mg/kg", {"weight": 60}, 300, "mg"),
        ("Fentanyl", {"amount": 0.05, "amount_unit": "mg"}, 50, "mcg"),
        ("KCl", {"amount": 20, "amount_unit": "mmol"}, 20, "mEq"),
        ("Zosyn 4.5 g", {}, 4500, "mg"),
        ("NS bolus 1 L", {}, 1000, "mL"),
        ("Acetaminophen 325 MG Oral Tablet", {"amount": 2, "amount_unit": "TAB"}, 650, "mg"),
        ("Ondansetron 4 mg/2 mL", {"amount": 4, "amount_unit": "mL"}, 8, "mg"),
        ("Acetaminophen 325 MG Oral Tablet", {}, None, None),
        ("Ondansetron 4 mg/2 mL", {}, None, None),
        ("Norepinephrine 8 mg in 250 mL", {}, None, None),
        ("Heparin 25,000 units in 250 mL", {}, None, None),
        ("Fentanyl 1000 mcg", {"rate": 50, "rate_unit": "mcg/h"}, None, None),
        ("Acetaminophen 650 mg q6h, max 4 g/day", {}, 650, "mg"),
        ("Morphine up to 10 mg", {}, None, None),
        ("Morphine 2-4 mg", {}, None, None),
        ("Morphine 2 mg", {"amount": "2-4", "amount_unit": "mg"}, None, None),
        ("Morphine 2,5 mg", {}, None, None),
        ("Morphine", {"amount": "650 3"}, None, None),
        ("Percocet", {"amount": 5, "amount_unit": "mg"}, None, None),
        ("Heparin", {"amount": 1, "amount_unit": "dose"}, None, None),
    ],
)
def test_amounts(text, cells, amount, unit):
    found = dose(text, **cells)
    assert (found["amount"], found["amount_unit"]) == (pytest.approx(amount), unit)


def test_a_class_has_the_units_that_its_drugs_share():
    assert NAMES.dose_units("levophed") == ("mg", "mcg/kg/min")
    assert NAMES.dose_units("insulin") == ("units", "units/h")
    assert NAMES.dose_units("loop_diuretic") == ("mg", "mg/h")
    assert NAMES.dose_units("fluid_bolus") == ("mL", "mL/h")
    assert NAMES.dose_units("vasopressor") == NAMES.dose_units("dialysis") == (None, None)


def test_a_study_chooses_a_unit():
    names = EventNames.load({"rate_units": {"mcg/min": ["Norepinephrine"]}})
    assert dose("Norepinephrine (mcg/min)", names, rate=8)["rate"] == pytest.approx(8)


def test_no_rows():
    empty = pa.array([], pa.string())
    assert pa.table(convert_doses(pa.table({"name": empty}), empty, NAMES)).num_rows == 0
