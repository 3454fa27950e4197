"""The paper's Table 1: each variable among training and test patients, with the p value of the difference."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from tercet.patterns.links import chi_square
from tercet.patterns.variables import YES, as_flags, is_number

_MOST_LEVELS = 12
PARTS = ("train", "test")


def _anova(first: np.ndarray, second: np.ndarray) -> float | None:
    within, spare = sum(len(part) * part.var() for part in (first, second) if len(part)), len(first) + len(second) - 2
    if not (len(first) and len(second) and spare > 0 and within > 0):
        return None
    between = (first.mean() - second.mean()) ** 2 * len(first) * len(second) / (spare + 2)
    return float(fdtrc(1, spare, between * spare / within))


def _of_number(values: np.ndarray, is_training: np.ndarray) -> dict[str, Any]:
    parts = [values[side & ~np.isnan(values)] for side in (is_training, ~is_training)]
    row: dict[str, Any] = {"level": None, "p": _anova(*parts)}
    for name, part in zip(PARTS, parts, strict=True):
        row[f"{name}_known"] = len(part)
        if len(part) > 1:
            row |= {f"{name}_mean": float(part.mean()), f"{name}_sd": float(part.std(ddof=1))}
    return row


def _of_level(level: str, has: np.ndarray, known: np.ndarray, is_training: np.ndarray) -> dict[str, Any]:
    row: dict[str, Any] = {"level": level}
    for name, side in zip(PARTS, (is_training, ~is_training), strict=True):
        row |= {f"{name}_known": int((known & side).sum()), f"{name}_count": int((has & side).sum())}
    testable = row["train_known"] and row["test_known"] and 0 < has.sum() < known.sum()
    p = chi_square(row["train_count"], has.sum(), row["train_known"], int(known.sum()))[1]
    return row | {"p": float(p) if testable else None}


def drift_of(column: pd.Series, is_training: np.ndarray) -> Iterator[dict[str, Any]]:
    """One row for a number (by analysis of variance) or a yes/no, and one for each category (by chi-square)."""
    known = column.notna().to_numpy()
    if (flags := as_flags(column)) is not None:
        yield _of_level(YES, flags == 1, known, is_training)
    elif is_number(column):
        yield _of_number(column.to_numpy(), is_training)
    else:
        for level in column.value_counts().index[:_MOST_LEVELS]:
            yield _of_level(level, (column == level).to_numpy(), known, is_training)
