"""`output: {catalog: DATABASE}`: a run's tables as managed Delta tables, written by Spark with its own credentials."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import pyarrow as pa

from tercet.errors import InputError
from tercet.store.contracts import contract, table_names
from tercet.store.frames import frame_of, quoted
from tercet.store.run import Run
from tercet.store.spark import require_delta

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_NEEDS_MAPPING = re.compile(r"[ ,;{}()\n\t=]")
_CONTENT = "tercet.content"
"""The property that marks a table as Tercet's copy, and stands for the files that it was copied from."""


def published_tables(run: Run) -> list[str]:
    """The `raw_` tables hold packed rows on their way to cleaning, which no query can use."""
    return sorted(table for table in run.tables if not table.startswith("raw_"))


@contextmanager
def refusals(database: str) -> Iterator[None]:
    from pyspark.errors import AnalysisException

    try:
        yield
    except AnalysisException as error:
        raise InputError(
            f"Tables cannot be written to the database {database}. Check its name, your rights, and that the "
            f"session has Delta Lake. Spark said: {str(error).splitlines()[0]}"
        ) from None


def properties_of(spark: "SparkSession", name: str) -> dict[str, str]:
    return {row["key"]: row["value"] for row in spark.sql(f"SHOW TBLPROPERTIES {name}").collect()}


def create_database(spark: "SparkSession", database: str) -> None:
    if not spark.catalog.databaseExists(name := quoted(*database.split("."))):  # Asking may itself need a right.
        spark.sql(f"CREATE DATABASE {name}")


def with_comments(frame: "DataFrame", schema: pa.Schema) -> "DataFrame":
    comments = {field.name: (field.metadata or {}).get(b"comment", b"").decode() for field in schema}
    return frame.select(
        [frame[quoted(name)].alias(name, metadata={"comment": text}) for name, text in comments.items()]
    )


def own_tables(spark: "SparkSession", database: str) -> dict[str, str]:
    """Tercet's copies in the database, with their marks. Refuses one where another table has a name that runs use."""
    require_delta(spark)
    within = database.split(".")
    with refusals(database):
        if not spark.catalog.databaseExists(quoted(*within)):
            return {}
        listed = spark.sql(f"SHOW TABLES IN {quoted(*within)}").collect()
        present = {row["tableName"].lower() for row in listed if not row["isTemporary"]}
        marks = {}
        for table in sorted(present & set(table_names())):
            marks[table] = properties_of(spark, quoted(*within, table)).get(_CONTENT, "")
            if not marks[table]:
                raise InputError(
                    f"The catalog has another {database}.{table}, which a run would replace. Choose another database."
                )
    return marks


def _mark(run: Run, table: str) -> str:
    files = [file.name for part in run.parts(table).values() for file in part.files]
    return hashlib.sha256(repr([files, run.schema(table).names]).encode()).hexdigest()[:16]


def copy_to_catalog(spark: "SparkSession", run: Run, database: str) -> None:
    """Replace the tables that changed, each in one transaction, and drop the copies that the run no longer has."""
    within, marks, tables = database.split("."), own_tables(spark, database), published_tables(run)
    with refusals(database):
        create_database(spark, database)
        for table in tables:
            if marks.get(table) == (mark := _mark(run, table)):
                continue
            frame = with_comments(frame_of(spark, run, table), run.schema(table))
            writer = frame.writeTo(quoted(*within, table)).using("delta")
            if any(_NEEDS_MAPPING.search(name) for name in frame.columns):
                writer = writer.tableProperty("delta.columnMapping.mode", "name")
            writer.tableProperty(_CONTENT, mark).tableProperty("comment", contract(table).description).createOrReplace()
        for table in marks.keys() - set(tables):
            spark.sql(f"DROP TABLE {quoted(*within, table)}")
