"""Other versions of Spark, a catalog, YARN with HDFS, and a second database."""

import json
import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pytest
from deltalake import DeltaTable

import tercet
from support.cluster import TERCET, USE_THIS_PYTHON, succeed
from support.finished import finished_study
from support.platforms import (
    QUICK_JVM,
    assert_expected,
    assert_same_risks,
    case_study,
    connect_server,
    hadoop,
    in_new_python,
    mounted,
    pyspark_folder,
    server,
    server_jars,
)
from support.s3 import running_s3
from support.servers import LOOPBACK, free_ports, unavailable
from support.small_study import content, differing, run_inline, write_small_study
from tercet.errors import InputError
from tercet.jvm import spark_home
from tercet.location import Location
from tercet.store.access import hadoop_settings
from tercet.store.delta_place import open_at, place_to_read
from tercet.store.jars import find_jars
from tercet.store.run import Run
from tercet.synthetic.hospital import write_hospital
from tercet.warehouse.merge import merge_scores
from tercet.warehouse.scores_in_catalog import ScoresInCatalog
from tercet.warehouse.scores_in_folder import ScoresInFolder

LAKE = "viewfs://lake/icu"
ON_OWN_SESSION = """
import json, sys, tercet
from tercet.store.spark import start_spark
version, settings, study, data, risks = sys.argv[1:]
spark = start_spark(json.loads(settings))
assert spark.version == version
run = tercet.run(study, spark, until="train")
tercet.predict(study, data, risks, spark)
assert run.frame(spark, "triplets").count() == 748
"""
ON_S3 = """
import sys, tercet
from tercet.location import Location
study, file = tercet.load_study(sys.argv[1]), sys.argv[2]
assert Location.of(file).is_through_spark
tercet.run(study, until="load")
assert tercet.export(study, "stays", file) == tercet.export(study, "stays", file) > 0
"""
INTO_A_CATALOG = """
import sys, tercet
from pyspark.sql import SparkSession
address, study, data, risks = sys.argv[1:]
spark = SparkSession.builder.remote(address).getOrCreate()
early = tercet.run(study, spark, until="cohort")
for table in early.tables:
    path, columns = f"delta.`{early.output}/tables/{table}`", early.schema(table).names
    # Ordering rewrites even a table of one file.
    spark.sql(f"OPTIMIZE {path}" + (" ZORDER BY patient_id" if "patient_id" in columns else "")).collect()
spark.sql(f"VACUUM delta.`{early.output}/tables/timelines`").collect()
spark.sql("OPTIMIZE icu.timelines ZORDER BY patient_id").collect()
run = tercet.run(study, spark, until="train")
assert early.tables.items() <= run.tables.items()
assert spark.table("icu.triplets").count() == 748
assert spark.table("icu.predictions").count() == len(run.read("predictions"))
starts = spark.sql("SELECT stay_id, start FROM icu.stays").toArrow().sort_by("stay_id")
assert starts["start"].equals(run.read("stays").sort_by("stay_id")["start"])
tercet.predict(study, data, risks, spark)
first, again = (tercet.predict(study, data, "catalog:icu.daily", spark) for _ in range(2))
assert spark.table("icu.daily").count() == first.stays == again.unchanged > 50 and not again.stays
"""


def on_the_lake(case, folder, output=f"{LAKE}/out"):
    """A study whose source and output are behind a mount table that the study itself does not know."""
    shutil.copytree(case, folder / "lake" / "data")
    return (
        case_study(case, folder, f"{LAKE}/data", distributed=True, output=output),
        f"{LAKE}/data",
        f"{LAKE}/risks.csv",
    )


def assert_exact_behind_the_mount(case, folder):
    study = case_study(case, folder, output="lake/out")
    assert_expected(tercet.open_run(study), case, folder)
    assert_same_risks(study, case, folder / "lake" / "risks.csv")


