"""Rows from a ready table, one for each patient."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.cleaning.split import split_stays
from tercet.errors import InputError
from tercet.location import Location
from tercet.patterns.stages.cohort import write_study_cohort
from tercet.patterns.stages.rows import Columns, Recipe
from tercet.pipeline.cohort import write_selection
from tercet.pipeline.context import Context
from tercet.sources.columns import each_distinct
from tercet.sources.extract_cells import about, evident_decimal, ids, stated, stated_times
from tercet.sources.people import OUTCOMES
from tercet.sources.tables_stays import order_of
from tercet.study.patterns import ReadyTable
from tercet.study.study import Study
from tercet.tabular import Dialect, TableFile, open_table
from tercet.tabular.headers import header_key
from tercet.tabular.times import parse_times
from tercet.tasks.cohort import Rule, select

_SIDES = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_NEVER_VARIABLES = ("id", "patient_id", "stay_id", "admission_id", "split", "Unnamed: 0")


def _settings(study: Study) -> ReadyTable:
    assert study.patterns.table
    return study.patterns.table


def _open(
    settings: ReadyTable, required: Collection[str], optional: Collection[str] = (), *, others: bool = False
) -> TableFile:
    dialect = Dialect(settings.encoding, None, settings.sheet)
    return open_table(Location.of(settings.file), required, optional, dialect, others=others)


def _roles(settings: ReadyTable) -> list[str]:
    return [name for name in (settings.id, settings.outcome, settings.date, settings.split) if name]


def check_table(study: Study) -> list[str]:
    settings = _settings(study)
    _open(settings, [*_roles(settings), *settings.ignore, *settings.categorical])
    if study.split.by == "date" and not settings.date:
        raise InputError("`split.by: date` needs `patterns.table.date`, the column to order patients by.")
    return []


def _words(rows: pa.Table, name: str, meanings: Mapping[str, Any], kind: pa.DataType, where: str) -> pa.Array:
    def read(word: str) -> Any:
        if word.lower() not in meanings:
            raise InputError(
                f"'{word[:20]}' is not understood. Use {'train and test' if kind == pa.string() else '1 and 0'}."
            )
        return meanings[word.lower()]

    with about(where, name):
        return each_distinct(stated(rows[name]), read, kind)


def _ids(rows: pa.Table, settings: ReadyTable) -> pa.Array:
    with about(settings.file, settings.id):
        found = ids(rows[settings.id])
        if not len(found):
            raise InputError("the table has no rows.")
        if found.null_count:
            raise InputError(f"{found.null_count:,} rows have no id. Fill them in, or delete those rows.")
        if repeated := len(found) - pc.count_distinct(found).as_py():
            raise InputError(f"{repeated:,} rows repeat an id. Keep one row for each patient, such as the first.")
    return found


def _dates(rows: pa.Table, settings: ReadyTable) -> pa.Array:
    assert settings.date
    with about(settings.file, settings.date):
        column = stated_times(rows[settings.date])
        times = parse_times(column, settings.date_order or order_of([column]))
        if unread := int((~times.valid).sum()) - column.null_count:
            raise InputError(f"{unread:,} rows hold no date. Write dates like 2020-01-31.")
    return times.timestamps("UTC")


def choose(context: Context) -> None:
    """With a date column and no `split` column, the latest patients are the test patients."""
    study, settings = context.study, _settings(context.study)
    side = settings.split or "split"
    rows = _open(settings, _roles(settings), [side]).read()
    patient = _ids(rows, settings)
    stays = pa.table(
        {
            "stay_id": patient,
            "patient_id": patient,
            "outcome": _words(rows, settings.outcome, OUTCOMES | {"unknown": None}, pa.int32(), settings.file),
            "split": _words(rows, side, _SIDES, pa.string(), settings.file),
            "start": _dates(rows, settings) if settings.date else pa.nulls(len(rows), pa.timestamp("s", "UTC")),
        }
    ).sort_by("stay_id")
    split = study.split
    if split.by == "auto" and settings.date and stays["split"].null_count == len(stays):
        split = split.model_copy(update={"by": "date"})
    known, dated = (stays[name].is_valid().to_numpy() for name in ("outcome", "start"))
    rules = [Rule("Outcome is known", "no outcome", "`patterns.table.outcome`", lambda _: known)]
    if split.by == "date":
        rules.append(Rule("Date is known", "no date", "`patterns.table.date`", lambda _: dated))
    usable, sides = known & (dated | (split.by != "date")), np.full(len(stays), "test", object)
    if usable.any():
        found, notes = split_stays(stays.filter(usable), split, study.seed, None)
        sides[usable] = found.to_numpy(zero_copy_only=False)
        for note in notes:
            context.note(note)
    write_study_cohort(
        context, select(stays.drop_columns("split").append_column("split", pa.array(sides)), iter(rules))
    )


def choose_for_scoring(context: Context) -> None:
    settings = _settings(context.study)
    patient = _ids(_open(settings, [settings.id]).read(), settings)
    outcome, split = pa.nulls(len(patient), pa.int32()), pa.repeat("test", len(patient))
    rows = pa.table({"stay_id": patient, "patient_id": patient, "outcome": outcome, "split": split})
    write_selection(context, select(rows, iter(())))


def recipe_of(context: Context) -> Recipe:
    return {"table": _settings(context.study).model_dump(mode="json", exclude={"file"})}


def gather(context: Context, recipe: Recipe, wanted: Collection[str] | None) -> Columns:
    settings = _settings(context.study)
    rows = _open(settings, [settings.id, *(wanted or settings.categorical)], others=wanted is None).read()
    left_out = set(map(header_key, [*_roles(settings), *settings.ignore, *_NEVER_VARIABLES]))
    columns = rows.select([name for name in rows.column_names if header_key(name) not in left_out])
    decimal = settings.decimal or evident_decimal(columns.columns)
    return Columns(_ids(rows, settings), columns, categorical=settings.categorical, decimal=decimal)
