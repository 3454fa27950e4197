"""Handing the driver's access to storage on to its tasks: S3's keys from its environment, and Hadoop's settings."""

import os
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from tercet.hadoop import access
from tercet.location import has_opened_s3, has_opened_through_spark

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_HADOOP_NAMES = {
    "AWS_ENDPOINT_URL": "fs.s3a.endpoint",
    "AWS_DEFAULT_REGION": "fs.s3a.endpoint.region",
    "AWS_REGION": "fs.s3a.endpoint.region",
    "AWS_ACCESS_KEY_ID": "fs.s3a.access.key",
    "AWS_SECRET_ACCESS_KEY": "fs.s3a.secret.key",
    "AWS_SESSION_TOKEN": "fs.s3a.session.token",
}


def hadoop_settings(variables: dict[str, str]) -> dict[str, str]:
    settings = {name: variables[variable] for variable, name in _HADOOP_NAMES.items() if variable in variables}
    if "AWS_ENDPOINT_URL" in variables:
        settings["fs.s3a.path.style.access"] = "true"
    if "AWS_ACCESS_KEY_ID" in variables:
        kind = "Temporary" if "AWS_SESSION_TOKEN" in variables else "Simple"
        settings["fs.s3a.aws.credentials.provider"] = f"org.apache.hadoop.fs.s3a.{kind}AWSCredentialsProvider"
    return settings


def _variables() -> dict[str, str]:
    return {name: os.environ[name] for name in (*_HADOOP_NAMES, "AWS_EC2_METADATA_DISABLED") if os.getenv(name)}


def _with_access(task: Callable[[Any], Any], variables: dict[str, str], hadoop: access.Access | None, item: Any) -> Any:
    os.environ.update(variables)
    if hadoop:
        access.hand_over(hadoop)
    return task(item)


def with_storage_access(task: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """The task, carrying what opens the stores that this process has opened. As settings, keys would show in logs."""
    variables = _variables() if has_opened_s3() else {}
    hadoop = access.with_site_files(access.current()) if has_opened_through_spark() else None
    return partial(_with_access, task, variables, hadoop)


def share_s3_access(spark: "SparkSession") -> None:
    """For the JVM's own S3 client, in a session that Tercet started. A caller's session has its own credentials."""
    hadoop = spark.sparkContext._jsc.hadoopConfiguration()
    for name, value in hadoop_settings(_variables()).items():
        hadoop.set(name, value)
