"""Replacing a database table with one of a run.

Executors fill a staging table, and the driver then swaps the rows in one transaction. So readers see the old rows or
the new, and the views and grants on the table stay.
"""

import os
import re
import zlib
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any

from tercet.errors import InputError
from tercet.store.contracts import Contract, contract
from tercet.store.run import Run
from tercet.store.workers import Workers

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

LOGIN = {"user": "TERCET_JDBC_USER", "password": "TERCET_JDBC_PASSWORD"}
_PASSWORD_IN_URL = re.compile(r"(password|pwd|secret|token)\s*=|//[^/?;]*:[^/?;]*@|:\w+/[^/@]+@", re.IGNORECASE)
_NAME = re.compile(r"(?:([A-Za-z_]\w{0,62})\.)?([A-Za-z_]\w{0,62})", re.ASCII)
_POSTGRESQL = {"reWriteBatchedInserts": "true", "logServerErrorDetail": "false"}  # The detail quotes rows.
_MOST_CONNECTIONS = 8


def is_url(target: str) -> bool:
    return target.lower().startswith("jdbc:")


class _Database:
    """The driver's own connection, through the JDBC driver that Spark uses."""

    def __init__(self, spark: "SparkSession", url: str) -> None:
        jvm: Any = spark.sparkContext._jvm
        self.is_postgresql = url.startswith("jdbc:postgresql:")
        login = {option: os.environ[variable] for option, variable in LOGIN.items() if variable in os.environ}
        self.options = {**login, **(_POSTGRESQL if self.is_postgresql else {})}
        properties = jvm.java.util.Properties()
        for option, value in self.options.items():
            properties.setProperty(option, value)
        self.quote = jvm.org.apache.spark.sql.jdbc.JdbcDialects.get(url).quoteIdentifier
        self._connection = jvm.java.sql.DriverManager.getConnection(url, properties)

    def execute(self, sql: str) -> None:
        with closing(self._connection.createStatement()) as statement:
            statement.execute(sql)

    def count(self, table: str) -> int:
        with closing(self._connection.createStatement()) as statement:
            result = statement.executeQuery(f"SELECT COUNT(*) FROM {table}")
            result.next()
            return int(result.getLong(1))

    def columns(self, table: str) -> list[str] | None:
        """None where there is no such table. Asking for no rows is the one way that every database knows."""
        from py4j.protocol import Py4JJavaError

        with closing(self._connection.createStatement()) as statement:
            try:
                about = statement.executeQuery(f"SELECT * FROM {table} WHERE 1 = 0").getMetaData()
            except Py4JJavaError:
                return None
            return [about.getColumnName(index + 1) for index in range(about.getColumnCount())]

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


def _storable(frame: "DataFrame", agreed: Contract, keeps_arrays: bool) -> "DataFrame":
    from pyspark.sql import functions, types

    columns = []
    for name in agreed.schema.names:
        kind, column = frame.schema[name].dataType, frame[name]
        if isinstance(kind, types.MapType) or (isinstance(kind, types.ArrayType) and not keeps_arrays):
            column = functions.to_json(column)
        elif kind == types.ArrayType(types.ByteType()):
            column = column.cast("array<smallint>")
        elif isinstance(kind, types.StringType):  # A database's text cannot hold the zero character.
            column = functions.replace(column, functions.lit("\0"), functions.lit("\N{REPLACEMENT CHARACTER}"))
        columns.append(column.alias(name))
    return frame.select(columns)


def _describe(database: _Database, target: str, agreed: Contract) -> list[str]:
    def text(words: str) -> str:
        return "'" + words.replace("'", "''") + "'"

    about = f"{agreed.description} Tercet format version {agreed.format_version}."
    statements = [f"COMMENT ON TABLE {target} IS {text(about)}"]
    for field in agreed.schema:
        column = database.quote(field.name)
        statements.append(f"COMMENT ON COLUMN {target}.{column} IS {text(field.metadata[b'comment'].decode())}")
        if not field.nullable:
            statements.append(f"ALTER TABLE {target} ALTER COLUMN {column} SET NOT NULL")
    return statements


def _replace(database: _Database, frame: "DataFrame", agreed: Contract, url: str, schema: str | None, name: str) -> int:
    within = f"{database.quote(schema)}." if schema else ""
    mark = zlib.crc32(name.encode())
    target, staging = within + database.quote(name), within + database.quote(f"tercet_staging_{mark:08x}")
    if database.is_postgresql:  # Two exports to one table take turns. The lock ends with the connection.
        database.execute(f"SELECT pg_advisory_lock({mark})")
    existing = database.columns(target)
    if existing is not None and set(existing) != set(agreed.schema.names):
        raise InputError(
            f"The database has a table {target} with other columns than {agreed.name}, so it was left as it is. "
            "Drop it, or give another --name."
        )
    rows = frame.count()
    try:
        frame = _storable(frame, agreed, keeps_arrays=database.is_postgresql)
        options = {"url": url, "dbtable": staging, "numPartitions": str(_MOST_CONNECTIONS), **database.options}
        frame.write.format("jdbc").options(**options).mode("overwrite").save()
        # A task that is run again after its commit writes its rows twice.
        if (arrived := database.count(staging)) != rows:
            raise OSError(f"{arrived:,} rows arrived of {rows:,}, so {target} was left as it is. Export again.")
        if existing is None:
            swap = [f"ALTER TABLE {staging} RENAME TO {database.quote(name)}"]
            swap += _describe(database, target, agreed) if database.is_postgresql else []
        else:
            columns = ", ".join(map(database.quote, agreed.schema.names))
            swap = [f"DELETE FROM {target}", f"INSERT INTO {target} ({columns}) SELECT {columns} FROM {staging}"]
        database.transaction(swap)
    finally:
        with suppress(Exception):  # It is gone after a rename, and otherwise the next export replaces it.
            database.execute(f"DROP TABLE {staging}")
    return int(rows)


def _complaint(error: Exception) -> str | None:
    """The database's own words, from within a Java stack trace; None for an error that is not the database's."""
    if not (found := re.findall(r"(?:SQL\w*|BatchUpdate)Exception: (.+)", str(error))):
        return None
    password = os.environ.get(LOGIN["password"])
    return str(found[-1].replace(password, "***") if password else found[-1])[:300]


def write_table(run: Run, table: str, url: str, name: str, workers: Workers) -> int:
    if _PASSWORD_IN_URL.search(url):
        raise InputError(f"The URL holds a password. Remove it, and set {' and '.join(LOGIN.values())}.")
    if not (parts := _NAME.fullmatch(name)):
        raise InputError(f"'{name}' is no table name. Use letters, digits and _, as in triplets or research.triplets.")
    try:
        with closing(_Database(workers.spark, url)) as database:
            return _replace(database, run.frame(workers.spark, table), contract(table), url, parts[1], parts[2])
    except Exception as error:
        if (complaint := _complaint(error)) is None:
            raise
        if "No suitable driver" in complaint:
            raise InputError(
                "No JDBC driver knows this URL. Check it, or add the driver's jar to the folder in TERCET_JARS."
            ) from None
        raise InputError(
            f"The export changed nothing. Check the URL, {', '.join(LOGIN.values())} and that user's rights. "
            f"The database said: {complaint}"
        ) from None
