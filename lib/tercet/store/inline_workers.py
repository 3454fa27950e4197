"""Running tasks in this process, for work so small that starting more processes would take longer than doing it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from tercet.progress import counted
from tercet.store.spark_workers import SparkWorkers
from tercet.store.workers import FrameTask, Outputs, Results, Shuffled, ShuffleOutputs, ShuffleTask, join_results

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


class _InMemory:
    def __init__(self, outputs: ShuffleOutputs) -> None:
        self._by_bucket: dict[int | None, list[tuple[str, pa.Table]]] = {}
        for name, bucket, table in outputs:
            self._by_bucket.setdefault(bucket, []).append((name, table))
        self.results = join_results(self._by_bucket.pop(None, []))

    def gather(self, task: Callable[[int, Results], Outputs]) -> Results:
        buckets = sorted(bucket for bucket in self._by_bucket if bucket is not None)
        return join_results(
            output
            for bucket in counted(buckets)
            for output in deepcopy(task)(bucket, join_results(self._by_bucket[bucket]))
        )


def _no_session() -> "SparkSession":
    raise RuntimeError("These workers were made without a way to start Spark.")


class InlineWorkers:
    """`Workers` that start Spark only for a step that cannot do without it.

    Tasks are copied first, as they would be on their way to an executor, so that one which changes its own
    state gives the same result here as there.
    """

    session_in_use = None

    def __init__(self, session: "Callable[[], SparkSession]" = _no_session) -> None:
        self._on_spark = SparkWorkers(session)

    @property
    def spark(self) -> "SparkSession":
        return self._on_spark.spark

    def map(self, task: Callable[[Any], Outputs], items: Sequence[Any]) -> Results:
        task = deepcopy(task)
        return join_results(output for item in counted(items) for output in task(deepcopy(item)))

    def scatter(
        self, task: ShuffleTask, items: Sequence[Any], buckets: int, frames: Sequence[FrameTask] = ()
    ) -> AbstractContextManager[Shuffled]:
        if frames:  # Their size is unknown, so they are not brought into this process.
            return self._on_spark.scatter(task, items, buckets, frames)
        task = deepcopy(task)
        return nullcontext(_InMemory(output for item in counted(items) for output in task(item)))
