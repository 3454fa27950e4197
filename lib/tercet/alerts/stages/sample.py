"""The training incidents: their folds, and the subsample on the driver or in the cluster."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.alerts.hiding import Hiding
from tercet.alerts.inputs import Input
from tercet.alerts.rows import read_inputs
from tercet.alerts.training import BinnedSample, Sample, SpreadSample, negative_cut
from tercet.arrays import encode
from tercet.errors import InputError
from tercet.models.binned_rows import BinnedRows
from tercet.models.distributed import Batches, Spreader, worker_count
from tercet.models.folds import assign_folds
from tercet.pipeline.context import Context
from tercet.store import machine
from tercet.store.parts import Part
from tercet.store.run import Run
from tercet.store.workers import Outputs
from tercet.timelines.rows import row_names

ORDER = [("stay_id", "ascending"), ("time", "ascending"), ("label", "ascending")]
"""Rows are put in this order before fitting, so that the number of buckets does not change a model."""
_COPIES = 5
"""Of the sample's inputs, that gathering, sorting and binning them needs in memory."""
_ROWS_PER_WORKER = 500
_SOME_OF_EACH_LABEL = 1_000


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


def _drawn_up_to(false_cut: float, true_cut: float) -> pc.Expression:
    false, true = ((pc.field("label") == n) & (pc.field("draw") <= cut) for n, cut in enumerate((false_cut, true_cut)))
    return false | true


def _subsample(false_cut: float, true_cut: float, parts: dict[str, Part]) -> Outputs:
    for rows in parts["incidents"].batches(["stay_id", "time", "patient_id", "split", "label", "draw", "inputs"]):
        yield "sample", rows.filter(labelled("train") & _drawn_up_to(false_cut, true_cut))


def _collected(context: Context, false_cut: float, true_cut: float) -> pa.Table:
    return context.map_buckets(partial(_subsample, false_cut, true_cut), ["incidents"])["sample"].sort_by(ORDER)


@dataclass(frozen=True)
class _ToFit:
    """Turns the sample's incidents into what a model is fitted on, on the driver and in tasks alike."""

    width: int
    hiding: Hiding
    folds: pa.Table

    def arrays(self, rows: pa.Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Inputs, labels and folds."""
        inputs = self.hiding.applied(read_inputs(rows["inputs"], self.width), rows["draw"].to_numpy())
        return inputs, rows["label"].to_numpy(), folds_of(rows["patient_id"], self.folds)

    def batches(self, cut: float, part: Part) -> Batches:
        for _, rows in _subsample(cut, 1.0, {"incidents": part}):
            inputs, label, fold = self.arrays(rows)
            yield row_names(rows), label, inputs, fold


class Drawn(NamedTuple):
    sample: Sample
    negative_share: float
    """Of the false training incidents, that the sample holds."""
    some: Callable[[], pa.Table]
    """Gives up to a thousand of the sample's incidents of each label, on the driver and with nothing hidden."""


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
class TrainingLabels:
    """What the driver knows of the labelled training incidents: no inputs."""

    label: np.ndarray
    draw: np.ndarray
    folds: pa.Table
    """`patient_id` and `fold`."""

    @classmethod
    def read(cls, context: Context) -> "TrainingLabels":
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
        sample_bytes = self.size(cut) * len(inputs_of(context.run)) * np.float32().nbytes
        return bool(sample_bytes * _COPIES > machine.memory_bytes() / 2)

    @contextmanager
    def _spread(self, context: Context, cut: float, to_fit: _ToFit) -> Iterator[SpreadSample]:
        size, parts = self.size(cut), list(context.run.parts("incidents").values())
        team = min(worker_count(context.workers, size), max(1, size // _ROWS_PER_WORKER))
        spreader, bins = Spreader(context.workers, context.run.output, team), context.study.alerts.training.max_bin
        with spreader.spread(
            partial(to_fit.batches, cut), parts, size * to_fit.width * np.float32().nbytes, bins
        ) as rows:
            yield SpreadSample(rows, self.fold_count)

    @contextmanager
    def sample(self, context: Context, positives_per_negative: float) -> Iterator[Drawn]:
        """Every true incident, and false ones up to the ratio. Memory decides only where they are fitted."""
        cut, share = negative_cut(self.label, self.draw, positives_per_negative)
        false_cut, true_cut = (float(np.sort(self.draw[self.label == n])[:_SOME_OF_EACH_LABEL][-1]) for n in (0, 1))
        of_some = min(false_cut, cut), true_cut
        settings = context.study.alerts.training
        hiding = Hiding(context.run.facts("incidents")["inputs_by_test"], settings.hide_tests)
        to_fit = _ToFit(len(inputs_of(context.run)), hiding, self.folds)
        if self.is_distributed(context, positives_per_negative):
            with self._spread(context, cut, to_fit) as sample:
                yield Drawn(sample, share, lambda: _collected(context, *of_some))
            return
        rows = _collected(context, cut, 1.0)
        local = BinnedSample(BinnedRows.in_memory(*to_fit.arrays(rows), settings.max_bin), self.fold_count)
        yield Drawn(local, share, lambda: rows.filter(_drawn_up_to(*of_some)))
