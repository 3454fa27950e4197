"""Rows from a ready table, one for each patient."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tercet.cleaning.split import split_stays
from tercet.errors import InputError
from tercet.location import Location
from tercet.patterns.columns import variables_from
from tercet.patterns.stages.rows import Recipe, Rows, refuse_too_many
from tercet.pipeline.context import Context
from tercet.sources.columns import each_distinct
from tercet.sources.conventions import Conventions, Evidence, choose_conventions, two_way_number, two_ways
from tercet.sources.extract_cells import about, ids, stated, stated_times
from tercet.sources.people import OUTCOMES, race_of, sex_of
from tercet.sources.tables_headers import patient_id_among
from tercet.store.run import Run
from tercet.store.spark_workers import to_arrow
from tercet.study.patterns import ReadyTable
from tercet.study.study import Study
from tercet.tabular import Dialect, TableFile, open_table
from tercet.tabular.frames import Frame
from tercet.tabular.headers import header_key
from tercet.tabular.times import parse_times
from tercet.tasks.selection import attrition_table

_OUTCOMES = OUTCOMES | {"unknown": None}
_SIDES = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_SOURCE_SETTING = re.compile(r"(?<= )source\.(?=encoding|decimal|date_order)")
_NUMBERED = "The table has no id, so its rows are numbered from 1, and each is taken for another patient."
_NEVER_VARIABLES = ("id", "patient_id", "stay_id", "admission_id", "split", "Unnamed: 0")


@contextmanager
def _own_settings() -> Iterator[None]:
    """What reads files names the settings of a source, and a ready table has its own."""
    try:
        yield
    except InputError as error:
        raise InputError(_SOURCE_SETTING.sub("patterns.table.", str(error))) from None


def _settings(study: Study) -> ReadyTable:
    """With the id column, if the study names none and the file has one."""
    settings = study.patterns.table
    assert settings
    if settings.id:
        return settings
    taken = set(map(header_key, [*_roles(settings), *settings.ignore, *settings.categorical]))
    headers = [header.strip() for header in _open(settings, ()).headers if header_key(header) not in taken]
    return settings.model_copy(update={"id": patient_id_among(headers)})


@lru_cache(maxsize=1)
def _collected(frame: Frame, _fingerprint: str) -> Frame:
    """Checklists are searched for in one process, so a Spark frame is brought here, and again when it has changed."""
    assert frame.on_spark is not None
    return Frame.of(to_arrow(frame.on_spark), frame)


def _place(table: str) -> Location:
    if not isinstance(table, Frame):
        return Location.of(table)
    file = table.file or _collected(table, repr(table.fingerprint())).file
    assert file
    return file


def _open(
    settings: ReadyTable, required: Collection[str], optional: Collection[str] = (), *, others: bool = False
) -> TableFile:
    dialect = Dialect(settings.encoding, None, settings.sheet, settings.decimal or ".", tuple(required))
    return open_table(_place(settings.file), required, optional, dialect, others=others)


def _id_column(settings: ReadyTable) -> list[str]:
    return [settings.id] if settings.id else []


def _roles(settings: ReadyTable) -> list[str]:
    return [name for name in (settings.id, settings.outcome, settings.date, settings.split) if name]


@_own_settings()
def check_table(study: Study) -> list[str]:
    settings = _settings(study)
    _open(settings, [*_roles(settings), *settings.ignore, *settings.categorical])
    if study.split.by == "date" and not settings.date:
        raise InputError("`split.by: date` needs `patterns.table.date`, the column to order patients by.")
    return [] if settings.id else [_NUMBERED]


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
    if not len(rows):
        raise InputError(f"{settings.file}: the table has no rows.")
    if not settings.id:
        return pa.array(np.arange(1, len(rows) + 1)).cast(pa.string())
    with about(settings.file, settings.id):
        found = ids(rows[settings.id])
        if found.null_count:
            raise InputError(f"{found.null_count:,} rows have no id. Fill them in, or delete those rows.")
        if repeated := len(found) - pc.count_distinct(found).as_py():
            raise InputError(f"{repeated:,} rows repeat an id. Keep one row for each patient, such as the first.")
    return found


def _conventions(settings: ReadyTable, evidence: Evidence, saved: Mapping[str, Any]) -> Conventions:
    declared = Conventions.declared(settings.decimal, settings.date_order)
    return choose_conventions({"table": evidence}, declared, {"table": Conventions(**saved)})["table"]


def _dates(rows: pa.Table, settings: ReadyTable) -> pa.Array:
    assert settings.date
    with about(settings.file, settings.date):
        column = stated_times(rows[settings.date])
        times = parse_times(column, _conventions(settings, Evidence.of((), [column]), {}).date_order)
        if unread := int((~times.valid).sum()) - column.null_count:
            raise InputError(f"{unread:,} rows hold no date. Write dates like 2020-01-31.")
    return times.timestamps("UTC")


@_own_settings()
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
            "outcome": _words(rows, settings.outcome, _OUTCOMES, pa.int32(), settings.file),
            "split": _words(rows, side, _SIDES, pa.string(), settings.file),
            "start": _dates(rows, settings) if settings.date else pa.nulls(len(rows), pa.timestamp("s", "UTC")),
        }
    ).sort_by("stay_id")
    split = study.split
    if split.by == "auto" and settings.date and stays["split"].null_count == len(stays):
        split = split.model_copy(update={"by": "date"})
    known, dated = (stays[name].is_valid().to_numpy() for name in ("outcome", "start"))
    usable, sides = known & (dated | (split.by != "date")), np.full(len(stays), "test", object)
    if not usable.any():
        lacking = "date" if known.any() else "outcome"
        raise InputError(f"The cohort is empty: no row has its {lacking}. Check `patterns.table.{lacking}`.")
    found, notes = split_stays(stays.filter(usable), split, study.seed, None)
    sides[usable] = found.to_numpy(zero_copy_only=False)
    for note in notes:
        context.note(note)
    remaining = {"All rows": np.ones(len(stays), bool), "Outcome is known": known}
    remaining |= {"Date is known": usable} if split.by == "date" else {}
    sizes = [int(kept.sum()) for kept in remaining.values()]
    steps: list[dict[str, object]] = [
        {"step": step, "rule": rule, "stays": size, "patients": size, "removed": before - size}
        for step, (rule, size, before) in enumerate(zip(remaining, sizes, [len(stays), *sizes], strict=False))
    ]
    context.write("attrition", attrition_table(steps))
    reasons = pa.table({"stay_id": stays["stay_id"], "reason": np.where(known, "no date", "no outcome")})
    context.write("excluded", reasons.filter(~usable))
    context.write(
        "cohort", stays.drop_columns(["start", "split"]).append_column("split", pa.array(sides)).filter(usable)
    )
    training = int((sides[usable] == "train").sum())
    context.summary(f"Cohort: {sizes[-1]:,} patients; {training:,} train and {sizes[-1] - training:,} test.")


def _variables(settings: ReadyTable, rows: pa.Table) -> pa.Table:
    left_out = set(map(header_key, [*_roles(settings), *settings.ignore, *_NEVER_VARIABLES]))
    return rows.select([name for name in rows.column_names if header_key(name) not in left_out])


def _numbers_in(settings: ReadyTable, rows: pa.Table) -> list[pa.ChunkedArray]:
    """The columns that can show how numbers are written."""
    variables, categorical = _variables(settings, rows), set(map(header_key, settings.categorical))
    return [variables[name] for name in variables.column_names if header_key(name) not in categorical]


def _recipe_of(context: Context) -> Recipe:
    settings = _settings(context.study)
    file = _open(settings, _id_column(settings), others=True)
    numbers = _numbers_in(settings, file.read())
    conventions = _conventions(settings, Evidence.of(numbers, ()), {})
    if conventions.decimal is None and not file.is_workbook and (either := two_way_number(numbers)):
        if file.has_semicolons:
            raise InputError(f"{settings.file}: {two_ways(either)}")
        context.note(f"The point in '{either}' is taken to mark decimals. Set patterns.table.decimal to settle it.")
    return {"table": settings.model_dump(mode="json", exclude={"file"}), "conventions": asdict(conventions)}


@_own_settings()
def gather(context: Context, recipe: Recipe, wanted: Collection[str] | None) -> Rows:
    """In the file's order, with all variables or only the wanted ones."""
    settings = _settings(context.study)
    required = [*_id_column(settings), *(wanted or settings.categorical)]
    file = _open(settings, required, others=True)
    rows = file.read()
    saved = recipe.get("conventions", {})
    # Where a model saved no decimal mark, the columns that it does not use must help to show it.
    telling = rows.select(list(wanted)) if wanted and saved.get("decimal") else rows
    conventions = _conventions(settings, Evidence.of(_numbers_in(settings, telling), ()), saved)
    if file.is_workbook and conventions.decimal == "," != settings.decimal:
        rows = _open(settings.model_copy(update={"decimal": ","}), required, others=True).read()
    columns = _variables(settings, rows) if wanted is None else rows.select(list(wanted))
    patient = _ids(rows, settings)
    about = pa.table(
        {"patient_id": patient, "stay_id": patient, "time": pa.nulls(len(rows), pa.timestamp("us", "UTC"))}
    )
    return Rows(about, columns, categorical=settings.categorical, decimal=conventions.mark)


