"""Parquet, workbooks, folders and archives."""

import io
import tarfile
from datetime import date, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tercet.errors import InputError
from tercet.location import Location
from tercet.tabular import Dialect, open_table
from tercet.tabular.streams import archive_files


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return Location.of(path)


def test_parquet_is_split_by_row_group_and_keeps_types(tmp_path):
    table = pa.table({"ID": range(100), "Time": pa.array(range(100), pa.timestamp("ns")), "other": [b""] * 100})
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=10)
    pieces = open_table(Location.of(tmp_path / "a.parquet"), ["id", "time"]).pieces(500)
    assert len(pieces) > 2 and all(piece.whole() == piece for piece in pieces)
    found = pa.concat_tables(batch for piece in pieces for batch in piece.batches())
    assert found == table.select([0, 1]).rename_columns(["id", "time"])


def test_a_partitioned_folder_as_spark_writes_it(tmp_path):
    pq.write_to_dataset(pa.table({"id": [1, 2, 3], "name": ["a/b", "c", None]}), tmp_path, partition_cols=["name"])
    (tmp_path / "_SUCCESS").touch()
    (tmp_path / ".part.parquet").touch()
    table = open_table(Location.of(tmp_path), ["id", "name"])
    assert table.read().sort_by("id").to_pydict() == {"id": [1, 2, 3], "name": ["a/b", "c", None]}
    assert len(table.pieces()) == 1


def test_files_of_a_folder_may_differ_in_layout(tmp_path):
    (tmp_path / "2020.csv").write_text("id,name\n1,a\n")
    (tmp_path / "2021.tsv").write_text("NAME\tx\tID\nb\t\t2\n")
    pq.write_table(pa.table({"id": [3.0], "name": pa.array(["c"]).dictionary_encode()}), tmp_path / "2022.parquet")
    assert open_table(Location.of(tmp_path), ["id", "name"]).read().to_pydict() == {
        "id": ["1", "2", "3"],
        "name": ["a", "b", "c"],
    }


def test_a_workbook_reads_as_its_csv_would(tmp_path):
    rows = [
        ["Export"],
        [],
        [None, "ID", "Time", "Value"],
        [None, 1, datetime(2020, 1, 31, 14, 5), 0.1 + 0.2],
        [],
        [None, 2.0, date(2020, 1, 31), "<1"],
        [None, "007", datetime(2020, 1, 31)],
    ]
    book = workbook(tmp_path / "a.xlsx", notes=[["Read me"]], labs=rows)
    assert open_table(book, ["id", "time", "value"]).read().to_pydict() == {
        "id": ["1", "2", "007"],
        "time": ["2020-01-31 14:05:00", "2020-01-31", "2020-01-31 00:00:00"],
        "value": ["0.3", "<1", None],
    }


def test_like_sheets_must_be_told_apart(tmp_path):
    book = workbook(tmp_path / "a.xlsx", north=[["id"], [1]], south=[["id"], [2]])
    assert open_table(book, ["id"], dialect=Dialect(sheet="south")).read()["id"].to_pylist() == ["2"]
    with pytest.raises(InputError, match=r"several sheets \(north, south\)"):
        open_table(book, ["id"])
    with pytest.raises(InputError, match="no sheet 'east'"):
        open_table(book, ["id"], dialect=Dialect(sheet="east"))


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx", "a.xls", "a.csv.gz", "a.zip"])
def test_a_file_that_is_not_what_its_name_says(tmp_path, name):
    (tmp_path / name).write_text("id,name\n1,a\n2,b\n")
    with pytest.raises(InputError, match=name):
        open_table(Location.of(tmp_path / name), ["id"])


def test_archives_are_read_whole_or_refused(tmp_path):
    path = tmp_path / "set.tar.gz"
    with tarfile.open(path, "w:gz") as tar:
        for name in ("./set/1.txt", "./set/._1.txt", "./set/notes.md"):
            member = tarfile.TarInfo(name)
            member.size = 3
            tar.addfile(member, io.BytesIO(b"abc"))
    assert list(archive_files(Location.of(path), ".txt")) == [("./set/1.txt", b"abc")]
    path.write_bytes(path.read_bytes()[:-6])
    with pytest.raises(InputError, match=r"set\.tar\.gz is cut short"):
        list(archive_files(Location.of(path), ".txt"))
