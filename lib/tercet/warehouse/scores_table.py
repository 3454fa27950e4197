"""What the daily merge asks of a Delta table of scores, wherever that is kept."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

import pyarrow as pa
import pyarrow.compute as pc

from tercet.errors import InputError

FORMAT_VERSION = 2
"""Format 1 had no `study`, and no `time` where there was one score a stay."""
VERSION_PROPERTY = "tercet.scoresFormatVersion"
DESCRIPTION = "Each study's and model's score of a stay at each prediction time."
GONE = "is_gone"
_SAME_OWNER = "coalesce(old.stay_id, old.patient_id) = coalesce(new.stay_id, new.patient_id)"
"""A row outside every stay belongs to its patient. Plain equality also lets the merge join by hash."""


class ScoresTable(Protocol):
    """Anything in its place that is no table of Tercet's scores is refused."""

    def scored_already(self, study: str, model: str) -> pa.ChunkedArray:
        """The `input_digest` of each stay, as this study's model last scored it."""

    def merging(self, schema: pa.Schema) -> AbstractContextManager[None]:
        """Hold the table, which by then exists with these columns. The two methods below work only inside."""

    def held(
        self, columns: pa.Schema, study: str | None, model: str, stays: pa.Array, *, latest: bool = False
    ) -> pa.Table:
        """These columns of these stays' rows from one study's model, or of only those that are marked `latest`.

        Rows from format 1 have no study.
        """

    def merge(self, rows: pa.Table, keys: Sequence[str]) -> None:
        """In one commit, delete the rows that are marked `GONE`, and replace or add the others."""


def same_row(keys: Sequence[str], quote: Callable[[str], str]) -> str:
    """The SQL condition under which a `new` row stands for an `old` one."""
    return " AND ".join([_SAME_OWNER, *(f"(old.{key} IS NOT DISTINCT FROM new.{key})" for key in map(quote, keys))])


def check_format(name: object, properties: Mapping[str, str]) -> None:
    if (version := properties.get(VERSION_PROPERTY)) is None:
        raise InputError(f"{name} is a table, but not one of Tercet's scores. Choose another name.")
    if int(version) > FORMAT_VERSION:
        raise InputError(f"{name} has format version {version}, from a later Tercet. Upgrade Tercet to use it.")


def check_columns(name: object, columns: Collection[str], schema: pa.Schema) -> None:
    if not set(columns) <= set(schema.names):
        raise InputError(f"{name} holds scores with other columns, from another method. Choose another name.")


def of_stays(rows: pa.RecordBatchReader, stays: pa.Array) -> pa.Table:
    """The others are never held."""
    from pyarrow.dataset import Scanner

    return Scanner.from_batches(rows, filter=pc.field("stay_id").isin(stays)).to_table()


def nullable(schema: pa.Schema) -> pa.Schema:
    return pa.schema(field.with_nullable(True) for field in schema)
