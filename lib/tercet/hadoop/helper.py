"""A small JVM beside Spark's own, for Hadoop's file systems and JDBC drivers.

Python tasks cannot call their executor's JVM, a client of Spark Connect has none, and a driver's is private to
PySpark. So each process that needs Java starts this one, with the class path of the nearest Spark.
"""

import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import psutil

from tercet.errors import InputError
from tercet.jvm import JARS_VARIABLE, java_home, spark_home

_SMALL_JVM = ("-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData")
_INHERITED_OPTIONS = ("--add-opens=", "-Djava.", "-Djavax.")
"""Those of Spark's JVM that concern Kerberos, trusted certificates and native libraries."""
_FETCH_THEIR_JARS = ("ExecutorBackend", "ApplicationMaster")
"""These processes of a cluster keep the job's jars in their working folder."""


class _Java(NamedTuple):
    command: tuple[str, ...]
    class_path: tuple[str, ...]
    folder: str | None


def _nearest_spark() -> _Java | None:
    """The JVM that started this task or job, or else the one that PySpark started for this process's session."""
    own = psutil.Process()
    for processes, mark in ((own.parents(), "org.apache.spark."), (own.children(), "pyspark-shell")):
        for process in processes:
            with suppress(psutil.Error):  # It has ended, or is another user's.
                if process.name() != "java" or not any(word.startswith(mark) for word in process.cmdline()):
                    continue
                words = process.cmdline()
                class_path = (dict(pairwise(words)).get("-cp") or process.environ().get("CLASSPATH", "")).split(":")
                class_path += ["*"] if any(word.endswith(_FETCH_THEIR_JARS) for word in words) else []
                options = (word for word in words if word.startswith(_INHERITED_OPTIONS))
                return _Java((process.exe(), *options), tuple(class_path), process.cwd())
    return None


def site_folders() -> list[str]:
    """Where a cluster's own client keeps its settings."""
    spark = os.getenv("SPARK_CONF_DIR") or (os.getenv("SPARK_HOME") and os.environ["SPARK_HOME"] + "/conf")
    return [folder for folder in (spark, os.getenv("HADOOP_CONF_DIR"), os.getenv("YARN_CONF_DIR")) if folder]


def hadoop_folders() -> list[str]:
    """Where Hadoop would look for its files of settings, in order."""
    if (java := _nearest_spark()) is None:
        return site_folders()
    return [os.path.join(java.folder or "", place) for place in java.class_path]


def _java_with_no_spark() -> _Java:
    class_path = [*site_folders(), f"{spark_home()}/jars/*", os.getenv("SPARK_DIST_CLASSPATH", "")]
    if folder := os.getenv(JARS_VARIABLE):
        class_path.append(f"{folder}/*")
    return _Java((str(java_home() / "bin" / "java"),), tuple(class_path), None)


@cache
def _started(java: _Java, jars: tuple[str, ...]) -> Any:
    """It listens on loopback, admits only who knows its token, and ends when this process does."""
    from py4j.java_gateway import GatewayParameters, JavaGateway

    command = [*java.command, *_SMALL_JVM, "-cp", os.pathsep.join(filter(None, [*java.class_path, *jars]))]
    command += ["py4j.GatewayServer", "--die-on-broken-pipe", "--enable-auth", "0"]
    # In a session of its own, so that it outlives Ctrl-C for long enough to release a lock.
    process = subprocess.Popen(
        command, cwd=java.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
        text=True, start_new_session=True,
    )  # fmt: skip
    assert process.stdout
    with process.stdout as said:
        port, token = said.readline().strip(), said.readline().strip()
    if not port.isdigit():
        raise InputError("Java did not start with Spark's jars, which this step needs. Install the full `pyspark`.")
    return JavaGateway(gateway_parameters=GatewayParameters(port=int(port), auth_token=token), java_process=process)


def java_classes(jars: Sequence[str]) -> Any:
    """Those of Spark and of these jars, as Py4J shows them."""
    return _started(_nearest_spark() or _java_with_no_spark(), tuple(jars)).jvm


def java_error(error: BaseException | None) -> Any:
    """Py4J's own error behind this one, with its `java_exception`; or None.

    PySpark rewraps the errors of every JVM in the process, as if they came from its own. The true one is then the
    error's context.
    """
    while error is not None and not hasattr(error, "java_exception"):
        error = error.__context__
    return error
