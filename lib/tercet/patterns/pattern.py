"""A pattern: conditions, and the share of them that a patient must meet."""

import json
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tercet.errors import InputError
from tercet.expressions import tree
from tercet.expressions.evaluate import on_columns
from tercet.patterns.variables import NO, YES, as_flags, category, column_of, is_number
from tercet.study.patterns import MOST_CONDITIONS
from tercet.study.section import nearest

OPERATORS = ("<=", ">=", "!=", "<", ">", "=")
_SYMBOLS = {"<=": "≤", ">=": "≥", "!=": "≠"}
_SPELLINGS = {"==": "=", **{symbol: plain for plain, symbol in _SYMBOLS.items()}}
_FLAGS: dict[float | str, int] = {YES: 1, NO: 0, 1.0: 1, 0.0: 0, "1": 1, "0": 0}
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_PLAIN = r'[^<>=≤≥≠!"\s](?:[^<>=≤≥≠!"\n]*[^<>=≤≥≠!"\s])?'
_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")
_PARTS = re.compile(rf"({_QUOTED}|{_PLAIN})\s*(?:(<=|>=|!=|==|[<>=≤≥≠])\s*({_QUOTED}|{_PLAIN})?)?")


def _quoted(text: str) -> str:
    plain = re.fullmatch(_PLAIN, text) and not _NUMBER.fullmatch(text)
    return text if plain else json.dumps(text, ensure_ascii=False)


def _unquoted(text: str) -> str:
    return str(json.loads(text)) if text.startswith('"') else text


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0")


def parts_of(text: str) -> tuple[str, str | None, float | str | None]:
    """The variable, operator and value in a condition, of which the last one or two may be left off."""
    try:
        if not (match := _PARTS.fullmatch(text.strip())):
            raise ValueError(text)
        name, sign, value = match.groups()
        if value is not None:
            value = float(value) if _NUMBER.fullmatch(value) else category(_unquoted(value))
        return _unquoted(name), _SPELLINGS.get(sign, sign), value
    except ValueError:
        raise InputError(f"'{text}' is not a condition. Write one like 'age > 70' or 'diabetes = yes'.") from None


@dataclass(frozen=True)
class Condition:
    """A variable, an operator and a value. A missing value meets no condition, not even `!=`."""

    variable: str
    operator: str
    value: float | str

    def __post_init__(self) -> None:
        if self.operator not in OPERATORS:
            raise InputError(f"'{self.operator}' is not an operator. Choose from: {', '.join(OPERATORS)}.")
        if isinstance(self.value, str) and self.operator not in ("=", "!="):
            raise InputError(f"In '{self}', {self.operator} needs a plain number such as 1.5, with no unit.")
        if not isinstance(self.value, str) and not math.isfinite(self.value):
            raise InputError(f"The threshold for '{self.variable}' must be a finite number.")

    @classmethod
    def parse(cls, text: "str | Condition") -> "Condition":
        if isinstance(text, Condition):
            return text
        variable, sign, value = parts_of(text)
        if sign is None or value is None:
            raise InputError(f"'{text}' is not a whole condition. Write one like 'age > 70' or 'diabetes = yes'.")
        return cls(variable, sign, value)

    def __str__(self) -> str:
        value = _quoted(self.value) if isinstance(self.value, str) else number_text(self.value)
        return f"{_quoted(self.variable)} {self.operator} {value}"

    @property
    def label(self) -> str:
        """The condition as a page shows it."""
        value = self.value if isinstance(self.value, str) else number_text(self.value)
        return f"{self.variable} {_SYMBOLS.get(self.operator, self.operator)} {value}"

    def _flags(self, column: pd.Series) -> np.ndarray | None:
        """`= yes` and `= 1` are one condition on a yes/no variable, however a file spells it."""
        return as_flags(column) if self.operator in ("=", "!=") and self.value in _FLAGS else None

    def _holds(self, values: np.ndarray, value: float | str) -> np.ndarray:
        """As an expression, with `value` in the form that the column holds."""
        operation = "==" if self.operator == "=" else self.operator
        node = tree.Apply(operation, (tree.Supplied(self.variable), tree.Constant(value)))
        return on_columns({self.variable: values}, len(values)).holds(node)

    def met(self, variables: pd.DataFrame) -> np.ndarray:
        """Whether each row meets the condition."""
        column = column_of(variables, self.variable)
        if column.isna().all():
            return np.zeros(len(column), bool)
        if (flags := self._flags(column)) is not None:
            return self._holds(flags, float(_FLAGS[self.value]))
        if is_number(column):
            if isinstance(self.value, str) and not _NUMBER.fullmatch(self.value):
                raise InputError(f"'{self}' compares with text, but {self.variable} holds numbers.")
            return self._holds(column.to_numpy(float), float(self.value))
        if self.operator not in ("=", "!="):
            raise InputError(f"'{self}' compares with a number, but {self.variable} holds categories. Use = or !=.")
        # Once for each category. A gap has the code -1, and so takes the last.
        levels = np.array([*column.cat.categories, None], object)
        return np.asarray(self._holds(levels, category(self.value) or "")[column.cat.codes.to_numpy()])

    def check(self, training: pd.DataFrame) -> None:
        """Refuse what the training rows show to be a slip, such as a misspelt category that nobody would meet."""
        self.met(training)
        column = training[self.variable]
        if is_number(column) or self._flags(column) is not None:
            return
        if category(self.value) not in column.cat.categories:
            hint = nearest(str(self.value), column.cat.categories[:20])
            raise InputError(f"No training row has {self.variable} = {category(self.value)}. {hint}")


