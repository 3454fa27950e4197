"""The first pass: each concept's distribution and pace, and each event's patients and typical dose."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import ndtri

from tercet.arrays import recode, run_heads
from tercet.days import DAY
from tercet.store.workers import Outputs
from tercet.timelines.timelines import KINDS, Timelines
from tercet.triplets.effects.doses import START, changes_of
from tercet.triplets.effects.series import final_readings
from tercet.triplets.effects.totals import snapped

SURVEY_KEYS = {"values": ("concept", "value"), "gaps": ("concept", "octave"), "events": ("event",)}
LEAST_GAPS = 60
"""With fewer, a concept's covariates alone would fit most of its readings."""
WIDEST_SCORE = 3.0
_KNOTS = np.linspace(-WIDEST_SCORE, WIDEST_SCORE, 13)
_DROPPED_BITS = 12
"""Of a 32-bit float, which leaves values to 1 part in 2,000: enough to tell a pH of 7.35 from 7.36."""
LARGEST_DOSE = 4.0
"""In typical doses. Larger ones count as this, so that a mistyped dose cannot set the response."""


def _coarse(values: np.ndarray) -> np.ndarray:
    largest = np.finfo(np.float32).max / 2
    bits = values.clip(-largest, largest).astype(np.float32).view(np.int32)
    return (bits + (1 << _DROPPED_BITS - 1)) >> _DROPPED_BITS << _DROPPED_BITS


def _tally(key: str, found: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> pa.Table:
    keys, counts = zip(*found.values(), strict=True)
    concept = pa.array(list(found)).take(np.repeat(np.arange(len(found)), [len(own) for own in keys]))
    return pa.table({"concept": concept, key: np.concatenate(keys), "count": np.concatenate(counts)})


def _event_sums(timelines: Timelines) -> pa.Table:
    events, changes, count = timelines.events, changes_of(timelines), len(timelines.event_names)
    sums = {"patients": np.bincount(events.event[run_heads(events.patient, events.event)], minlength=count)}
    sums |= {kind: np.bincount(events.event[events.kind == at], minlength=count) for at, kind in enumerate(KINDS)}
    sums["titrations"] = np.bincount(changes.event[changes.titrated], minlength=count)
    for name, dose in (("amounts", changes.amount), ("steps", changes.step)):
        known = (changes.sign == START) & (dose > 0)
        sums[name] = np.bincount(changes.event[known], minlength=count)
        sums[f"log_{name}"] = np.bincount(changes.event[known], snapped(np.log(dose[known])), count).astype(float)
    return pa.table({"event": pa.array(timelines.event_names, pa.string()), **sums})


def survey(timelines: Timelines) -> Outputs:
    """Tables that add up by `SURVEY_KEYS`."""
    values, gaps = {}, {}
    for concept, rows, value in final_readings(timelines):
        values[concept] = np.unique(_coarse(value), return_counts=True)
        seconds = np.diff(timelines.readings.time[rows])[np.diff(timelines.readings.patient[rows]) == 0]
        octaves = np.bincount(np.frexp(seconds)[1])
        gaps[concept] = np.arange(len(octaves)), octaves
    if values:
        yield "values", _tally("value", values)
        yield "gaps", _tally("octave", gaps)
    yield "events", _event_sums(timelines)


@dataclass(frozen=True)
class Scale:
    """A concept's normal scores, on which a skewed lab and an outlier weigh no more than any other value."""

    values: np.ndarray
    scores: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, counts: np.ndarray) -> "Scale":
        """From distinct values in order. Equal values share their middle rank."""
        reached = np.cumsum(counts)
        scores = ndtri((reached - counts / 2) / reached[-1])
        knots = np.unique(np.abs(scores[:, None] - _KNOTS).argmin(axis=0))
        knots = knots if len(knots) > 1 else np.array([0, len(values) - 1])
        return cls(values[knots], scores[knots])

    def score(self, values: np.ndarray) -> np.ndarray:
        return snapped(np.interp(values, self.values, self.scores).clip(-WIDEST_SCORE, WIDEST_SCORE))

    def value(self, scores: np.ndarray) -> np.ndarray:
        """The inverse, continued straight at both ends so that a change of score is always a change of value."""
        slopes = np.diff(self.values) / np.diff(self.scores)
        below, above = np.minimum(scores - self.scores[0], 0), np.maximum(scores - self.scores[-1], 0)
        return np.interp(scores, self.scores, self.values) + below * slopes[0] + above * slopes[-1]

    @property
    def unit_steps(self) -> float:
        """Steps to the concept's unit, about a million over its usual range, to which values are rounded for sums."""
        return 2.0 ** (20 - int(np.frexp(self.values[-1] - self.values[0])[1]))


