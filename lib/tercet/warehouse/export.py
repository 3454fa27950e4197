"""Exporting one table of a run. The target changes in one step, or not at all."""

from collections.abc import Iterator
from typing import Any

from tercet.errors import InputError
from tercet.location import Location
from tercet.store.run import Run
from tercet.store.workers import Workers
from tercet.study.study import Study
from tercet.warehouse import files, jdbc

_WRITERS = {"csv": files.write_csv, "parquet": files.write_parquet, "npz": files.write_npz}


def _suffix(target: str) -> str:
    return target.rpartition(".")[2].lower() if "." in target else ""


def export(
    run: Run, table: str, target: str | Location, workers: Workers | None = None, *, name: str | None = None
) -> int:
    """Write the table to a `.csv`, `.parquet` or `.npz` file, or a JDBC URL, and return its number of rows.

    Only a database needs `workers`. There the table is called `name`, by default as it is in the run.
    """
    run.version(table)
    if jdbc.is_url(str(target)):
        if workers is None:
            raise InputError("An export to a database needs Spark.")
        return jdbc.write_table(run, table, str(target), name or table, workers)
    file = Location.of(target)
    if name:
        raise InputError(f"A table name is for a database, and {file} is a file.")
    if _suffix(file.name) not in _WRITERS:
        raise InputError(f"Cannot export to {file}. Give a file ending in .csv, .parquet or .npz, or a jdbc: URL.")
    if _suffix(file.name) == "npz" and table != "tensors":
        raise InputError(f"Only `tensors` can be written as .npz. Write {table} as .csv or .parquet.")
    if _is_inside(file, run.output / "tables"):
        raise InputError(f"{file} is among the run's own tables. Choose a place outside {run.output / 'tables'}.")
    try:
        if file.is_dir():
            raise InputError(f"{file} is a folder. Give the name of a file.")
        with file.replacing() as stream:
            rows = _WRITERS[_suffix(file.name)](run, table, stream)
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise InputError(f"{file} cannot be written ({error.strerror}). Choose another place.") from None
    file.remove_drafts()
    return rows


def _is_inside(file: Location, place: Location) -> bool:
    return file == place or file.address.startswith(f"{place}/")


def _paths(settings: Any) -> Iterator[Location]:
    if isinstance(settings, dict | list | tuple):
        for value in settings.values() if isinstance(settings, dict) else settings:
            yield from _paths(value)
    elif isinstance(settings, str) and (settings.startswith("/") or "://" in settings):
        yield Location.of(settings)


def protect_inputs(study: Study, target: str | Location) -> None:
    """Refuse a target that would replace the study's data or a clinician's file, as `--to stays.csv` easily may."""
    if jdbc.is_url(str(target)):
        return
    file, output = Location.of(target), Location.of(study.output)
    for path in _paths(study.model_dump(exclude={"output", "spark", "title"}, serialize_as_any=True)):
        if file == path or (_is_inside(file, path) and not _is_inside(file, output) and file.exists()):
            raise InputError(f"{file} is among the study's inputs, and would be overwritten. Choose another place.")
