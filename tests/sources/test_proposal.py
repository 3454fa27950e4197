import openpyxl
import pytest
import yaml

from support.studies import write_csv
from support.wards import at, rows, study, tables
from tercet.errors import InputError
from tercet.location import Location
from tercet.sources.proposal import propose_source
from tercet.study.load import parse_study
from tercet.study.source import KINDS

EXTRACT = {
    "Admissions 2150": [
        {"Encounter ID": 1, "MRN": 1, "Admit Date": at(0), "Discharge Date": at(99), "Died": "no", "LVEF: %": 40}
    ],
    "lab results": [
        {"MRN": 1, "Result Time": at(2), "Collected": at(1), "Test": "Lactate", "Result": 2, "Units": "mmol/L"}
    ],
    "vitals": [{"row_id": 1, "Encounter ID": 1, "Date Time": at(3), "Heart rate": 80, "Nurse": "A"}],
    "medications": [{"MRN": 1, "Order Date": at(4), "Drug Name": "Heparin", "Dose": 5}],
    "staff": [{"Name": "A", "Role": "nurse"}],
}


def proposed(kind, data):
    return yaml.safe_load(propose_source(kind, Location.of(data)))["source"]


def as_files(folder):
    for name, table in EXTRACT.items():
        write_csv(folder / "my #data" / f"{name}.csv", table)
    return folder / "my #data"


def as_sheets(folder):
    book = openpyxl.Workbook()
    for name, (row,) in EXTRACT.items():
        sheet = book.create_sheet(name)
        sheet.append(list(row))
        sheet.append(list(row.values()))
    book.save(folder / "extract.xlsx")
    return folder / "extract.xlsx"


@pytest.mark.parametrize("save", [as_files, as_sheets])
def test_a_proposal_for_a_hospitals_own_headers_runs_as_it_is(tmp_path, save):
    data = save(tmp_path)
    run = study(tmp_path, proposed("tables", data))
    assert rows(run, "stays", "stay_id", "end", "outcome", "covariates") == [("1", 99, 0, [])]
    assert rows(run, "measurements", "time", "concept") == [(1, "lactate"), (3, "heart_rate")]
    assert rows(run, "measurements", "available_time")[0] == 2
    assert rows(run, "events", "time", "name", "kind") == [(4, "heparin", "prescription")]
    text = propose_source("tables", Location.of(data))
    assert '# covariates: ["LVEF: %"]' in text and '# Not used: "staff' in text


def test_a_column_that_cannot_be_guessed_is_left_for_the_user(tmp_path):
    tables(tmp_path)
    write_csv(tmp_path / "stays.csv", [{"stay_id": 1, "patient_id": 1, "start": at(0), "end": at(9), "aki": 1}])
    assert "# outcome: ?" in propose_source("tables", Location.of(tmp_path))
    with pytest.raises(InputError, match="no column 'outcome'"):
        study(tmp_path, proposed("tables", tmp_path))


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_gives_valid_settings(tmp_path, kind):
    tables(tmp_path)
    assert parse_study({"source": proposed(kind, tmp_path)}).source.kind == kind


@pytest.mark.parametrize(
    ("kind", "folder", "message"),
    [("mimic", "", "Did you mean 'mimic"), ("mimic3", "absent", "does not exist"), ("tables", "", "no table of stays")],
)
def test_what_cannot_be_proposed(tmp_path, kind, folder, message):
    with pytest.raises(InputError, match=message):
        proposed(kind, tmp_path / folder)
