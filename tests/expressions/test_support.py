"""What a source cannot give, and what is then said in place of a score."""

import math
from dataclasses import replace

import pytest

from support.records import DAY, HOUR, Event, Reading, Record, Stay, vocabulary
from tercet.expressions.check import check
from tercet.expressions.support import Support
from tercet.expressions.vocabulary import DataNames

STAY = Stay("1", "p", 0, 9 * DAY)
HIGH = {"lactate": 5, "sodium": 150, "glucose": 200}
POINTS = {f"{name}_": f"bands({name}, > {high}: 1, else: 0)" for name, high in HIGH.items()}
SCORE = {"value": f"total({', '.join(POINTS)})", "components": list(POINTS)}


def source(*concepts, **derived):
    return replace(vocabulary(**derived), data=DataNames(concepts, ["heparin (given)"], is_whole=True))


@pytest.mark.parametrize(
    ("text", "lacking"),
    [
        ("lactate > 2 or sodium > 150", set()),
        ("lactate > 2 and sodium > 150", {"sodium"}),
        ("lactate / max(sodium, 1h) > 2 or glucose < 50", {"sodium", "glucose"}),
        ("not sodium > 150 and count(sodium) == 0 and missing(sodium) and coalesce(sodium, 140) > 130", set()),
        ("bands(sodium, < 130: 1, else: 0) == 0", {"sodium"}),
        ("cases(sodium > 150: 1, else: 0) == 0", set()),
        ("given(anticoagulant, 1h) and count(insulin, 1h) >= 1", {"insulin"}),
        ('diagnosed("icd9:428")', {"diagnosis codes"}),
    ],
)
def test_what_a_condition_can_never_hold_without(text, lacking):
    names = source("lactate")
    assert Support(names).for_truth(check(text, names).node) == lacking


@pytest.mark.parametrize(
    ("concepts", "needs", "expected"),
    [(["lactate"], None, math.nan), (["lactate"], 1, 0), (["lactate", "sodium"], None, 0)],
)
def test_a_score_is_missing_where_the_source_has_too_few_components(concepts, needs, expected):
    names = source(*concepts, **POINTS, mine=SCORE | {"needs": needs})
    record = Record([STAY], [Reading("p", "lactate", HOUR, 1)])
    score, measured = record.values(["mine", "mine_measured"], [(STAY, DAY)], names)
    assert (score[0], measured[0]) == pytest.approx((expected, 1), nan_ok=True)


def test_orders_and_administrations_are_told_apart():
    events = [Event("p", "heparin", HOUR, end=DAY, kind="prescription"), Event("p", "heparin (given)", 5 * HOUR)]
    texts = [f"{function}(heparin, 2h)" for function in ("given", "ordered", "administered")]
    found = Record([STAY], events=events).values(texts, [(STAY, hours * HOUR) for hours in (2, 4, 6)])
    assert [values.tolist() for values in found] == [[1, 1, 1], [1, 0, 0], [0, 0, 1]]


def test_a_covariate_that_the_source_lacks_is_missing():
    texts = ["covariate(lvef)", 'covariate(smoker) == "never"', "missing(covariate(height))"]
    assert [values[0] for values in Record([STAY]).values(texts, [(STAY, DAY)])] == [35, 1, 1]
