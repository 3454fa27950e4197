"""Names that mean something to a spreadsheet, a page or SQL pass from the source to every output as text."""

import csv
import random
from html.parser import HTMLParser

import openpyxl
import pytest

import tercet
from support.wards import event, reading, stay, study, tables
from tercet.location import Location
from tercet.tabular import read_small, write_sheet

NAMES = ["=1+1", "<script>alert(1)</script>", 'the "free" one', "o'brien's", "a.b", "a`b", "x[<1]"]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder, chance, patients = tmp_path_factory.mktemp("names"), random.Random(0), range(3, 43)
    readings = [
        reading(hour, name, round(chance.gauss(9 + patient % 2 * hour, 2), 1), patient_id=patient)
        for patient in patients
        for name in NAMES
        for hour in (1, 3)
    ]
    events = [event(2, "@dose", patient_id=patient) for patient in patients]
    source = tables(folder, readings, events, [stay(patient, outcome=patient % 2) for patient in patients])
    run = study(folder, source, "report", split={}, cohort={"cutoff_hours": 4})
    return folder, {"source": source | {name: str(folder / source[name]) for name in source if name != "kind"}}, run


def test_in_tables(finished):
    *_, run = finished
    for table in ("measurements", "triplets", "concept_ranking", "tensor_cells", "dataset_columns"):
        assert set(run.read(table)["concept"].to_pylist()) >= set(NAMES)


def test_in_the_report(finished):
    class Page(HTMLParser):
        def handle_data(self, data):
            (scripts if self.cdata_elem else text).append(data)

    text, scripts = [], []
    Page().feed((finished[0] / "out/report.html").read_text(encoding="utf-8"))
    assert all(name in "".join(text) for name in NAMES)
    assert "alert(1)" not in scripts


def test_in_spreadsheets(finished):
    folder, settings, run = finished
    tercet.export(settings | {"output": str(folder / "out")}, "triplets", folder / "triplets.csv")
    write_sheet(run.read("triplets"), Location.of(folder / "triplets.xlsx"))
    with (folder / "triplets.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not any(cell.startswith(("=", "@")) for row in csv.reader(file) for cell in row)
    assert "f" not in {
        cell.data_type for row in openpyxl.load_workbook(folder / "triplets.xlsx").active for cell in row
    }
    for name in ("triplets.csv", "triplets.xlsx"):
        assert set(read_small(Location.of(folder / name), ["concept"])["concept"].to_pylist()) == set(NAMES)
