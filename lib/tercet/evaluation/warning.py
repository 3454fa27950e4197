"""Predictions on a grid of times, as a ward would meet them: as alerts, and as events caught or missed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from tercet.arrays import run_heads, timed_key
from tercet.days import DAY, HOUR

QUIET_HOURS = 12
"""After an alert, its stay raises no other for about one shift."""


@dataclass(frozen=True)
class Grid:
    step: int
    gap: int = 0
    """Both in seconds, as the task has them."""


def raised(key: np.ndarray, quiet: int) -> np.ndarray:
    """Which of the flagged rows raise an alert. `key` is their `timed_key` of stay and time, rising."""
    following = np.searchsorted(key, key + max(quiet, 1)).tolist()
    alerts, row = [], 0
    while row < len(following):
        alerts.append(row)
        row = following[row]
    return np.array(alerts, np.int64)


def warning_rows(
    stay: np.ndarray, time: np.ndarray, outcome: np.ndarray, risk: np.ndarray, cuts: np.ndarray, grid: Grid
) -> Iterator[dict[str, Any]]:
    """The rows of `early_warning`. An event is a stay's run of rows with outcome 1; an alert on any of them catches it.

    Its warning time runs to the last of those rows, and through the task's gap, so it errs short by up to one step.
    """
    order = np.argsort(key := timed_key(stay, time), kind="stable")
    key, time, case, risk = key[order], time[order], outcome[order] == 1, risk[order]
    begins = case & (run_heads(stay[order]) | run_heads(case))
    event = np.cumsum(begins) - 1
    last = np.full(begins.sum(), time.min(initial=0))
    np.maximum.at(last, event[case], time[case])
    for cut in cuts:
        flagged = np.flatnonzero(risk >= cut)
        alerts = flagged[raised(key[flagged], QUIET_HOURS * HOUR)]
        true = alerts[case[alerts]]
        caught, first = np.unique(event[true], return_index=True)
        warning = last[caught] - time[true[first]] + grid.gap
        yield {
            "threshold": cut,
            "events": len(last),
            "caught": len(caught),
            "warning_hours": np.median(warning) / HOUR if len(caught) else None,
            "alerts": len(alerts),
            "false_alerts": len(alerts) - len(true),
            "patient_days": len(key) * grid.step / DAY,
        }
