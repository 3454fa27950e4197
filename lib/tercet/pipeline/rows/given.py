"""Sending the rows of a task's table to their patients' buckets, as `given_rows`."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from tercet.cleaning.stay_index import BucketStays, IndexOnDisk, StayIndex
from tercet.location import Location
from tercet.pipeline.context import Context, write_outputs
from tercet.pipeline.load.stage import BY_BUCKET
from tercet.pipeline.load.stays import stay_index
from tercet.sources import open_reader
from tercet.store.inline_workers import InlineWorkers
from tercet.store.parts import Part
from tercet.store.workers import Outputs, Results, Shuffled
from tercet.tasks.table import TaskTable, given_rows
from tercet.timelines.rows import ROW_KEYS

GIVEN = "given_rows"


def _store(output: Location, stays: Mapping[int | None, Part], bucket: int, sent: Results) -> Outputs:
    rows = given_rows(sent["rows"], BucketStays.of(stays[bucket].read()))
    outcomes = rows.group_by(list(ROW_KEYS)).aggregate([("outcome", "count_distinct")])["outcome_count_distinct"]
    yield "contradicted", pa.table({"rows": [pc.sum(pc.greater(outcomes, 1)).as_py()]})
    yield from write_outputs(output, [GIVEN], bucket, [(GIVEN, rows)])


def _total(results: Results, name: str) -> int:
    return int(pc.sum(results[name]["rows"]).as_py()) if name in results else 0


def _scattered(context: Context, table: TaskTable, index: StayIndex | IndexOnDisk) -> AbstractContextManager[Shuffled]:
    order = context.run.facts("read")["conventions"].get("stays", {}).get("date_order")
    read = partial(replace(table, frame=None).read, index, order, context.study.zone)
    if (frame := table.frame) is not None:
        return context.workers.scatter(read, [], context.run.buckets, [(lambda _: frame, read)])
    assert table.file
    rows = table.file.read()  # Executors may not see the file.
    open_reader(context.study.data).check_clock(rows[table.headers["time"]], order, table.where)
    return InlineWorkers().scatter(read, [[rows]], context.run.buckets)


def write_given_rows(context: Context, setting: str) -> int:
    """Returns how many rows name a stay or patient that the source lacks."""
    run, stays = context.run, context.run.parts(BY_BUCKET)
    with stay_index(stays.values(), run.output) as index, _scattered(context, TaskTable.open(setting), index) as held:
        stored = held.gather(partial(_store, run.output, stays))
        context.commit([GIVEN], stored)
    if contradicted := _total(stored, "contradicted"):
        context.note(
            f"The task's table gives both outcomes for one patient and time, {contradicted:,} times. "
            "All such rows are kept; remove the wrong ones."
        )
    return _total(held.results, "unknown")
