"""Running tasks in a few processes on this machine. With no cluster to schedule, a JVM would only cost time."""

import gc
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING, Any, NamedTuple

import cloudpickle
import pyarrow as pa

from tercet.errors import InputError
from tercet.location import Location
from tercet.progress import counted
from tercet.store.access import with_storage_access
from tercet.store.machine import OBJECTS_BETWEEN_COLLECTIONS
from tercet.store.scratch import scratch_folder
from tercet.store.spark_workers import SparkWorkers
from tercet.store.workers import (
    STREAM_OPTIONS,
    FrameTask,
    Outputs,
    Results,
    Shuffled,
    ShuffleTask,
    join_results,
)

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # Handing each batch's memory back to the system, only to ask for it again, takes a fifth of a task's time.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(512 << 20),
    "MIMALLOC_PURGE_DELAY": "10000",
}


def _exit_when_closed(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(1)


def _start_process(lifeline: Connection) -> None:
    """Each process leaves Ctrl-C to the driver, and ends with it even if that is killed."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_when_closed, args=[lifeline], daemon=True).start()


_unpacked = lru_cache(maxsize=1)(cloudpickle.loads)
"""A task keeps what it has worked out, such as the meaning of names, from one item to the next."""


def _call(task: bytes, item: bytes) -> Any:
    return _unpacked(task)(cloudpickle.loads(item))


class _Processes:
    """Started once there is enough work, and ended by the first error, so that no task outlives its call."""

    def __init__(self, count: int, patience: float) -> None:
        self._count, self.patience = count, patience

    @cached_property
    def _pool(self) -> ProcessPoolExecutor:
        # Python's own ways to start a process either copy this one's threads or run the user's script again.
        from joblib.externals.loky.backend.context import LokyContext

        context = LokyContext()
        context.Process = partial(context.Process, env=_ENVIRONMENT)
        watched, self._lifeline = context.Pipe(duplex=False)
        return ProcessPoolExecutor(self._count, context, _start_process, (watched,))

    def map(self, task: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        done: list[Any] = []
        own = deepcopy(task) if self.patience > 0 else task
        while len(done) < len(items) and self.patience > 0:
            began = time.perf_counter()
            done.append(own(deepcopy(items[len(done)])))
            self.patience -= time.perf_counter() - began
        return done + self._in_pool(task, items[len(done) :]) if len(done) < len(items) else done

    def _in_pool(self, task: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        pool, packed = self._pool, cloudpickle.dumps(with_storage_access(task))
        try:
            futures = [pool.submit(_call, packed, cloudpickle.dumps(item)) for item in items]
            return [future.result() for future in counted(futures)]
        except BaseException as error:
            self._lifeline.close()
            pool.shutdown()
            del self._pool
            if isinstance(error, BrokenProcessPool):
                raise InputError(
                    "A task's process was killed, most likely for lack of memory. Raise `spark.buckets` to make each "
                    "task smaller, and run again; the finished stages are kept."
                ) from None
            raise


class _Stored(NamedTuple):
    """Where one table of a shuffle waits, as an Arrow stream."""

    name: str
    bucket: int
    file: Location
    offset: int
    length: int


def _outputs(task: Callable[[Any], Outputs], item: Any) -> list[tuple[str, pa.Table]]:
    return list(task(item))


def _store(task: ShuffleTask, work: tuple[Any, Location]) -> tuple[Outputs, list[_Stored]]:
    """Write an item's tables to its file, except those for the driver."""
    (item, file), for_driver, stored = work, [], []
    with file.create() as stream:
        for name, bucket, table in task(item):
            if bucket is None:
                for_driver.append((name, table))
                continue
            offset = stream.tell()
            with pa.ipc.new_stream(stream, table.schema, options=STREAM_OPTIONS) as writer:
                writer.write_table(table)
            stored.append(_Stored(name, bucket, file, offset, stream.tell() - offset))
    return for_driver, stored


def _fetch(block: _Stored) -> tuple[str, pa.Table]:
    with block.file.open() as file:
        return block.name, pa.ipc.open_stream(file.read_at(block.length, block.offset)).read_all()


def _on_bucket(task: Callable[[int, Results], Outputs], blocks: Sequence[_Stored]) -> list[tuple[str, pa.Table]]:
    return list(task(blocks[0].bucket, join_results(map(_fetch, blocks))))


@dataclass(frozen=True)
class _OnDisk:
    processes: _Processes
    stored: Sequence[_Stored]
    results: Results

    def gather(self, task: Callable[[int, Results], Outputs]) -> Results:
        by_bucket: dict[int, list[_Stored]] = {}
        for block in self.stored:
            by_bucket.setdefault(block.bucket, []).append(block)
        done = self.processes.map(partial(_on_bucket, task), [by_bucket[bucket] for bucket in sorted(by_bucket)])
        return join_results(output for outputs in done for output in outputs)


class LocalWorkers:
    """`Workers` that shuffle through a scratch folder in `output`, and start Spark only for a step that needs it."""

    session_in_use = None

    def __init__(
        self, session: "Callable[[], SparkSession]", output: Location, processes: int, patience: float = 0.0
    ) -> None:
        """The driver runs the first `patience` seconds of tasks itself, in case there are no more."""
        self._on_spark, self._output = SparkWorkers(session), output
        self._processes = _Processes(processes, patience)

    @property
    def spark(self) -> "SparkSession":
        return self._on_spark.spark

    def map(self, task: Callable[[Any], Outputs], items: Sequence[Any]) -> Results:
        done = self._processes.map(partial(_outputs, task), items)
        return join_results(output for outputs in done for output in outputs)

    @contextmanager
    def scatter(
        self, task: ShuffleTask, items: Sequence[Any], buckets: int, frames: Sequence[FrameTask] = ()
    ) -> Iterator[Shuffled]:
        if frames:
            with self._on_spark.scatter(task, items, buckets, frames) as shuffled:
                yield shuffled
            return
        self._processes.patience = 0  # A shuffle is of the whole source, and one of its items may take minutes.
        with scratch_folder(self._output) as folder:
            work = [(item, folder / f"{position}.arrows") for position, item in enumerate(items)]
            done = self._processes.map(partial(_store, task), work)
            results = join_results(output for for_driver, _ in done for output in for_driver)
            yield _OnDisk(self._processes, [block for _, stored in done for block in stored], results)
