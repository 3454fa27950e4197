from dataclasses import replace

import pyarrow as pa
import pytest

from support.finished import finished_study
from tercet.errors import InputError
from tercet.store.catalog_copy import copy_to_catalog
from tercet.store.run import Run
from tercet.warehouse.catalog import register, statements


def cohort_run(folder, stay):
    finished_study(folder, cohort=pa.table({"stay_id": [stay], "patient_id": ["p"], "split": ["train"]}))
    return Run.open(str(folder / "out"))


def test_tables_follow_the_output_and_pinned_views_do_not(spark, tmp_path):
    for database in ("live", "pinned"):
        spark.sql(f"CREATE DATABASE {database} LOCATION '{tmp_path / database}'")
    run = cohort_run(tmp_path / "Ann's study", "first")
    for _ in range(2):
        assert register(spark, run, "live") == ["live.cohort"]
        assert register(spark, run, "pinned", pinned=True) == ["pinned.cohort"]
    cohort_run(tmp_path / "Ann's study", "second")
    assert [spark.table(f"{name}.cohort").first().stay_id for name in ("live", "pinned")] == ["second", "first"]
    assert spark.table("live.cohort").schema["stay_id"].metadata["comment"] == "The stay."

    elsewhere = replace(run, output=run.output / "other")
    for database, pinned in [("live", False), ("pinned", True), ("live", True), ("pinned", False)]:
        with pytest.raises(InputError, match=f"has another {database}.cohort"):
            register(spark, elsewhere, database, pinned)


def test_a_database_name_is_only_a_name(tmp_path):
    with pytest.raises(InputError, match="no database name"):
        statements(cohort_run(tmp_path, "s"), "icu; DROP DATABASE x")


def test_copies_follow_the_run_and_leave_other_tables(spark, tmp_path):
    spark.sql(f"CREATE DATABASE copies LOCATION '{tmp_path / 'copies'}'")
    spark.sql("CREATE VIEW copies.billing AS SELECT 7")
    first = cohort_run(tmp_path, "first")
    for run in (first, first, cohort_run(tmp_path, "second")):
        copy_to_catalog(spark, run, "copies")
    assert [row.stay_id for row in spark.table("copies.cohort").collect()] == ["second"]
    assert spark.table("copies.cohort").schema["stay_id"].metadata["comment"] == "The stay."
    assert spark.sql("DESCRIBE HISTORY copies.cohort").count() == 2

    copy_to_catalog(spark, replace(first, stages={}), "copies")
    assert [table.name for table in spark.catalog.listTables("copies") if not table.isTemporary] == ["billing"]
    spark.sql("CREATE VIEW copies.stays AS SELECT 7")
    with pytest.raises(InputError, match=r"has another copies\.stays"):
        copy_to_catalog(spark, first, "copies")
