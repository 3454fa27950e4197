"""What is done moment by moment: arithmetic, comparisons and choices. NaN is missing; a condition is 1 or 0."""

from collections.abc import Callable
from functools import reduce

import numpy as np

ROUNDING = 1e-12
"""Values this close, as a share of their size, are equal: 1.2 - 0.9 is not quite 0.3 in binary."""


def holds(condition: np.ndarray) -> np.ndarray:
    """Missing meets no condition."""
    return (condition != 0) & ~np.isnan(condition)


def is_missing(values: np.ndarray) -> np.ndarray:
    return np.equal(values, np.array(None)) if values.dtype == object else np.isnan(values)


def _equal(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    if left.dtype == object:
        fold = np.frompyfunc(lambda text: text and text.casefold(), 1, 1)
        return np.equal(fold(left), fold(right)) & ~is_missing(left)
    return np.abs(left - right) <= ROUNDING * np.maximum(np.abs(left), np.abs(right))


def _known_count(*values: np.ndarray) -> np.ndarray:
    return np.sum([~is_missing(value) for value in values], axis=0)


def _cases(*operands: np.ndarray) -> np.ndarray:
    """Pairs of a condition and a value, and then the value for when none holds."""
    return np.select([holds(condition) for condition in operands[:-1:2]], list(operands[1::2]), operands[-1])


OPERATIONS: dict[str, Callable[..., np.ndarray]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": lambda base, power: np.where(np.isnan(base + power), np.nan, base**power),
    "==": _equal,
    "!=": lambda left, right: ~(_equal(left, right) | is_missing(left) | is_missing(right)),
    "<": lambda left, right: (left < right) & ~_equal(left, right),
    ">": lambda left, right: (left > right) & ~_equal(left, right),
    "<=": lambda left, right: (left <= right) | _equal(left, right),
    ">=": lambda left, right: (left >= right) | _equal(left, right),
    "spelled": lambda text, level: np.where(is_missing(text), np.nan, np.equal(text, level)),
    "and": lambda *conditions: reduce(np.logical_and, map(holds, conditions)),
    "or": lambda *conditions: reduce(np.logical_or, map(holds, conditions)),
    "not": lambda condition: ~holds(condition),
    "met": lambda *conditions: np.sum([holds(condition) for condition in conditions], axis=0),
    "cases": _cases,
    "missing": is_missing,
    "measured": _known_count,
    "coalesce": lambda *values: reduce(lambda first, second: np.where(np.isnan(first), second, first), values),
    "greatest": lambda *values: reduce(np.fmax, values),
    "least": lambda *values: reduce(np.fmin, values),
    "total": lambda *values: np.where(_known_count(*values) > 0, np.nansum(values, axis=0), np.nan),
    "abs": np.abs,
    "sqrt": np.sqrt,
    "log": np.log,
    "exp": np.exp,
    "floor": lambda value: np.floor(value + ROUNDING * np.abs(value)),
    "round": lambda value, digits=0: np.floor((value + ROUNDING * np.abs(value)) * 10**digits + 0.5) / 10**digits,
}


def apply(operation: str, operands: list[np.ndarray]) -> np.ndarray:
    """What has no answer, such as a division by 0, is missing."""
    with np.errstate(all="ignore"):
        result = np.asarray(OPERATIONS[operation](*operands), np.float64)
    return np.where(np.isinf(result), np.nan, result)
