"""Alert rules, and the expression trees that they become.

A rule tests *measures*: numbers of an incident such as its highest heart rate, or its rise in weight. They are
stored with the incident, so that other thresholds can be tried. A measure that is missing passes no test.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from tercet.expressions.evaluate import Values, on_columns
from tercet.expressions.tree import Apply, Constant, Node, Supplied

NORMAL, CONTACT, EMERGENCY = 1, 4, 8
"""Levels run from normal to emergency. From `CONTACT` up, an incident is an alert."""
Comparison = Literal["above", "at_least", "below", "at_most"]
# 72.1 - 70.1 is not quite 2 in binary, and converted units are rounded; a value this near a threshold is on it.
_ON_THRESHOLD = 1e-7
_SIGNS = {
    "above": (">", _ON_THRESHOLD),
    "at_least": (">=", -_ON_THRESHOLD),
    "below": ("<", -_ON_THRESHOLD),
    "at_most": ("<=", _ON_THRESHOLD),
}
WHOLE_STAY = 1 << 31
"""As a number of periods."""


@dataclass(frozen=True)
class Measure:
    variable: str
    """A concept; or for `holds`, the text of an expression."""
    kind: Literal["highest", "lowest", "rise", "fall", "holds"]
    periods: int = 0
    """How far back a rise or a fall looks."""

    @property
    def name(self) -> str:
        return f"{self.kind} {self.variable}" + (f" within {self.periods}" if self.periods else "")


@dataclass(frozen=True)
class Check:
    """One measure against one threshold."""

    measure: Measure
    comparison: Comparison
    value: float
    """The threshold as the file gives it, in `unit`."""
    unit: str = ""
    factor: float = 1.0
    offset: float = 0.0
    patient_limit: str | None = None
    """The name of a limit that replaces the threshold for a patient who has one."""
    key: str | None = None
    """Where the threshold stands in the file; None where there is none to edit."""
    words: str = ""

    @property
    def threshold(self) -> float:
        """In the concept's unit."""
        return self.value * self.factor + self.offset


@dataclass(frozen=True)
class AnyOf:
    count: int
    of: "tuple[Condition, ...]"


@dataclass(frozen=True)
class Fired:
    """An earlier rule, by its position."""

    rule: int


Condition = Check | AnyOf | Fired


@dataclass(frozen=True)
class Rule:
    name: str
    level: int
    when: Condition


def limit_measure(name: str) -> str:
    """The measure that holds a patient's own limit."""
    return f"limit {name}"


def checks_in(condition: Condition) -> Iterator[Check]:
    if isinstance(condition, Check):
        yield condition
    elif isinstance(condition, AnyOf):
        for part in condition.of:
            yield from checks_in(part)


def _tree(condition: Condition, earlier_rules: Sequence[Node]) -> Node:
    if isinstance(condition, Fired):
        return earlier_rules[condition.rule]
    if isinstance(condition, AnyOf):
        met = Apply("met", tuple(_tree(part, earlier_rules) for part in condition.of))
        return Apply(">=", (met, Constant(float(condition.count))))
    threshold: Node = Constant(float(condition.threshold))
    if condition.patient_limit:
        threshold = Apply("coalesce", (Supplied(limit_measure(condition.patient_limit)), threshold))
    sign, slack = _SIGNS[condition.comparison]
    return Apply(sign, (Supplied(condition.measure.name), Apply("+", (threshold, Constant(slack)))))


def _changed(condition: Condition, values: Mapping[str, float]) -> Condition:
    if isinstance(condition, AnyOf):
        return replace(condition, of=tuple(_changed(part, values) for part in condition.of))
    if isinstance(condition, Check) and condition.key and condition.key in values:
        return replace(condition, value=float(values[condition.key]))
    return condition


@dataclass(frozen=True)
class RuleSet:
    name: str
    rules: tuple[Rule, ...]
    carry_periods: int = 0
    """For how many periods a variable's last value stands in for a missing one."""
    illustrative: bool = False

    @classmethod
    def of_column(cls, column: str, *, levels: bool) -> "RuleSet":
        """Alerts that another system has raised: 1 or 0, or a level."""
        held = Measure(column, "highest")
        if not levels:
            return cls("Existing alerts", (Rule("Existing alert", CONTACT, Check(held, "at_least", 1)),))
        rules = (
            Rule(f"Existing level {n}", n, AnyOf(2, (Check(held, "at_least", n), Check(held, "at_most", n))))
            for n in range(NORMAL + 1, EMERGENCY + 1)
        )
        return cls("Existing alerts", tuple(rules))

    @property
    def checks(self) -> list[Check]:
        return [check for rule in self.rules for check in checks_in(rule.when)]

    @property
    def measures(self) -> list[Measure]:
        return list(dict.fromkeys(check.measure for check in self.checks))

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(measure.variable for measure in self.measures if measure.kind != "holds"))

    @property
    def expressions(self) -> dict[str, str]:
        """The conditions that are written as expressions, each with the name of a rule that has it."""
        checks = ((check.measure, rule.name) for rule in self.rules for check in checks_in(rule.when))
        return {measure.variable: name for measure, name in checks if measure.kind == "holds"}

    @property
    def limits(self) -> dict[str, Check]:
        """Each patient limit, with a check that uses it."""
        return {check.patient_limit: check for check in self.checks if check.patient_limit}

    @property
    def measure_names(self) -> list[str]:
        """All that the trees must be supplied with."""
        return [measure.name for measure in self.measures] + [limit_measure(name) for name in self.limits]

    def with_thresholds(self, values: Mapping[str, float]) -> "RuleSet":
        """With other thresholds, by `Check.key`, in the units that the file uses."""
        return replace(self, rules=tuple(replace(rule, when=_changed(rule.when, values)) for rule in self.rules))

    @cached_property
    def conditions(self) -> list[Node]:
        """Whether each rule fires."""
        trees: list[Node] = []
        for rule in self.rules:
            trees.append(_tree(rule.when, trees))
        return trees

    @cached_property
    def level(self) -> Node:
        """The highest among the rules that fire."""
        pairs = zip(self.conditions, self.rules, strict=True)
        levels = (Apply("*", (fires, Constant(float(rule.level)))) for fires, rule in pairs)
        return Apply("greatest", (Constant(float(NORMAL)), *levels))

    @staticmethod
    def on(measures: Mapping[str, np.ndarray]) -> Values:
        return on_columns(measures, len(next(iter(measures.values()))))

    def apply(self, measures: Mapping[str, np.ndarray]) -> tuple[np.ndarray, list[np.ndarray]]:
        """The level, and whether each rule fires."""
        values = self.on(measures)
        return values.of(self.level).astype(np.int8), [values.holds(fires) for fires in self.conditions]
