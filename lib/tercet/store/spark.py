"""Starting Spark: a quiet, quick JVM of Tercet's own, or a session in the one that `spark-submit` started."""

import os
import re
import sys
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from tercet.errors import InputError
from tercet.jvm import java_home, running_session, spark_home
from tercet.location import Location, has_opened_s3
from tercet.store import machine
from tercet.store.access import share_s3_access
from tercet.store.cluster_secret import login_for
from tercet.store.jars import EVERYDAY, find_jars
from tercet.store.scratch import process_folder

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

LOOPBACK = "127.0.0.1"
_LOG_HEADING = b"INFO Spark's output, kept by Tercet\n"
_LOG_BYTES = 10 << 20
_ROUTINE = re.compile(r"^WARNING|^Using Spark's|log(ging)? level| (INFO|WARN) ")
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


def is_connect(spark: "SparkSession") -> bool:
    """Whether the session is a client of a Spark Connect server, with no JVM or `sparkContext` of its own."""
    return type(spark).__module__.startswith("pyspark.sql.connect.")


def require_delta(spark: "SparkSession") -> None:
    """Spark would say so only at the first write, and in a Java stack trace."""
    try:
        spark.read.format("delta").load().schema  # noqa: B018 (Spark Connect looks only now)
    except Exception as error:  # With Delta Lake, it is that no path was given.
        if "DATA_SOURCE_NOT_FOUND" in str(error):
            raise InputError(
                "This step needs Delta Lake, which the Spark session lacks. Start one that has it, as "
                "docs/platforms.md shows."
            ) from None


def as_text(settings: Mapping[str, str | bool]) -> dict[str, str]:
    return {name: str(value).lower() if isinstance(value, bool) else value for name, value in settings.items()}


