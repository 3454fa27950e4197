"""Chi-square tests that link conditions to the target and to each other."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc

SIGNIFICANT = 0.05


def chi_square(both: ArrayLike, first: ArrayLike, second: ArrayLike, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Statistic and p of 2 x 2 tables given by one cell and the margins.

    Yates's correction is applied: it is what reproduces the p values of the paper's Table 1.
    """
    both, first, second = (np.asarray(count, float) for count in (both, first, second))
    excess = np.maximum(np.abs(both * rows - first * second) - rows / 2, 0)
    spread = first * (rows - first) * second * (rows - second)
    statistic = rows * excess**2 / np.where(spread > 0, spread, np.inf)
    return statistic, chdtrc(1, statistic)


@dataclass(frozen=True)
class Link:
    """Between two conditions, by their places from 0, or between one and the target (`second` is None)."""

    first: int
    second: int | None
    chi_square: float
    p: float
    together: bool
    """They coincide more often than by chance, not less."""

    @property
    def significant(self) -> bool:
        return self.p < SIGNIFICANT


def links_of(met: np.ndarray, outcome: np.ndarray) -> list[Link]:
    """Every condition's link to the target, then every pair's. `met` is conditions by rows."""
    packed, target, rows = np.packbits(np.vstack([met, outcome.astype(bool)]), axis=1), len(met), len(outcome)
    sizes = np.bitwise_count(packed).sum(axis=1).tolist()
    found = []
    for first, second in [*((place, target) for place in range(target)), *combinations(range(target), 2)]:
        both = int(np.bitwise_count(packed[first] & packed[second]).sum())
        statistic, p = chi_square(both, sizes[first], sizes[second], rows)
        together = both * rows > sizes[first] * sizes[second]
        found.append(Link(first, None if second == target else second, float(statistic), float(p), together))
    return found
