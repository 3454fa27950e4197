"""Concepts that are worked out from others, and severity points, as `conf/derived.yaml` defines them."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from tercet import resources
from tercet.arrays import run_heads, sort_order, timed_key
from tercet.days import DAY, HOUR
from tercet.features.summaries import Series, Window, summarise
from tercet.knowledge.documents import read_yaml
from tercet.location import Location
from tercet.timelines.excerpts import Timelines

Definitions = Mapping[str, Any]
_ARITHMETIC = {"add": np.add, "subtract": np.subtract, "divide": np.divide}
NOTHING = Series(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))


def load_definitions() -> dict[str, Any]:
    """With the concepts as a list of pairs, since their order matters and a saved model sorts its keys."""
    definitions = read_yaml(Location.of(resources.conf("derived.yaml")))
    return {**definitions, "concepts": [list(pair) for pair in definitions["concepts"].items()]}


def pool(parts: Sequence[Series]) -> Series:
    """All readings as one series, in which the same value at the same time counts once."""
    key, time, value = (np.concatenate([getattr(part, name) for part in parts]) for name in ("key", "time", "value"))
    pooled = Series(key, time, value).where(sort_order(timed_key(key, time), value))
    return pooled.where(run_heads(pooled.key, pooled.time, pooled.value))


def latest(at: Series, of: Series, seconds: float) -> np.ndarray:
    """For each reading in `at`, the same stay's last value in `of` up to then; NaN if none is that recent."""
    if not len(of.key):
        return np.full(len(at.key), np.nan)
    row = np.searchsorted(timed_key(of.key, of.time), timed_key(at.key, at.time), "right") - 1
    found = (row >= 0) & (of.key[row] == at.key) & (at.time.astype(np.int64) - of.time[row] <= seconds)
    return np.where(found, of.value[row], np.nan)


def _derive(definition: Definitions, series: Mapping[str, Series], ventilation: Series) -> Series:
    if "pool" in definition:
        return pool([series.get(name, NOTHING) for name in definition["pool"]])
    if "of" in definition:
        whole = series.get(definition["of"], NOTHING)
        return whole.where((latest(whole, ventilation, definition["hours"] * HOUR) > 0) == definition["ventilated"])
    operation = next(name for name in _ARITHMETIC if name in definition)
    first, *others = (series.get(name, NOTHING) for name in definition[operation])
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        operands = (latest(first, other, definition["hours"] * HOUR) for other in others)
        value = reduce(_ARITHMETIC[operation], operands, first.value)
    return Series(first.key, first.time, value).where(np.isfinite(value))


def series_of(inputs: Timelines, definitions: Definitions) -> dict[str, Series]:
    """The readings of each concept, measured or derived, keyed by stay."""
    readings = inputs.readings
    order = np.argsort(readings.concept, kind="stable")
    bounds = np.searchsorted(readings.concept[order], np.arange(len(inputs.concepts) + 1))
    whole = Series(readings.stay, readings.time, readings.value).where(order)
    series = {name: whole.where(slice(bounds[code], bounds[code + 1])) for code, name in enumerate(inputs.concepts)}
    ventilation = pool([series.get(name, NOTHING) for name in definitions["ventilation"]])
    for name, definition in definitions["concepts"]:
        derived = _derive(definition, series, ventilation)
        series[name] = pool([series[name], derived]) if name in series else derived  # A source may record it too.
    return series


def severity(
    series: Mapping[str, Series], age: np.ndarray, definitions: Definitions, start: float, end: float
) -> dict[str, np.ndarray]:
    """Each score's points for each stay, from the readings between two times."""

    def taken(concept: str, *statistics: str) -> np.ndarray:
        return summarise(series.get(concept, NOTHING), len(age), [Window(start, end, statistics)])

    ventilated = np.hstack([taken(concept, "max") > 0 for concept in definitions["ventilation"]]).any(axis=1)
    facts = {"age": age[:, None], "ventilated": np.asarray(ventilated, float)[:, None]}

    def points(rule: Definitions) -> np.ndarray:
        concept, take = rule["concept"], rule.get("take")
        if concept in facts:
            values = facts[concept]
        elif take == "daily":
            values = taken(concept, "sum") * DAY / (end - start)
        else:
            values = taken(concept, take) if take else taken(concept, "min", "max")
        earned = np.where(np.isnan(values), 0, np.take(rule["points"], np.searchsorted(rule["edges"], values, "right")))
        return earned.max(axis=1) * (ventilated if rule.get("ventilated") else 1)

    return {
        name: np.sum([np.max([points(rule) for rule in part], axis=0) for part in score["parts"]], axis=0)
        for name, score in definitions["scores"].items()
    }
