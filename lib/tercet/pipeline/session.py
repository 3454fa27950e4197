"""The workers on which a study runs: this process for small work, and Spark for the rest."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tercet.location import Location
from tercet.sources import open_reader
from tercet.store.inline_workers import InlineWorkers
from tercet.store.s3 import share_s3_access
from tercet.store.spark import has_session, log_in, start_spark
from tercet.store.spark_workers import SparkWorkers
from tercet.store.workers import FrameTask, Outputs, Parcels, Results, Shuffled, Workers
from tercet.study.section import paths_in
from tercet.study.study import Study

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

SMALL_BYTES = 512 << 20
"""Of plain text. One core reads this much in about the time that a JVM and its workers take to start and share it."""
_PACKED = (".gz", ".bz2", ".zst", ".xz", ".zip", ".tgz", ".parquet", ".xlsx")
_PACKING = 8
"""About how many times smaller hospital tables are when compressed."""


def uses_s3(study: Study) -> bool:
    return re.search('"s3a?://', study.model_dump_json(exclude={"spark"}, serialize_as_any=True)) is not None


def is_small(study: Study) -> bool:
    """A source that only Spark can measure, such as a database, counts as large."""
    if study.source and open_reader(study.source).fingerprint() is None:
        return False
    files = {file for path in paths_in([study.source, study.patterns.table]) for file in path.sizes().items()}
    return sum(size * (_PACKING if file.name.lower().endswith(_PACKED) else 1) for file, size in files) <= SMALL_BYTES


class _BySize:
    """`Workers` that are chosen when the first task needs them, after the source has been checked."""

    def __init__(self, study: Study, session: "Callable[[], SparkSession]") -> None:
        self._study, self._session = study, session

    @cached_property
    def _chosen(self) -> Workers:
        return InlineWorkers(self._session) if is_small(self._study) else SparkWorkers(self._session)

    @cached_property
    def spark(self) -> "SparkSession":
        return self._session()

    def map(self, task: Callable[[Any], Outputs], items: Sequence[Any]) -> Results:
        return self._chosen.map(task, items)

    def scatter(
        self, task: Callable[[Any], Parcels], items: Sequence[Any], buckets: int, frames: Sequence[FrameTask] = ()
    ) -> AbstractContextManager[Shuffled]:
        return self._chosen.scatter(task, items, buckets, frames)


def workers_for(study: Study, spark: "SparkSession | None" = None) -> Workers:
    """On Spark if the user has a session or names a master. Otherwise the size of the input decides."""

    def session() -> "SparkSession":
        if spark is None:
            log = log_in(Location.of(study.output))
            return start_spark(study.spark.conf, master=study.spark.master, log=log, s3=uses_s3(study))
        if uses_s3(study):
            share_s3_access(spark)
        return spark

    asked_for_spark = spark is not None or study.spark.master or "spark.master" in study.spark.conf or has_session()
    return SparkWorkers(session) if asked_for_spark else _BySize(study, session)
