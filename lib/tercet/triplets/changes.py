"""Triplet changes as inputs: what a concept did across an event, before the cutoff."""

from collections.abc import Sequence

import numpy as np

from tercet.timelines.excerpts import Timelines
from tercet.triplets.bins import Bins
from tercet.triplets.instances import Reach
from tercet.triplets.listing import chosen_instances


def triplet_changes(timelines: Timelines, triplets: Sequence[tuple[str, str]], bins: Bins, reach: Reach) -> np.ndarray:
    """Stay by (event, concept): the mean change in bin (-1 to +1), or NaN where the stay has no instance.

    An instance counts only if its event and both readings were known before the cutoff.
    """
    _, points, found, which = chosen_instances(timelines.inputs().within_stay(), triplets, bins, reach)
    cell, size = points.stay[found.series].astype(np.int64) * len(triplets) + which, len(timelines) * len(triplets)
    count = np.bincount(cell, minlength=size)
    mean = np.divide(np.bincount(cell, found.change(points), size), count, out=np.full(size, np.nan), where=count > 0)
    return mean.reshape(len(timelines), len(triplets)).astype(np.float32)
