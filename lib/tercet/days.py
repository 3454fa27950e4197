"""The calendar day around a time. Where a source declares its zone, a day may have 23 or 25 hours."""

from zoneinfo import ZoneInfo

import numpy as np

from tercet.tabular.times import DAY, utc_offsets

HOUR = 3600


def _midnight(seconds: np.ndarray, zone: str | None, days_on: int) -> np.ndarray:
    if zone is None:
        return (seconds // DAY + days_on) * DAY
    nearby = np.unique(np.unique(seconds // DAY)[:, None] + np.arange(-2, 3))
    midnights = nearby * DAY - utc_offsets(nearby * DAY, ZoneInfo(zone))
    return midnights[np.searchsorted(midnights, seconds, "right") - 1 + days_on]


def day_start(seconds: np.ndarray, zone: str | None) -> np.ndarray:
    return _midnight(seconds, zone, 0)


def day_end(seconds: np.ndarray, zone: str | None) -> np.ndarray:
    """The day's last second, at which whatever has only a date counts."""
    return _midnight(seconds, zone, 1) - 1