def scales_of(values: pa.Table) -> dict[str, Scale]:
    """Of each concept that has more than one value."""
    scales = {}
    for row in values.group_by("concept").aggregate([("value", "list"), ("count", "list")]).to_pylist():
        numbers = np.array(row["value_list"], np.int32).view(np.float32).astype(float)
        distinct, position = np.unique(numbers, return_inverse=True)
        if len(distinct) > 1:
            scales[row["concept"]] = Scale.of(distinct, np.bincount(position, row["count_list"]))
    return dict(sorted(scales.items()))


def paces_of(gaps: pa.Table) -> dict[str, int]:
    """In seconds, how long after an event a reading still counts: a day, or more where the usual gap is longer.

    Concepts with too few gaps to study are left out.
    """
    paces = {}
    for row in gaps.group_by("concept").aggregate([("octave", "list"), ("count", "list")]).to_pylist():
        reached = np.cumsum(np.bincount(row["octave_list"], row["count_list"]))
        if reached[-1] < LEAST_GAPS:
            continue
        median_at_least = 2 ** int(np.searchsorted(reached, reached[-1] / 2)) // 2
        paces[row["concept"]] = max(DAY, median_at_least)
    return paces


class Treatments(NamedTuple):
    """A batch's changes of the studied events, by patient and time."""

    first: np.ndarray
    """Where each patient's changes begin, and then where the last patient's end."""
    event: np.ndarray
    time: np.ndarray
    until: np.ndarray
    sign: np.ndarray
    kind: np.ndarray
    dose: np.ndarray
    """In typical doses, negative for a fall. An unknown dose counts as a typical one."""
    by_rate: np.ndarray


@dataclass(frozen=True)
class Studied:
    """The events that enough patients have, in order of name."""

    names: list[str]
    kind: np.ndarray
    by_rate: np.ndarray
    """Whether a dose is a change of rate, as for a titrated drug, and not an amount."""
    typical_dose: np.ndarray
    """NaN where no dose is known."""
    delay: np.ndarray

    @classmethod
    def of(cls, sums: pa.Table, least_patients: int, delays: Mapping[str, int], delay: int) -> "Studied":
        sums = sums.filter(pc.greater_equal(sums["patients"], least_patients)).sort_by("event")
        names, column = sums["event"].to_pylist(), {name: sums[name].to_numpy() for name in sums.column_names[1:]}
        by_rate = (2 * column["titrations"] > column["amounts"]) | (column["steps"] > 2 * column["amounts"])
        known = np.where(by_rate, column["steps"], column["amounts"])
        logs = np.where(by_rate, column["log_steps"], column["log_amounts"])
        return cls(
            names,
            kind=np.column_stack([column[kind] for kind in KINDS]).argmax(axis=1),
            by_rate=by_rate,
            typical_dose=np.where(known > 0, np.exp(logs / np.maximum(known, 1)), np.nan),
            delay=np.array([delays.get(name, delay) for name in names], np.int64),
        )

    def places(self, chosen: np.ndarray) -> np.ndarray:
        """Each event's position among the chosen, or -1."""
        place = np.full(len(self.names), -1)
        place[chosen] = np.arange(len(chosen))
        return place

    def treatments(self, timelines: Timelines) -> Treatments:
        changes = changes_of(timelines)
        event = recode(timelines.event_names, self.names)[changes.event]
        rows = np.flatnonzero(event >= 0)
        time = changes.time[rows] + self.delay[event[rows]]
        order = np.lexsort([event[rows], time, changes.patient[rows]])
        rows, time = rows[order], time[order]
        event, sign = event[rows], changes.sign[rows]
        dose = np.where(self.by_rate[event], changes.step[rows], changes.amount[rows]) / self.typical_dose[event]
        dose = np.where(dose * sign > 0, dose, sign)
        return Treatments(
            first=np.searchsorted(changes.patient[rows], np.arange(len(timelines) + 1)),
            event=event,
            time=time,
            until=changes.until[rows] + self.delay[event],
            sign=sign,
            kind=self.kind[event],
            dose=snapped(dose.clip(-LARGEST_DOSE, LARGEST_DOSE)),
            by_rate=self.by_rate[event],
        )
