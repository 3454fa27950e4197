"""The workers on which a study runs: Spark where it is asked for, and otherwise this machine's own processes."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from tercet.location import Location
from tercet.sources import open_reader
from tercet.sources.origins import is_delta
from tercet.store import machine
from tercet.store.inline_workers import InlineWorkers
from tercet.store.jars import EVERYDAY
from tercet.store.local_workers import LocalWorkers
from tercet.store.manifest import MANIFEST
from tercet.store.scratch import process_folder
from tercet.store.spark import has_session, log_in, start_spark
from tercet.store.spark_workers import SparkWorkers
from tercet.store.workers import FrameTask, Outputs, Results, Shuffled, ShuffleTask, Workers
from tercet.study.section import catalog_of, paths_in
from tercet.study.study import Study
from tercet.tabular.streams import USUAL_EXPANSION

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

SMALL_BYTES = 128 << 20
"""Of plain text. One core reads this much in about the time that more processes take to start and share it."""
_RERUN_PATIENCE = 2.0
"""Seconds. A rerun, as for another task, may be over before more processes would have paid for their start."""
_PACKED = (".gz", ".bz2", ".zst", ".xz", ".zip", ".tgz", ".parquet", ".xlsx")
_ALERTS_WORK = 4
"""About how many times more work the same text is where every period gets a row of inputs."""


def jars_for(study: Study, *, every_step: bool = False) -> list[str]:
    """What Spark's own jars cannot do for the study. Tasks need nothing more, unless a table is one that only Spark
    reads or writes. `every_step` is for a session that is handed out, whose use is unknown."""
    tables = getattr(study.source, "tables", ())
    by_spark = [table for table in tables if table.path is None or is_delta(Location.of(table.path))]
    if not (every_step or by_spark or catalog_of(study.output)):
        return []
    places = paths_in([by_spark, study.output if every_step else None])
    return [*EVERYDAY, *(["s3"] if any(place.is_s3 for place in places) else [])]


def is_small(study: Study) -> bool:
    """A source that only Spark can measure, such as a database, counts as large."""
    if study.source and open_reader(study.source).fingerprint() is None:
        return False
    files = {file for path in paths_in([study.source, study.patterns.table]) for file in path.sizes().items()}
    text = sum(size * (USUAL_EXPANSION if file.name.lower().endswith(_PACKED) else 1) for file, size in files)
    return text * (_ALERTS_WORK if study.method == "alerts" else 1) <= SMALL_BYTES


def with_lasting_catalog(study: Study) -> Study:
    """For a session that Tercet starts, whose default catalog would forget its tables when the command ends."""
    conf = {"spark.sql.catalogImplementation": "hive", **study.spark.conf}
    return study.model_copy(update={"spark": study.spark.model_copy(update={"conf": conf})})


def _start_session(study: Study, every_step: bool = False) -> "SparkSession":
    settings, log = study.spark, log_in(Location.of(study.output))
    return start_spark(settings.conf, master=settings.master, log=log, jars=jars_for(study, every_step=every_step))


def _asks_for_spark(study: Study) -> bool:
    xgboost, has_master = study.models.xgboost, study.spark.master or "spark.master" in study.spark.conf
    return bool(has_master or xgboost.engine == "spark" or xgboost.workers or study.alerts.training.distributed)


class _StudyWorkers:
    """`Workers` that are chosen when the first task needs them, after the source has been checked."""

    def __init__(self, study: Study) -> None:
        self._study = with_lasting_catalog(study) if catalog_of(study.output) else study
        # Not a method: in a cycle of references, local processes would outlive the run.
        self._session = partial(_start_session, self._study)

    @cached_property
    def _chosen(self) -> Workers:
        if _asks_for_spark(self._study) or has_session():
            return SparkWorkers(self._session)
        if is_small(self._study):
            return InlineWorkers(self._session)
        output = Location.of(self._study.output)
        shuffle_folder = output if output.is_local else process_folder()
        slots = machine.task_slots(machine.cores(), machine.memory_bytes())
        patience = _RERUN_PATIENCE if (output / MANIFEST).exists() else 0
        return LocalWorkers(self._session, shuffle_folder, slots, patience)

    @cached_property
    def spark(self) -> "SparkSession":
        return self._session(every_step=True)

    @property
    def session_in_use(self) -> "SparkSession | None":
        return self._chosen.session_in_use

    def map(self, task: Callable[[Any], Outputs], items: Sequence[Any]) -> Results:
        return self._chosen.map(task, items)

    def scatter(
        self, task: ShuffleTask, items: Sequence[Any], buckets: int, frames: Sequence[FrameTask] = ()
    ) -> AbstractContextManager[Shuffled]:
        return self._chosen.scatter(task, items, buckets, frames)


def workers_for(study: Study, spark: "SparkSession | None" = None) -> Workers:
    """On Spark if the user has a session or names a master. Otherwise the size of the input decides."""
    for frame in study.frames:
        frame.check_zone(study.zone)
        spark = frame.session or spark  # No other session can read it.
    return _StudyWorkers(study) if spark is None else SparkWorkers(lambda: spark)
