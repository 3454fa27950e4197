"""Sums that come out the same, bit for bit, however patients are shared among tasks.

Every term is first rounded to a multiple of a power of two. Products and sums of such numbers are exact in floating
point, so their order leaves no trace.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
from numba import njit

STEPS = 256.0
"""To a unit, for normal scores, covariates and residuals. Their sums of products stay exact up to 10^11."""
FINE_STEPS = 65536.0
"""To a unit, for coefficients."""


@njit(cache=True)
def snap(value: float) -> float:
    return np.rint(value * STEPS) / STEPS


@njit(cache=True)
def snap_to(value: float, steps: float) -> float:
    return np.rint(value * steps) / steps


@njit(cache=True)
def mean_of(values: np.ndarray, first: int, stop: int) -> float:
    total = 0.0
    for at in range(first, stop):
        total += values[at]
    return total / (stop - first)


def snapped(values: np.ndarray, steps: float = STEPS) -> np.ndarray:
    scaled = np.multiply(values, steps, order="C")
    np.rint(scaled, out=scaled)
    scaled *= 1 / steps
    return scaled


class Totals:
    """Named arrays for each concept, which start at zero and are added to."""

    def __init__(self) -> None:
        self.concepts: dict[str, dict[str, np.ndarray]] = {}

    def of(self, concept: str, shapes: Mapping[str, Sequence[int]]) -> dict[str, np.ndarray]:
        """The concept's arrays, with these among them."""
        arrays = self.concepts.setdefault(concept, {})
        for name, shape in shapes.items():
            if name not in arrays:
                arrays[name] = np.zeros(shape)
        return arrays

    def tables(self) -> Iterator[tuple[str, pa.Table]]:
        """Each concept with its arrays, as they travel between tasks."""
        for concept, arrays in self.concepts.items():
            columns = {
                "concept": [concept] * len(arrays),
                "name": list(arrays),
                "shape": [list(array.shape) for array in arrays.values()],
                "values": pa.array([array.ravel() for array in arrays.values()], pa.large_list(pa.float64())),
            }
            yield concept, pa.table(columns)

    def add(self, table: pa.Table) -> None:
        for row, values in zip(table.drop_columns("values").to_pylist(), table["values"], strict=True):
            total = self.of(row["concept"], {row["name"]: row["shape"]})[row["name"]]
            total += values.values.to_numpy().reshape(total.shape)
