"""Replacing a database table with one of a run.

Executors fill a staging table, and the driver then swaps the rows in one transaction. So readers see the old rows or
the new, and the views and grants on the table stay.
"""

import os
import re
import zlib
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from tercet.errors import InputError
from tercet.hadoop import access
from tercet.hadoop.helper import java_classes, java_error
from tercet.store.contracts import Contract, contract
from tercet.store.frames import frame_of, quoted
from tercet.store.jars import find_jars
from tercet.store.run import Run
from tercet.store.spark import is_connect
from tercet.store.workers import Workers
from tercet.study.source_tables import JDBC_LOGIN, PASSWORD_IN_URL

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_NAME = re.compile(r"(?:([A-Za-z_]\w{0,62})\.)?([A-Za-z_]\w{0,62})", re.ASCII)
_POSTGRESQL = {"reWriteBatchedInserts": "true", "logServerErrorDetail": "false"}  # The detail quotes rows.
_MOST_CONNECTIONS = 8
_MARK = "Tercet format version"


def is_url(target: str) -> bool:
    return target.lower().startswith("jdbc:")


class _Database:
    """The driver's own connection, through the JDBC driver that Spark uses."""

    def __init__(self, spark: "SparkSession", url: str) -> None:
        own_jars = map(str, find_jars() if is_connect(spark) else [])  # A server's jars are not on this machine.
        jvm = java_classes([*access.current().jars, *own_jars])
        self.spark = spark
        self.is_postgresql, self.is_mysql = url.startswith("jdbc:postgresql:"), url.startswith("jdbc:mysql:")
        login = {option: os.environ[variable] for option, variable in JDBC_LOGIN.items() if variable in os.environ}
        self.options = {**login, **(_POSTGRESQL if self.is_postgresql else {})}
        properties = jvm.java.util.Properties()
        for option, value in self.options.items():
            properties.setProperty(option, value)
        self.options["url"] = url
        self.quote = jvm.org.apache.spark.sql.jdbc.JdbcDialects.get(url).quoteIdentifier
        self._connection = jvm.java.sql.DriverManager.getConnection(url, properties)

    def execute(self, sql: str) -> None:
        with closing(self._connection.createStatement()) as statement:
            statement.execute(sql)

    def value(self, query: str) -> str | None:
        with closing(self._connection.createStatement()) as statement:
            result = statement.executeQuery(query)
            result.next()
            return result.getString(1)

    def columns(self, table: str) -> dict[str, str] | None:
        """Names and types; None where there is no such table. Every database can be asked for no rows."""
        with closing(self._connection.createStatement()) as statement:
            try:
                about = statement.executeQuery(f"SELECT * FROM {table} WHERE 1 = 0").getMetaData()
            except Exception as error:
                if java_error(error) is None:
                    raise
                return None
            return {about.getColumnName(n): about.getColumnTypeName(n) for n in range(1, about.getColumnCount() + 1)}

    def transaction(self, statements: list[str]) -> None:
        self._connection.setAutoCommit(False)
        try:
            for sql in statements:
                self.execute(sql)
            self._connection.commit()
        finally:
            self._connection.rollback()
            self._connection.setAutoCommit(True)

    def close(self) -> None:
        self._connection.close()


def _storable(frame: "DataFrame", keeps_arrays: bool) -> "DataFrame":
    from pyspark.sql import functions, types

    columns = []
    for field in frame.schema:
        kind, column = field.dataType, frame[quoted(field.name)]
        if isinstance(kind, types.MapType) or (isinstance(kind, types.ArrayType) and not keeps_arrays):
            column = functions.to_json(column)
        elif kind == types.ArrayType(types.ByteType()):
            column = column.cast("array<smallint>")
        elif isinstance(kind, types.StringType):  # A database's text cannot hold the zero character.
            column = functions.replace(column, functions.lit("\0"), functions.lit("\N{REPLACEMENT CHARACTER}"))
        columns.append(column.alias(field.name))
    return frame.select(columns)


def _fill(database: _Database, run: Run, table: str, staging: str) -> None:
    def write(frame: "DataFrame", mode: str) -> None:
        options = {"dbtable": staging, "numPartitions": str(_MOST_CONNECTIONS), **database.options}
        frame.write.format("jdbc").options(**options).mode(mode).save()

    # MySQL's type for a time with a zone ends in 2038.
    frame = _storable(frame_of(database.spark, run, table, zoneless=database.is_mysql), database.is_postgresql)
    if not database.is_mysql:
        write(frame, "overwrite")
        return
    write(frame.limit(0), "overwrite")
    # As text, since its driver would shift a time into the JVM's own zone.
    times = [name for name, kind in frame.dtypes if kind == "timestamp_ntz"]
    write(frame.withColumns({name: frame[quoted(name)].cast("string") for name in times}), "append")


