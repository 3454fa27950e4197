"""Exporting one table of a run. The target changes in one step, or not at all."""

import pyarrow as pa

from tercet.errors import InputError
from tercet.location import Location
from tercet.pipeline.runner import inputs_of
from tercet.store.run import Run
from tercet.store.scratch import sweep
from tercet.store.workers import Workers
from tercet.study.study import Study
from tercet.warehouse import files, jdbc
from tercet.warehouse.targets import check_target, suffix_of

_WRITERS = {"csv": files.write_csv, "parquet": files.write_parquet, "npz": files.write_npz}


def export(
    run: Run, table: str, target: str | Location, workers: Workers | None = None, *, name: str | None = None
) -> int:
    """Write the table to a `.csv`, `.parquet` or `.npz` file, or a JDBC URL, and return its number of rows.

    Only a database needs `workers`. There the table is called `name`, by default as it is in the run.
    """
    run.version(table)
    sweep(run.output)
    if jdbc.is_url(str(target)):
        if workers is None:
            raise InputError("An export to a database needs Spark.")
        return jdbc.write_table(run, table, str(target), name or table, workers)
    file = Location.of(target)
    if name:
        raise InputError(f"A table name is for a database, and {file} is a file.")
    if suffix_of(file) not in _WRITERS:
        raise InputError(f"Cannot export to {file}. Give a file ending in .csv, .parquet or .npz, or a jdbc: URL.")
    if suffix_of(file) == "npz" and table != "tensors":
        raise InputError(f"Only `tensors` can be written as .npz. Write {table} as .csv or .parquet.")
    if suffix_of(file) == "csv" and pa.binary() in run.schema(table).types:
        raise InputError(f"{table} holds packed rows, which are not text. Write it as .parquet.")
    if file.is_inside(run.output / "tables"):
        raise InputError(f"{file} is among the run's own tables. Choose a place outside {run.output / 'tables'}.")
    try:
        check_target(file, table)
        with file.replacing() as stream:
            rows = _WRITERS[suffix_of(file)](run, table, stream)
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise InputError(f"{file} cannot be written ({error.strerror}). Choose another place.") from None
    file.remove_drafts()
    return rows


def protect_inputs(study: Study, target: str | Location) -> None:
    """Refuse a target that would replace the study's data or a clinician's file, as `--to stays.csv` easily may."""
    if jdbc.is_url(str(target)):
        return
    file, output = Location.of(target), Location.of(study.output)
    for path in inputs_of(study):
        if file.is_inside(path) and (path.is_inside(file) or (file.exists() and not file.is_inside(output))):
            raise InputError(f"{file} is among the study's inputs, and would be overwritten. Choose another place.")
