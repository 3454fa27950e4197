"""A table of scores in a catalog, merged by Spark with the session's own credentials."""

import re
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import pyarrow as pa

from tercet.errors import InputError
from tercet.location import Location
from tercet.store.catalog_copy import create_database, properties_of, refusals, with_comments
from tercet.store.contracts import table_names
from tercet.store.frames import frame_from, quoted
from tercet.store.lock import locked
from tercet.store.spark import require_delta
from tercet.store.spark_workers import to_arrow
from tercet.study.section import DATABASE_NAME
from tercet.warehouse.scores_table import (
    DESCRIPTION,
    FORMAT_VERSION,
    GONE,
    VERSION_PROPERTY,
    check_columns,
    check_format,
    nullable,
    same_row,
)

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

PREFIX = "catalog:"


def catalog_table(target: str) -> tuple[str, str] | None:
    """The database and the table of `catalog:DATABASE.TABLE`; None for any other target."""
    if not target.startswith(PREFIX):
        return None
    database, _, table = target.removeprefix(PREFIX).lower().rpartition(".")
    if not (re.fullmatch(DATABASE_NAME, database) and re.fullmatch(r"\w+", table, re.ASCII)):
        raise InputError(f"'{target}' names no table. Use letters, digits and _, as in {PREFIX}icu.daily_scores.")
    if table in table_names():
        raise InputError(f"A run may write a table `{table}` of its own. Choose another name, such as daily_scores.")
    return database, table


class ScoresInCatalog:
    """`output` is the study's. Two merges of one study take turns there, and Delta itself guards those of two."""

    def __init__(self, spark: "SparkSession", database: str, table: str, output: Location) -> None:
        require_delta(spark)
        self._spark, self._database, self._output = spark, database, output
        self._shown, self._name = f"{database}.{table}", quoted(*database.split("."), table)

    def _exists(self) -> bool:
        with refusals(self._database):
            if exists := self._spark.catalog.tableExists(self._name):
                check_format(self._shown, properties_of(self._spark, self._name))
        return exists

    def _rows_of(self, study: str | None, model: str) -> "DataFrame":
        rows = self._spark.table(self._name)
        of_study = rows["study"].isNull() if study is None else rows["study"] == study
        return rows.where(of_study & (rows["model"] == model))

    def scored_already(self, study: str, model: str) -> pa.ChunkedArray:
        from pyspark.sql.functions import max_by

        if not self._exists():
            return pa.chunked_array([], pa.string())
        last = max_by("input_digest", "scored_at").alias("input_digest")
        return to_arrow(self._rows_of(study, model).groupBy("stay_id").agg(last).select("input_digest"))["input_digest"]

    @contextmanager
    def merging(self, schema: pa.Schema) -> Iterator[None]:
        with locked(self._output / "scratch" / self._shown), refusals(self._database):
            empty = with_comments(frame_from(self._spark, schema.empty_table()), schema)
            if not self._exists():
                create_database(self._spark, self._database)
                writer = empty.writeTo(self._name).using("delta").tableProperty("comment", DESCRIPTION)
                writer.tableProperty(VERSION_PROPERTY, str(FORMAT_VERSION)).create()
            check_columns(self._shown, columns := self._spark.table(self._name).columns, schema)
            if len(columns) < len(schema):
                empty.writeTo(self._name).option("mergeSchema", "true").append()
            yield

    def held(
        self, columns: pa.Schema, study: str | None, model: str, stays: pa.Array, *, latest: bool = False
    ) -> pa.Table:
        own = self._rows_of(study, model).join(frame_from(self._spark, pa.table({"stay_id": stays})), "stay_id", "semi")
        rows = to_arrow((own.where("latest") if latest else own).select(*map(quoted, columns.names)))
        return rows.cast(nullable(columns)) if len(rows) else nullable(columns).empty_table()

    def merge(self, rows: pa.Table, keys: Sequence[str]) -> None:
        view, names = f"tercet_{uuid.uuid4().hex}", [quoted(name) for name in rows.column_names if name != GONE]
        frame_from(self._spark, rows).createTempView(view)
        try:
            self._spark.sql(
                f"MERGE INTO {self._name} AS old USING {view} AS new ON {same_row(keys, quoted)} "
                f"WHEN MATCHED AND new.{GONE} THEN DELETE "
                f"WHEN MATCHED THEN UPDATE SET {', '.join(f'{name} = new.{name}' for name in names)} "
                f"WHEN NOT MATCHED AND NOT new.{GONE} "
                f"THEN INSERT ({', '.join(names)}) VALUES ({', '.join(f'new.{name}' for name in names)})"
            )
        finally:
            self._spark.catalog.dropTempView(view)