def _text(words: str) -> str:
    return "'" + words.replace("'", "''") + "'"


def _describe(database: _Database, target: str, agreed: Contract) -> list[str]:
    about = f"{agreed.description} {_MARK} {agreed.format_version}."
    statements = [f"COMMENT ON TABLE {target} IS {_text(about)}"]
    for field in agreed.schema:
        column = database.quote(field.name)
        statements.append(f"COMMENT ON COLUMN {target}.{column} IS {_text(field.metadata[b'comment'].decode())}")
        if not field.nullable:
            statements.append(f"ALTER TABLE {target} ALTER COLUMN {column} SET NOT NULL")
    return statements


def _is_earlier_export(database: _Database, target: str, agreed: Contract) -> bool:
    """Whether a table whose columns differ is this same table, from an earlier Tercet or with other features."""
    if not database.is_postgresql:
        return False
    comment = database.value(f"SELECT obj_description({_text(target)}::regclass, 'pg_class')") or ""
    return _MARK in comment and (target.endswith(database.quote(agreed.name)) or comment.startswith(agreed.description))


def _reshape(database: _Database, target: str, old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    changes = [f"DROP COLUMN {database.quote(name)}" for name in old if name not in new]
    changes += [f"ADD COLUMN {database.quote(name)} {kind}" for name, kind in new.items() if name not in old]
    return [f"ALTER TABLE {target} {change}" for change in changes]


def _replace(database: _Database, run: Run, table: str, schema: str | None, name: str) -> int:
    agreed = replace(contract(table), schema=run.schema(table))
    within = f"{database.quote(schema)}." if schema else ""
    mark = zlib.crc32(name.encode())
    target, staging = within + database.quote(name), within + database.quote(f"tercet_staging_{mark:08x}")
    if database.is_postgresql:  # Two exports to one table take turns. The lock ends with the connection.
        database.execute(f"SELECT pg_advisory_lock({mark})")
    existing = database.columns(target)
    differs = existing is not None and set(existing) != set(agreed.schema.names)
    if differs and not _is_earlier_export(database, target, agreed):
        raise InputError(
            f"The database has a table {target} with other columns than {agreed.name}, so it was left as it is. "
            "Drop it, or give another --name."
        )
    rows = sum(part.rows() for part in run.parts(table).values())
    try:
        _fill(database, run, table, staging)
        # A task that is run again after its commit writes its rows twice.
        if (arrived := int(database.value(f"SELECT COUNT(*) FROM {staging}") or 0)) != rows:
            raise OSError(f"{arrived:,} rows arrived of {rows:,}, so {target} was left as it is. Export again.")
        if existing is None:
            # MySQL would move the table to the connection's own database, and PostgreSQL takes no schema here.
            swap = [f"ALTER TABLE {staging} RENAME TO {target if database.is_mysql else database.quote(name)}"]
        else:
            columns = ", ".join(map(database.quote, agreed.schema.names))
            swap = [f"DELETE FROM {target}", *_reshape(database, target, existing, database.columns(staging) or {})]
            swap.append(f"INSERT INTO {target} ({columns}) SELECT {columns} FROM {staging}")
        if database.is_postgresql and (existing is None or differs):
            swap += _describe(database, target, agreed)
        database.transaction(swap)
    finally:
        with suppress(Exception):  # It is gone after a rename, and otherwise the next export replaces it.
            database.execute(f"DROP TABLE {staging}")
    return rows


def _complaint(error: Exception) -> str | None:
    """The database's own words, from within a Java stack trace; None for an error that is not the database's."""
    if not (found := re.findall(r"(?:SQL\w*|BatchUpdate)Exception: (.+)", str(java_error(error) or error))):
        return None
    password = os.environ.get(JDBC_LOGIN["password"])
    return str(found[-1].replace(password, "***") if password else found[-1])[:300]


def write_table(run: Run, table: str, url: str, name: str, workers: Workers) -> int:
    if PASSWORD_IN_URL.search(url):
        raise InputError(f"The URL holds a password. Remove it, and set {' and '.join(JDBC_LOGIN.values())}.")
    if not (parts := _NAME.fullmatch(name)):
        raise InputError(f"'{name}' is no table name. Use letters, digits and _, as in triplets or research.triplets.")
    try:
        with closing(_Database(workers.spark, url)) as database:
            return _replace(database, run, table, parts[1], parts[2])
    except Exception as error:
        if (complaint := _complaint(error)) is None:
            raise
        if "No suitable driver" in complaint:
            raise InputError(
                "No JDBC driver of this Spark session knows this URL. Check it, or add the driver's jar to the folder "
                "in TERCET_JARS and run `tercet export`."
            ) from None
        raise InputError(
            f"The export changed nothing. Check the URL, {', '.join(JDBC_LOGIN.values())} and that user's rights. "
            f"The database said: {complaint}"
        ) from None
