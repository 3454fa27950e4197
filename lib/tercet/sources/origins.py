"""Where a table of the `tables` source comes from: files, a frame, Delta, Spark's catalog or a database."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import pyarrow as pa

from tercet.errors import InputError
from tercet.location import Location
from tercet.sources.folder import stamps
from tercet.store.delta_place import open_at, place_to_read
from tercet.store.spark_workers import to_arrow
from tercet.store.workers import Workers
from tercet.study.source_tables import JDBC_LOGIN, TableSettings, TablesSource
from tercet.tabular import Dialect, TableFile, open_table
from tercet.tabular.cells import refuse_long_fields
from tercet.tabular.frames import Frame
from tercet.tabular.headers import Wanted, header_key

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

LATER = ("outcome", "end", "death_time", "split")
"""Columns that new stays lack, even where the study maps them."""
_FETCH_ROWS = 20_000  # PostgreSQL's driver otherwise holds the whole table in memory.


def is_delta(location: Location) -> bool:
    return (location / "_delta_log").is_dir()


def table_name(table: TableSettings) -> str:
    """What the table is called in counts and reports."""
    name = table.table or Location.of(table.path or "").name
    return f"{name} [{table.sheet}]" if table.sheet else name


def table_fingerprint(table: TableSettings) -> object | None:
    """None for a catalog or database table, whose changes cannot be seen from outside."""
    if table.path is None:
        return table.table.fingerprint() if isinstance(table.table, Frame) else None
    location = Location.of(table.path)
    return stamps([location / "_delta_log" if is_delta(location) else location])


def delta_headers(location: Location) -> list[str]:
    """The columns of a Delta table, read without Spark."""
    from deltalake.exceptions import DeltaError

    try:
        return [field.name for field in open_at(place_to_read(location)).schema().fields]
    except DeltaError as error:
        raise InputError(f"{location} is not a Delta table that can be read: {error}") from None


def _root_cause(error: Exception) -> str:
    """The database's own words, which Spark wraps in an error that says only that something failed."""
    java = getattr(error, "java_exception", None) or getattr(error, "_origin", None)
    while java is not None and java.getCause() is not None:
        java = java.getCause()
    return str(error if java is None else java.getMessage()).partition("\n")[0]


def _load(table: TableSettings, spark: "SparkSession") -> "DataFrame":
    from py4j.protocol import Py4JJavaError
    from pyspark.errors import PySparkException

    if isinstance(table.table, Frame) and table.table.on_spark is not None:
        return table.table.on_spark
    login = {option: os.environ[name] for option, name in JDBC_LOGIN.items() if name in os.environ}
    try:
        if table.path:
            return spark.read.format("delta").load(table.path)
        if not table.url:
            return spark.read.table(str(table.table))
        # By default, a time without a zone would be read in the JVM's own zone.
        options = {"url": table.url, "dbtable": str(table.table), "preferTimestampNTZ": "true", **login}
        return spark.read.format("jdbc").options(fetchsize=_FETCH_ROWS, **options).load()
    except (Py4JJavaError, PySparkException) as error:
        cause = _root_cause(error)
        for secret in filter(None, login.values()):
            cause = cause.replace(secret, "***")
        remedy = f"its name, the URL, {' and '.join(JDBC_LOGIN.values())}" if table.url else "its name"
        raise InputError(f"The table {table.path or table.table} cannot be read. Check {remedy}. {cause}") from None


def _frame(table: TableSettings, wanted: Wanted, spark: "SparkSession") -> "DataFrame":
    """The wanted columns. Their names travel as hexadecimal, since Spark reads a dot or backtick in one as syntax."""
    from pyspark.sql import functions

    frame = _load(table, spark)
    positions = wanted.locate(frame.columns, table.path or table.table)
    frame = frame.toDF(*(f"column{index}" for index in range(len(frame.columns))))
    columns = {name: functions.lit(None).cast("string") for name in wanted.names}
    columns |= {name: frame[position] for name, position in positions.items()}
    return frame.select(*(column.alias("x" + name.encode().hex()) for name, column in columns.items()))


@dataclass(frozen=True)
class Naming:
    """Gives a batch the standard column names. A wide table's measurements keep their headers, after a `:`."""

    where: str
    headers: Mapping[str, str]
    from_frame: bool

    def __call__(self, rows: pa.Table) -> pa.Table:
        if self.from_frame:
            rows = rows.rename_columns([bytes.fromhex(name[1:]).decode() for name in rows.column_names])
            refuse_long_fields(rows, self.where)
        standard = {name: rows[header] for name, header in self.headers.items()}
        taken = set(self.headers.values())
        return pa.table(standard | {f":{name}": rows[name] for name in rows.column_names if name not in taken})


@dataclass(frozen=True)
class Origin:
    """An opened table: either `file`, or `frame` for what only Spark reads."""

    naming: Naming
    headers: tuple[str, ...] | None
    """None where only Spark can tell."""
    file: TableFile | None = None
    frame: "Callable[[SparkSession], DataFrame] | None" = None

    def has(self, name: str) -> bool:
        """Whether a standard column is there, or may be."""
        return self.headers is None or header_key(self.naming.headers[name]) in map(header_key, self.headers)

    @property
    def unread(self) -> list[str]:
        """The headers that are no standard column, and were not asked for."""
        read = {"", *map(header_key, self.naming.headers.values())}
        return [header.strip() for header in self.headers or () if header_key(header) not in read]

    def head(self) -> pa.Table | None:
        return self.naming(self.file.head()) if self.file else None

    def read(self, workers: Workers, most: int | None = None) -> pa.Table:
        """All rows, or the first `most`."""
        if self.frame:
            rows = self.frame(workers.spark)
            return self.naming(to_arrow(rows if most is None else rows.limit(most)))
        assert self.file
        return self.naming(self.file.read(most))


def open_origin(
    source: TablesSource,
    table: TableSettings,
    required: tuple[str, ...],
    extra: tuple[str, ...] = (),
    *,
    others: bool = False,
    decimal: str | None = None,
) -> Origin:
    """Open a table for its standard columns, some of them `required`, and for the `extra` headers."""
    headers = {name: table.columns.get(name, name) for name in table.COLUMNS}
    headers |= {f":{header}": header for header in extra}
    needed = [*required, *(name for name in table.columns if name not in LATER)]
    exact = (*table.columns.values(), *extra)
    wanted = Wanted((*(headers[name] for name in needed), *extra), tuple(headers.values()), others, exact)
    held = table.table if isinstance(table.table, Frame) else None
    location = held.file if held else Location.of(table.path) if table.path else None
    if location and (held or not is_delta(location)):
        dialect = Dialect(source.encoding, source.separator, table.sheet, decimal or ".", exact)
        file = open_table(location, wanted.required, wanted.optional, dialect, others=others)
        return Origin(Naming(str(location), headers, False), file.headers, file=file)
    where, known = str(location or table.table), tuple(delta_headers(location)) if location else None
    if held and held.on_spark is not None:
        where, known = held.in_words, tuple(held.on_spark.columns)
    if known is not None:
        wanted.locate(known, where)
    return Origin(Naming(where, headers, True), known, frame=partial(_frame, table, wanted))
