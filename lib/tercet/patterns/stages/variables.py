"""The stage `variables`, and reading its table back."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tercet.errors import InputError
from tercet.patterns.columns import kinds_of, variables_from
from tercet.patterns.stages.editing import TRAINING_FILE
from tercet.patterns.stages.rows import origin_of, refuse_too_many
from tercet.patterns.training import Training
from tercet.patterns.variables import as_categories, is_number
from tercet.pipeline.context import Context, write_outputs
from tercet.pipeline.stage import digest
from tercet.store.run import Run
from tercet.store.workers import Outputs, join_results

_ROWS_PER_WRITE = 1_000_000


def cohort_of(run: Run) -> tuple[pa.Table, np.ndarray]:
    """The cohort in order of id, so that no result depends on buckets or on a file's order; and who trains."""
    cohort = run.read("cohort").sort_by("stay_id")
    return cohort, np.asarray(pc.equal(cohort["split"], "train"), bool)


def _long(stay_ids: pa.ChunkedArray, variables: pd.DataFrame) -> Outputs:
    pieces: list[pa.Table] = []
    for name, column in variables.items():
        value = {"number": pa.array(column)} if is_number(column) else {"category": pa.array(column).cast(pa.string())}
        rows = pa.table({"stay_id": stay_ids, "variable": pa.repeat(name, len(column)), **value})
        pieces.append(rows.filter(column.notna().to_numpy()))
        if sum(map(len, pieces)) > _ROWS_PER_WRITE or name == variables.columns[-1]:
            yield "variables", pa.concat_tables(pieces, promote_options="default")
            pieces = []


def read_variables(run: Run) -> pd.DataFrame:
    """Every row's variables, in the order of `cohort_of`."""
    stay_ids, kinds = cohort_of(run)[0]["stay_id"], dict(run.facts("variables")["kinds"])
    columns = {name: np.full(len(stay_ids), np.nan, float if kinds[name] == "number" else object) for name in kinds}
    for batch in run.batches("variables"):
        row, names = (
            pc.index_in(batch["stay_id"], stay_ids).to_numpy(),
            pc.run_end_encode(batch["variable"].combine_chunks()),
        )
        ends = names.run_ends.to_pylist()
        for name, start, end in zip(names.values.to_pylist(), [0, *ends], ends, strict=False):
            columns[name][row[start:end]] = batch["number" if kinds[name] == "number" else "category"][
                start:end
            ].to_numpy()
    return pd.DataFrame({n: c if kinds[n] == "number" else as_categories(pd.Series(c)) for n, c in columns.items()})


def run(context: Context) -> None:
    cohort, is_training = cohort_of(context.run)
    outcome = cohort["outcome"].to_numpy()[is_training].astype(np.intp)
    if len(np.unique(outcome)) < 2:
        raise InputError(
            f"Of {len(outcome):,} training patients, {outcome.sum():,} have the outcome. "
            "A pattern needs some with it and some without: check the outcome and `split`."
        )
    origin = origin_of(context.study)
    recipe = origin.recipe_of(context)
    columns = origin.gather(context, recipe, None)
    refuse_too_many(len(cohort), columns.table.num_columns)
    table = columns.of(cohort)
    kinds, notes = kinds_of(table.filter(is_training), columns.categorical) if table.num_columns else ({}, [])
    if not kinds:
        raise InputError(" ".join(["There is no variable to make a pattern of.", *notes]))
    variables, unread = variables_from(table, kinds, columns.decimal)
    for note in (*notes, *unread):
        context.note(note)

    written = write_outputs(context.run.output, ["variables"], 0, _long(cohort["stay_id"], variables))
    context.commit(["variables"], join_results(written))
    # Read apart from the test rows, so that not even the name of a category comes from them.
    training, _ = variables_from(table.filter(is_training), kinds, columns.decimal)
    Training(training, outcome).save(context.folder("training") / TRAINING_FILE)
    context.facts.update(
        recipe=recipe,
        kinds=list(kinds.items()),
        labels={name: columns.labels[name] for name in kinds if name in columns.labels},
        training=digest(sorted(cohort["patient_id"].filter(is_training).to_pylist())),
    )
