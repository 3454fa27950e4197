import tercet
from support.platforms import assert_expected, assert_same_risks, case_study, connect_server, in_new_python
from support.postgres import postgres  # noqa: F401

CLIENT = """
import sys, tercet
from pyspark.sql import SparkSession
address, study, data, risks, database = sys.argv[1:]
spark = SparkSession.builder.remote(address).getOrCreate()
tercet.run(study, spark, until="train")
tercet.predict(study, data, risks, spark)
tercet.export(study, "triplets", database, spark, name="through_connect")
"""


def test_the_shared_case_trains_and_scores_through_spark_connect(case, postgres, tmp_path):  # noqa: F811
    study = case_study(case, tmp_path, distributed=True)
    with connect_server(tmp_path / "server") as address:
        in_new_python(CLIENT, address, study, case, tmp_path / "risks.csv", postgres.url, **postgres.environment)
    assert "Successfully scheduled all the 2 tasks for barrier stage" in (tmp_path / "server" / "log").read_text()
    assert postgres.sql("SELECT count(*) FROM through_connect") == [["748"]]
    assert_expected(tercet.open_run(study), case, tmp_path)
    assert_same_risks(study, case, tmp_path / "risks.csv")