@pytest.mark.parametrize("version", ["3.5.10", "4.0.5", "4.1.4"])
def test_the_shared_case_on_another_spark_and_its_storage(version, case, tmp_path):
    settings = json.dumps(mounted(tmp_path / "lake"))
    in_new_python(ON_OWN_SESSION, version, settings, *on_the_lake(case, tmp_path), first=[pyspark_folder(version)])
    assert_exact_behind_the_mount(case, tmp_path)


def test_the_shared_case_into_a_catalog_through_spark_connect_with_optimize_half_way(case, tmp_path):
    places = on_the_lake(case, tmp_path, {"catalog": "icu", "folder": f"{LAKE}/out"})
    with connect_server(tmp_path / "server", mounted(tmp_path / "lake")) as address:
        in_new_python(INTO_A_CATALOG, address, *places)
    assert_exact_behind_the_mount(case, tmp_path)


def test_s3_with_keys_that_only_sparks_settings_have(tmp_path):
    local = run_inline(write_small_study(tmp_path / "local", 20, spark={"buckets": 1}), "load")
    with running_s3() as s3:
        write_hospital((bucket := Location.of(s3.root)) / "data", 20)
        conf = {f"spark.hadoop.{name}": value for name, value in hadoop_settings(s3.environment).items()}
        conf["spark.jars"] = ",".join(map(str, find_jars(["s3"])))
        places = {"data": bucket / "data", "output": str(bucket / "out"), "spark": {"buckets": 1, "conf": conf}}
        study = write_small_study(tmp_path / "remote", **places)
        withheld = dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_ENDPOINT_URL"], "")
        in_new_python(ON_S3, study, f"{s3.root}/stays.csv", **withheld)
        assert differing(content(local), content(Run.open(bucket / "out"))) == []


@pytest.fixture(scope="module")
def hdfs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hadoop")
    with hadoop(folder) as address, pytest.MonkeyPatch.context() as patch:
        patch.setenv("HADOOP_CONF_DIR", str(folder / "conf"))
        yield Location.of(address)


def on_hdfs(case, root, folder, **more):
    for name in ("stays.csv", "measurements.csv", "events.csv"):
        (root / "data" / name).write_bytes((case / name).read_bytes())
    return case_study(case, folder, root / "data", output=str(root / "out"), **more)


def test_the_shared_case_on_hdfs_with_no_session(hdfs, case, tmp_path):
    study = on_hdfs(case, hdfs / "direct", tmp_path)
    run = tercet.run(study, until="train")
    assert_expected(run, case, tmp_path)
    assert tercet.run(study, until="train").tables == run.tables
    scored = tercet.predict(study, str(hdfs / "direct/data"), str(hdfs / "direct/scores"))
    assert open_at(place_to_read(hdfs / "direct/scores")).count() == scored.stays > 50
    assert (run.output / "scratch").list() == []


@pytest.mark.parametrize("mode", ["client", "cluster"])
def test_the_shared_case_on_yarn_and_hdfs(mode, hdfs, case, tmp_path):
    study = on_hdfs(case, hdfs / mode, tmp_path, distributed=True)
    (tmp_path / "review.csv").write_text("event,concept,could_affect,matters\ninsulin,glucose,yes,yes\n")
    profile = {
        "spark.yarn.jars": f"local:{spark_home()}/jars/*",
        "spark.executor.instances": 2 if mode == "client" else 1,  # Spark takes one core for two, which must not hang.
        "spark.executor.cores": 1,
        "spark.executor.extraJavaOptions": QUICK_JVM,
        "spark.driver.extraJavaOptions": QUICK_JVM,
        "spark.ui.enabled": "false",
        "spark.yarn.maxAppAttempts": 1,
        "spark.yarn.appMasterEnv.SPARK_LOCAL_IP": LOOPBACK,
        "spark.executorEnv.SPARK_LOCAL_IP": LOOPBACK,
    }
    (tmp_path / "small.conf").write_text("".join(f"{name} {value}\n" for name, value in profile.items()))
    options = ["--deploy-mode", mode, "--profile", tmp_path / "small.conf", *USE_THIS_PYTHON, "--until", "train"]
    succeed(*TERCET, "submit", study, "--master", "yarn", *options, env=os.environ | {"SPARK_LOCAL_IP": LOOPBACK})
    run = tercet.open_run(study)
    assert_expected(run, case, tmp_path)
    assert tercet.predict(study, case, tmp_path / "risks.csv").stays > 50
    # The review arrived: here, too, the stage that reads it is given the same.
    here = tercet.run(case_study(case, tmp_path), until="review")
    given = [{k: v for k, v in found.stages["review"].inputs.items() if "stage" not in k} for found in (run, here)]
    assert given[0] == given[1]


