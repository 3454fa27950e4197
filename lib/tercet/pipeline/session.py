"""The workers on which a study runs."""

from typing import TYPE_CHECKING

from tercet.location import Location
from tercet.store.spark_workers import SparkWorkers
from tercet.store.workers import Workers
from tercet.study.study import Study

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


def workers_for(study: Study, spark: "SparkSession | None" = None) -> Workers:
    """On the caller's session, or on one that starts when the first task needs it."""

    def session() -> "SparkSession":
        from tercet.store.spark import start_spark

        if spark is not None:
            return spark
        settings = {
            name: str(value).lower() if isinstance(value, bool) else value for name, value in study.spark.conf.items()
        }
        uses_s3 = any(scheme in study.model_dump_json(include={"source", "output"}) for scheme in ("s3://", "s3a://"))
        return start_spark(settings, master=study.spark.master, log=Location.of(study.output) / "spark.log", s3=uses_s3)

    return SparkWorkers(session)
