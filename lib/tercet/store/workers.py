"""What stages ask of a cluster: run a task for each item, or shuffle Arrow tables by patient bucket."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Protocol

import pyarrow as pa

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

Outputs = Iterable[tuple[str, pa.Table]]
"""Named tables that a task hands back."""
Results = dict[str, pa.Table]
"""All tasks' tables of each name, joined in the order of the items. A name that none gave is absent."""
ShuffleOutputs = Iterable[tuple[str, int | None, pa.Table]]
"""Named tables, each for one bucket, or with None for the driver."""
ShuffleTask = Callable[[Any], ShuffleOutputs]
FrameTask = tuple[Callable[["SparkSession"], "DataFrame"], Callable[[Iterable[pa.Table]], ShuffleOutputs]]
"""A DataFrame, and the task that turns the batches of one of its partitions into such tables."""
STREAM_OPTIONS = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)


def as_stream(table: pa.Table) -> bytes:
    """A table as it travels and waits: a compressed Arrow stream."""
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema, options=STREAM_OPTIONS) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()


def join_results(outputs: Outputs) -> Results:
    named: dict[str, list[pa.Table]] = {}
    for name, table in outputs:
        named.setdefault(name, []).append(table)
    return {name: pa.concat_tables(tables, promote_options="permissive") for name, tables in named.items()}


class Shuffled(Protocol):
    """Tables that wait in the cluster."""

    @property
    def results(self) -> Results:
        """What was addressed to the driver."""

    def gather(self, task: Callable[[int, Results], Outputs]) -> Results:
        """Run the task once for each bucket that was sent a table, on all that it was sent."""


class Workers(Protocol):
    """Tasks are picklable functions. An `InputError` or `OSError` in one reaches the caller as itself."""

    @property
    def spark(self) -> "SparkSession":
        """The session, started on first use."""

    @property
    def session_in_use(self) -> "SparkSession | None":
        """The one that runs the tasks. None where Tercet's own processes do."""

    def map(self, task: Callable[[Any], Outputs], items: Sequence[Any]) -> Results:
        """Run the task on each item, the first items first."""

    def scatter(
        self, task: ShuffleTask, items: Sequence[Any], buckets: int, frames: Sequence[FrameTask] = ()
    ) -> AbstractContextManager[Shuffled]:
        """Run the task on each item, and hold its tables until the block ends."""
