"""Reading one whole run. Nothing here needs a JVM, except `frame`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from tercet.errors import InputError
from tercet.location import Location
from tercet.store.delta import Table
from tercet.store.display import run_as_html
from tercet.store.manifest import MANIFEST, StageRecord, read_manifest
from tercet.store.parts import Part, bucket_of
from tercet.store.spark import require_delta

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


@dataclass(frozen=True)
class Run:
    """The tables and files of a run, each at the version that its manifest pins."""

    output: Location
    stages: dict[str, StageRecord]

    @classmethod
    def last_in(cls, output: str | Location) -> "Run":
        """The last complete run in an output folder, which has no stages before the first."""
        location = Location.of(output)
        return cls(location, read_manifest(location / MANIFEST))

    @classmethod
    def open(cls, output: str | Location) -> "Run":
        """The same, where there must be one."""
        if not (run := cls.last_in(output)).stages:
            raise InputError(f"{run.output} holds no finished run. Run `tercet run` on the study first.")
        return run

    @property
    def tables(self) -> dict[str, int]:
        """The pinned version of each table."""
        return {name: version for record in self.stages.values() for name, version in record.tables.items()}

    @property
    def notes(self) -> list[str]:
        return [note for record in self.stages.values() for note in record.notes]

    @property
    def summary(self) -> list[str]:
        return [line for record in self.stages.values() for line in record.summary]

    @property
    def buckets(self) -> int:
        """How many partitions the large tables have."""
        return next(int(record.facts["buckets"]) for record in self.stages.values() if "buckets" in record.facts)

    @property
    def report(self) -> Location | None:
        """The HTML report, where the run got that far."""
        has_one = any("report" in record.folders for record in self.stages.values())
        return self.output / "report.html" if has_one else None

    def _repr_html_(self) -> str:
        stages = [
            (name, f"{record.seconds:.1f}", "\n".join(record.summary), ", ".join(sorted(record.tables)))
            for name, record in self.stages.items()
        ]
        metrics = self.read("model_metrics").to_pylist() if self.has("model_metrics") else []
        return run_as_html(stages, metrics, self.notes)

    def __repr__(self) -> str:
        return "\n".join([f"The run in {self.output}", *self.summary])

    def has(self, table: str) -> bool:
        return table in self.tables

    def facts(self, stage: str) -> dict[str, Any]:
        return self.stages[stage].facts

    def folder(self, name: str) -> Location:
        """A folder of files that a stage wrote, such as `models` or `dataset`."""
        for record in self.stages.values():
            if name in record.folders:
                return self.output / record.folders[name]
        raise InputError(f"The last run in {self.output} has no {name}. Run `tercet run` to the end first.")

    def version(self, table: str) -> int:
        if not self.has(table):
            raise InputError(f"The last run has no table '{table}'. It has: {', '.join(sorted(self.tables))}.")
        return self.tables[table]

    def schema(self, table: str) -> pa.Schema:
        return Table(self.output, table).schema(self.version(table))

    def parts(self, table: str) -> dict[int | None, Part]:
        """The table's files by bucket. A bucket with no rows is absent."""
        version = self.version(table)
        return Table(self.output, table).parts(version)

    def batches(self, table: str, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """The table a piece at a time, for one that may not fit in memory."""
        for part in self.parts(table).values():
            yield from part.batches(columns)

    def read(self, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        """The whole table, in this process."""
        batches = list(self.batches(table, columns))
        if batches:
            return pa.concat_tables(batches)
        empty = self.schema(table).empty_table()
        return empty if columns is None else empty.select(columns)

    def patient(self, table: str, patient_id: str) -> pa.Table:
        """One patient's rows, reading only that patient's partition."""
        parts = self.parts(table)
        bucket = bucket_of(patient_id, self.buckets) if set(parts) - {None} else None
        rows = parts.get(bucket, Part(table, bucket, ())).read()
        return rows.filter(pc.equal(rows["patient_id"], patient_id))

    def frame(self, spark: "SparkSession", table: str) -> "DataFrame":
        """The table as a Spark DataFrame. The session needs Delta Lake."""
        require_delta(spark)
        reader = spark.read.format("delta").option("versionAsOf", self.version(table))
        return reader.load(str(Table(self.output, table).folder))
