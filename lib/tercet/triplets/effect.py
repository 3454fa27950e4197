"""The effect score: how far a triplet's changes depart from what the concept does anyway.

The yardstick is the concept's change between any two readings that an event could have fallen between,
from the same bin and over a like gap.
"""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from tercet.arrays import decode, distinct, encode, ranges, recode
from tercet.days import DAY, HOUR
from tercet.timelines.excerpts import ExcerptEvents as Events
from tercet.timelines.excerpts import Excerpts as Timelines
from tercet.timelines.timelines import DATE_ONLY
from tercet.triplets.counts import Clusters
from tercet.triplets.instances import Instances, Points, Reach, find_instances

USUAL_KEYS = ("concept", "stratum")
_GAPS = 12
"""Classes of gap: under 15 minutes, then doubling."""
_NEIGHBOURS, _ACROSS_A_DAY, _ACROSS_A_DELAY = range(3)
_STRATA_PER_BIN = 3 * _GAPS


def _strata(points: Points, found: Instances, dated: np.ndarray | bool) -> np.ndarray:
    # Two readings a day apart with none between them are from a steadier patient than two with many between.
    family = np.where(found.after == found.before + 1, _NEIGHBOURS, np.where(dated, _ACROSS_A_DAY, _ACROSS_A_DELAY))
    quarters = (points.time[found.after] - points.time[found.before]) // (HOUR // 4)
    gap = np.minimum(np.frexp(quarters.astype(np.float32))[1], _GAPS - 1)
    return points.bin[found.before].astype(np.int64) * _STRATA_PER_BIN + family * _GAPS + gap


def _regular_events(timelines: Timelines, points: Points, period: int) -> Events:
    """One date-only event each day, or one timed event each `period`, up to each stay's last reading."""
    horizon = np.zeros(len(timelines), np.int64)
    np.maximum.at(horizon, points.stay, points.time[points.first + points.length - 1])
    count = horizon // period + 1
    stay = np.repeat(np.arange(len(count)), count)
    time = ranges(np.zeros_like(count), count) * period
    first_day_end = (DAY - 1 - timelines.begins % DAY)[stay]
    day_end = time + (first_day_end - time) % DAY
    zeros = np.zeros(len(stay), np.int8)
    timed = Events(stay=stay, time=time, flags=zeros, event=zeros, kind=zeros, begin=time, day_end=day_end)
    return replace(timed, time=day_end, begin=day_end - DAY + 1, flags=zeros + DATE_ONLY) if period == DAY else timed


def usual_changes(timelines: Timelines, points: Points, reach: Reach) -> pa.Table:
    """By concept and stratum: the number of pairs, and the sums of their changes and squared changes."""
    before = ranges(points.first, points.length - 1)
    series = np.repeat(np.arange(len(points.first)), points.length - 1)
    groups = [(Instances(series, series, before, before + 1), False)]
    for delay in sorted({reach.delay, *reach.delays.values()}):
        for period in (DAY, HOUR) if delay else (DAY,):
            found = find_instances(points, _regular_events(timelines, points, period), np.array([delay]), reach.max_gap)
            groups.append((found.take(np.flatnonzero(found.after > found.before + 1)), period == DAY))
    width = (int(points.bin.max(initial=0)) + 1) * _STRATA_PER_BIN
    key = np.concatenate(
        [points.concept[found.series] * np.int64(width) + _strata(points, found, dated) for found, dated in groups]
    )
    change = np.concatenate([found.change(points) for found, _ in groups])
    present, index = distinct(key, len(timelines.concepts) * width)
    down, same, up = np.bincount(index * 3 + change + 1, minlength=3 * len(present)).reshape(-1, 3).T
    concept = decode(present // width, timelines.concepts).dictionary_decode()
    sums = {"pairs": down + same + up, "change": up - down, "squares": up + down}
    return pa.table({"concept": concept, "stratum": present % width, **sums})


@dataclass(frozen=True)
class Usual:
    """The mean and variance of the change, by concept and stratum; NaN where no pair was seen."""

    concepts: list[str]
    mean: np.ndarray
    variance: np.ndarray

    @classmethod
    def of(cls, sums: pa.Table, bins: int) -> "Usual":
        concept, concepts = encode(sums["concept"])
        mean, variance = np.full((2, len(concepts) + 1, bins * _STRATA_PER_BIN), np.nan)
        stratum, pairs, change, squares = (sums[name].to_numpy() for name in ("stratum", "pairs", "change", "squares"))
        mean[concept, stratum] = change / pairs
        variance[concept, stratum] = squares / pairs - (change / pairs) ** 2
        return cls(concepts, mean, variance)


def effect_sums(
    timelines: Timelines, points: Points, found: Instances, clusters: Clusters, usual: Usual
) -> dict[str, np.ndarray]:
    """For each triplet of the batch, the sums from which `effect_scores` works."""
    row = (recode(timelines.concepts, usual.concepts) % len(usual.mean) * usual.mean.shape[1])[points.concept]
    cell = row[found.series] + _strata(points, found, timelines.events.date_only[found.event])
    excess, variance = found.change(points) - usual.mean.ravel()[cell], usual.variance.ravel()[cell]
    unmatched = np.isnan(excess)
    excess[unmatched] = variance[unmatched] = 0
    excess, variance = (np.bincount(clusters.cluster, values, len(clusters.triplet)) for values in (excess, variance))
    return {
        "excess": clusters.total(excess),
        "excess_squares": clusters.total(excess**2),
        "usual_variance": clusters.total(variance),
    }


def effect_scores(sums: pa.Table) -> np.ndarray:
    """z values. The variance is the one clustered by patient, but never less than independent instances would have.

    Without that floor, a concept that seldom changes scores high whenever it happened not to.
    """
    variance = np.maximum(sums["excess_squares"].to_numpy(), sums["usual_variance"].to_numpy())
    return np.divide(sums["excess"].to_numpy(), np.sqrt(variance), out=np.zeros(len(sums)), where=variance > 1e-12)