@_own_settings()
def outcomes(context: Context) -> pa.Array:
    """In the file's order; null where a row has none."""
    settings = _settings(context.study)
    return _words(_open(settings, [settings.outcome]).read(), settings.outcome, _OUTCOMES, pa.int32(), settings.file)


def _people(rows: Rows) -> dict[str, Any]:
    """What subgroups go by, from the columns that are named so."""
    headers, nothing = {header_key(name): name for name in rows.variables.column_names}, pa.nulls(len(rows.about))
    age, sex, race, site = (
        next((rows.variables[headers[key]] for key in keys if key in headers), nothing.cast(pa.string()))
        for keys in (["age"], ["sex", "gender"], ["race", "ethnicity"], ["site", "hospital"])
    )
    years = variables_from(pa.table({"age": age}), {"age": "number"}, rows.decimal)[0]["age"]
    sex, race, site = (stated(column.cast(pa.string())) for column in (sex, race, site))
    return {"age": pa.array(years), "sex": sex_of(sex), "race": race_of(race), "site": site}


@_own_settings()
def for_study(context: Context) -> tuple[Rows, Recipe]:
    """The cohort's rows in order of id, so that no result depends on the file's order."""
    rows, cohort = gather(context, recipe := _recipe_of(context), None), context.read("cohort").sort_by("stay_id")
    refuse_too_many(len(cohort), rows.variables.num_columns)
    order = pc.index_in(cohort["stay_id"], rows.about["stay_id"].combine_chunks())
    about = pa.table({**{name: rows.about[name] for name in rows.about.column_names}, **_people(rows)}).take(order)
    about = about.append_column("outcome", cohort["outcome"]).append_column("split", cohort["split"])
    variables = rows.variables.take(order) if rows.variables.num_columns else rows.variables
    return replace(rows, about=about, variables=variables), recipe


@_own_settings()
def write_with_other_test_patients(study: Study, run: Run, file: Location) -> None:
    """For `tercet audit`: the test patients get one another's values, some of them gaps, and the opposite outcomes."""
    settings, cohort = _settings(study), run.read("cohort")
    if run.facts("variables")["recipe"]["conventions"]["decimal"] == ",":
        settings = settings.model_copy(update={"decimal": ","})
    rows = _open(settings, _roles(settings), [settings.split or "split"], others=True).read()
    tested = cohort.filter(pc.equal(cohort["split"], "test"))["stay_id"].combine_chunks()
    is_test = pc.is_in(_ids(rows, settings), tested).to_numpy(zero_copy_only=False)
    source = np.arange(len(rows))
    source[is_test] = source[is_test][::-1]
    others = _variables(settings, rows).take(pa.array(source, mask=is_test & (source % 3 == 0)))
    outcome = _words(rows, settings.outcome, _OUTCOMES, pa.int32(), settings.file)
    altered = {name: own[name] for own in (rows, others) for name in own.column_names}
    altered[settings.outcome] = pc.if_else(is_test, pc.subtract(1, outcome), outcome)
    with file.create() as stream:
        pq.write_table(pa.table(altered), stream)
