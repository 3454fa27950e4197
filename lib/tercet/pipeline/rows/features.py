"""The stage `features`: named values at each of the task's rows."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pyarrow as pa

from tercet.errors import InputError
from tercet.expressions import tree
from tercet.expressions.evaluate import Evaluator
from tercet.knowledge.events import EventNames
from tercet.pipeline.context import Context
from tercet.pipeline.rows.given import GIVEN, write_given_rows
from tercet.pipeline.rows.vocabulary import vocabulary_of
from tercet.store.parts import Part
from tercet.store.workers import Outputs
from tercet.tasks.task import checked_features
from tercet.timelines.rows import ROW_KEYS, TaskRows, read_rows

Columns = Callable[[TaskRows], Mapping[str, np.ndarray]]
_CELLS_AT_ONCE = 8_000_000


def values_at(features: Mapping[str, tree.Node], event_names: EventNames, rows: TaskRows) -> dict[str, np.ndarray]:
    values = Evaluator(rows.timelines, event_names).at(rows.at)
    return {name: values.of(node) for name, node in features.items()}


def feature_table(rows: TaskRows, columns: Mapping[str, np.ndarray]) -> pa.Table:
    keys = rows.table()
    arrays = {
        name: pa.array(values, pa.string() if values.dtype == object else None, from_pandas=True)
        for name, values in columns.items()
    }
    return pa.table({name: keys[name] for name in ROW_KEYS} | arrays)


def _features(columns: Columns, width: int, batch: TaskRows) -> Outputs:
    for rows in batch.slices(max(1, _CELLS_AT_ONCE // max(width, 1))):
        yield "features", feature_table(rows, columns(rows))


def write_features(context: Context, columns: Columns, width: int) -> None:
    context.map_rows(partial(_features, columns, width), ["features"])


def _listed_columns(context: Context) -> Columns:
    vocabulary = vocabulary_of(context.study, context.run)
    features = {name: checked.node for name, checked in checked_features(context.study, vocabulary).items()}
    return partial(values_at, features, vocabulary.event_names)


def run(context: Context) -> None:
    write_features(context, _listed_columns(context), len(context.study.features))
    context.summary(f"Features: {len(context.study.features):,} at each row.")


def _at_given_rows(columns: Columns, width: int, zone: str | None, parts: dict[str, Part]) -> Outputs:
    for batch in read_rows(parts["timelines"], parts[GIVEN], zone):
        yield from _features(columns, width, batch)


def run_at_given_rows(context: Context) -> None:
    study, columns = context.study, _listed_columns(context)
    assert study.task and study.task.table
    unknown = write_given_rows(context, study.task.table)
    if unknown and not context.run.parts(GIVEN):
        raise InputError(f"None of the {unknown:,} rows names a stay or patient that the source has. Check their ids.")
    if unknown:
        context.note(f"Rows whose stay or patient the source lacks: {unknown:,}. Their features are missing.")
    work = partial(_at_given_rows, columns, len(study.features), study.zone)
    context.map_buckets(work, ["timelines", GIVEN], ["features"])
