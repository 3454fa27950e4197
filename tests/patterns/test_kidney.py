import numpy as np
import pytest

from tercet.knowledge.concepts import Dictionary
from tercet.knowledge.events import EventNames
from tercet.patterns.kidney import KidneyRule

RULE = KidneyRule.load(EventNames.load())


def stage(baseline, peak, dialysis=False):
    return int(RULE.stage(np.array([baseline]), np.array([peak]), np.array([dialysis]))[0])


@pytest.mark.parametrize(
    ("baseline", "peak", "expected"),
    [
        *[(0.9, 1.2, 1), (0.9, 1.19, 0), (1.1, 1.4, 1), (1.0, 1.294, 0), (1.0, 1.295, 1), (2.0, 1.0, 0)],
        *[(0.4, 0.6, 1), (0.4, 0.59, 0), (0.3, 0.45, 1), (0.2, 0.3, 1)],
        *[(1.0, 2.0, 1), (1.0, 2.01, 2), (0.7, 2.1, 2), (1.1, 3.3, 2), (1.0, 3.01, 3)],
        *[(3.5, 4.0, 3), (3.6, 4.0, 1), (3.4, 3.99, 1), (3.6, 4.1, 3), (4.5, 4.7, 0)],
    ],
)
def test_each_boundary_in_mg_per_dl(baseline, peak, expected):
    assert stage(baseline, peak) == expected


@pytest.mark.parametrize(
    ("baseline", "peak", "expected"),
    [
        (80, 106.5, 1),
        (80, 106, 0),
        (40, 60, 1),
        (40, 59, 0),
        (100, 200, 1),
        (100, 201, 2),
        (70, 210, 2),
        (309.4, 353.6, 3),
    ],
)
def test_each_boundary_in_micromoles(baseline, peak, expected):
    values = Dictionary.load().convert("creatinine", None, "µmol/L", np.array([baseline, peak], float))
    assert stage(*values) == expected


def test_new_dialysis_is_stage_three_although_it_lowers_creatinine():
    assert stage(2.0, 1.5, dialysis=True) == 3
