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
from tercet.timelines.rows import Moments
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


def _at_events(evaluator: Evaluator, at: AtSettings) -> Times:
    """An event that has only a date may have been at any hour, so its row is at the beginning of that day."""
    timelines, events = evaluator.timelines, evaluator.treatments(tree.Event(at.event or "")).events
    events = events.take(events.stay != NO_STAY)
    begin = np.where(events.flags & DATE_ONLY, day_start(events.time, timelines.zone), events.time)
    time = np.maximum(begin, timelines.start[events.stay])
    # Of a timed and a date-only record on one day, the timed one comes first.
    order = np.argsort(timed_key(events.stay, time if at.each else events.time), kind="stable")
    stay, time = events.stay[order], time[order]
    distinct = run_heads(stay, time) if at.each else run_heads(stay)
    return stay[distinct], time[distinct] + seconds_of(at.after or "0h")


def candidate_times(evaluator: Evaluator, at: AtSettings, reached: np.ndarray, *, latest_only: bool = False) -> Moments:
    """`reached` is how far each stay's data goes. A grid stops there; a single time is left for the rules to judge."""
    timelines = evaluator.timelines
    if at.every:
        stay, time = _on_grid(timelines, at, np.minimum(timelines.end, reached), latest_only=latest_only)
    elif at.event:
        stay, time = _at_events(evaluator, at)
    elif at.discharge:
        stay = np.flatnonzero(timelines.end != NEVER)
        time = timelines.end[stay]
    else:
        stay, time = np.arange(len(timelines.stays)), timelines.start + seconds_of(at.after or "")
    moments = Moments.in_stays(timelines, stay, time)
    return moments.take(np.argsort(timed_key(moments.patient, time), kind="stable"))
