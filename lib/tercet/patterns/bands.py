"""A pattern as a table of points: each variable's ranges, with a point for every condition that a range meets."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pandas as pd

from tercet.patterns.pattern import Condition, Pattern, number_text
from tercet.patterns.variables import as_variables


@dataclass(frozen=True)
class Band:
    values: str
    points: int
    is_range: bool = False


def _points(conditions: list[Condition], values: list[float] | list[str]) -> list[int]:
    frame = as_variables(pd.DataFrame({conditions[0].variable: values}))
    return list(np.sum([condition.met(frame) for condition in conditions], axis=0).tolist())


def _range(first: int, last: int, cuts: list[str]) -> str:
    """Even places are the gaps around the cuts, and odd ones the cuts themselves."""
    if first == last and first % 2:
        return cuts[first // 2]
    low = f"{'≥' if first % 2 else '>'} {cuts[(first - 1) // 2]}" if first else ""
    high = f"{'≤' if last % 2 else '<'} {cuts[last // 2]}" if last < 2 * len(cuts) else ""
    return " and ".join(filter(None, (low, high))) or "any value"


def _ranges(conditions: list[Condition]) -> list[Band]:
    cuts = sorted({float(condition.value) for condition in conditions})
    edges = [cuts[0] - abs(cuts[0]) - 2, *cuts, cuts[-1] + abs(cuts[-1]) + 2]
    trials = np.interp(np.arange(1, 2 * len(cuts) + 2) / 2, np.arange(len(edges)), edges).tolist()
    bands = []
    for points, run in groupby(enumerate(_points(conditions, trials)), key=lambda pair: pair[1]):
        places = [place for place, _ in run]
        bands.append(Band(_range(places[0], places[-1], list(map(number_text, cuts))), points, is_range=True))
    return bands


def _levels(conditions: list[Condition]) -> list[Band]:
    named = [
        condition.value if isinstance(condition.value, str) else number_text(condition.value)
        for condition in conditions
    ]
    levels = list(dict.fromkeys(named))
    levels.append("any other")
    return list(map(Band, levels, _points(conditions, levels)))


def bands_of(pattern: Pattern) -> dict[str, list[Band]]:
    """By variable, numbers in rising order. The points of a row's bands add up to the conditions that it meets."""
    by_variable: dict[str, list[Condition]] = {}
    for condition in pattern.conditions:
        by_variable.setdefault(condition.variable, []).append(condition)
    return {
        variable: _levels(own) if all(condition.operator in ("=", "!=") for condition in own) else _ranges(own)
        for variable, own in by_variable.items()
    }
