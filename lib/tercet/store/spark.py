"""Starting Spark."""

import os
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING

from tercet.location import Location

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


def start_spark(
    settings: Mapping[str, str], *, master: str | None = None, log: Location | None = None, s3: bool = False
) -> "SparkSession":
    """The running session, or a new one."""
    from pyspark.sql import SparkSession

    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    defaults = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false", "spark.driver.memory": "2g"}
    return SparkSession.builder.master(master or "local[*]").config(map={**defaults, **settings}).getOrCreate()
