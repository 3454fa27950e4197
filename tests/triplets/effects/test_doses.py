import numpy as np
import pytest

from support.treated import HOUR, timelines_of
from tercet.triplets.effects.doses import RUNS_ON, changes_of


def changes(*rows, kind="administration"):
    """Rows of (hour, end, amount, rate) become (hour, sign, change of rate), without those that only run on."""
    hour, end, amount, rate = np.array(rows, float).T
    events = {"patient": 0, "name": "drug", "hour": hour, "end": end, "amount": amount, "rate": rate, "kind": kind}
    found = changes_of(timelines_of({"patient": [0], "name": "lab", "hour": 0, "value": 1.0}, events))
    listed = zip(found.time / HOUR, found.sign, found.step, strict=True)
    return sorted((hour, sign, None if np.isnan(step) else step) for hour, sign, step in listed if sign != RUNS_ON)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        pytest.param(
            [(0, 1, 5, 2), (1, 2, 5, 2), (2, 3, 9, 5), (3, 4, 2, 1), (9, 10, 2, 1)],
            [(0, 1, 2), (2, 1, 3), (3, -1, -4), (4, -1, -1), (9, 1, 1), (10, -1, -1)],
            id="titrated, stopped and begun again",
        ),
        pytest.param(
            [(0, None, None, 2), (1, None, 7, None), (2, None, None, 2.04), (3, None, None, 0), (4, None, None, 2)],
            [(0, 1, 2), (3, -1, -2), (4, 1, 2)],
            id="charted rates and amounts, with no ends",
        ),
        pytest.param(
            [(hour, None, None, None) for hour in (0, 1, 3, 4, 12)],
            [(0, 1, None), (12, 1, None)],
            id="charted with no dose",
        ),
        pytest.param(
            [(0, 8, None, 2), (3, None, 50, None)],
            [(0, 1, 2), (3, 1, None), (8, -1, -2)],
            id="a push during an infusion",
        ),
        pytest.param([(0, None, 5, None), (2, None, 5, None)], [(0, 1, None), (2, 1, None)], id="two pushes"),
    ],
)
def test_only_changes_of_treatment_count(rows, expected):
    assert changes(*rows) == expected


def test_an_order_starts_each_time_and_never_stops():
    assert changes((0, 30, 5, 2), (1, 30, 5, 2), kind="prescription") == [(0, 1, None), (1, 1, None)]
