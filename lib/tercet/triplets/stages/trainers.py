"""Fitting the main job's models on training stays. Rows are in order of id, whatever their files and buckets."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.errors import InputError
from tercet.features.dataset import dataset_files, read_file
from tercet.features.derived import Definitions, load_definitions
from tercet.features.inputs import InputPlan
from tercet.features.profile import PROFILE_KEYS, label_of, plan_inputs, profile
from tercet.features.subsets import Layout
from tercet.knowledge.concepts import Dictionary
from tercet.models.columns import copies_of
from tercet.models.distributed import DYNAMIC_ALLOCATION, fit_on_spark, resizes_itself, worker_count
from tercet.models.estimators import Estimator
from tercet.models.folds import patient_draws
from tercet.models.linear import Logistic
from tercet.models.summary_models import BYTES_PER_CELL, BYTES_PER_STAY, Fitted, SummaryFitter
from tercet.models.trees import Trees
from tercet.pipeline.context import Context
from tercet.store import machine
from tercet.store.parts import Part
from tercet.store.spark import is_local
from tercet.store.workers import Outputs
from tercet.study.study import Study
from tercet.timelines.excerpts import Timelines, read_timelines
from tercet.triplets.bins import Bins
from tercet.triplets.instances import Reach
from tercet.triplets.stages.preparation import saved_bins

_TREE_BYTES_PER_CELL, _LOGISTIC_BYTES_PER_CELL = 10, 24
_LASSO_Z = 1.25
_SENT_BYTES = 512 << 20
"""Spark refuses a job whose results pass 1 GB."""
_SHAPE_STAYS = 5000


@dataclass(frozen=True)
class Trained:
    name: str
    estimator: Estimator
    state: dict[str, Any]
    stays: pa.Table
    """Those that it was fitted on."""
    engine: str = "local"
    selection: Fitted | None = None
    sample: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.float32))
    """The inputs of some of them."""


def memory_bytes(study: Study) -> float:
    return study.models.memory_gb * machine.GIB if study.models.memory_gb else machine.memory_bytes() / 2


def training_stays(context: Context) -> pa.Table:
    cohort = context.read("cohort")
    return cohort.filter(pc.equal(cohort["split"], "train")).sort_by("stay_id")


def some_stays(stays: pa.Table, most: int, seed: int) -> pa.Table:
    """A random sample of `most` stays, or all, in their order. It has both outcomes."""
    if len(stays) <= most:
        return stays
    order = np.argsort(patient_draws(stays["stay_id"].to_numpy(), seed, "sample"), kind="stable")
    one_of_each = np.unique(stays["outcome"].to_numpy()[order], return_index=True)[1]
    return stays.take(np.unique(np.append(order[: max(most - 2, 0)], order[one_of_each])))


def _candidate_triplets(context: Context) -> list[tuple[str, str]]:
    """Accepted ones, then the unreviewed by effect. MI would have seen the outcomes of the held-out folds."""
    verdicts = {(row["event"], row["concept"]): row["accepted"] for row in context.read("reviewed").to_pylist()}
    ranked = context.read("triplets", ["event", "concept", "effect_rank"]).sort_by("effect_rank")
    triplets = list(zip(ranked["event"].to_pylist(), ranked["concept"].to_pylist(), strict=True))
    return [key for wanted in (True, None) for key in triplets if verdicts.get(key) is wanted]


def _profile(definitions: Definitions, timelines: Timelines) -> Outputs:
    yield "profile", profile(timelines, definitions)


def input_plan(context: Context, prepared: dict[str, Any]) -> InputPlan:
    study, definitions = context.study, load_definitions()
    found = context.map_timelines(partial(_profile, definitions), sums={"profile": PROFILE_KEYS}, training_only=True)
    return plan_inputs(
        found["profile"],
        definitions,
        Dictionary.from_dict(prepared["dictionary"]),
        _candidate_triplets(context),
        hours=study.cohort.cutoff_hours,
        lookback=study.cohort.lookback_hours > 0,
        race=study.models.race,
        recorded=prepared["recorded"],
    )


def _summaries(plan: InputPlan, bins: Bins, reach: Reach, wanted: pa.Array, part: Part) -> Outputs:
    for timelines in read_timelines(part, training_only=True):
        row = pc.index_in(timelines.stays["stay_id"], wanted).fill_null(-1).to_numpy()
        x = plan.matrix(timelines, bins, reach)[row >= 0]
        yield "rows", pa.table({"row": row[row >= 0], "x": pa.FixedSizeListArray.from_arrays(x.ravel(), x.shape[1])})


def _summary_matrix(context: Context, plan: InputPlan, prepared: dict[str, Any], stays: pa.Table) -> np.ndarray:
    x = np.empty((len(stays), len(plan.columns)), np.float32)
    task = partial(_summaries, plan, *saved_bins(prepared), stays["stay_id"].combine_chunks())
    parts, jobs = list(context.run.parts("timelines").values()), x.nbytes // _SENT_BYTES + 1
    for job in range(jobs):
        rows = context.workers.map(task, parts[job::jobs]).get("rows")
        for batch in rows.to_batches() if rows else ():
            x[batch["row"].to_numpy()] = batch["x"].flatten().to_numpy().reshape(len(batch), x.shape[1])
    return x


def summary_models(
    context: Context, names: Sequence[str], prepared: dict[str, Any], stays: pa.Table
) -> Iterator[Trained]:
    study, plan = context.study, input_plan(context, prepared)
    if not plan.columns:
        raise InputError("Too few training stays have any reading, event or fact before the cutoff. Check `source`.")
    most = int(memory_bytes(study) // (len(plan.columns) * BYTES_PER_CELL + BYTES_PER_STAY))
    if len(kept := some_stays(stays, most, study.seed)) < len(stays):
        context.note(
            f"The default and additive models were fitted on a random {len(kept):,} of {len(stays):,} training "
            "stays, as no more fit in memory. Raise `models.memory_gb` to use all."
        )
    stays = kept
    x = _summary_matrix(context, plan, prepared, stays)
    outcome, patients = stays["outcome"].to_numpy(), stays["patient_id"].to_numpy()
    fitter = SummaryFitter(x, outcome, patients, plan.columns, study.models.folds, study.seed, min(machine.cores(), 6))
    for name in names:
        fitted = fitter.fit_default() if name == "default" else fitter.fit_additive()
        sample = x[:: -(-len(x) // _SHAPE_STAYS)].copy()
        yield Trained(name, fitted.estimator, {"inputs": asdict(plan)}, stays, selection=fitted, sample=sample)


def _tensor_matrix(context: Context, stays: pa.Table, width: int) -> np.ndarray:
    x, place = (
        np.empty((len(stays), width), np.float32),
        {id_: row for row, id_ in enumerate(stays["stay_id"].to_pylist())},
    )
    for file in dataset_files(context.run.folder("dataset")):
        for batch, values in read_file(file):
            row = np.array([place.get(stay, -1) for stay in batch["stay_id"].to_pylist()])
            x[row[row >= 0]] = values[row >= 0]
    return x


def _on_cluster(study: Study) -> bool:
    """Under spark-submit, or with a caller's session, the study does not name the master."""
    session = sys.modules["pyspark.sql"].SparkSession.getActiveSession() if "pyspark.sql" in sys.modules else None
    return not is_local(session.sparkContext.master if session else study.spark.master or "local")


