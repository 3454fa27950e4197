"""Tasks that run at the same time and talk to each other, as XGBoost's workers do."""

import socket
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from tercet.store.spark_workers import SparkWorkers, collected, on_each, to_driver
from tercet.store.workers import Outputs, Results

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

DYNAMIC_ALLOCATION = "spark.dynamicAllocation.enabled"
_ROLL_CALL_SECONDS = 1.0
_MOST_CALLED = 64
"""`spark.default.parallelism` may claim thousands of cores, and the roll call would take minutes."""


def resizes_itself(spark: "SparkSession") -> bool:
    """Spark then refuses a barrier stage."""
    return str(spark.conf.get(DYNAMIC_ALLOCATION, "false")).lower() == "true"


def _stay_a_moment(_: int) -> Outputs:
    began = time.time()
    time.sleep(_ROLL_CALL_SECONDS)
    yield "present", pa.table({"host": [socket.gethostname()], "began": [began], "ended": [time.time()]})


def most_at_once(present: pa.Table) -> int:
    """Of tasks with a `host`, `began` and `ended`. Each machine is counted by its own clock."""
    by_host = present.group_by("host").aggregate([("began", "list"), ("ended", "list")]).to_pylist()
    spans = (list(zip(host["began_list"], host["ended_list"], strict=True)) for host in by_host)
    return sum(max(sum(began <= moment < ended for began, ended in own) for moment, _ in own) for own in spans)


def task_slots(spark: "SparkSession", most: int | None = None) -> int:
    """How many tasks can run at once, up to `most`. No public call says so, and a barrier stage of more would hang."""
    # Spark cuts a range into as many partitions as it takes the cluster to have cores.
    called = most or spark.range(_MOST_CALLED).selectExpr("spark_partition_id()").distinct().count()
    workers = SparkWorkers(lambda: spark)
    for _ in range(2):  # At the first call, executors and their Python may still be starting.
        if (present := most_at_once(workers.map(_stay_a_moment, range(called))["present"])) == called:
            break
    return present


def map_at_once(spark: "SparkSession", task: Callable[[Any], Outputs], items: Sequence[Any]) -> Results:
    """As `Workers.map`, in one barrier stage. If one task fails, Spark runs them all again."""
    # Spark gives up on a barrier stage that is a job's last, so a shuffle must follow it.
    return collected(on_each(spark, partial(to_driver, task), items, barrier=True).repartition(1))
