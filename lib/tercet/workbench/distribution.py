"""A concept's training values, as bars to draw and as the share that falls into each bin."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tercet.report.masking import SMALL

_MOST_BARS = 50
_TAIL = 0.005
"""The share at either end that may be left off the chart, so that a few outliers do not squeeze the rest."""


@dataclass(frozen=True)
class Distribution:
    """The values that occur, rising, with the number of readings at each."""

    values: np.ndarray
    counts: np.ndarray

    def shares(self, edges: Sequence[float], top_included: bool = False) -> list[float]:
        """A value on an edge is in the upper bin, except on the top of a normal range."""
        cuts = np.searchsorted(self.values, edges)
        if top_included:
            cuts[-1] = np.searchsorted(self.values, edges[-1], "right")
        below = np.concatenate([[0], self.counts.cumsum()])
        return list((np.diff([0, *below[cuts], below[-1]]) / below[-1]).tolist())

    def histogram(self) -> dict[str, Any]:
        """Bars as (from, to, readings), and how many readings lie beyond them. No bar is one extreme reading."""
        running = self.counts.cumsum()
        left_off = min(max(_TAIL * running[-1], SMALL), running[-1] // 4)
        first, last = np.searchsorted(running, left_off, "right"), np.searchsorted(running, running[-1] - left_off)
        values, counts = self.values[first : last + 1], self.counts[first : last + 1]
        width = _bar_width(values)
        places = np.floor(np.round(values / width, 6))
        bars = [
            (round(place * width, 10), round((place + 1) * width, 10), int(counts[places == place].sum()))
            for place in np.unique(places).tolist()
        ]
        return {"bars": bars, "below": int(self.counts[:first].sum()), "above": int(self.counts[last + 1 :].sum())}


def _bar_width(values: np.ndarray) -> float:
    """A round width, and no finer than the values are recorded, or the bars would alternate with gaps."""
    if len(values) == 1:
        return 1.0
    least = max((values[-1] - values[0]) / _MOST_BARS, np.round(np.diff(values).min(), 10))
    power = 10 ** np.floor(np.log10(least))
    return float(power * next(factor for factor in (1, 2, 5, 10) if factor >= round(least / power, 6)))
