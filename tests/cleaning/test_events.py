"""Doses and ends of events, and which rows are true repeats."""

import pytest

from support.cleaning import Cleaned, row
from support.wards import at
from tercet.cleaning.reasons import REPEAT, STOPPED_FIRST, UNUSABLE_END
from tercet.sources.codes import STOPS_INFUSION


def given(hours=1, name="furosemide", kind="administration", **more):
    return row(hours, name, kind=kind, **more)


def test_doses_come_out_in_one_unit_for_each_drug():
    events = [
        given(1, amount="0.04", amount_unit="g"),
        given(2, "norepinephrine", rate="8", rate_unit="mcg/min", weight="80", end_time=at(5)),
    ]
    found = Cleaned(events=events).rows("events", "amount", "amount_unit", "rate", "rate_unit", "end_time")
    assert found == [(pytest.approx(40), "mg", None, None, None), (None, None, pytest.approx(0.1), "mcg/kg/min", 5)]


def test_a_dose_follows_the_decimal_mark_of_its_table():
    events = [given(1, amount="2,5", amount_unit="mg"), given(2, amount="1.000", amount_unit="mg")]
    assert Cleaned(events=events, feed={"decimal": ","}).rows("events", "amount") == [2.5, 1000]


MG = {"amount_unit": "mg"}


@pytest.mark.parametrize(
    ("events", "amounts"),
    [
        ([given(amount=20, **MG), given(amount=40, **MG)], [20, 40]),
        ([given(amount=20, **MG), given(amount=20, **MG)], [20]),
        ([given(amount=20, **MG), given(amount=0.02, amount_unit="g")], [20]),
        ([given(amount=20, code="a", **MG), given(amount=20, code="b", **MG)], [20, 20]),
        ([given(kind="order", amount=20, code="a", **MG), given(kind="order", amount=20, code="b", **MG)], [20]),
        ([given(amount=1, amount_unit="scoop"), given(amount=2, amount_unit="scoop")], [None, None]),
        ([given(), given(amount=20, **MG)], [20]),
        ([given(), given(amount=20, available_time=at(9), **MG)], [20, None]),
    ],
    ids=[
        "two amounts",
        "a copy",
        "a copy in another unit",
        "two lines",
        "one order twice",
        "unknown units",
        "no dose beside a dose",
        "the dose is known later",
    ],
)
def test_only_a_true_repeat_of_an_event_is_dropped(events, amounts):
    for order in (events, events[::-1]):
        cleaned = Cleaned(events=order)
        assert cleaned.rows("events", "amount") == amounts
        assert cleaned.counts("drugs")[REPEAT] == 2 - len(amounts)


def test_equal_amounts_from_two_items_both_count_and_equal_levels_do_not():
    readings = [row(1, name, 100) for name in ("left tube", "right tube", "right tube", "glucose a", "glucose b")]
    concepts = {
        "urine_output": {"aliases": ["left tube", "right tube"]},
        "glucose": {"aliases": ["glucose a", "glucose b"]},
    }
    assert Cleaned(readings, concepts=concepts).rows("measurements", "concept") == ["glucose", *["urine_output"] * 2]


def test_an_order_stopped_before_it_started_is_left_out_and_a_dose_only_loses_its_end():
    cleaned = Cleaned(events=[given(5, kind="order", end_time=at(3)), given(6, end_time=at(3)), given(7, end_time="?")])
    assert cleaned.rows("events", "time", "end_time") == [(6, None), (7, None)]
    assert cleaned.counts("drugs")[STOPPED_FIRST] == 1
    assert [found.rows for found in cleaned.result.account.findings if found.finding == UNUSABLE_END] == [2]


def test_a_rate_lasts_until_a_later_one_is_known_and_no_longer_than_the_limit():
    """So whether it runs at any time depends only on the rows that were known by then."""
    drip = {"name": "norepinephrine", "rate": 0.1, "rate_unit": "mcg/kg/min"}
    events = [given(1, **drip), given(2, **drip, available_time=at(4)), given(3, **drip), given(20, **drip)]
    events += [given(21, "norepinephrine", skip=STOPS_INFUSION), given(30, **drip, end_time=at(40))]
    events += [given(4, "propofol", rate=20, rate_unit="mcg/kg/min"), given(5, **drip, patient=1)]
    found = Cleaned(events=events).rows("events", "time", "end_time")
    assert found == [(1, 3), (2, 3), (3, 7), (20, 21), (30, 40), (4, 8), (5, 9)]


def test_unrecognised_drugs_are_listed():
    cleaned = Cleaned(
        events=[given(1), given(2, "Zorbik"), given(3, "zorbik", "order"), given(4, "x-ray", "procedure")]
    )
    assert cleaned.rows("unmapped", "kind", "label", "rows") == [("drug", "zorbik", 2)]
