"""The workers on which a study runs."""

import re
from typing import TYPE_CHECKING

from tercet.location import Location
from tercet.store.s3 import share_s3_access
from tercet.store.spark_workers import SparkWorkers
from tercet.store.workers import Workers
from tercet.study.study import Study

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


def uses_s3(study: Study) -> bool:
    return re.search('"s3a?://', study.model_dump_json(exclude={"spark"}, serialize_as_any=True)) is not None


def workers_for(study: Study, spark: "SparkSession | None" = None) -> Workers:
    """On the caller's session, or on one that starts when the first task needs it."""

    def session() -> "SparkSession":
        from tercet.store.spark import start_spark

        if spark is None:
            log = Location.of(study.output) / "spark.log"
            return start_spark(study.spark.conf, master=study.spark.master, log=log, s3=uses_s3(study))
        if uses_s3(study):
            share_s3_access(spark)
        return spark

    return SparkWorkers(session)
