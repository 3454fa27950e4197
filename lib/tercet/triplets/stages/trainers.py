"""Fitting the triplets method's models, in one process or with their trees spread over a cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.errors import InputError
from tercet.expressions import tree
from tercet.expressions.vocabulary import Vocabulary
from tercet.knowledge.concepts import Dictionary
from tercet.location import Location
from tercet.models.binned_rows import BinnedRows
from tercet.models.blend import rank_codes
from tercet.models.boosting import RowsInPages
from tercet.models.columns import copies_of
from tercet.models.curves import Curves
from tercet.models.distributed import Batches, Spreader, SpreadRows, worker_count
from tercet.models.estimators import Estimator
from tercet.models.giveaways import find_giveaways, refuse_giveaways
from tercet.models.linear import Logistic
from tercet.models.reasons import IF_MEASURED
from tercet.models.summary_models import BYTES_PER_CELL, BYTES_PER_ROW, Fitted, SummaryFitter
from tercet.models.trees import BINS, Trees
from tercet.pipeline.context import Context
from tercet.predictors.dataset import dataset_files, read_file
from tercet.predictors.profile import label_of
from tercet.predictors.subsets import TensorLayout
from tercet.store import machine
from tercet.store.barrier import DYNAMIC_ALLOCATION, resizes_itself
from tercet.store.spark import is_connect, is_local
from tercet.study.study import Study
from tercet.tasks.task import Task
from tercet.timelines.rows import place_rows, read_rows, row_names
from tercet.triplets.changes import InputsWithChanges
from tercet.triplets.stages.inputs import input_plan
from tercet.triplets.stages.training_rows import ROWS_AT_ONCE, Bucket, Size, Summaries, bucket_parts, labelled_rows

_TREE_BYTES_PER_CELL, _LOGISTIC_BYTES_PER_CELL = 10, 24
_LASSO_Z = 1.25
_NEVER_HELD = -1
_SAMPLED_ROWS = 5000
"""Enough to draw the additive model's shapes, and to find an input that gives the outcome away."""


@dataclass(frozen=True)
class Trained:
    name: str
    estimator: Estimator
    state: dict[str, Any]
    size: Size
    engine: str = "local"
    selection: Fitted | None = None
    sample: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.float32))
    """The inputs of some training rows."""
    in_memory: Size | None = None
    """The rows that all but the trees were fitted on, where those were not all."""


def memory_bytes(study: Study) -> float:
    return study.models.memory_gb * machine.GIB if study.models.memory_gb else machine.memory_bytes() / 2


def _gigabytes(size: float) -> str:
    return np.format_float_positional(size / machine.GIB, 2, fractional=False, trim="-")


def _check_for_giveaways(
    context: Context, inputs: InputsWithChanges, prepared: dict[str, Any], rows: Summaries
) -> None:
    """A concept that the outcome is defined by may rightly foretell it."""
    study, vocabulary = context.study, Vocabulary.saved_in(prepared)
    outcome = Task.of(study, vocabulary).outcome
    defining = {part for part in tree.walk(outcome.when) if isinstance(part, tree.Readable)} if outcome else set()
    described = zip(inputs.columns, inputs.shared.nodes, strict=False)
    rightful = {column.concept for column, node in described if defining and defining.intersection(tree.walk(node))}
    kept = [position for position, column in enumerate(inputs.columns) if column.concept not in rightful]
    columns = [inputs.columns[position] for position in kept]
    found = find_giveaways(rows.x[:, kept] if rightful else rows.x, rows.outcome, rows.patients, columns)
    refuse_giveaways(found, study.accept_inputs)
    context.facts["giveaways"] = found


@dataclass(frozen=True)
class _RankCodes:
    """Gives a bucket's training rows as the trees read them."""

    inputs: InputsWithChanges
    zone: str | None
    ranks: Curves
    often_missing: np.ndarray
    held: Sequence[pa.Array]
    """The patients of each fold. They are from the sample, so they do not grow with the data."""

    def __call__(self, bucket: Bucket) -> Batches:
        for batch in read_rows(*bucket, self.zone, training_only=True):
            for rows in batch.labelled().slices(ROWS_AT_ONCE):
                keys, scores = rows.table(), self.ranks(self.inputs.matrix(rows), np.float32)
                codes = rank_codes(scores, self.often_missing)
                fold = np.full(len(rows), _NEVER_HELD)
                for each, patients in enumerate(self.held):
                    fold[pc.is_in(keys["patient_id"], patients).to_numpy()] = each
                yield row_names(keys), rows.outcome, codes, fold


