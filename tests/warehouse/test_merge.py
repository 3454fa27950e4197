import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from tercet.errors import InputError
from tercet.warehouse.merge import merge_scores, scored_already

COLUMNS = {"stay_id": pa.string(), "model": pa.string(), "period": pa.int32(), "input_digest": pa.string()}
SCHEMA = pa.schema(pa.field(name, kind, nullable=False) for name, kind in COLUMNS.items())


def score(target, *rows):
    table = pa.Table.from_pylist([dict(zip(COLUMNS, row, strict=True)) for row in rows], SCHEMA)
    return merge_scores(table, str(target), ["stay_id", "period"])


def held(target):
    return sorted(tuple(row.values()) for row in DeltaTable(target).to_pyarrow_table(engine="datafusion").to_pylist())


def test_a_stay_scored_again_is_replaced_whole_and_others_stay(tmp_path):
    target = tmp_path / "daily scores"
    assert len(scored_already(str(target), "m")) == 0
    score(target, ("a", "m", 1, "old"), ("a", "m", 2, "old"), ("b'", "m", 1, "old"), ("a", "n", 2, "old"))
    before = DeltaTable(target).version()
    assert score(target, ("a", "m", 1, "new"), ("c", "m", 1, "new"), ("c", "m", 2, "new")) == 3
    assert DeltaTable(target).version() == before + 1
    assert held(target) == [
        ("a", "m", 1, "new"),
        ("a", "n", 2, "old"),
        ("b'", "m", 1, "old"),
        ("c", "m", 1, "new"),
        ("c", "m", 2, "new"),
    ]
    known = scored_already(str(target), "m").sort_by("stay_id")
    assert known.to_pydict() == {"stay_id": ["a", "b'", "c"], "input_digest": ["new", "old", "new"]}


def test_nothing_new_makes_no_commit(tmp_path):
    score(tmp_path, ("a", "m", 1, "d"))
    before = DeltaTable(tmp_path).version()
    assert score(tmp_path) == 0
    assert DeltaTable(tmp_path).version() == before


def test_only_a_table_of_scores_is_merged_into(tmp_path):
    write_deltalake(tmp_path / "theirs", pa.table({"stay_id": ["a"]}))
    (tmp_path / "file").write_text("x")
    later = {"tercet.scoresFormatVersion": "2"}
    DeltaTable.create(tmp_path / "later", SCHEMA, configuration=later, raise_if_key_not_exists=False)
    faults = {"theirs": "not one of Tercet's", "file": "no Delta table", "": "no Delta table", "later": "later Tercet"}
    for name, message in faults.items():
        with pytest.raises(InputError, match=message):
            score(tmp_path / name, ("a", "m", 1, "d"))
