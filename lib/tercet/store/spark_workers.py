"""Running tasks on Spark.

Tables travel between tasks as Arrow streams, one to a Spark row, so the JVM schedules, retries and
shuffles without ever converting a measurement.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from tercet.errors import InputError
from tercet.store.access import with_storage_access
from tercet.store.spark_progress import tasks_counted
from tercet.store.workers import FrameTask, Outputs, Results, ShuffleOutputs, ShuffleTask, as_stream, join_results

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, Row, SparkSession

PORTION_BYTES = 256 << 20
"""Of results, fetched in one job. Spark refuses more than `spark.driver.maxResultSize`, which is 1 GB by default."""
_AFTER_ALL = 2**63 - 1
_ROW = pa.schema({"name": pa.string(), "bucket": pa.int32(), "content": pa.binary()})
_ROW_DDL = "name string, bucket int, content binary"
_CARRIED = re.compile(r"tercet-error:([0-9a-f]+)")


def _pack(outputs: ShuffleOutputs) -> Iterator[pa.RecordBatch]:
    try:
        for name, bucket, table in outputs:
            yield pa.record_batch([[name], [bucket], [as_stream(table)]], schema=_ROW)
    except (InputError, OSError) as error:
        # Spark hands a task's error to the driver as text inside a stack trace.
        arguments = [error.errno, error.strerror] if isinstance(error, OSError) and error.errno else [str(error)]
        carried = [isinstance(error, InputError), arguments]
        raise RuntimeError(f"tercet-error:{json.dumps(carried).encode().hex()}") from None


def _unpack(rows: Iterable[pa.RecordBatch]) -> Iterator[tuple[str, int | None, pa.Table]]:
    for batch in rows:
        for name, bucket, content in zip(*batch.columns, strict=True):
            yield name.as_py(), bucket.as_py(), pa.ipc.open_stream(content.as_buffer()).read_all()


def _run(frame: "DataFrame", task: Callable[[Any], Any], *, barrier: bool = False) -> "DataFrame":
    return frame.mapInArrow(with_storage_access(task), _ROW_DDL, barrier)


def _in_portions(frame: "DataFrame") -> "Iterator[Row]":
    """All rows in order. Tasks run once, and their results wait on the executors' disks until they are fetched."""
    from pyspark import StorageLevel

    held = frame.selectExpr("*", "monotonically_increasing_id() AS place").persist(StorageLevel.DISK_ONLY)
    try:
        with tasks_counted(frame.sparkSession):
            sizes = held.selectExpr("place", "length(content)").collect()
        firsts, room = [], 0
        for place, size in sizes:
            if size > room:
                firsts.append(place)
                room = PORTION_BYTES
            room -= size
        for first, stop in pairwise([*firsts, _AFTER_ALL]):
            yield from held.where(f"place >= {first} AND place < {stop}").collect()
    finally:
        held.unpersist()


def collected(frame: "DataFrame") -> Results:
    try:
        rows = _in_portions(frame)
        return join_results((row["name"], pa.ipc.open_stream(bytes(row["content"])).read_all()) for row in rows)
    except Exception as error:
        if not (found := _CARRIED.search(str(error))):
            raise
        is_input, arguments = json.loads(bytes.fromhex(found[1]))
        raise (InputError if is_input else OSError)(*arguments) from None


def to_driver(task: Callable[..., Outputs], *arguments: Any) -> ShuffleOutputs:
    return ((name, None, table) for name, table in task(*arguments))


def _on_items(task: ShuffleTask, items: Sequence[Any], rows: Iterable[pa.RecordBatch]) -> Iterator[Any]:
    return _pack(output for batch in rows for index in batch["id"].to_pylist() for output in task(items[index]))


def _on_batches(task: Callable[[Iterable[pa.Table]], ShuffleOutputs], rows: Iterable[pa.RecordBatch]) -> Iterator[Any]:
    return _pack(task(pa.Table.from_batches([batch]) for batch in rows))


def _on_buckets(task: Callable[[int, Results], Outputs], rows: Iterable[pa.RecordBatch]) -> Iterator[Any]:
    held: dict[int | None, list[tuple[str, pa.Table]]] = {}
    for name, bucket, table in _unpack(rows):
        held.setdefault(bucket, []).append((name, table))
    return _pack(output for bucket in list(held) for output in to_driver(task, bucket, join_results(held.pop(bucket))))


def on_each(spark: "SparkSession", task: ShuffleTask, items: Sequence[Any], *, barrier: bool = False) -> "DataFrame":
    """The task's outputs, with one partition for each item."""
    indexes = spark.range(len(items), numPartitions=max(len(items), 1))
    return _run(indexes, partial(_on_items, task, list(items)), barrier=barrier)


def to_arrow(frame: "DataFrame") -> pa.Table:
    """A small DataFrame on the driver, as `toArrow` gives it from Spark 4 on. With no rows, its columns are text."""
    found = collected(_run(frame, partial(_on_batches, lambda tables: (("rows", None, rows) for rows in tables))))
    return found.get("rows", pa.schema(dict.fromkeys(frame.columns, pa.string())).empty_table())


@dataclass(frozen=True)
class _Shuffled:
    outputs: "DataFrame"
    buckets: int
    results: Results

    def gather(self, task: Callable[[int, Results], Outputs]) -> Results:
        addressed = self.outputs.where("bucket is not null")
        # Before 4.1, Spark can only hash, which gives some tasks two buckets and some none.
        spread = getattr(addressed, "repartitionById", addressed.repartition)
        return collected(_run(spread(self.buckets, "bucket"), partial(_on_buckets, task)))


class SparkWorkers:
    """`Workers` on a Spark session that is only asked for when there is work."""

    def __init__(self, session: "Callable[[], SparkSession]") -> None:
        self._session = session

    @cached_property
    def spark(self) -> "SparkSession":
        return self._session()

    @property
    def session_in_use(self) -> "SparkSession":
        return self.spark

    def map(self, task: Callable[[Any], Outputs], items: Sequence[Any]) -> Results:
        return collected(on_each(self.spark, partial(to_driver, task), items)) if items else {}

    @contextmanager
    def scatter(
        self, task: ShuffleTask, items: Sequence[Any], buckets: int, frames: Sequence[FrameTask] = ()
    ) -> Iterator[_Shuffled]:
        from pyspark import StorageLevel

        outputs = on_each(self.spark, task, items)
        for frame, on_partition in frames:
            outputs = outputs.union(_run(frame(self.spark), partial(_on_batches, on_partition)))
        outputs = outputs.persist(StorageLevel.DISK_ONLY)
        try:
            yield _Shuffled(outputs, buckets, collected(outputs.where("bucket is null")))
        finally:
            outputs.unpersist()