def test_late_dates_and_long_text_reach_mariadb(tmp_path):
    if not (program := shutil.which("mariadbd", path=f"{os.environ['PATH']}:/usr/sbin")):
        unavailable("MariaDB is not installed; on Debian: apt install mariadb-server-core mariadb-client-core")
    start, ward, (port,) = datetime(2150, 3, 8, 2, 30, 10, tzinfo=UTC), "µ" * 70_000, free_ports(1)
    stay = {"stay_id": "s", "patient_id": "p", "split": "train", "bucket": 0, "start": start, "ward": ward}
    study = finished_study(tmp_path, stays=pa.Table.from_pylist([stay]))
    for folder in ("jars", "db/data/icu"):
        (tmp_path / folder).mkdir(parents=True)
    for jar in [*find_jars(), *server_jars("mysql")]:
        shutil.copy(jar, tmp_path / "jars")
    socket = f"--socket={tmp_path}/s"
    command = [program, "--no-defaults", "--user=root", f"--datadir={tmp_path}/db/data", socket, f"--port={port}"]
    command += [f"--bind-address={LOOPBACK}", "--skip-grant-tables", "--character-set-server=utf8mb4"]
    with server(command, tmp_path / "db", "ready for connections"):
        variables = os.environ | {"TERCET_JARS": str(tmp_path / "jars"), "TZ": "America/New_York"}
        twice = "import sys, tercet; [tercet.export(sys.argv[1], 'stays', sys.argv[2]) for _ in range(2)]"
        succeed(sys.executable, "-c", twice, study, f"jdbc:mysql://{LOOPBACK}:{port}/icu", env=variables)
        query = "SELECT start, char_length(ward) FROM icu.stays"
        client = ["mariadb", "--no-defaults", socket, "-Ne", query]
        assert subprocess.check_output(client, text=True) == "2150-03-08 02:30:10\t70000\n"


def test_scores_merge_into_a_catalog_as_into_a_folder(spark, tmp_path):
    spark.sql(f"CREATE DATABASE daily LOCATION '{tmp_path / 'daily'}'")
    output, when = Location.of(tmp_path), datetime(2150, 3, 8, 2, 30, tzinfo=UTC)
    tables = [ScoresInCatalog(spark, "daily", "risks", output), ScoresInFolder(output / "risks")]
    for day, (stays, periods) in enumerate([(["a", "a", "b'", None], [1, 2, 1, 1]), (["a", "c", None], [1, 1, 1])]):
        alike = {"patient_id": "p", "study": "Ann's \\", "model": "m", "input_digest": str(day), "risk": day / 2}
        alike |= {"scored_at": when + timedelta(day), **({"reason": "age"} if day else {})}
        rows = pa.Table.from_pylist([{"stay_id": s, "period": p, **alike} for s, p in zip(stays, periods, strict=True)])
        for table in tables:
            merge_scores(rows, table, ["period"])
    here = DeltaTable(tmp_path / "risks").to_pyarrow_table(engine="datafusion").cast(rows.schema)
    assert len(here) == 4
    assert spark.table("daily.risks").toArrow().cast(rows.schema).sort_by("stay_id") == here.sort_by("stay_id")
    known = [sorted(table.scored_already("Ann's \\", "m").to_pylist()) for table in tables]
    assert known[0] == known[1] and len(known[0]) == 4

    spark.sql("CREATE VIEW daily.billing AS SELECT 7")
    with pytest.raises(InputError, match="not one of Tercet's"):
        merge_scores(rows, ScoresInCatalog(spark, "daily", "billing", output), ["period"])
