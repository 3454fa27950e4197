"""A table of scores in a folder, merged by the `deltalake` package."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import pyarrow as pa

from tercet.errors import InputError
from tercet.location import Location
from tercet.store.delta_place import LOG, open_at, place_to_read, place_to_work, storage_options
from tercet.store.lock import locked
from tercet.warehouse.scores_table import (
    DESCRIPTION,
    FORMAT_VERSION,
    GONE,
    VERSION_PROPERTY,
    check_columns,
    check_format,
    nullable,
    of_stays,
    same_row,
)

if TYPE_CHECKING:
    from deltalake import DeltaTable


def _open(target: Location) -> "DeltaTable | None":
    """None where nothing is yet. Anything but a table of scores is refused."""
    if not (target / LOG).is_dir() or not any(log.name.endswith(".json") for log in (target / LOG).list()):
        others = target.list() if target.is_dir() else [target] if target.exists() else []
        if any(other == target or not other.name.startswith((".", "_")) for other in others):
            raise InputError(f"{target} exists and is no Delta table. Give a new folder, or a .csv or .parquet file.")
        return None
    table = open_at(place_to_read(target))
    check_format(target, table.metadata().configuration)
    return table


def _columns(table: "DeltaTable") -> list[str]:
    return [field.name for field in table.schema().fields]


def _text(words: str) -> str:
    return "'" + words.replace("'", "''") + "'"


def _query(table: "DeltaTable", query: str) -> pa.RecordBatchReader:
    from deltalake import QueryBuilder

    return pa.RecordBatchReader.from_stream(QueryBuilder().register("scores", table).execute(query))


def _rows_of(study: str | None, model: str) -> str:
    of_study = "study IS NULL" if study is None else f"study = {_text(study)}"
    return f'FROM scores WHERE "model" = {_text(model)} AND {of_study}'


def _quoted(name: str) -> str:
    return f'"{name}"'


def _create(target: Location, schema: pa.Schema) -> "DeltaTable":
    from deltalake import DeltaTable

    return DeltaTable.create(
        str(target),
        schema,
        description=DESCRIPTION,
        configuration={VERSION_PROPERTY: str(FORMAT_VERSION)},
        raise_if_key_not_exists=False,
        storage_options=storage_options(target),
    )


def _migrate(table: "DeltaTable", target: Location, schema: pa.Schema) -> None:
    """Add the columns that the table lacks. Its rows stay as they are, with nulls there."""
    from deltalake import Schema

    check_columns(target, _columns(table), schema)
    if table.metadata().configuration[VERSION_PROPERTY] != str(FORMAT_VERSION):
        # First, so that an earlier Tercet never merges into the new columns.
        table.alter.set_table_properties({VERSION_PROPERTY: str(FORMAT_VERSION)}, raise_if_not_exists=False)
    for field in table.schema().fields:
        if not field.nullable and schema.field(field.name).nullable:
            table.alter.drop_column_not_null(field.name)
    if lacking := [field.with_nullable(True) for field in schema if field.name not in _columns(table)]:
        table.alter.add_columns(Schema.from_arrow(pa.schema(lacking)).fields)


class ScoresInFolder:
    def __init__(self, folder: Location) -> None:
        self._folder = folder

    def scored_already(self, study: str, model: str) -> pa.ChunkedArray:
        table = _open(self._folder)
        if table is None or "study" not in _columns(table):
            return pa.chunked_array([], pa.string())
        last = "last_value(input_digest ORDER BY scored_at) AS input_digest"
        with place_to_work(self._folder, with_rows=True):
            digests = _query(table, f"SELECT {last} {_rows_of(study, model)} GROUP BY stay_id").read_all()
        return digests["input_digest"].cast(pa.string())

    @contextmanager
    def merging(self, schema: pa.Schema) -> Iterator[None]:
        _open(self._folder)
        with locked(self._folder), place_to_work(self._folder, with_rows=True) as place:
            self._table = _open(self._folder) or _create(place, schema)
            _migrate(self._table, self._folder, schema)
            yield

    def held(
        self, columns: pa.Schema, study: str | None, model: str, stays: pa.Array, *, latest: bool = False
    ) -> pa.Table:
        query = f"SELECT {', '.join(map(_quoted, columns.names))} {_rows_of(study, model)}{' AND latest' * latest}"
        return of_stays(_query(self._table, query).cast(nullable(columns)), stays)

    def merge(self, rows: pa.Table, keys: Sequence[str]) -> None:
        values = {_quoted(name): f"new.{_quoted(name)}" for name in rows.column_names if name != GONE}
        merge = self._table.merge(rows, same_row(keys, _quoted), "new", "old")
        merge = merge.when_matched_delete(f"new.{GONE}").when_matched_update(values)
        merge.when_not_matched_insert(values, f"NOT new.{GONE}").execute()
