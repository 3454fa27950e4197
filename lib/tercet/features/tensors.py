"""Hourly tensors: five statistics for each stay, concept and hour before the cutoff."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from tercet.arrays import decode, ranges, recode, run_bounds
from tercet.days import HOUR
from tercet.timelines.excerpts import LATE, Timelines

STATISTICS = ("mean", "min", "max", "std", "skew")


@dataclass(frozen=True)
class Cells:
    """The slots that hold a value, with the five statistics of each."""

    shape: tuple[int, int, int]
    """Stays, concepts and hours."""
    position: np.ndarray
    """In the flattened `shape`."""
    statistics: np.ndarray

    def dense(self) -> np.ndarray:
        tensor = np.full((*self.shape, len(STATISTICS)), np.nan, np.float32)
        tensor.reshape(-1, len(STATISTICS))[self.position] = self.statistics
        return tensor

    def long(self, stays: pa.Table, concepts: Sequence[str]) -> pa.Table:
        """The rows of `tensor_cells`."""
        stay, concept, hour = np.unravel_index(self.position, self.shape)
        ids = {name: decode(stay, stays[name].combine_chunks()) for name in ("stay_id", "patient_id")}
        statistics = dict(zip(STATISTICS, self.statistics.T, strict=True))
        return pa.table({**ids, "concept": decode(concept, concepts), "hour": hour, **statistics})


def slot_statistics(value: np.ndarray, first: np.ndarray, count: np.ndarray) -> np.ndarray:
    """For runs of values. Most hours hold one value, so only the others are computed."""
    statistics = np.zeros((len(first), len(STATISTICS)), np.float32)
    statistics[:, :3] = value[first, None]
    several = np.flatnonzero(count > 1)
    count = count[several]
    value = value[ranges(first[several], count)]
    first = np.cumsum(count) - count
    low, high = np.minimum.reduceat(value, first), np.maximum.reduceat(value, first)
    mean = np.where(low == high, low, np.add.reduceat(value, first) / count)
    deviation = value - np.repeat(mean, count)
    squares = deviation * deviation
    variance, third = (np.add.reduceat(power, first) / count for power in (squares, squares * deviation))
    cubed_sd = variance * np.sqrt(variance)
    # Two values are symmetric; computing their skew would leave rounding noise for a scaler to blow up.
    skew = np.divide(third, cubed_sd, out=np.zeros(len(count)), where=(cubed_sd > 0) & (count > 2)).round(9)
    statistics[several] = np.column_stack([mean, low, high, np.sqrt(variance), skew])
    return statistics


def hourly_cells(timelines: Timelines, concepts: Sequence[str]) -> Cells:
    readings = timelines.readings
    hours = timelines.cutoff // HOUR
    concept = recode(timelines.concepts, concepts)[readings.concept]
    rows = np.flatnonzero((readings.flags & LATE == 0) & (readings.time >= 0) & (concept >= 0))
    position = (readings.stay[rows].astype(np.int64) * len(concepts) + concept[rows]) * hours + readings.time[
        rows
    ] // HOUR
    first, count = run_bounds(position)
    statistics = slot_statistics(readings.value[rows], first, count)
    return Cells((len(timelines), len(concepts), hours), position[first], statistics)


def hourly_tensor(timelines: Timelines, concepts: Sequence[str]) -> np.ndarray:
    """Shape (stays, concepts, hours, 5), float32, with NaN where there is no value."""
    return hourly_cells(timelines, concepts).dense()
