import csv
from datetime import UTC, datetime

import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tercet.location import Location
from tercet.tabular import read_small, write_sheet

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@settings(max_examples=15)
@given(names=st.lists(st.text("='\"+-@,;\n<a1é ", min_size=1).map(str.strip).filter(bool), min_size=1, max_size=30))
def test_text_comes_back_unchanged(tmp_path_factory, suffix, names):
    sheet = Location.of(tmp_path_factory.mktemp("sheet") / f"a.{suffix}")
    table = pa.table({"name": names, "=header": names})
    write_sheet(table, sheet)
    assert read_small(sheet, ["name"], others=True) == table


def test_no_csv_cell_starts_a_formula_and_numbers_stay_numbers(tmp_path):
    write_sheet(pa.table({"=name": [*FORMULAS, "-42"], "number": [-1.5] * 7}), Location.of(tmp_path / "a.csv"))
    with (tmp_path / "a.csv").open(newline="") as file:
        names, numbers = zip(*csv.reader(file), strict=True)
    assert list(names) == ["'=name", *("'" + text for text in FORMULAS), "-42"]
    assert set(numbers[1:]) == {"-1.5"}


def test_no_workbook_cell_is_a_formula(tmp_path):
    write_sheet(pa.table({"=name": FORMULAS}), Location.of(tmp_path / "a.xlsx"))
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in ["=name", *FORMULAS]]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_values_that_a_spreadsheet_would_damage(tmp_path, suffix):
    table = {
        "id": [2**60 + 1],
        "time": pa.array([datetime(2150, 1, 2, 3, 4, tzinfo=UTC)], pa.timestamp("s", "UTC")),
        "facts": pa.array([[("a", "1")]], pa.map_(pa.string(), pa.string())),
    }
    write_sheet(pa.table(table), Location.of(tmp_path / f"a.{suffix}"))
    (row,) = read_small(Location.of(tmp_path / f"a.{suffix}"), table, ["absent"]).to_pylist()
    assert row.pop("time").removesuffix("Z") == "2150-01-02 03:04:00"
    assert row == {"id": str(2**60 + 1), "facts": '{"a": "1"}', "absent": None}
