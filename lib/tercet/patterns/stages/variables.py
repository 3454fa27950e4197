"""The stage `variables`, and reading its rows back."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tercet.errors import InputError
from tercet.evaluation.profile import PROFILE
from tercet.patterns.columns import kinds_of, variables_from
from tercet.patterns.stages import table as ready_table
from tercet.patterns.stages.definitions import choose_definitions
from tercet.patterns.stages.editing import TRAINING_FILE
from tercet.patterns.stages.procedure import settings_of
from tercet.patterns.stages.rows import Recipe, Rows, at_task_rows
from tercet.patterns.training import Training
from tercet.patterns.variables import as_categories, is_number
from tercet.pipeline.context import Context, write_outputs
from tercet.pipeline.profiling import write_profiles
from tercet.pipeline.rows.vocabulary import vocabulary_of
from tercet.pipeline.stage import digest
from tercet.store.run import Run
from tercet.store.workers import Outputs, join_results
from tercet.tasks.task import checked_comparators
from tercet.timelines.rows import ROW_KEYS

_ROWS_PER_WRITE = 250_000
_ROWS_FILE = "rows.parquet"


def _is_training(rows: pa.Table) -> np.ndarray:
    return np.asarray(pc.equal(rows["split"], "train"), bool)


def rows_of(run: Run) -> tuple[pa.Table, np.ndarray]:
    """What `Rows.about` says of each row, and which rows train."""
    with (run.folder("pattern_rows") / _ROWS_FILE).open() as stream:
        rows = pq.ParquetFile(stream).read()
    return rows, _is_training(rows)


def _long(about: pa.Table, variables: pd.DataFrame) -> Outputs:
    keys, waiting = about.select(ROW_KEYS).append_column("row", pa.array(np.arange(len(about)))), 0
    pieces: list[pa.Table] = []
    for name, column in variables.items():
        known = column.notna().to_numpy()
        rows, values = keys.filter(known), pa.array(column[known])
        rows = rows.append_column("variable", pa.repeat(name, len(rows)))
        kind, values = ("number", values) if is_number(column) else ("category", values.cast(pa.string()))
        pieces.append(rows.append_column(kind, values))
        if (waiting := waiting + len(rows)) > _ROWS_PER_WRITE or name == variables.columns[-1]:
            yield "variables", pa.concat_tables(pieces, promote_options="default")
            pieces, waiting = [], 0


def read_variables(run: Run) -> pd.DataFrame:
    """Every row's variables, in the order of `rows_of`."""
    size, kinds = len(rows_of(run)[0]), dict(run.facts("variables")["kinds"])
    columns = {name: np.full(size, np.nan, float if kinds[name] == "number" else object) for name in kinds}
    for batch in run.batches("variables", ["row", "variable", "number", "category"]):
        row, names = batch["row"].to_numpy(), pc.run_end_encode(batch["variable"].combine_chunks())
        ends = names.run_ends.to_pylist()
        for name, start, end in zip(names.values.to_pylist(), [0, *ends], ends, strict=False):
            values = batch["number" if kinds[name] == "number" else "category"]
            columns[name][row[start:end]] = values[start:end].to_numpy()
    return pd.DataFrame({n: c if kinds[n] == "number" else as_categories(pd.Series(c)) for n, c in columns.items()})


def _from_timelines(context: Context) -> tuple[Rows, Recipe]:
    study, vocabulary = context.study, vocabulary_of(context.study, context.run)
    definitions, written = choose_definitions(context, vocabulary)
    expressions = {name: definition.checked(vocabulary) for name, definition in definitions.items()}
    rows = at_task_rows(context, vocabulary.event_names, expressions, checked_comparators(study, vocabulary))
    # Nobody asked for a default variable by name, so one that training rows lack deserves no note.
    is_training = pa.array(_is_training(rows.about))
    kept = {
        name: definition
        for name, definition in definitions.items()
        if name in written or pc.any(pc.and_(rows.variables[name].is_valid(), is_training)).as_py()
    }
    recipe: Recipe = {"definitions": {name: asdict(definition) for name, definition in kept.items()}}
    if study.patterns.procedure:
        settings = settings_of(study, vocabulary.event_names)
        recipe["procedure"] = settings.model_dump(mode="json", exclude={"variables"})
    labels = {name: (own.label, own.unit) for name, own in kept.items() if own.label}
    places = [name for name, own in kept.items() if own.of in (["site"], ["ward"])]
    return replace(rows, variables=rows.variables.select(list(kept)), labels=labels, categorical=places), recipe


def _training_outcomes(about: pa.Table) -> np.ndarray:
    if about["outcome"].null_count:
        raise InputError("A pattern needs each row's outcome. Add `outcome` to the task, or to its table.")
    outcome = about["outcome"].to_numpy()[_is_training(about)].astype(np.intp)
    if len(np.unique(outcome)) < 2:
        raise InputError(
            f"Of {len(outcome):,} training rows, {outcome.sum():,} have the outcome. "
            "A pattern needs some with it and some without: check the outcome and `split`."
        )
    return outcome


def run(context: Context) -> None:
    rows, recipe = ready_table.for_study(context) if context.study.patterns.table else _from_timelines(context)
    about, table = rows.about, rows.variables
    if 0 < about["outcome"].null_count < len(about):  # A task's table may leave some out.
        about, table = (own.filter(rows.about["outcome"].is_valid()) for own in (about, table))
    outcome, is_training = _training_outcomes(about), _is_training(about)
    training_table = table.filter(is_training) if table.num_columns else table
    kinds, notes = kinds_of(training_table, rows.categorical)
    if not kinds:
        raise InputError(" ".join(["There is no variable to make a pattern of.", *notes]))
    # Read apart from the test rows, so that not even the name of a category comes from them.
    training = Training(variables_from(training_table, kinds, rows.decimal)[0], outcome)
    training.save(context.folder("training") / TRAINING_FILE)
    del training, training_table

    variables, unread = variables_from(table, kinds, rows.decimal)
    for note in (*notes, *unread):
        context.note(note)
    written = write_outputs(context.run.output, ["variables"], 0, _long(about, variables))
    context.commit(["variables"], join_results(written))
    with (context.folder("pattern_rows") / _ROWS_FILE).create() as stream:
        pq.write_table(about, stream)
    # Here and not in `train`, which runs again after each edit.
    if not context.study.patterns.table and (profile := write_profiles(context)):
        context.facts[PROFILE] = profile.model_dump(mode="json")
    patients = about["patient_id"].filter(is_training).unique()
    context.facts.update(
        recipe=recipe,
        kinds=list(kinds.items()),
        labels={name: rows.labels[name] for name in kinds if name in rows.labels},
        training=digest(sorted(patients.to_pylist())),
        unit="patients" if len(about["patient_id"].unique()) == len(about) else "rows",
    )
