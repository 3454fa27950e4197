"""Where to cut a number in two."""

import math
from itertools import pairwise

import numpy as np
from scipy.special import xlogy


def _entropy(cases: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Of the outcome within a group, times the group's size."""
    return np.asarray(xlogy(rows, rows) - xlogy(cases, cases) - xlogy(rows - cases, rows - cases))


def best_gap(values: np.ndarray, outcome: np.ndarray) -> tuple[float, float] | None:
    """The two neighbouring values between which a cut gains the most information; None if all are equal."""
    known = ~np.isnan(values)
    distinct, place = np.unique(values[known], return_inverse=True)
    if len(distinct) < 2:
        return None
    rows, cases = np.bincount(place).cumsum(), np.bincount(place, outcome[known]).cumsum()
    left = _entropy(cases[:-1], rows[:-1]) + _entropy(cases[-1] - cases[:-1], rows[-1] - rows[:-1])
    best = int(left.argmin())
    return float(distinct[best]), float(distinct[best + 1])


def roundest(low: float, high: float) -> float:
    """The number from `low` up to, but not at, `high` that is easiest to remember: 50 before 45 before 47."""
    if not low < high:
        return low
    widest = math.floor(math.log10(max(abs(low), abs(high)))) + 1
    for power in range(widest, max(widest - 17, -300), -1):
        for step in (10.0**power, 10.0**power / 2):
            middle = round((low / 2 + high / 2) / step)
            for multiple in (middle, middle - 1, middle + 1):
                if low <= (cut := round(multiple * step, 1 - power) + 0.0) < high:
                    return cut
    return low


def information_cut(values: np.ndarray, outcome: np.ndarray) -> list[float]:
    """The paper's cut: halfway across the gap of greatest information gain."""
    if (gap := best_gap(values, outcome)) is None:
        return []
    middle = float(f"{gap[0] / 2 + gap[1] / 2:.12g}")
    return [middle if gap[0] <= middle < gap[1] else gap[0]]


def rounded_cuts(values: np.ndarray, outcome: np.ndarray, most: int) -> list[float]:
    """Round thresholds across the whole range, and one at the greatest information gain."""
    if (gap := best_gap(values, outcome)) is None:
        return []
    known = np.sort(values[~np.isnan(values)])
    distinct = np.unique(known)
    if len(distinct) <= most + 1:
        return [roundest(low, high) for low, high in pairwise(distinct.tolist())]
    # Denser towards both ends, where most clinical thresholds lie.
    shares = (1 - np.cos(np.pi * np.linspace(0.05, 0.95, most))) / 2
    edges = known[(shares * (len(known) - 1)).astype(int)].tolist()
    # The best cut is uncertain by some rows, which leaves room to round it.
    below, slack = int(np.searchsorted(known, gap[1])), len(known) // 200
    near_best = float(known[max(below - 1 - slack, 0)]), float(known[min(below + slack, len(known) - 1)])
    cuts = sorted({roundest(low, high) for low, high in [near_best, *pairwise(edges)]})
    parts = {int(np.searchsorted(known, cut, "right")): cut for cut in cuts}  # One cut for each way to part the rows.
    return [cut for rows, cut in parts.items() if rows < len(known)]
