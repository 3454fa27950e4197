"""Workers that run tasks in the test's own process, so that most tests need no JVM."""

from contextlib import contextmanager
from copy import deepcopy

from tercet.store.workers import join_results


class Shuffled:
    def __init__(self, parcels):
        self.parcels = parcels
        self.results = self.of(None)

    def of(self, wanted):
        return join_results((name, table) for name, bucket, table in self.parcels if bucket == wanted)

    def gather(self, task):
        buckets = sorted({bucket for _, bucket, _ in self.parcels if bucket is not None})
        return join_results(output for bucket in buckets for output in deepcopy(task)(bucket, self.of(bucket)))


class InlineWorkers:
    """Tasks are copied first, as they would be on their way to an executor."""

    def __init__(self, spark=None):
        self._spark = spark

    @property
    def spark(self):
        assert self._spark is not None, "this needs Spark: use the spark_workers fixture"
        return self._spark

    def map(self, task, items):
        task = deepcopy(task)
        return join_results(output for item in items for output in task(deepcopy(item)))

    @contextmanager
    def scatter(self, task, items, buckets, frames=()):
        task = deepcopy(task)
        parcels = [parcel for item in items for parcel in task(item)]
        parcels += [parcel for frame, on_batches in frames for parcel in on_batches([frame(self.spark).toArrow()])]
        yield Shuffled(parcels)
