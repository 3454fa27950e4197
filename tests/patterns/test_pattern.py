import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tercet.errors import InputError
from tercet.patterns.pattern import Condition, Pattern, ratio_of
from tercet.patterns.variables import as_variables, category


def of_size(size, ratio):
    return Pattern(tuple(Condition(f"x{n}", ">", 0.0) for n in range(size)), ratio)


@pytest.mark.parametrize(
    ("size", "ratio", "needed"),
    [(11, 0.18, 2), (11, 0.27, 3), (11, 0.19, 3), (11, 0.28, 4), (10, 0.3, 3), (3, 0.67, 2), (3, 0.68, 3), (7, 1, 7)],
)
def test_matching_ratios(size, ratio, needed):
    assert of_size(size, ratio).needed == needed


def test_every_count_survives_being_written_as_a_whole_percent():
    for size in range(1, 51):
        conditions = of_size(size, 1).conditions
        assert [Pattern.at_least(n, conditions).needed for n in range(1, size + 1)] == list(range(1, size + 1))


def test_a_missing_value_meets_no_condition():
    rows = as_variables(pd.DataFrame({"age": [80, np.nan, 50], "ward": ["CCU ", None, "icu"]}))
    pattern = Pattern.at_least(2, ["age > 70", "age != 50", "ward = ccu", "ward != icu"])
    assert pattern.score(rows).tolist() == [1, 0, 0]
    assert pattern.matches(rows).tolist() == [True, False, False]


@pytest.mark.parametrize("column", [[1, 0, None], ["Yes", "no", None], [True, False, None], ["Y", "N", " "]])
@pytest.mark.parametrize("text", ["x = yes", "x = 1", "x != no"])
def test_yes_and_no_mean_the_same_however_they_are_stored(column, text):
    assert Condition.parse(text).met(as_variables(pd.DataFrame({"x": column}))).tolist() == [True, False, False]


def test_a_float32_value_stays_on_its_threshold():
    rows = as_variables(pd.DataFrame({"ph": np.float32([7.35, 7.34])}))
    assert Condition.parse("ph >= 7.35").met(rows).tolist() == [True, False]


@given(st.text(min_size=1), st.one_of(st.floats(-1e12, 1e12), st.text().map(category).filter(bool)))
def test_any_name_and_value_survive_being_written(name, value):
    condition = Condition(name, "=", value)
    assert Condition.parse(str(condition)) == condition


def test_conditions_are_read_as_people_type_them():
    assert Condition.parse(" LVEF (%)≤56.6") == Condition("LVEF (%)", "<=", 56.6)
    assert Condition.parse("urgent PCI == Yes") == Condition("urgent PCI", "=", "yes")


@pytest.mark.parametrize("text", ["age", "age >", "> 70", "age > 70 years", "age > 7,5", "age => 70", "1 < age < 5"])
def test_a_malformed_condition_is_refused(text):
    with pytest.raises(InputError):
        Condition.parse(text)


def test_ratios_are_read_in_three_forms_and_an_ambiguous_one_is_refused():
    assert [ratio_of(text, 11) for text in ("27%", "27 %", 0.27, "3 of 11")] == [0.27] * 4
    for text in ("3", "1", "3 of 10", "many"):
        with pytest.raises(InputError):
            ratio_of(text, 11)