@dataclass(frozen=True)
class Pattern:
    """A row's score is the share of the conditions that it meets. It is positive from `ratio` up."""

    conditions: tuple[Condition, ...]
    ratio: float

    def __post_init__(self) -> None:
        if not 1 <= len(self.conditions) <= MOST_CONDITIONS:
            raise InputError(f"A pattern needs from 1 to {MOST_CONDITIONS} conditions, not {len(self.conditions)}.")
        for place, condition in enumerate(self.conditions):
            if condition in self.conditions[:place]:
                raise InputError(f"The pattern would hold '{condition}' twice.")
        if not 0 < self.ratio <= 1:
            raise InputError(f"The matching ratio must be above 0% and at most 100%, not {self.ratio:.0%}.")

    @classmethod
    def at_least(cls, needed: int, conditions: Iterable[Condition | str]) -> "Pattern":
        """The pattern that is positive from `needed` conditions up, with its ratio in whole percent."""
        parsed = tuple(map(Condition.parse, conditions))
        return cls(parsed, 100 * needed // max(len(parsed), 1) / 100)

    @property
    def needed(self) -> int:
        """How many conditions a positive row meets. People write two of three as 67%, so that is 2."""
        size, percent = len(self.conditions), round(100 * self.ratio, 9)
        shares = {count: round(100 * count / size, 9) for count in range(1, size + 1)}
        return next(count for count, share in shares.items() if share >= percent or int(share + 0.5) == percent)

    @property
    def rule(self) -> str:
        return f"at least {self.needed} of {len(self.conditions)}"

    def met(self, variables: pd.DataFrame) -> np.ndarray:
        """Conditions by rows."""
        return np.array([condition.met(variables) for condition in self.conditions])

    def counts(self, variables: pd.DataFrame) -> np.ndarray:
        return np.asarray(self.met(variables).sum(axis=0))

    def score(self, variables: pd.DataFrame) -> np.ndarray:
        return self.counts(variables) / len(self.conditions)

    def matches(self, variables: pd.DataFrame) -> np.ndarray:
        return self.counts(variables) >= self.needed


def ratio_of(text: str | float, size: int) -> float:
    """A matching ratio written as `27%`, as `0.27`, or as a count such as `3 of 11`."""
    written = str(text).strip()
    if match := re.fullmatch(r"([0-9]{1,3}) *(?:of|/) *([0-9]{1,3})", written):
        if int(match[2]) != size:
            raise InputError(f"The matching ratio is '{written}', but the pattern has {size} conditions.")
        return 100 * int(match[1]) // max(size, 1) / 100
    if _NUMBER.fullmatch(number := written.removesuffix("%").strip()):
        if written.endswith("%"):
            return round(float(number) / 100, 12)
        if float(number) < 1:  # A bare 1 could mean one condition or all of them.
            return float(number)
    raise InputError(f"'{written}' is not a matching ratio. Write it like 27%, or like '1 of {size}'.")