def _spread(
    context: Context, task: Callable[[Any], Batches], items: Sequence[Any], rows: int, row_bytes: int
) -> AbstractContextManager[SpreadRows]:
    team = worker_count(context.workers, rows, context.study.models.xgboost.workers)
    if (spark := context.workers.session_in_use) and resizes_itself(spark):
        context.note(f"One task grew the trees. With `{DYNAMIC_ALLOCATION}` off, all task slots would share the work.")
    return Spreader(context.workers, context.run.output, team).spread(task, items, rows * row_bytes, BINS)


def _all_rank_codes(
    context: Context, inputs: InputsWithChanges, fitter: SummaryFitter
) -> AbstractContextManager[SpreadRows | None]:
    """None where the fitter has all rows itself."""
    if not fitter.all_rows:
        return nullcontext()
    held = [pa.array(np.unique(fitter.patients[rows]), pa.string()) for rows in fitter.held]
    task = _RankCodes(inputs, context.study.zone, fitter.ranks, fitter.often_missing, held)
    return _spread(context, task, bucket_parts(context), fitter.all_rows, len(inputs.columns) * np.int8().nbytes)


def _check_sample(context: Context, sample: Summaries, size: Size) -> None:
    allowed = memory_bytes(context.study)
    too_many = f"`models.memory_gb` ({_gigabytes(allowed)}) holds {len(sample.x):,} of the {size.rows:,} training rows"
    if len(np.unique(sample.outcome)) < 2:
        raise InputError(f"{too_many}, and those have only one outcome. Raise it.")
    context.note(
        f"{too_many}. The trees of the default and additive models grew on all rows. Their other parts and their "
        "calibration used only that random sample; raise the setting for a larger one."
    )


