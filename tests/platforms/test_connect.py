import tercet
from support.platforms import assert_expected, assert_same_risks, case_study, connect_server, in_new_python

CLIENT = """
import sys, tercet
from pyspark.sql import SparkSession
address, study, data, risks = sys.argv[1:]
spark = SparkSession.builder.remote(address).getOrCreate()
tercet.run(study, spark, until="train")
tercet.predict(study, data, risks, spark)
"""


def test_the_shared_case_trains_and_scores_through_spark_connect(case, tmp_path):
    study = case_study(case, tmp_path)
    with connect_server(tmp_path / "server") as address:
        in_new_python(CLIENT, address, study, case, tmp_path / "risks.csv")
    assert "Executor: Finished task" in (tmp_path / "server" / "log").read_text()
    assert_expected(tercet.open_run(study), case, tmp_path)
    assert_same_risks(study, case, tmp_path / "risks.csv")
