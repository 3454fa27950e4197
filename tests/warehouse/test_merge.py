from datetime import UTC, datetime

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from tercet.errors import InputError
from tercet.location import Location
from tercet.warehouse.merge import merge_scores
from tercet.warehouse.scores_in_catalog import catalog_table
from tercet.warehouse.scores_in_folder import ScoresInFolder

MONDAY, TUESDAY = (datetime(2020, 1, day, tzinfo=UTC) for day in (6, 7))


def rows_of(key, rows, study="icu", model="m", patient="p"):
    """Each row is a stay, its `key`, a probability and a digest."""
    columns = dict(zip(["stay_id", key, "probability", "input_digest"], zip(*rows, strict=True), strict=True))
    table = pa.table(columns)
    for name, value in {"patient_id": patient, "study": study, "model": model, "scored_at": datetime.now(UTC)}.items():
        table = table.append_column(name, pa.repeat(value, len(rows)))
    table = table.set_column(0, "stay_id", table["stay_id"].cast(pa.string()))
    return table.cast(pa.schema(field.with_nullable(table[field.name].null_count > 0) for field in table.schema))


def table_in(folder):
    return ScoresInFolder(Location.of(folder))


def score(target, key, *rows, **scorer):
    return merge_scores(rows_of(key, rows, **scorer), table_in(target), ["stay_id", key])


def held(target, *columns):
    rows = DeltaTable(target).to_pyarrow_table(engine="datafusion").select(columns)
    return {tuple(row.values()) for row in rows.to_pylist()}


def test_a_stay_scored_again_by_period_is_replaced_whole_and_others_stay(tmp_path):
    target = tmp_path / "daily scores"
    assert len(table_in(target).scored_already("icu", "m")) == 0
    score(target, "period", ("a", 1, 0.1, "old"), ("a", 2, 0.1, "old"), ("b'", 1, 0.1, "old"))
    score(target, "period", ("a", 2, 0.1, "old"), model="n")
    before = DeltaTable(target).version()
    assert score(target, "period", ("a", 1, 0.2, "new"), ("c", 1, 0.2, "new"), ("c", 2, 0.2, "new")) == 3
    assert DeltaTable(target).version() == before + 1
    assert held(target, "stay_id", "model", "period", "input_digest") == {
        ("a", "m", 1, "new"),
        ("a", "n", 2, "old"),
        ("b'", "m", 1, "old"),
        ("c", "m", 1, "new"),
        ("c", "m", 2, "new"),
    }
    assert sorted(table_in(target).scored_already("icu", "m").to_pylist()) == ["new", "new", "old"]


def test_scores_at_other_times_and_by_other_studies_stay(tmp_path):
    score(tmp_path, "time", ("a", MONDAY, 0.1, "first"))
    score(tmp_path, "time", ("a", MONDAY, 0.9, "first"), study="Ann's ward")
    score(tmp_path, "time", ("a", TUESDAY, 0.2, "second"))
    score(tmp_path, "time", ("a", TUESDAY, 0.3, "third"))
    expected = {("icu", MONDAY, 0.1), ("icu", TUESDAY, 0.3), ("Ann's ward", MONDAY, 0.9)}
    assert held(tmp_path, "study", "time", "probability") == expected
    assert table_in(tmp_path).scored_already("icu", "m").to_pylist() == ["third"]
    assert table_in(tmp_path).scored_already("Ann's ward", "m").to_pylist() == ["first"]


def test_a_table_of_format_1_loses_only_the_rows_that_are_repeated(tmp_path):
    old = [("a", 0, 0.1, "same"), ("b", 0, 0.2, "old"), ("c", 0, 0.3, "old"), ("d", 0, 0.4, "old")]
    old = rows_of("time", old).drop_columns(["time", "study"])
    DeltaTable.create(
        tmp_path, old.schema, configuration={"tercet.scoresFormatVersion": "1"}, raise_if_key_not_exists=False
    )
    write_deltalake(tmp_path, old, mode="append")
    assert len(table_in(tmp_path).scored_already("icu", "m")) == 0
    new = [
        ("a", MONDAY, 0.15, "same"),
        ("b", MONDAY, 0.2, "new"),
        ("b", TUESDAY, 0.2, "new"),
        ("c", MONDAY, 0.9, "new"),
    ]
    score(tmp_path, "time", *new)
    kept = {(None, "c", None, 0.3), (None, "d", None, 0.4)}
    assert held(tmp_path, "study", "stay_id", "time", "probability") == kept | {("icu", *row[:3]) for row in new}
    assert DeltaTable(tmp_path).metadata().configuration["tercet.scoresFormatVersion"] == "2"


def test_rows_outside_every_stay_are_told_apart_by_patient(tmp_path):
    score(tmp_path, "time", ("a", MONDAY, 0.1, "d"))
    for patient, risk in [("p", 0.2), ("q", 0.3), ("p", 0.4)]:
        assert score(tmp_path, "time", *[(None, MONDAY, risk, "d")] * 2, patient=patient) == 1
    assert DeltaTable(tmp_path).count() == 3
    assert held(tmp_path, "stay_id", "patient_id", "probability") == {
        ("a", "p", 0.1),
        (None, "q", 0.3),
        (None, "p", 0.4),
    }


@pytest.mark.parametrize("days", [(MONDAY, TUESDAY), (TUESDAY, MONDAY)])
def test_only_a_stays_last_row_is_marked_latest_in_whatever_order_it_is_scored(tmp_path, days):
    for day in days:
        merge_scores(
            rows_of("time", [("a", day, 0.1, "d")]).append_column("latest", [[True]]), table_in(tmp_path), ["time"]
        )
    assert held(tmp_path, "time", "latest") == {(MONDAY, False), (TUESDAY, True)}


def test_nothing_new_makes_no_commit(tmp_path):
    score(tmp_path, "time", ("a", MONDAY, 0.1, "d"))
    before = DeltaTable(tmp_path).version()
    assert merge_scores(rows_of("time", [("a", MONDAY, 0.1, "d")])[:0], table_in(tmp_path), ["time"]) == 0
    assert DeltaTable(tmp_path).version() == before


def test_only_a_table_of_scores_is_merged_into(tmp_path):
    write_deltalake(tmp_path / "theirs", pa.table({"stay_id": ["a"]}))
    (tmp_path / "file").write_text("x")
    later = {"tercet.scoresFormatVersion": "3"}
    DeltaTable.create(
        tmp_path / "later", pa.schema({"a": pa.int32()}), configuration=later, raise_if_key_not_exists=False
    )
    score(tmp_path / "alerts", "period", ("a", 1, 0.1, "d"))
    faults = {"theirs": "not one of Tercet's", "file": "no Delta table", "": "no Delta table", "later": "later Tercet"}
    for name, message in (faults | {"alerts": "another method"}).items():
        with pytest.raises(InputError, match=message):
            score(tmp_path / name, "time", ("a", MONDAY, 0.1, "d"))


def test_a_table_of_a_catalog_is_only_a_name():
    assert (catalog_table("catalog:main.ICU.daily"), catalog_table("daily")) == (("main.icu", "daily"), None)
    for target in ("catalog:daily", "catalog:icu.daily; DROP TABLE x", "catalog:icu.stays"):
        with pytest.raises(InputError, match="daily_scores"):
            catalog_table(target)
