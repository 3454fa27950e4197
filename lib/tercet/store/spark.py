"""Starting Spark: a quiet, quick JVM of Tercet's own, or a session in the one that `spark-submit` started."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING, Any

from tercet.errors import InputError
from tercet.location import Location
from tercet.store import machine
from tercet.store.class_archive import archive_for
from tercet.store.jars import find_jars, spark_home
from tercet.store.java import java_home
from tercet.store.s3 import share_s3_access

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_LOOPBACK = "127.0.0.1"
_DELTA_EXTENSION = "io.delta.sql.DeltaSparkSessionExtension"
_DELTA = {
    "spark.sql.extensions": _DELTA_EXTENSION,
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.databricks.delta.snapshotPartitions": "1",
}
_EVERYWHERE = {
    "spark.app.name": "tercet",
    "spark.sql.session.timeZone": "UTC",
    "spark.ui.showConsoleProgress": "false",
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    # One row may hold a stay's tensor or a whole Arrow table, so the usual 10,000 rows are too many.
    "spark.sql.execution.arrow.maxBytesPerBatch": "16m",
    "spark.sql.parquet.columnarReaderBatchSize": "512",
}


def is_local(master: str) -> bool:
    return re.fullmatch(r"local(\[.*\])?", master) is not None


def _local_settings(master: str | None) -> dict[str, str]:
    memory = machine.memory_bytes()
    slots = machine.task_slots(machine.cores(), memory)
    if master and (asked := re.match(r"local\[(\d+)", master)):
        slots = int(asked[1])
    collector = "Serial" if slots <= 4 else "Parallel"
    return {
        "spark.master": master or f"local[{slots}]",
        "spark.driver.memory": f"{machine.heap_megabytes(slots, memory)}m",
        "spark.driver.host": _LOOPBACK,
        "spark.driver.bindAddress": _LOOPBACK,
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": str(2 * slots),
        "spark.python.daemon.module": "tercet.store.spark_daemon",
        # The arithmetic runs in Python, and the JVM's optimising compiler would only take a core from it.
        "spark.driver.extraJavaOptions": (
            f"-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=128m -XX:+Use{collector}GC -Xms384m "
            "-XX:MetaspaceSize=256m -XX:-UsePerfData"
        ),
    }


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    """PySpark takes these only from this process's own environment."""
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


def _open_log(log: Location | None) -> IO[bytes]:
    if log is None or not log.is_local:
        return tempfile.TemporaryFile()
    os.makedirs(log.parent.path, exist_ok=True)
    return open(log.path, "w+b")


def _launch(settings: Mapping[str, str], log: Location | None) -> Any:
    from pyspark import SparkConf
    from pyspark.errors import PySparkRuntimeError
    from pyspark.java_gateway import launch_gateway

    with _open_log(log) as file:
        try:
            conf = SparkConf(loadDefaults=False).setAll(list(settings.items()))
            return launch_gateway(conf, {"stdout": file, "stderr": file})
        except PySparkRuntimeError:
            file.seek(0)
            lines = [line for line in file.read().decode(errors="replace").splitlines() if line[:1].strip()]
            said = " ".join(line for line in lines if not line.startswith("WARNING"))[:400]
            raise InputError(f"Spark did not start. Check the study's `spark` settings. Java said: {said}") from None


def _session(settings: Mapping[str, str], gateway: Any = None) -> "SparkSession":
    """What `spark-submit` or the cluster has set goes before Tercet's defaults, and `settings` go before both."""
    from pyspark import SparkConf, SparkContext
    from pyspark.sql import SparkSession

    SparkContext._ensure_initialized(gateway=gateway)
    jvm: Any = SparkContext._jvm
    has_delta = jvm.org.apache.spark.util.Utils.classIsLoadable(_DELTA_EXTENSION)
    conf = SparkConf()
    for name, value in {**_EVERYWHERE, **(_DELTA if has_delta else {})}.items():
        conf.setIfMissing(name, value)
    return SparkSession.builder.config(conf=conf.setAll(list(settings.items()))).getOrCreate()


def _own_session(settings: Mapping[str, str], master: str | None, log: Location | None, s3: bool) -> "SparkSession":
    from pyspark import SparkContext

    jars = find_jars(s3)
    variables = {"JAVA_HOME": str(java_home()), "SPARK_HOME": str(spark_home())}
    if master is None or is_local(master):
        defaults = _local_settings(master)
        variables |= {"SPARK_LOCAL_IP": _LOOPBACK, "PYSPARK_PYTHON": sys.executable}
        # After Spark's own jars, with those for S3 last, so that one class archive serves every run.
        variables["SPARK_DIST_CLASSPATH"] = os.pathsep.join(map(str, jars))
        if (archive := archive_for(find_jars())).exists():
            defaults["spark.driver.defaultJavaOptions"] = f'"-XX:SharedArchiveFile={archive}"'
    else:
        defaults = {"spark.master": master, "spark.jars": ",".join(jar.as_uri() for jar in jars)}
        variables["PYSPARK_PYTHON"] = os.environ.get("PYSPARK_PYTHON", sys.executable)
    settings = {**_EVERYWHERE, **defaults, **settings, "spark.master": defaults["spark.master"]}
    with _environment(variables):
        return _session(settings, SparkContext._gateway or _launch(settings, log))


def start_spark(
    settings: Mapping[str, str], *, master: str | None = None, log: Location | None = None, s3: bool = False
) -> "SparkSession":
    """The running session, or a new one with Delta Lake.

    Without a `master` it is local, sized from the machine. The JVM's output goes to `log`, if that is a local
    file. Under `spark-submit`, which has already chosen master, jars and logging, those arguments are ignored.
    """
    from pyspark.sql import SparkSession

    settings = {name: str(value).lower() if isinstance(value, bool) else value for name, value in settings.items()}
    if running := SparkSession.getActiveSession() or SparkSession._instantiatedSession:
        spark = running
    elif "PYSPARK_GATEWAY_PORT" in os.environ:
        spark = _session({name: value for name, value in settings.items() if name != "spark.master"})
    else:
        spark = _own_session(settings, master or settings.get("spark.master"), log, s3)
    if s3:
        share_s3_access(spark)
    return spark
