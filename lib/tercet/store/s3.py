"""Handing the driver's S3 address and keys, which come from its environment, to a Spark session's tasks."""

import os
from typing import TYPE_CHECKING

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


def share_s3_access(spark: "SparkSession") -> None:
    """They travel with each task. As Spark settings they would show in command lines and event logs."""
    variables = {name: os.environ[name] for name in (*_HADOOP_NAMES, "AWS_EC2_METADATA_DISABLED") if os.getenv(name)}
    spark.sparkContext.environment.update(variables)
    hadoop = spark.sparkContext._jsc.hadoopConfiguration()
    for name, value in hadoop_settings(variables).items():
        hadoop.set(name, value)
