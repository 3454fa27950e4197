"""Tables that only Spark can open: Delta, the catalog and a real PostgreSQL."""

import pyarrow as pa
import pytest
from deltalake import write_deltalake

from support.postgres import postgres  # noqa: F401
from support.wards import START, at, rows, study, tables
from tercet.errors import InputError
from tercet.knowledge.concepts import Dictionary
from tercet.sources import open_reader
from tercet.study.load import parse_study

SCHEMA = f"""
create schema extract;
create table extract.visits (
"Visit No" bigint, patient_id numeric(12), start timestamp, "end" timestamptz, outcome bool);
insert into extract.visits values (1, 1, '{at(0)}', '{at(216)}Z', false), (2, 2, '{at(0)}', '{at(216)}Z', true);
create table extract.labs (patient_id int, time timestamp, "a.b`c" real, lactate numeric(6, 2));
insert into extract.labs values (1, '{at(1)}', 7.35, null), (1, '{at(2)}', null, 2.5);
"""


@pytest.fixture
def database(postgres, monkeypatch):  # noqa: F811
    for name, value in postgres.environment.items():
        monkeypatch.setenv(name, value)
    return postgres


def test_a_study_from_a_database_delta_and_the_catalog(tmp_path, database, spark, spark_workers):
    database.sql(SCHEMA)
    for name in ("sodium", "potassium"):  # The first version is no longer part of the table.
        table = pa.table({"Stay_ID": [1], "time": [START], "name": [name], "value": [4]})
        write_deltalake(tmp_path / "lake", table, mode="overwrite")
    spark.sql("select 1 patient_id, date '2150-05-02' time, 'Heparin' name").createOrReplaceTempView("ward_orders")
    source = {
        "kind": "tables",
        "stays": {"url": database.url, "table": "extract.visits", "columns": {"stay_id": "Visit No"}},
        "measurements": [{"url": database.url, "table": "extract.labs", "wide": True}, "lake"],
        "events": {"table": "ward_orders"},
    }
    run = study(tmp_path, source, workers=spark_workers)
    assert rows(run, "stays", "stay_id", "start", "end", "outcome") == [("1", 0, 216, 0)]
    readings = [(0, "potassium", 4), (1, "a.b`c", 7.35), (2, "lactate", 2.5)]
    assert rows(run, "measurements", "time", "concept", "value") == readings
    assert rows(run, "events", "name", "date_only") == [("heparin", True)]
    written = (file.read_bytes() for file in (tmp_path / "out").rglob("*") if file.is_file())
    assert not any(database.password.encode() in content for content in written)


def test_a_refused_login_is_one_message_without_the_password(tmp_path, database, spark_workers, monkeypatch):
    monkeypatch.setenv("TERCET_JDBC_PASSWORD", "not-the-password")
    source = tables(tmp_path) | {"stays": {"url": database.url, "table": "visits"}}
    with pytest.raises(InputError, match=r"visits cannot be read.*TERCET_JDBC_PASSWORD.*authentication") as caught:
        study(tmp_path, source, workers=spark_workers)
    assert "not-the-password" not in str(caught.value)


def test_a_catalog_table_that_is_not_there(tmp_path, spark_workers):
    with pytest.raises(InputError, match="no_such_labs cannot be read"):
        study(tmp_path, tables(tmp_path) | {"measurements": {"table": "no_such_labs"}}, workers=spark_workers)


def test_delta_is_checked_and_fingerprinted_without_spark(tmp_path):
    table = pa.table({"stay_id": [1], "time": [START], "name": ["a"]})
    write_deltalake(tmp_path / "lake", table)
    source = tables(tmp_path) | {"measurements": "lake"}
    reader = open_reader(parse_study({"source": source}, tmp_path).source)
    with pytest.raises(InputError, match="lake has no column 'value'"):
        reader.check(Dictionary.load())
    before = reader.fingerprint()
    write_deltalake(tmp_path / "lake", table, mode="append")
    assert reader.fingerprint() not in (before, None)
    assert open_reader(parse_study({"source": source | {"events": {"table": "t"}}}).source).fingerprint() is None
