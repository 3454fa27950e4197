"""The stays table of a hospital's own extract."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from tercet.errors import InputError
from tercet.sources.columns import each_distinct, plain_word
from tercet.sources.extract_cells import Decimal, about, evident_decimal, ids, labels, not_a_time, stated, stated_times
from tercet.sources.people import OUTCOMES, age_of, race_of, read_age, sex_of
from tercet.sources.stay_rows import covariate_map
from tercet.study.source_tables import TablesSource
from tercet.tabular.cells import Column
from tercet.tabular.date_spellings import DateOrder, evident_order
from tercet.tabular.times import DAY, parse_times

_TIMES = ("start", "end", "death_time")
_UNKNOWN = dict.fromkeys(("unknown", "unk", "?", "missing"))
_SPLITS = {
    **dict.fromkeys(("train", "training", "tuning", "validation", "valid", "val"), "train"),
    **dict.fromkeys(("test", "testing", "held_out", "holdout"), "test"),
}
_NO_TIME = r"(9999|0000|0001)\b.*|.*\b9999\b.*"
"""What databases hold in place of a time that has not come."""


def order_of(columns: list[Column]) -> DateOrder | None:
    """The date order that a table's columns of times prove."""
    texts = [chunk for column in columns if column.type == pa.string() for chunk in pa.chunked_array(column).chunks]
    return evident_order(pa.chunked_array(texts, pa.string()))


def stays_order(rows: pa.Table) -> DateOrder | None:
    return order_of([rows[name] for name in _TIMES])


def _times(column: Column, order: DateOrder | None, zone: str | None, day_end: bool) -> pa.Array:
    column = stated_times(column)
    times = parse_times(column, order, zone)
    if column.type == pa.string():
        for text in column.filter(~times.valid).drop_null().unique().to_pylist():
            if not re.fullmatch(_NO_TIME, text):
                raise not_a_time(text)
    if day_end:
        times = times._replace(seconds=np.where(times.date_only, times.seconds + DAY - 1, times.seconds))
    return times.timestamps("UTC")


def _words(column: Column, meanings: Mapping[str, Any], kind: pa.DataType, remedy: str) -> Column:
    def read(word: str) -> Any:
        if plain_word(word) not in meanings:
            raise InputError(f"'{word[:40]}' is not understood. {remedy}")
        return meanings[plain_word(word)]

    return each_distinct(stated(column), read, kind)


def _ages(column: Column) -> pa.Array:
    for word in stated(column).drop_null().unique().to_pylist():
        if read_age(word) is None and plain_word(word) not in _UNKNOWN:
            raise InputError(f"'{word[:40]}' is not an age. Give years as a number, or leave the cell empty.")
    return age_of(column)


def _covariate(column: Column, decimal: Decimal | None) -> Column:
    """As text, with numbers spelled plainly."""

    def plain(text: str) -> str:
        if decimal is None and re.fullmatch(r"[-+]?[\d., '’]*\d,\d+(\.\d+)?", text):
            raise InputError(f"'{text}' can be read in more than one way. Set source.decimal to '.' or ','.")
        group, mark = ("[. '’]", ",") if decimal == "," else ("[, '’]", r"\.")
        if re.fullmatch(rf"[-+]?(\d+|[1-9]\d?\d?({group}\d\d\d)+)({mark}\d+)?", text):
            return re.sub(group, "", text).replace(",", ".")
        return text

    if pa.types.is_boolean(column.type):
        column = column.cast(pa.int8())
    return each_distinct(labels(column), plain, pa.string()) if column.type == pa.string() else stated(column)


def read_stays(rows: pa.Table, source: TablesSource, where: str) -> pa.Table:
    """The columns of `Stays.table`, from rows under the standard names. An end given as a date is that day's end."""
    order = source.date_order or stays_order(rows)
    decimal = source.decimal or evident_decimal(rows[f":{name}"] for name in source.covariates)
    outcomes = _UNKNOWN | OUTCOMES | {plain_word(word): value for word, value in source.outcome_values.items()}
    readers = {
        "stay_id": ids,
        "patient_id": ids,
        "admission_id": ids,
        "start": lambda column: _times(column, order, source.timezone, day_end=False),
        "end": lambda column: _times(column, order, source.timezone, day_end=True),
        "death_time": lambda column: _times(column, order, source.timezone, day_end=True),
        "outcome": lambda column: _words(
            column, outcomes, pa.int32(), "Use 1 and 0, or say what each word means in source.outcome_values."
        ),
        "split": lambda column: _words(column, _SPLITS, pa.string(), "Use train and test."),
        "age": _ages,
        "sex": sex_of,
        "race": race_of,
        "site": labels,
        "ward": labels,
    }
    columns, covariates = {}, {}
    for name, read in readers.items():
        with about(where, source.stays.columns.get(name, name)):
            columns[name] = read(rows[name])
    for name in source.covariates:
        with about(where, name):
            covariates[name] = _covariate(rows[f":{name}"], decimal)
    given = {name: column for name, column in columns.items() if name != "split" or column.null_count < len(column)}
    return pa.table({**given, "covariates": covariate_map(covariates, len(rows))})
