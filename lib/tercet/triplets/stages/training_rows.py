"""The rows that the triplets method's models learn from: all of them, or a sample that is drawn in the tasks."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.errors import InputError
from tercet.models.folds import patient_draws
from tercet.pipeline.context import Context
from tercet.store.parts import Part
from tercet.store.workers import Outputs
from tercet.timelines.rows import ROW_ORDER, TaskRows, read_rows, row_names
from tercet.triplets.changes import InputsWithChanges

ROWS_AT_ONCE = 2000
Bucket = tuple[Part, Part]
"""Timelines, and the task's rows."""


@dataclass(frozen=True)
class Size:
    rows: int
    cases: int


def _is_labelled(rows: pa.Table, split: str) -> pa.ChunkedArray:
    return pc.and_(pc.equal(rows["split"], split), rows["outcome"].is_valid())


def labelled_rows(context: Context, split: str) -> pa.Table:
    """In order of id and time, whatever their files and buckets."""
    rows = context.read("task_rows")
    return rows.filter(_is_labelled(rows, split)).sort_by(ROW_ORDER)


def training_size(context: Context) -> Size:
    """Raises `InputError` if there is nothing to learn."""
    if len(seen := context.run.facts("cohort")["training_outcomes"]) < 2:
        unit = "stay" if context.run.facts("cohort")["one_row_a_stay"] else "row"
        raise InputError(
            f"Every training {unit} has {f'outcome {seen[0]}' if seen else 'an empty outcome'}, so there is "
            f"nothing to learn. Check {'`task`' if context.study.task else 'the outcome column'}, or widen `cohort`."
        )
    outcomes = (
        own["outcome"].filter(_is_labelled(own, "train"))
        for own in context.run.batches("task_rows", ["split", "outcome"])
    )
    return Size(*np.sum([(len(own), own.to_numpy().sum()) for own in outcomes], axis=0).tolist())


def training_rows(context: Context) -> pa.Table:
    training_size(context)
    return labelled_rows(context, "train")


@dataclass(frozen=True)
class RowSample:
    """A random share of the labelled rows. Whether one is in it depends on nothing but its ids and the seed."""

    share: float
    seed: int
    whole_patients: bool = True

    def of(self, rows: TaskRows) -> TaskRows:
        rows = rows.labelled()
        if self.share >= 1:
            return rows
        keys = rows.table()
        ids = keys["patient_id"] if self.whole_patients else row_names(keys)
        return rows.take(patient_draws(ids.to_numpy(), self.seed, "sample") / 2.0**64 < self.share)


def bucket_parts(context: Context) -> list[Bucket]:
    timelines = context.run.parts("timelines")
    return [(timelines[bucket], part) for bucket, part in context.run.parts("task_rows").items()]


def _summaries(inputs: InputsWithChanges, sample: RowSample, zone: str | None, bucket: Bucket) -> Outputs:
    for batch in read_rows(*bucket, zone, training_only=True):
        for rows in sample.of(batch).slices(ROWS_AT_ONCE):
            x = inputs.matrix(rows)
            yield "rows", rows.table().append_column("x", pa.FixedSizeListArray.from_arrays(x.ravel(), x.shape[1]))


@dataclass(frozen=True)
class Summaries:
    """Training rows on the driver, in order of id and time."""

    x: np.ndarray
    outcome: np.ndarray
    patients: np.ndarray

    @classmethod
    def gather(cls, context: Context, inputs: InputsWithChanges, size: Size, most: int) -> "Summaries":
        """All rows, or those of a random sample of patients who have about `most`."""
        width, buckets = len(inputs.columns), bucket_parts(context)
        task = partial(_summaries, inputs, RowSample(most / size.rows, context.study.seed), context.study.zone)
        if (rows := context.workers.map(task, buckets).get("rows")) is None:
            return cls(np.empty((0, width), np.float32), np.empty(0, int), np.empty(0, object))
        rows = rows.sort_by(ROW_ORDER)
        x = pc.list_flatten(rows["x"]).to_numpy().reshape(len(rows), width)
        return cls(x, rows["outcome"].to_numpy(), rows["patient_id"].to_numpy())
