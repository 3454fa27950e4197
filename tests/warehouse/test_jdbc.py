import os
import subprocess
import sys

import psutil
import pytest

from support.postgres import postgres  # noqa: F401
from support.servers import wait_until
from tercet.errors import InputError
from tercet.warehouse.export import export


@pytest.fixture
def database(postgres, monkeypatch):  # noqa: F811
    for name, value in postgres.environment.items():
        monkeypatch.setenv(name, value)
    return postgres


def test_exporting_twice_leaves_the_same_rows_and_keeps_views(run, database, spark_workers):
    database.sql("CREATE SCHEMA twice")
    query = "SELECT stay_id, extract(epoch FROM start)::bigint FROM twice.stays"
    export(run, "stays", database.url, spark_workers, name="twice.stays")
    database.sql(f"CREATE VIEW twice.seen AS {query}; DELETE FROM twice.stays WHERE outcome = 1")
    export(run, "stays", database.url, spark_workers, name="twice.stays")

    expected = [[row["stay_id"], str(int(row["start"].timestamp()))] for row in run.read("stays").to_pylist()]
    assert sorted(database.sql("SELECT * FROM twice.seen")) == sorted(expected)
    assert database.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'twice'") == [["stays"]]
    assert database.sql("SELECT col_description('twice.stays'::regclass, 1)") != [[""]]


def test_an_earlier_export_with_other_columns_takes_the_new_ones(run, database, spark_workers):
    export(run, "tensors", database.url, spark_workers)
    database.sql(
        "ALTER TABLE tensors DROP COLUMN x, ADD COLUMN gone int; CREATE VIEW ids AS SELECT stay_id FROM tensors"
    )
    rows = export(run, "tensors", database.url, spark_workers)
    assert database.sql("SELECT count(*), min(cardinality(x)) FROM tensors") == [[str(rows), str(6 * 48 * 5)]]
    assert database.sql("SELECT count(*) FROM ids") == [[str(rows)]]
    assert ["gone"] not in database.sql("SELECT attname FROM pg_attribute WHERE attrelid = 'tensors'::regclass")


def test_a_killed_export_leaves_the_earlier_table_whole(run, study_file, database, spark_workers):
    database.sql("CREATE SCHEMA killed")
    export(run, "cohort", database.url, spark_workers, name="killed.cohort")
    # The trigger holds the export at its worst moment: the old rows are deleted and the new are not yet in.
    database.sql("""
        UPDATE killed.cohort SET split = 'earlier';
        CREATE FUNCTION killed.hold() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(2); RETURN NULL; END';
        CREATE TRIGGER hold BEFORE INSERT ON killed.cohort EXECUTE FUNCTION killed.hold()
    """)
    earlier = database.sql("SELECT * FROM killed.cohort ORDER BY 1")
    command = ["export", study_file, "cohort", "--to", database.url, "--name", "killed.cohort"]
    process = psutil.Popen([sys.executable, "-m", "tercet", *command], env=os.environ, stdout=subprocess.DEVNULL)
    asleep = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
    wait_until(lambda: process.poll() is not None or database.sql(asleep), "the swap")
    assert process.poll() is None
    children = process.children(recursive=True)
    command_lines = str([found.info for found in psutil.process_iter(["cmdline"]) if found in children])
    process.kill()
    process.wait()
    wait_until(lambda: not database.sql("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'"), "the connection's end")
    assert database.sql("SELECT * FROM killed.cohort ORDER BY 1") == earlier

    database.sql("DROP TRIGGER hold ON killed.cohort")
    assert export(run, "cohort", database.url, spark_workers, name="killed.cohort") == len(earlier)
    assert database.sql("SELECT count(*) FROM killed.cohort WHERE split <> 'earlier'") == [[str(len(earlier))]]
    assert database.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'killed'") == [["cohort"]]
    assert (run.output / "spark.log").exists()
    assert "java" in command_lines
    assert database.password not in command_lines
    assert not any(database.password.encode() in file.read_bytes() for file in run.output.walk())


def test_someone_elses_table_is_left_alone(run, database, spark_workers):
    database.sql("CREATE SCHEMA theirs; CREATE TABLE theirs.stays AS SELECT 7 AS stay_id")
    with pytest.raises(InputError, match="other columns"):
        export(run, "stays", database.url, spark_workers, name="theirs.stays")
    assert database.sql("SELECT * FROM theirs.stays") == [["7"]]


def test_faults_get_one_message_without_the_password(run, database, spark_workers, monkeypatch):
    with pytest.raises(InputError, match='schema "absent" does not exist'):
        export(run, "cohort", database.url, spark_workers, name="absent.cohort")
    with pytest.raises(InputError, match="No JDBC driver"):
        export(run, "cohort", "jdbc:unheard-of:x", spark_workers)
    with pytest.raises(InputError, match="no table name"):
        export(run, "cohort", database.url, spark_workers, name="my table; --")
    monkeypatch.setenv("TERCET_JDBC_PASSWORD", "mistyped")
    for url, message in [(database.url, "authentication failed"), (f"{database.url}?password=mistyped", "holds a")]:
        with pytest.raises(InputError, match=message) as caught:
            export(run, "cohort", url, spark_workers)
        assert "mistyped" not in str(caught.value)


def test_a_studys_own_features_become_columns(task_run, database, spark_workers):
    export(task_run, "features", database.url, spark_workers)
    readings = sum(task_run.read("features")["readings"].to_pylist())
    assert database.sql("SELECT count(peak), sum(readings)::int FROM features") == [["60", str(int(readings))]]
