"""The training incidents: their folds, and the subsample on the driver or in the cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.alerts.inputs import Input
from tercet.alerts.rows import read_inputs
from tercet.alerts.training import LocalSample, Sample, negative_cut
from tercet.arrays import encode
from tercet.errors import InputError
from tercet.models.distributed import DYNAMIC_ALLOCATION, resizes_itself, worker_count
from tercet.models.folds import assign_folds
from tercet.pipeline.context import Context
from tercet.store import machine
from tercet.store.parts import Part
from tercet.store.run import Run
from tercet.store.workers import Outputs

ORDER = [("stay_id", "ascending"), ("time", "ascending"), ("label", "ascending")]
"""Rows are put in this order before fitting, so that the number of buckets does not change a model."""
_COPIES = 8
"""Of the sample, that fitting five folds at once needs in memory."""
_ROWS_PER_WORKER = 500


def inputs_of(run: Run) -> list[Input]:
    return [Input(**about) for about in run.read("alert_inputs", Input._fields).to_pylist()]


def labelled(split: str) -> pc.Expression:
    return (pc.field("split") == split) & pc.field("label").is_valid()


def folds_of(patient_ids: pa.ChunkedArray, folds: pa.Table) -> np.ndarray:
    """-1 for a patient who is in none."""
    return np.asarray(folds["fold"].take(pc.index_in(patient_ids, folds["patient_id"])).fill_null(-1).to_numpy())


def _outline(parts: dict[str, Part]) -> Outputs:
    for rows in parts["incidents"].batches(["patient_id", "split", "label", "draw", "rule_alert"]):
        yield "outline", rows.filter(labelled("train")).drop_columns("split")


def _subsample(cut: float, parts: dict[str, Part]) -> Outputs:
    for rows in parts["incidents"].batches(["stay_id", "time", "patient_id", "split", "label", "draw", "inputs"]):
        yield "sample", rows.filter(labelled("train") & ((pc.field("label") == 1) | (pc.field("draw") <= cut)))


def _refuse_one_class(label: np.ndarray, rule_alert: np.ndarray) -> None:
    if not len(label):
        raise InputError("No training incident has a label. Check alerts.labels, and that its ids and dates match.")
    if label.all():
        raise InputError(
            "Every labelled training incident is true. If the labels list only the true ones, "
            "set alerts.labels.unlisted: negative."
        )
    if not label.any():
        raise InputError("No training incident is true, so there is nothing to learn. Check alerts.labels.")
    if not rule_alert[label == 1].any():
        raise InputError(
            "The rules raise no alert on any true training incident, so there is no sensitivity to match. "
            "Check the rules' thresholds and alerts.labels."
        )


@dataclass(frozen=True)
class Training:
    """What the driver knows of the labelled training incidents: no inputs."""

    label: np.ndarray
    draw: np.ndarray
    folds: pa.Table
    """`patient_id` and `fold`."""

    @classmethod
    def read(cls, context: Context) -> "Training":
        rows = context.map_buckets(_outline, ["incidents"]).get("outline")
        if rows is None:
            raise InputError("No stay has a reading of the vitals, so there are no incidents. Check the stays' times.")
        label = rows["label"].to_numpy()
        _refuse_one_class(label, rows["rule_alert"].to_numpy())
        patient, ids = encode(rows["patient_id"])
        # One row for each class that a patient has is enough to stratify.
        owner, outcome = np.divmod(np.unique(2 * patient.astype(np.int64) + label), 2)
        fold = np.empty(len(ids), np.int32)
        fold[owner] = assign_folds(
            np.array(ids)[owner], outcome, context.study.alerts.training.folds, context.study.seed
        )
        return cls(label, rows["draw"].to_numpy(), pa.table({"patient_id": ids, "fold": fold}))

    @property
    def fold_count(self) -> int:
        return int(pc.max(self.folds["fold"]).as_py()) + 1

    def size(self, cut: float) -> int:
        return int(((self.label == 1) | (self.draw <= cut)).sum())

    def is_distributed(self, context: Context, positives_per_negative: float) -> bool:
        if (chosen := context.study.alerts.training.distributed) is not None:
            return chosen
        cut, _ = negative_cut(self.label, self.draw, positives_per_negative)
        return bool(self.size(cut) * len(inputs_of(context.run)) * 4 * _COPIES > machine.memory_bytes() / 2)

    @contextmanager
    def sample(self, context: Context, positives_per_negative: float) -> Iterator[tuple[Sample, float]]:
        """The sample, and the share of the negative incidents that it holds."""
        cut, share = negative_cut(self.label, self.draw, positives_per_negative)
        if not self.is_distributed(context, positives_per_negative):
            rows = context.map_buckets(partial(_subsample, cut), ["incidents"])["sample"]
            order = pc.sort_indices(rows, ORDER).to_numpy()
            inputs = read_inputs(rows["inputs"], len(inputs_of(context.run)))[order]
            label, fold = rows["label"].to_numpy()[order], folds_of(rows["patient_id"], self.folds)[order]
            yield LocalSample(inputs, label, fold, context.study.alerts.training.max_bin), share
            return

        from pyspark.sql import functions

        from tercet.alerts.spark_training import SparkSample

        spark, label_column = context.workers.spark, functions.col("label")
        if resizes_itself(spark):
            raise InputError(
                f"xgboost.spark cannot run with `{DYNAMIC_ALLOCATION}` on. Turn it off, or set "
                "alerts.training.distributed: false, with a higher positives_per_negative if memory is short."
            )
        workers = min(worker_count(spark, None, self.size(cut)), max(1, self.size(cut) // _ROWS_PER_WORKER))
        kept = (label_column == 1) | ((label_column == 0) & (functions.col("draw") <= cut))
        frame = context.frame("incidents").where(kept).join(spark.createDataFrame(self.folds), "patient_id", "inner")
        frame = frame.repartition(workers, "draw").sortWithinPartitions("stay_id", "time")
        frame = frame.select("inputs", "label", "fold").persist()
        try:
            yield SparkSample(frame, self.fold_count, workers), share
        finally:
            frame.unpersist()
