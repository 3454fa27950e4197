"""XGBoost on more rows than one machine's memory holds, for every method.

Tasks write the training rows to pages in a scratch folder. One worker to a task slot then streams its share of them,
and the workers grow each tree together. With no Spark, this process is the only worker.
"""

import io
import json
import math
import os
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xgboost

from tercet.arrays import run_bounds
from tercet.errors import InputError
from tercet.location import Location
from tercet.models.binned_rows import BinnedRows, Page
from tercet.models.trees import Trees
from tercet.store import machine
from tercet.store.barrier import map_at_once, resizes_itself, task_slots
from tercet.store.parts import buckets_of
from tercet.store.scratch import process_folder, scratch_folder
from tercet.store.spark_workers import SparkWorkers
from tercet.store.workers import Outputs, Results, ShuffleOutputs, Workers, as_stream

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_ROWS_FOR_A_WORKER = 20
_PAGE_CELLS = 1 << 22
"""What a worker reads at a time."""
_PILE_BYTES = 32 << 20
"""What a task sends or sorts at a time. Each pile is cut up for all others, so they must be few."""

Batches = Iterable[tuple[pa.Array | pa.ChunkedArray, np.ndarray, np.ndarray, np.ndarray | None]]
"""Each has the rows' names, their labels, their inputs with NaN for missing, and perhaps their folds."""
Work = Callable[[BinnedRows], pa.Table]
"""Every worker does it on its own rows. All come to the same table, and the first hands it back."""


def _piled(batches: Batches) -> Iterator[pa.Table]:
    pile, size = [], 0
    for names, label, x, fold in batches:
        columns = {
            "row": names,
            "label": label.astype(np.int8),
            "fold": np.zeros(len(x), np.int8) if fold is None else fold.astype(np.int8),
            "inputs": pa.FixedSizeListArray.from_arrays(x.ravel(), x.shape[1]),
        }
        pile.append(pa.table(columns))
        if (size := size + x.nbytes) >= _PILE_BYTES:
            yield pa.concat_tables(pile)
            pile, size = [], 0
    if size:
        yield pa.concat_tables(pile)


def _by_name(task: Callable[[Any], Batches], piles: int, item: Any) -> ShuffleOutputs:
    """A page's rows and their order depend only on their names, and so no model depends on the number of buckets."""
    for rows in _piled(task(item)):
        order = np.argsort(pile := buckets_of(rows["row"], piles), kind="stable")
        rows = rows.combine_chunks()
        for first, length in zip(*run_bounds(pile[order]), strict=True):
            yield "rows", int(pile[order[first]]), rows.take(order[first : first + length])


def _write_pages(folder: Location, pile: int, sent: Results) -> Outputs:
    rows = sent.pop("rows").combine_chunks()
    order = pc.sort_indices(rows, [("row", "ascending"), ("label", "ascending")]).to_numpy()
    pages = min(len(rows), math.ceil(len(rows) * rows["inputs"].type.list_size / _PAGE_CELLS))
    for page, own in enumerate(np.array_split(order, pages)):
        (folder / (name := f"{pile:06}-{page:03}.arrows")).write_bytes(as_stream(rows.drop_columns("row").take(own)))
        yield "pages", pa.table({"pile": [pile], "name": [name]})


def _read_page(file: Location) -> Page:
    rows = pa.ipc.open_stream(file.read_bytes()).read_all()
    inputs = pc.list_flatten(rows["inputs"]).to_numpy().reshape(len(rows), -1)
    return inputs, rows["label"].to_numpy().copy(), rows["fold"].to_numpy().copy()


def _alone(work: Work, bins: int, files: Sequence[Location], threads: int, local_disk: str) -> pa.Table:
    with tempfile.TemporaryDirectory(dir=local_disk) as folder, xgboost.config_context(nthread=threads):
        return work(BinnedRows.on_disk([partial(_read_page, file) for file in files], bins, folder))


def _in_task(work: Work, bins: int, files: Sequence[Location]) -> Outputs:
    from pyspark import TaskContext

    task = TaskContext.get()
    assert task is not None
    done = _alone(work, bins, files, task.cpus(), os.environ["SPARK_LOCAL_DIRS"].split(",")[0])
    if task.partitionId() == 0:
        yield "done", done


def _in_team(work: Work, bins: int, files: Sequence[Location]) -> Outputs:
    """The first worker runs XGBoost's tracker, so the driver need not be in their reach, as on Spark Connect."""
    from pyspark import BarrierTaskContext

    task = BarrierTaskContext.get()
    team, tracker = task.getTaskInfos(), None
    if task.partitionId() == 0:
        tracker = xgboost.tracker.RabitTracker(len(team), team[0].address.rpartition(":")[0], sortby="task")
        tracker.start()
    address = json.loads(task.allGather(json.dumps(tracker and tracker.worker_args()))[0])
    joined = xgboost.collective.CommunicatorContext(**address, dmlc_task_id=f"{task.partitionId():09}")
    with redirect_stdout(io.StringIO()), joined:  # Each worker would announce its rank in a local user's notebook.
        outputs = list(_in_task(work, bins, files))
    if tracker:
        tracker.wait_for()
    return outputs


def _as_table(fit: Callable[[BinnedRows], Trees], rows: BinnedRows) -> pa.Table:
    return pa.table({"trees": [fit(rows).model]})


@dataclass(frozen=True)
class SpreadRows:
    """Training rows that wait in pages, and can be fitted any number of times."""

    spark: "SparkSession | None"
    shares: Sequence[Sequence[Location]]
    """The pages of each worker."""
    bins: int

    @property
    def engine(self) -> str:
        return "local" if self.spark is None else "spark"

    def run(self, work: Work) -> pa.Table:
        if (spark := self.spark) is None:
            return _alone(work, self.bins, self.shares[0], machine.cores(), process_folder().path)
        if len(self.shares) == 1:
            return SparkWorkers(lambda: spark).map(partial(_in_task, work, self.bins), self.shares)["done"]
        return map_at_once(spark, partial(_in_team, work, self.bins), self.shares)["done"]

    def fit(self, fit: Callable[[BinnedRows], Trees]) -> Trees:
        return Trees(self.run(partial(_as_table, fit))["trees"][0].as_py())


def worker_count(workers: Workers, rows: int, asked: int | None = None) -> int:
    """All workers must run at once, so there can be no more than there are task slots."""
    if (spark := workers.session_in_use) is None or resizes_itself(spark):
        return 1
    slots = task_slots(spark, asked)
    if asked and asked > slots:
        raise InputError(f"`models.xgboost.workers` is {asked}, and Spark has {slots} task slots free. Lower it.")
    return max(1, min(slots, rows // _ROWS_FOR_A_WORKER))


@dataclass(frozen=True)
class Spreader:
    """Where training rows go, and how many workers share them."""

    workers: Workers
    output: Location
    team: int

    @contextmanager
    def spread(
        self, task: Callable[[Any], Batches], items: Sequence[Any], size: int, bins: int
    ) -> Iterator[SpreadRows]:
        """The rows that the task gives for each item, until the block ends. Their inputs take about `size` bytes."""
        piles, shares = self.team * math.ceil(size / _PILE_BYTES / self.team), defaultdict(list)
        with scratch_folder(self.output) as folder:
            with self.workers.scatter(partial(_by_name, task, piles), items, piles) as sent:
                for page in sent.gather(partial(_write_pages, folder))["pages"].sort_by("name").to_pylist():
                    shares[page["pile"] % self.team].append(folder / page["name"])
            yield SpreadRows(self.workers.session_in_use, list(shares.values()), bins)