def summary_models(context: Context, names: Sequence[str], prepared: dict[str, Any], size: Size) -> Iterator[Trained]:
    """With no names, the inputs are only checked, on a sample."""
    study, plan = context.study, input_plan(context, prepared)
    inputs = InputsWithChanges.of(plan, prepared)
    if not inputs.columns:
        if names:
            raise InputError(
                "Too few training stays have any reading, event or fact before the cutoff. Check `source`."
            )
        return
    in_memory = int(memory_bytes(study) // (len(inputs.columns) * BYTES_PER_CELL + BYTES_PER_ROW))
    rows = Summaries.gather(context, inputs, size, in_memory if names else _SAMPLED_ROWS)
    _check_for_giveaways(context, inputs, prepared, rows)
    if not names:
        return
    if is_sample := len(rows.x) < size.rows:
        _check_sample(context, rows, size)
    fitter = SummaryFitter(
        rows.x,
        rows.outcome,
        rows.patients,
        inputs.columns,
        folds=study.models.folds,
        seed=study.seed,
        threads=machine.cores(),
        all_rows=size.rows if is_sample else None,
    )
    sampled = Size(len(rows.x), int(rows.outcome.sum())) if is_sample else None
    sample = rows.x[:: -(-len(rows.x) // _SAMPLED_ROWS)].copy()
    with _all_rank_codes(context, inputs, fitter) as spread:
        tree_rows, engine = (RowsInPages(spread), spread.engine) if spread else (None, "local")
        for name in names:
            fitted = fitter.fit_default(tree_rows) if name == "default" else fitter.fit_additive(tree_rows)
            state = {"inputs": asdict(plan), IF_MEASURED: fitted.if_measured.tolist()}
            yield Trained(name, fitted.estimator, state, size, engine, fitted, sample, sampled)


def _training_tensors(file: Location) -> Batches:
    for stays, x in read_file(file):
        training = pc.and_(pc.equal(stays["split"], "train"), stays["outcome"].is_valid())
        stays = stays.filter(training)
        yield row_names(stays), stays["outcome"].to_numpy(), x[training.to_numpy()], None


def _tensor_matrix(context: Context, stays: pa.Table, width: int) -> np.ndarray:
    x, names = np.empty((len(stays), width), np.float32), row_names(stays)
    for file in dataset_files(context.run.folder("dataset")):
        for batch, values in read_file(file):
            place_rows(x, names, batch, values)
    return x


def _has_a_team(context: Context) -> bool:
    """Whether tasks run on a cluster whose executors can grow trees together."""
    if (spark := context.workers.session_in_use) is None or is_connect(spark) or resizes_itself(spark):
        return False
    return not is_local(spark.conf.get("spark.master", "local") or "local")


def _spreads_xgboost(context: Context, excess: str) -> bool:
    """`excess` says why this process's memory will not do, where that is so."""
    asked = context.study.models.xgboost.engine
    if asked == "local" and excess:
        raise InputError(f"XGBoost {excess}. Set `models.xgboost.engine: spark` for the distributed trainer.")
    return asked == "spark" or (asked == "auto" and (bool(excess) or _has_a_team(context)))


def tensor_models_that_fit(context: Context, names: Sequence[str], size: Size) -> dict[str, bool]:
    """Whether each one's rows are spread. A model that was asked for by name and cannot be fitted is an error."""
    study, width = context.study, TensorLayout(**context.run.facts("tensors")["layout"]).width
    memory, is_spread = memory_bytes(study), {}

    def too_large(bytes_per_cell: int) -> str:
        needed = size.rows * width * bytes_per_cell
        allowed = f"`models.memory_gb` allows {_gigabytes(memory)}"
        sizes = f"about {_gigabytes(needed)} GB in one process, and {allowed}"
        return f"on {size.rows:,} stays of {width:,} inputs needs {sizes}" if needed > memory else ""

    if not width and names:
        empty = "No training stay has a reading, so there is no tensor for xgboost or logistic to read."
        if study.models.train:
            raise InputError(f"{empty} Check `source`, or take them out of `models.train`.")
        context.note(empty)
        return {}
    if "xgboost" in names:
        is_spread["xgboost"] = _spreads_xgboost(context, too_large(_TREE_BYTES_PER_CELL))
    if "logistic" in names:
        if not (excess := too_large(_LOGISTIC_BYTES_PER_CELL)):
            is_spread["logistic"] = False
        elif study.models.train:
            raise InputError(f"Logistic regression {excess}. In `models.train`, use xgboost, the distributed trainer.")
        else:
            context.note(f"Logistic regression was left out: fitting it {excess}.")
    return is_spread


def tensor_models(
    context: Context, is_spread: dict[str, bool], prepared: dict[str, Any], size: Size
) -> Iterator[Trained]:
    study, layout = context.study, TensorLayout(**context.run.facts("tensors")["layout"])
    dictionary = Dictionary.from_dict(prepared["dictionary"])
    concepts = {*layout.concepts, *(concept for _, concept in layout.gated or ())}
    state = {"layout": asdict(layout), "labels": {name: label_of(name, dictionary) for name in concepts}}
    asked = study.models.xgboost
    if not all(is_spread.values()):
        stays = labelled_rows(context, "train")
        x, outcome = _tensor_matrix(context, stays, layout.width), stays["outcome"].to_numpy()
        x[:, copies_of(x) == 0] = np.nan  # A repeated or constant column adds nothing but time.
    # Every tree sees all rows and columns, so that one process and a cluster grow nearly the same trees.
    settings = {"max_depth": asked.depth, "learning_rate": asked.rate, "min_child_weight": 3, "reg_lambda": 10}
    settings["base_score"] = size.cases / size.rows
    for name in is_spread:
        if name == "logistic":
            yield Trained(name, Logistic.fit(x, outcome, _LASSO_Z, study.seed), state, size)
        elif not is_spread[name]:
            yield Trained(name, Trees.fit(x, outcome, settings, asked.trees, threads=machine.cores()), state, size)
        else:
            files = dataset_files(context.run.folder("dataset"))
            with _spread(context, _training_tensors, files, size.rows, layout.width * np.float32().nbytes) as rows:
                trees = rows.fit(partial(BinnedRows.fit, settings=settings, rounds=asked.trees))
            yield Trained(name, trees, state, size, rows.engine)
