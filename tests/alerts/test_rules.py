import numpy as np
import pytest
import yaml

from support.monitoring import DAY, HOUR, built, reading, recipe, records, rules_of
from tercet.alerts import apply_rules
from tercet.alerts.rule_file import parse_rules, read_document, rule_location
from tercet.alerts.rules import RuleSet
from tercet.errors import InputError
from tercet.knowledge.concepts import Dictionary


def shipped(name, period):
    return parse_rules(read_document(rule_location(name)), Dictionary.load(), period)


def alerts(rules, *readings, **more):
    return built(recipe(rules, **more), records(readings))["rule_alert"]


@pytest.mark.parametrize(
    ("comparison", "expected"),
    [("above", [0, 0, 1]), ("at_least", [0, 1, 1]), ("below", [1, 0, 0]), ("at_most", [1, 1, 0])],
)
def test_a_value_on_a_threshold_in_another_unit_is_on_it(comparison, expected):
    rules = rules_of({"variable": "Temp", comparison: "100.4 °F"})
    assert alerts(rules, *(reading("temperature", v, day) for day, v in enumerate([37.9, 38, 38.1], 1))) == expected


def test_a_rise_is_from_the_lowest_in_its_window_and_survives_binary_fractions():
    rules = rules_of({"variable": "weight", "rise_within": "3 days", "at_least": "2 kg"})
    weights = {1: 62.1, 3: 63, 4: 64.1, 5: 64.9, 9: 80, 10: 70}
    assert 64.1 - 62.1 < 2
    assert alerts(rules, *(reading("weight", kg, day) for day, kg in weights.items())) == [0, 0, 1, 0, 0, 0]


def test_a_change_in_fahrenheit_takes_no_offset():
    assert rules_of({"variable": "temperature", "fall_within": "1 day", "above": "1.8 F"}).checks[0].threshold == 1


def test_a_later_normal_reading_does_not_hide_the_periods_worst():
    rules = rules_of({"symptom": "fainted"}, {"variable": "systolic_bp", "below": "90 mmHg"})
    day = [reading("fainted", 1, 1, 7), reading("fainted", 0, 1)]
    day += [reading("systolic_bp", 80, 1, 7), reading("systolic_bp", 120, 1)]
    assert built(recipe(rules), records(day))["rules"] == ["R1; R2"]


@pytest.mark.parametrize(("carry", "expected"), [(False, [1, 0, 0]), ("2 days", [1, 1, 0]), (True, [1, 1, 1])])
def test_values_are_carried_forward_only_as_far_as_the_file_says(carry, expected):
    rules = rules_of({"variable": "heart_rate", "above": 100}, carry_forward=carry)
    rows = [reading("heart_rate", 120, 1), reading("weight", 70, 3), reading("weight", 70, 4)]
    assert alerts(rules, *rows, layout={"vitals": ["weight"]}) == expected


def random_measures(rules, count=400):
    random, measures = np.random.default_rng(0), {}
    for name in rules.measure_names:
        near = [c.threshold for c in rules.checks if c.measure.name == name or name == f"limit {c.patient_limit}"]
        values = random.choice(near, count) + random.choice([-9, -1, 0, 0, 1], count)
        measures[name] = np.where(random.random(count) < 0.3, np.nan, values)
    return measures


def test_sirs_is_two_of_its_four_criteria():
    rules = shipped("sirs", HOUR)
    m = random_measures(rules)
    met = sum(
        criterion.astype(int)
        for criterion in (
            (m["highest temperature"] > 38) | (m["lowest temperature"] < 36),
            m["highest heart_rate"] > 90,
            (m["highest respiratory_rate"] > 20) | (m["lowest paco2"] < 32),
            (m["highest white_cells"] > 12) | (m["lowest white_cells"] < 4),
        )
    )
    assert len(set(met)) >= 4
    np.testing.assert_array_equal(rules.apply(m)[0], np.array([1, 2, 4, 5, 6])[met])


def test_spark_expressions_agree_with_arrays_and_take_names_as_text(spark):
    hostile = rules_of({"variable": "heart_rate", "above": 100, "patient_limit": "a`b'); --"})
    for rules in (shipped("heart_failure", DAY), hostile, RuleSet.of_column("x.y", levels=True)):
        measures = random_measures(rules)
        # Half of the gaps are absent from the map, and half are NaN.
        maps = [
            {name: float(own[row]) for name, own in measures.items() if row % 2 or not np.isnan(own[row])}
            for row in range(400)
        ]
        frame = spark.createDataFrame(list(enumerate(maps)), "row int, measures map<string,double>")
        found = sorted(apply_rules(frame, rules).select("row", "rule_level", "rules").collect())
        level, fired = rules.apply(measures)
        assert len(set(level)) > 1
        assert [row.rule_level for row in found] == list(level)
        names = ["; ".join(r.name for r, f in zip(rules.rules, fired, strict=True) if f[row]) for row in range(400)]
        assert [row.rules for row in found] == names


@pytest.mark.parametrize(
    ("when", "message"),
    [
        ("{variable: wieght, above: 90 kg}", r"rule 1 \('R1'\): unknown variable 'wieght'. Did you mean 'weight'\?"),
        ("{variable: weight, above: 90 mmHg}", "'mmHg' is not a unit of Weight. Use kg or lb"),
        ("{variable: weight, above: 200}", "needs a unit"),
        ("{variable: temperature, above: 100.4 °C}", "outside what Temperature can be"),
        ("{variable: weight, above: '1,5 kg'}", "not a number with a unit"),
        ("{variable: weight, above: \"__import__('os')\"}", "not a number with a unit"),
        ("{variable: fainted, above: 0 kg}", "It has none"),
        ("{variable: weight, above: 90 kg, below: 50 kg}", "exactly one of above"),
        ("{variable: weight, abov: 90 kg}", "unknown key 'abov'. Did you mean 'above'"),
        ("{variable: weight, rise_within: 36 hours, above: 1 kg}", "whole number of periods"),
        ("{variable: weight, rise_within: 3, above: 1 kg}", "not a length of time"),
        ("{variable: weight, rise_within: 1 day, below: -1 kg}", "is negative"),
        ("{symptom: weight}", "not a yes or no"),
        ("{any: 3, of: [{symptom: tired}]}", "from 1 to 1"),
        ("{any: 2}", "with `of"),
        ("{rule: R1}", "no rule above this one"),
        ("[weight > 90]", "expected settings"),
    ],
)
def test_a_faulty_rule_gets_one_clear_message(when, message):
    with pytest.raises(InputError, match=message):
        rules_of(yaml.safe_load(when))


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ("{format_version: 2, rules: []}", "format version 2"),
        ("[]", "no rule file"),
        ("{rules: [{name: a, level: 9, when: {symptom: tired}}]}", "from 1 to 8"),
        ("{rules: [{name: a, level: 3, when: {symptom: tired}}]}", "no rule can raise an alert"),
        ("{rules: [&a {name: a, level: 4, when: {symptom: tired}}, *a]}", "same name"),
    ],
)
def test_a_faulty_file_gets_one_clear_message(document, message):
    with pytest.raises(InputError, match=message):
        parse_rules(yaml.safe_load(document), Dictionary.load(), DAY)


def test_references_that_double_at_each_step_are_refused():
    with pytest.raises(InputError, match="limit of 1,000 conditions"):
        rules_of({"symptom": "tired"}, *({"all": [{"rule": f"R{n}"}] * 2} for n in range(1, 40)))
