"""What expressions mean, and what is said of those that have a fault."""

import math

import pytest

from support.records import DAY, HOUR, VOCABULARY, Event, Reading, Record, Stay, stamp, vocabulary
from tercet.errors import InputError
from tercet.expressions.check import check
from tercet.expressions.vocabulary import built_in_definitions

EARLIER, STAY = Stay("0", "p", -30 * DAY, -20 * DAY, admission="A"), Stay("1", "p", 0, 9 * DAY, admission="B", age=70)
VALUES = {"weight": 95, "creatinine": 1.2, "temperature": 38.5, "heart_rate": 100, "platelets": 60}
RECORD = Record(
    [EARLIER, STAY],
    [
        *(Reading("p", name, 5 * HOUR, value) for name, value in VALUES.items()),
        Reading("p", "creatinine", -HOUR, 0.9),
        *(Reading("p", "a", HOUR, value) for value in (1, 3)),
    ],
    [Event("p", "furosemide (given)", HOUR, amount=40), Event("p", "CT scan", 2 * HOUR, kind="procedure")],
    [
        {"patient_id": "p", "admission_id": "A", "system": "icd10", "code": "I50.9"},
        {"patient_id": "p", "admission_id": "B", "system": "icd10", "code": "J45", "time": stamp(HOUR)},
    ],
)
NAMES = vocabulary(rise="creatinine - min(creatinine, 48h)", old="age > 65")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a", 2),
        ("first(a) + count(a) + max(a)", 7),
        ("2 + 3 * 4 ^ 2 / -8", -4),
        ("min(creatinine)", 1.2),
        ("min(creatinine, 2d)", 0.9),
        ("rise >= 0.3", 1),
        ("rise >= 26.5 µmol/L and not rise > 0.3", 1),
        ("weight > 200 lb", 1),
        ("weight > 220lb", 0),
        ("100.4 °F < temperature <= 38.5", 1),
        ("heart_rate > 90 /min AND platelets < 100 K/uL", 1),
        ("max(temperature) - min(temperature) < 1.8 °F", 1),
        ("hours_in_stay", 6),
        ("hours_since(a) >= 300min and hours_in_stay < 1d and age >= 18 years", 1),
        ("lactate", math.nan),
        ("count(lactate, 24h)", 0),
        ("lactate > 2 or lactate <= 2 or lactate != 2 or lactate in [2]", 0),
        ("missing(lactate) and measured(lactate, a, weight) == 2", 1),
        ("a / 0", math.nan),
        ("2 of [heart_rate > 90, lactate > 2, old]", 1),
        ("3 of (heart_rate > 90, lactate > 2, old)", 0),
        ("bands(platelets, < 20: 4, < 50: 3, < 100: 2, else: 0)", 2),
        ("bands(lactate, < 2: 0, else: 1)", math.nan),
        ("cases(lactate > 2: 9, old: 5, else: 0)", 5),
        ("total(lactate, a) + greatest(lactate, a, 1) + coalesce(lactate, 10) + round(2.5)", 17),
        ("sex == 'Female' and ward in [SICU, micu] and smoker != 'current' and lvef < 40", 1),
        ("given(furosemide, 6h) and given(loop_diuretic) and given(lasix, 5h)", 1),
        ("given(furosemide, 4h) or given(heparin)", 0),
        ("dose(furosemide, 24h) >= 0.04 g and dose(heparin) == 0", 1),
        ("hours_since(furosemide) + count(admission, all)", 7),
        ('diagnosed("icd10:I50")', 1),
        ('diagnosed("icd10:J45")', 0),
        ("ago(creatinine, 30min) + ago(last(creatinine, 1d), 2h)", 2.1),
    ],
)
def test_value(text, expected):
    assert RECORD.values([text], [(STAY, 6 * HOUR)], NAMES)[0][0] == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("text", "said", "marked"),
    [
        ("max(lactat, 24h) > 2", "Did you mean 'lactate'", "lactat"),
        ("avg(lactate, 24h)", "Did you mean 'mean'", "avg(lactate, 24h)"),
        ("weight > 200 mL", "not a unit of Weight", "200 mL"),
        ("count(a) > 2 kg", "no known unit", "2 kg"),
        ("max(lactate, -24h)", "can only look back", "-24h"),
        ("max(lactate, next 24h)", "can only look back", "next 24h"),
        ("max(lactate, 24)", "such as 30min, 24h", "24"),
        ("max(a, b)", "greatest", "b"),
        ("max(age, 24h)", "has no readings", "age"),
        ("length_of_stay > 3d", "task.hindsight", "length_of_stay"),
        ("furosemide", "given\\(furosemide", "furosemide"),
        ("given(furosemid, 24h)", "Did you mean 'furosemide'", "furosemid"),
        ("rate(vasopressor) > 0", "no one unit", "vasopressor"),
        ("sex == 'F'", "female, male", "'F'"),
        ("age > 18 and lactate", "Compare it", "lactate"),
        ("age > 18 && old", "`and`", "&"),
        ("heart rate > 90", "underscores", "rate"),
        ("creatinine > 1,5", "decimals with a point", ","),
        ('diagnosed("I50")', "icd10:I50", '"I50"'),
        ("__import__('os').system('ls')", "no meaning", "."),
    ],
)
def test_a_fault_is_pointed_at(text, said, marked):
    with pytest.raises(InputError, match=said) as caught:
        check(text, NAMES, "features.mine")
    message, line, marks = str(caught.value).split("\n")
    assert message.startswith("In `features.mine`: ")
    assert "".join(letter for letter, mark in zip(line, marks, strict=False) if mark == "^") == marked


def test_circles_and_deep_nesting_are_refused():
    with pytest.raises(InputError, match="p -> q -> p"):
        check("p", vocabulary(p="q + 1", q="p + 1"))
    with pytest.raises(InputError, match="nested deeper"):
        check("abs(" * 500 + "a" + ")" * 500, VOCABULARY)


def test_a_study_may_widen_a_concept_under_its_own_name():
    assert RECORD.values(["a"], [(STAY, DAY)], vocabulary(a="a * 10"))[0][0] == 20


@pytest.mark.parametrize("name", built_in_definitions())
def test_a_built_in_value_is_sound(name):
    assert check(name, VOCABULARY).kind != "text"
    assert set(built_in_definitions()[name].components) <= set(built_in_definitions())
