"""When to predict: the candidate rows of a batch, before any rule."""

import numpy as np

from tercet import limits
from tercet.arrays import NEVER, ranges, run_heads, timed_key
from tercet.days import day_start
from tercet.errors import InputError
from tercet.expressions import tree
from tercet.expressions.evaluate import Evaluator
from tercet.study.durations import seconds_of
from tercet.study.task import AtSettings
from tercet.timelines.rows import Moments, latest_begun
from tercet.timelines.timelines import DATE_ONLY, NO_STAY, Timelines

Times = tuple[np.ndarray, np.ndarray]
"""Stays, and a time in each."""


def _on_grid(timelines: Timelines, at: AtSettings, last: np.ndarray, *, latest_only: bool) -> Times:
    step = seconds_of(at.every or "")
    first = timelines.start + (seconds_of(at.start) if at.start else step)
    if at.until:
        last = np.minimum(last, timelines.start + seconds_of(at.until))
    count = np.maximum((last - first) // step + 1, 0)
    if latest_only:
        return np.flatnonzero(count), (first + (count - 1) * step)[count > 0]
    if count.max(initial=0) > limits.ROWS_PER_STAY:
        raise InputError(
            f"`task.at` gives a stay {count.max():,} rows, and the limit is {limits.ROWS_PER_STAY:,}. "
            "Lengthen `every`, or set `until`."
        )
    stay = np.repeat(np.arange(len(count)), count)
    return stay, first[stay] + ranges(np.zeros_like(count), count) * step


def _nearest_stay(timelines: Timelines, patient: np.ndarray, begin: np.ndarray, end: np.ndarray) -> np.ndarray:
    before = latest_begun(timelines, patient, end)
    after = np.minimum(before + 1, len(timelines.stays) - 1)
    is_nearer = np.maximum(timelines.start[after] - end, 0) < begin - timelines.end[before]
    return np.where(is_nearer & (timelines.stay_patient[after] == patient), after, before)


def event_times(evaluator: Evaluator, at: AtSettings) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The stay of each event that gets a row, and the first and last second at which it may have happened.

    An event that has only a date may have been at any hour, so its row is at the beginning of that day.
    """
    timelines, found = evaluator.timelines, [evaluator.treatments(tree.Event(name)).events for name in at.events]
    patient, stay, end, flags = (
        np.concatenate([getattr(events, name) for events in found]) for name in ("patient", "stay", "time", "flags")
    )
    begin = np.where(flags & DATE_ONLY, day_start(end, timelines.zone), end)
    if at.outside_stays:
        stay = np.where(stay == NO_STAY, _nearest_stay(timelines, patient, begin, end), stay)
    stay, begin, end = (values[stay != NO_STAY] for values in (stay, begin, end))
    keeps_its_time = at.outside_stays & (end < timelines.start[stay])
    begin = np.where(keeps_its_time, begin, np.maximum(begin, timelines.start[stay]))
    # Of a timed and a date-only record on one day, the timed one comes first.
    order = np.argsort(timed_key(stay, begin if at.each else end), kind="stable")
    distinct = order[run_heads(stay[order], begin[order]) if at.each else run_heads(stay[order])]
    return stay[distinct], begin[distinct], end[distinct]


def candidate_times(evaluator: Evaluator, at: AtSettings, reached: np.ndarray, *, latest_only: bool = False) -> Moments:
    """`reached` is how far each stay's data goes. A grid stops there; a single time is left for the rules to judge."""
    timelines = evaluator.timelines
    if at.every:
        stay, time = _on_grid(timelines, at, np.minimum(timelines.end, reached), latest_only=latest_only)
    elif at.event:
        stay, begin, _ = event_times(evaluator, at)
        time = begin + seconds_of(at.after or "0h")
    elif at.discharge:
        stay = np.flatnonzero(timelines.end != NEVER)
        time = timelines.end[stay]
    else:
        stay, time = np.arange(len(timelines.stays)), timelines.start + seconds_of(at.after or "")
    moments = Moments.in_stays(timelines, stay, time)
    return moments.take(np.argsort(timed_key(moments.patient, time), kind="stable"))
