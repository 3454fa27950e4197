"""The shared case as a check of a platform, and the servers and versions of Spark to run it on."""

import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import yaml

import tercet
from support.servers import LOOPBACK, free_ports, wait_until
from tercet.jvm import java_home
from tercet.predictors.tensors import STATISTICS
from tercet.store import jars
from tercet.warehouse.export import export

TESTS = Path(__file__).parents[1]
KEPT = Path(os.environ.get("TERCET_PLATFORMS_DIR") or Path(sys.prefix, "platforms"))
WAYS = ("direct", "through Spark")
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


def case_study(case, folder, data=None, distributed=False, **more):
    """Writes the case's study, which trains a quick model and perhaps distributed XGBoost, for the files in `data`."""
    settings = yaml.safe_load((case / "study.yaml").read_text())
    settings["source"] |= {name: f"{data or case}/{name}.csv" for name in ("stays", "measurements", "events")}
    settings |= {"spark": {"buckets": 2}, "models": {"train": ["default"], "bootstrap": 20, "folds": 2}, **more}
    if distributed:
        settings["models"] |= {"train": ["default", "xgboost"], "xgboost": {"engine": "spark", "trees": 3}}
    (folder / "study.yaml").write_text(yaml.safe_dump(settings))
    return folder / "study.yaml"


def mounted(folder):
    """The Spark setting under which `viewfs://lake/icu` is this folder."""
    return {"spark.hadoop.fs.viewfs.mounttable.lake.link./icu": folder.as_uri()}


def stored(way, output, master=None):
    """A study's settings that put its output into this local folder, in one of the `WAYS`."""
    if way == "direct":
        return {"output": str(output), "spark": {"buckets": 4, "master": master}}
    spark = {"buckets": 4, "master": master, "conf": mounted(output.parent)}
    return {"output": f"viewfs://lake/icu/{output.name}", "spark": spark}


def assert_expected(run, case, folder):
    """The run has the case's known triplets and tensor cells."""
    expected = pd.read_csv(case / "expected_triplets.csv")
    export(run, "triplets", folder / "triplets.csv")
    found = pd.read_csv(folder / "triplets.csv")[expected.columns].sort_values(["event", "concept"], ignore_index=True)
    assert len(expected) == 748
    pd.testing.assert_frame_equal(found, expected, rtol=0, atol=1e-9)

    export(run, "tensors", folder / "tensors.npz")
    tensors, cells = np.load(folder / "tensors.npz"), pd.read_csv(case / "expected_tensor.csv", dtype={"stay_id": str})
    x = np.full(tensors["x"].shape, np.nan)
    stay, concept = (pd.Index(tensors[name]).get_indexer(cells[name]) for name in ("stay_id", "concept"))
    x[stay, concept, cells["hour"]] = cells[list(STATISTICS)]
    assert len(cells) == 6801 == np.isfinite(x[..., 0]).sum()
    np.testing.assert_allclose(tensors["x"], x, rtol=1e-5, atol=1e-4)


def assert_same_risks(study, case, file):
    """The file has the risks that this process gives with the study's model."""
    tercet.predict(study, case, file.with_name("here.csv"))
    there, here = (pd.read_csv(path).set_index("stay_id").sort_index() for path in (file, file.with_name("here.csv")))
    assert len(here) > 50
    pd.testing.assert_series_equal(there["probability"], here["probability"])


def in_new_python(program, *arguments, first=(), **variables):
    """A process holds one version of Spark and one kind of session, so each check has its own."""
    paths = [*map(str, first), str(TESTS), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)} | variables
    done = subprocess.run([sys.executable, "-c", program, *arguments], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-6000:]


def pyspark_folder(version):
    """That PySpark, installed once, to be put first on the path."""
    if not (folder := KEPT / f"pyspark-{version}").exists():
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, f"pyspark=={version}"]
        subprocess.run(install, check=True)
    return folder


def server_jars(purpose):
    pins = yaml.safe_load((TESTS / "platforms" / "jars.yaml").read_text())[purpose]
    wanted = [jars.Jar(*name.split(":"), sha256) for name, sha256 in pins.items()]
    if missing := [jar for jar in wanted if not (KEPT / "jars" / jar.file_name).exists()]:
        jars.fetch(missing, KEPT / "jars")
    return [KEPT / "jars" / jar.file_name for jar in wanted]


@contextmanager
def server(command, folder, ready, **options):
    """Runs the command until the block ends, from the moment that its log says `ready`. Gives the log."""
    folder.mkdir(exist_ok=True)
    with (log := folder / "log").open("wb") as file:
        process = psutil.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=file, stderr=file, **options)
    try:
        wait_until(lambda: ready in log.read_text() or process.poll() is not None, ready, 300)
        assert process.poll() is None, log.read_text()[-4000:]
        yield log.read_text()
    finally:
        with suppress(psutil.NoSuchProcess):
            for member in [*process.children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()


@contextmanager
def connect_server(folder, more=()):
    """Gives its address. Its zone is not UTC, as a caller's may not be."""
    (port,) = free_ports(1)
    settings = {
        "spark.connect.grpc.binding.address": LOOPBACK,
        "spark.connect.grpc.binding.port": port,
        "spark.driver.extraClassPath": os.pathsep.join(map(str, jars.find_jars())),
        "spark.driver.extraJavaOptions": QUICK_JVM,
        "spark.driver.host": LOOPBACK,
        "spark.ui.enabled": "false",
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.databricks.delta.snapshotPartitions": 1,
        "spark.sql.shuffle.partitions": 2,
        "spark.sql.sources.parallelPartitionDiscovery.parallelism": 2,  # VACUUM would run 10,000 tasks.
        "spark.sql.session.timeZone": "America/New_York",
        **dict(more),
    }
    main = ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"]
    options = [word for name, value in settings.items() for word in ("--conf", f"{name}={value}")]
    command = [jars.spark_home() / "bin" / "spark-submit", "--master", "local[2]", *options, *main]
    variables = {"JAVA_HOME": str(java_home()), "SPARK_HOME": str(jars.spark_home()), "SPARK_LOCAL_IP": LOOPBACK}
    with server(command, folder, "server started", env=os.environ | variables | {"PYSPARK_PYTHON": sys.executable}):
        yield f"sc://{LOOPBACK}:{port}"


@contextmanager
def hadoop(folder):
    """Gives the address of HDFS. The settings of both are in `folder/conf`."""
    class_path = os.pathsep.join([str(jars.spark_home() / "jars" / "*"), *map(str, server_jars("hadoop"))])
    java = [java_home() / "bin" / "java", *QUICK_JVM.split(), "--add-opens", "java.base/java.lang=ALL-UNNAMED"]
    command = [*java, "-cp", class_path, TESTS / "platforms" / "Hadoop.java"]
    with server(command, folder, "ready hdfs://", env=os.environ | {"JAVA_HOME": str(java_home())}) as log:
        yield "hdfs://" + log.partition("ready hdfs://")[2].split()[0]
