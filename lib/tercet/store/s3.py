"""Handing the driver's S3 address and keys, which come from its environment, to a Spark session's tasks."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tercet.location import has_opened_s3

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


def with_s3_access(task: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """The task, carrying the keys if this process has opened S3. As Spark settings they would show in event logs."""
    variables = _variables() if has_opened_s3() else {}

    def with_access(batches: Any) -> Any:
        os.environ.update(variables)
        return task(batches)

    return with_access


def share_s3_access(spark: "SparkSession") -> None:
    """For the JVM's own S3 client, in a session that Tercet started. A caller's session has its own credentials."""
    hadoop = spark.sparkContext._jsc.hadoopConfiguration()
    for name, value in hadoop_settings(_variables()).items():
        hadoop.set(name, value)
