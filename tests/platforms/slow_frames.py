"""Spark frames and a saved Pipeline through Spark Connect, and on Spark 3.5."""

from support.platforms import connect_server, in_new_python, pyspark_folder
from support.servers import LOOPBACK
from support.studies import small_study

PROGRAM = """
import sys, tercet
from pyspark.ml import Pipeline, PipelineModel
from pyspark.sql import SparkSession
from tercet.ml import Features, RiskEstimator
from tercet.store.spark import start_spark
folder, address = sys.argv[1:]
spark = SparkSession.builder.remote(address).getOrCreate() if address else start_spark({}, master="local[2]")
read = lambda name: spark.read.csv(f"{folder}/{name}.csv", header=True, inferSchema=True)
frames = {name: read(name) for name in ("stays", "measurements", "events")}
study = {
    "source": {"kind": "tables", "timezone": spark.conf.get("spark.sql.session.timeZone"), **frames},
    "features": {"peak": "max(marker, 24h)"},
    "models": {"bootstrap": 20, "folds": 2, "summaries": False},
    "output": f"{folder}/out",
}
rows = frames["stays"].selectExpr("stay_id", "patient_id", "start + interval 2 days AS time", "outcome AS label")
Pipeline(stages=[Features(study), RiskEstimator(study, model="additive")]).fit(rows).save(f"{folder}/saved")
loaded = PipelineModel.load(f"{folder}/saved")
for stage in loaded.stages:
    stage.setData(frames)
found = loaded.transform(rows).collect()
scores = tercet.predict(study, {**frames, "task": rows}).scores.collect()
assert {row.stay_id: row.probability for row in found} == {row.stay_id: row.probability for row in scores}
peaks = frames["measurements"].where("name = 'marker' AND day(time) = 2").groupBy("patient_id").max("value").collect()
assert {row.patient_id: row.peak for row in found} == dict(peaks) and len(found) == 60
"""


WITHOUT_DELTA = """
import sys, pytest, tercet
from pyspark.sql import SparkSession
spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()
source = {"kind": "tables", **{name: f"{sys.argv[1]}/{name}.csv" for name in ("stays", "measurements")}}
with pytest.raises(tercet.InputError, match="needs Delta Lake"):
    tercet.run({"source": source, "output": {"catalog": "icu", "folder": f"{sys.argv[1]}/out"}}, spark)
"""


def test_a_session_without_delta_lake_is_refused_before_any_work(tmp_path):
    small_study(tmp_path)
    in_new_python(WITHOUT_DELTA, tmp_path, SPARK_LOCAL_IP=LOOPBACK)
    assert not (tmp_path / "out").exists()


def test_frames_and_a_pipeline_through_spark_connect(tmp_path):
    small_study(tmp_path)
    with connect_server(tmp_path / "server") as address:
        in_new_python(PROGRAM, tmp_path, address)


def test_frames_and_a_pipeline_on_spark_3(tmp_path):
    small_study(tmp_path)
    in_new_python(PROGRAM, tmp_path, "", first=[pyspark_folder("3.5.10")])
