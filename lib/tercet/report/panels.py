"""Small plots by the dozen, laid out here: Vega takes 50 ms for each, and a model may have a hundred."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

_LEFT, _RIGHT, _TOP, _BOTTOM = 34, 196, 8, 92
"""The plot's place in the template's drawing."""


@dataclass(frozen=True)
class Panel:
    """One curve, with at least two values of x."""

    title: str
    axis: str
    x: Sequence[float]
    y: Sequence[float]


def ticks(low: float, high: float, most: int = 5) -> list[float]:
    """Round values from low to high."""
    if not high > low:
        return [low]
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(factor * power for factor in (1, 2, 2.5, 5, 10) if factor * power * most >= high - low)
    return [number * step for number in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _axis(low: float, high: float, start: int, end: int) -> list[tuple[float, str]]:
    return [
        (round(float(np.interp(value, (low, high), (start, end))), 1), f"{value:,.8g}".replace("-", "−"))
        for value in ticks(low, high)
    ]


def lay_out(panels: Sequence[Panel]) -> list[dict[str, Any]]:
    """Positions for the template. Each plot has its own x scale, and all share one y scale that includes 0."""
    heights = [0.0, *(value for panel in panels for value in panel.y)]
    low, high = min(heights), max(heights)
    drawn = []
    for panel in panels:
        across = min(panel.x), max(panel.x)
        xs, ys = np.interp(panel.x, across, (_LEFT, _RIGHT)), np.interp(panel.y, (low, high), (_BOTTOM, _TOP))
        yes_or_no = list(panel.x) == [0, 1]
        drawn.append(
            {
                "title": panel.title,
                "axis": panel.axis,
                "points": " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True)),
                "x_ticks": [(_LEFT, "0"), (_RIGHT, "1")] if yes_or_no else _axis(*across, _LEFT, _RIGHT),
                "y_ticks": _axis(low, high, _BOTTOM, _TOP),
            }
        )
    return drawn