def _xgboost_engine(context: Context, excess: str) -> str:
    """`excess` says why one process will not do, where that is so."""
    asked = context.study.models.xgboost.engine
    if asked == "local" and excess:
        raise InputError(f"XGBoost {excess}. Set `models.xgboost.engine: spark` for the distributed trainer.")
    if asked == "local" or (asked == "auto" and not excess and not _on_cluster(context.study)):
        return "local"
    if not resizes_itself(context.workers.spark):
        return "spark"
    if asked == "spark" or excess:
        raise InputError(
            f"xgboost.spark cannot run with `{DYNAMIC_ALLOCATION}` on. Turn it off, or change `models.train`."
        )
    context.note(f"XGBoost ran in one process, as xgboost.spark cannot run with `{DYNAMIC_ALLOCATION}` on.")
    return "local"


def tensor_models_that_fit(context: Context, names: Sequence[str], stays: pa.Table) -> dict[str, str]:
    """The engine of each. A model that was asked for by name and cannot be fitted is an error."""
    study, width = context.study, Layout(**context.run.facts("tensors")["layout"]).width
    memory, engines = memory_bytes(study), {}

    def too_large(bytes_per_cell: int) -> str:
        needed = len(stays) * width * bytes_per_cell
        allowed = f"`models.memory_gb` allows {memory / machine.GIB:.3g}"
        sizes = f"about {needed / machine.GIB:.3g} GB in one process, and {allowed}"
        return f"on {len(stays):,} stays of {width:,} inputs needs {sizes}" if needed > memory else ""

    if not width and names:
        empty = "No training stay has a reading, so there is no tensor for xgboost or logistic to read."
        if study.models.train:
            raise InputError(f"{empty} Check `source`, or take them out of `models.train`.")
        context.note(empty)
        return {}
    if "xgboost" in names:
        engines["xgboost"] = _xgboost_engine(context, too_large(_TREE_BYTES_PER_CELL))
    if "logistic" in names:
        if not (excess := too_large(_LOGISTIC_BYTES_PER_CELL)):
            engines["logistic"] = "local"
        elif study.models.train:
            raise InputError(f"Logistic regression {excess}. In `models.train`, use xgboost, the distributed trainer.")
        else:
            context.note(f"Logistic regression was left out: fitting it {excess}. xgboost trains distributed.")
    return engines


def tensor_models(
    context: Context, engines: dict[str, str], prepared: dict[str, Any], stays: pa.Table
) -> Iterator[Trained]:
    study, layout = context.study, Layout(**context.run.facts("tensors")["layout"])
    dictionary, concepts = (
        Dictionary.from_dict(prepared["dictionary"]),
        {*layout.concepts, *(c for _, c in layout.gated or ())},
    )
    state = {"layout": asdict(layout), "labels": {name: label_of(name, dictionary) for name in concepts}}
    outcome, asked = stays["outcome"].to_numpy(), study.models.xgboost
    x = _tensor_matrix(context, stays, layout.width) if "local" in engines.values() else np.empty((0, 0), np.float32)
    x[:, copies_of(x) == 0] = np.nan  # A repeated or constant column adds nothing but time.
    # Every tree sees all rows and columns, so that one process and a cluster grow nearly the same trees.
    settings = {"max_depth": asked.depth, "learning_rate": asked.rate, "min_child_weight": 3, "reg_lambda": 10}
    settings["base_score"] = float(outcome.mean())
    for name, engine in engines.items():
        estimator: Estimator
        if name == "logistic":
            estimator = Logistic.fit(x, outcome, _LASSO_Z, study.seed)
        elif engine == "local":
            estimator = Trees.fit(x, outcome, settings, asked.trees, threads=machine.cores())
        else:
            spark, files = context.workers.spark, dataset_files(context.run.folder("dataset"))
            estimator = fit_on_spark(
                spark, files, settings, asked.trees, worker_count(spark, asked.workers, len(stays))
            )
        yield Trained(name, estimator, state, stays, engine)
