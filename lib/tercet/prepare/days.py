"""The calendar day around a time. Where a source declares its zone, a day may have 23 or 25 hours."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

HOUR = 3600
DAY = 24 * HOUR


def _midnight(seconds: np.ndarray, zone: str | None, days_on: int) -> np.ndarray:
    if zone is None:
        return (seconds // DAY + days_on) * DAY
    clock = pc.local_timestamp(pa.array(seconds, pa.timestamp("s", zone))).cast(pa.int64()).to_numpy()
    midnight = pa.array((clock // DAY + days_on) * DAY, pa.timestamp("s"))
    instant = pc.assume_timezone(midnight, zone, ambiguous="earliest", nonexistent="latest")
    return np.asarray(instant.cast(pa.int64()).to_numpy())


def day_start(seconds: np.ndarray, zone: str | None) -> np.ndarray:
    return _midnight(seconds, zone, 0)


def day_end(seconds: np.ndarray, zone: str | None) -> np.ndarray:
    """The day's last second, at which whatever has only a date counts."""
    return _midnight(seconds, zone, 1) - 1