def _local_settings(master: str | None) -> dict[str, str]:
    memory = machine.memory_bytes()
    slots = machine.task_slots(machine.cores(), memory)
    if master and (asked := re.match(r"local\[(\d+)", master)):
        slots = int(asked[1])
    collector = "Serial" if slots <= 4 else "Parallel"
    return {
        "spark.master": master or f"local[{slots}]",
        "spark.driver.memory": f"{machine.heap_megabytes(slots, memory)}m",
        "spark.driver.host": LOOPBACK,
        "spark.driver.bindAddress": LOOPBACK,
        "spark.ui.enabled": "false",
        "spark.local.dir": str(process_folder()),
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


def _is_log(file: Location) -> bool:
    if file.is_dir():
        return False
    with file.open() as stream:
        return bool(stream.read(len(_LOG_HEADING)) in (_LOG_HEADING, b""))


def log_in(folder: Location) -> Location:
    """`spark.log`, or a numbered name where that is someone else's file."""
    names = chain(["spark.log"], (f"spark-{number}.log" for number in count(2)))
    return next(file for name in names if not (file := folder / name).is_local or not file.exists() or _is_log(file))


def open_log(log: Location | None) -> IO[bytes]:
    """The file for a JVM's output; a nameless one where `log` is not on this machine."""
    if log is None or not log.is_local:
        return tempfile.TemporaryFile()
    os.makedirs(log.parent.path, exist_ok=True)
    # Appended to, since an export may start while a run is writing there.
    file = open(log.path, "w+b" if log.exists() and log.size() > _LOG_BYTES else "a+b")  # noqa: SIM115
    if not file.tell():
        file.write(_LOG_HEADING)
        file.flush()
    return file


def complaint_in(log: IO[bytes], start: int) -> str:
    """What a JVM that failed wrote from `start` on, without stack frames and routine lines."""
    log.seek(start)
    lines = log.read().decode(errors="replace").splitlines()
    return " ".join(line for line in lines if line[:1].strip() and not _ROUTINE.search(line))[:400]


def cluster_settings(master: str, jars: Sequence[Path]) -> dict[str, str]:
    """What a driver on this machine needs to work with a cluster's executors."""
    settings = {
        "spark.jars": ",".join(jar.as_uri() for jar in jars),
        # Java looks for JDBC drivers and file systems only on the class path that it started with.
        "spark.driver.extraClassPath": os.pathsep.join(map(str, jars)),
    }
    settings = settings if jars else {}
    if re.match(r"spark://(localhost|127\.[\d.]+):", master):
        settings |= {"spark.driver.host": LOOPBACK, "spark.driver.bindAddress": LOOPBACK, "spark.ui.enabled": "false"}
    return settings


def _launch(settings: Mapping[str, str], log: Location | None) -> Any:
    from pyspark import SparkConf
    from pyspark.errors import PySparkRuntimeError
    from pyspark.java_gateway import launch_gateway

    with open_log(log) as file:
        start = file.tell()
        try:
            conf = SparkConf(loadDefaults=False).setAll(list(settings.items()))
            return launch_gateway(conf, {"stdout": file, "stderr": file})
        except PySparkRuntimeError:
            said = complaint_in(file, start)
            raise InputError(f"Spark did not start. Check the study's `spark` settings. Java said: {said}") from None


def _submitted_session(settings: Mapping[str, str]) -> "SparkSession":
    """What `spark-submit` was told goes before `settings`, and those go before Tercet's defaults."""
    from pyspark import SparkConf, SparkContext
    from pyspark.sql import SparkSession

    SparkContext._ensure_initialized()
    jvm: Any = SparkContext._jvm
    has_delta = jvm.org.apache.spark.util.Utils.classIsLoadable(_DELTA_EXTENSION)
    conf = SparkConf()
    login = login_for(conf.get("spark.master", ""))
    for name, value in {**_EVERYWHERE, **(_DELTA if has_delta else {}), **login, **settings}.items():
        conf.setIfMissing(name, value)
    return SparkSession.builder.config(conf=conf).getOrCreate()


def _own_session(
    settings: Mapping[str, str], master: str | None, log: Location | None, jars: Sequence[Path]
) -> "SparkSession":
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

    variables = {"JAVA_HOME": str(java_home()), "SPARK_HOME": str(spark_home())}
    if master is None or is_local(master):
        defaults = _local_settings(master)
        variables |= {"SPARK_LOCAL_IP": LOOPBACK, "PYSPARK_PYTHON": sys.executable}
        variables["SPARK_DIST_CLASSPATH"] = os.pathsep.join(map(str, jars))
    else:
        defaults = {"spark.master": master, **cluster_settings(master, jars)}
        variables["PYSPARK_PYTHON"] = os.environ.get("PYSPARK_PYTHON", sys.executable)
    delta = _DELTA if any("delta-spark" in jar.name for jar in jars) else {}
    settings = {**_EVERYWHERE, **delta, **defaults, **settings, "spark.master": defaults["spark.master"]}
    with _environment(variables):
        SparkContext._ensure_initialized(gateway=SparkContext._gateway or _launch(settings, log))
        # The login is added only now, since what the JVM is launched with shows in the list of processes.
        return SparkSession.builder.config(map={**login_for(master or ""), **settings}).getOrCreate()


def has_session() -> bool:
    """Whether this process has a session already, or was started by `spark-submit`."""
    return "PYSPARK_GATEWAY_PORT" in os.environ or running_session() is not None


def start_spark(
    settings: Mapping[str, str | bool],
    *,
    master: str | None = None,
    log: Location | None = None,
    jars: Collection[str] = EVERYDAY,
) -> "SparkSession":
    """The running session, untouched, or a new one with the jars for the purposes in `jars`.

    Without a `master` it is local, sized from the machine. The JVM's output goes to `log`, if that is a local
    file. Under `spark-submit`, which has already chosen master, jars and logging, those arguments are ignored.
    """
    if running := running_session():
        return running
    given = as_text(settings)
    if "PYSPARK_GATEWAY_PORT" in os.environ:
        spark = _submitted_session({name: value for name, value in given.items() if name != "spark.master"})
    else:
        spark = _own_session(given, master or given.get("spark.master"), log, find_jars(jars))
    if has_opened_s3():
        share_s3_access(spark)
    return spark
