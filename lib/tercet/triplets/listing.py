"""Listing the instances of chosen triplets."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from tercet.arrays import decode, recode, to_seconds, to_timestamps
from tercet.days import HOUR
from tercet.timelines.excerpts import Timelines
from tercet.triplets.bins import Bins
from tercet.triplets.instances import CHANGES, Instances, Points, Reach, instances_of


def chosen_instances(
    timelines: Timelines, triplets: Sequence[tuple[str, str]], bins: Bins, reach: Reach
) -> tuple[Timelines, Points, Instances, np.ndarray]:
    """Timelines cut down to the triplets' events and concepts, their instances, and the triplet of each."""
    events, concepts = (sorted({triplet[part] for triplet in triplets}) for part in (0, 1))
    timelines = timelines.only(concepts=concepts, events=events)
    points, found = instances_of(timelines, bins, reach)
    position = np.full((len(events), len(concepts)), -1)
    position[recode([e for e, _ in triplets], events), recode([c for _, c in triplets], concepts)] = range(
        len(triplets)
    )
    which = position[
        recode(timelines.event_names, events)[timelines.events.event[found.event]],
        recode(timelines.concepts, concepts)[points.concept[found.series]],
    ]
    return timelines, points, found.take(which >= 0), which[which >= 0]


def list_instances(course: Timelines, triplets: Sequence[tuple[str, str]], bins: Bins, reach: Reach) -> pa.Table:
    """The rows of `triplet_instances`."""
    course, points, found, which = chosen_instances(course, triplets, bins, reach)
    events = course.events.take(found.event)
    stays = course.stays.select(["stay_id", "patient_id", "outcome"]).take(events.stay)
    start = to_seconds(course.stays["start"])[events.stay]
    columns = {
        **{name: stays[name] for name in stays.column_names},
        "event": decode(which, [event for event, _ in triplets]),
        "concept": decode(which, [concept for _, concept in triplets]),
        "event_time": to_timestamps(start + events.time),
        "date_only": events.date_only,
        "change": decode(found.change(points) + 1, CHANGES),
        "hours_before": (events.begin - points.time[found.before]) / HOUR,
        "hours_after": (points.time[found.after] - events.time) / HOUR,
    }
    for side, point in (("before", found.before), ("after", found.after)):
        columns[f"{side}_time"] = to_timestamps(start + points.time[point])
        columns[f"{side}_value"], columns[f"{side}_bin"] = points.value[point], points.bin[point]
    return pa.table(columns)
