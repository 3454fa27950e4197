"""Alert rules, and the one compiler that turns them into NumPy results or Spark expressions.

A rule tests *measures*: numbers of an incident such as its highest heart rate, or its rise in weight.
A measure that is missing passes no test.
"""

import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Literal, Protocol

import numpy as np

NORMAL, CONTACT, EMERGENCY = 1, 4, 8
"""Levels run from normal to emergency. From `CONTACT` up, an incident is an alert."""
Comparison = Literal["above", "at_least", "below", "at_most"]
# 72.1 - 70.1 is not quite 2 in binary, and converted units are rounded; a value this near a threshold is on it.
_ON_THRESHOLD = 1e-7
_COMPARE = {
    "above": (operator.gt, _ON_THRESHOLD),
    "at_least": (operator.ge, -_ON_THRESHOLD),
    "below": (operator.lt, -_ON_THRESHOLD),
    "at_most": (operator.le, _ON_THRESHOLD),
}


@dataclass(frozen=True)
class Measure:
    variable: str
    kind: Literal["highest", "lowest", "rise", "fall"]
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


class Engine(Protocol):
    """What NumPy and Spark spell differently. Their operators do the rest."""

    def measure(self, name: str) -> Any:
        """A number for each incident."""

    def or_else(self, values: Any, default: float) -> Any:
        """The values, with the default where one is missing."""

    def flag(self, holds: Any) -> Any:
        """1 where a comparison holds, and 0 where it fails or a side is missing."""

    def greatest(self, values: Sequence[Any], floor: int) -> Any: ...


@dataclass(frozen=True)
class ArrayEngine:
    """Measures as arrays, with NaN for missing."""

    measures: Mapping[str, np.ndarray]

    def measure(self, name: str) -> np.ndarray:
        return self.measures[name]

    def or_else(self, values: np.ndarray, default: float) -> np.ndarray:
        return np.where(np.isnan(values), default, values)

    def flag(self, holds: np.ndarray) -> np.ndarray:
        return holds.astype(np.int16)

    def greatest(self, values: Sequence[np.ndarray], floor: int) -> np.ndarray:
        return np.maximum(reduce(np.maximum, values), floor)


def limit_measure(name: str) -> str:
    """The measure that holds a patient's own limit."""
    return f"limit {name}"


def checks_in(condition: Condition) -> Iterator[Check]:
    if isinstance(condition, Check):
        yield condition
    elif isinstance(condition, AnyOf):
        for part in condition.of:
            yield from checks_in(part)


def _compile(condition: Condition, engine: Engine, fired: Sequence[Any]) -> Any:
    if isinstance(condition, Fired):
        return fired[condition.rule]
    if isinstance(condition, AnyOf):
        met = reduce(operator.add, (_compile(part, engine, fired) for part in condition.of))
        return engine.flag(met >= condition.count)
    threshold = condition.threshold
    if condition.patient_limit:
        threshold = engine.or_else(engine.measure(limit_measure(condition.patient_limit)), threshold)
    compare, slack = _COMPARE[condition.comparison]
    return engine.flag(compare(engine.measure(condition.measure.name), threshold + slack))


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
        return list(dict.fromkeys(measure.variable for measure in self.measures))

    @property
    def limits(self) -> dict[str, Check]:
        """Each patient limit, with a check that uses it."""
        return {check.patient_limit: check for check in self.checks if check.patient_limit}

    @property
    def measure_names(self) -> list[str]:
        """All that an engine is asked for."""
        return [measure.name for measure in self.measures] + [limit_measure(name) for name in self.limits]

    def with_thresholds(self, values: Mapping[str, float]) -> "RuleSet":
        """With other thresholds, by `Check.key`, in the units that the file uses."""
        return replace(self, rules=tuple(replace(rule, when=_changed(rule.when, values)) for rule in self.rules))

    def compile(self, engine: Engine) -> tuple[Any, list[Any]]:
        """The level, which is the highest of the rules that fire, and 1 or 0 for each rule."""
        fired: list[Any] = []
        for rule in self.rules:
            fired.append(_compile(rule.when, engine, fired))
        return engine.greatest([flag * rule.level for flag, rule in zip(fired, self.rules, strict=True)], NORMAL), fired

    def apply(self, measures: Mapping[str, np.ndarray]) -> tuple[np.ndarray, list[np.ndarray]]:
        """`compile` on arrays."""
        return self.compile(ArrayEngine(measures))
