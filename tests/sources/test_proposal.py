import openpyxl
import pytest
import yaml

from support.studies import write_csv
from support.wards import at, event, reading, rows, stay, study, tables
from tercet import api
from tercet.errors import InputError
from tercet.location import Location
from tercet.pipeline.start import doubts_in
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
    assert '# covariates: ["LVEF: %"]' in text and 'is not used. Its columns are "Name", "Role"' in text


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
    [("mimic", "", "Did you mean 'mimic"), ("mimic3", "absent", "does not exist")],
)
def test_what_cannot_be_proposed(tmp_path, kind, folder, message):
    with pytest.raises(InputError, match=message):
        proposed(kind, tmp_path / folder)


def written(folder, method="triplets", data="data", **given):
    """The settings and the doubts that `init` writes for these tables."""
    (folder / "data").mkdir()
    for name, table in given.items():
        write_csv(folder / "data" / f"{name}.csv", table)
    file = api.init("tables", folder / data, folder / "study", method=method)
    api.load_study(file)
    return yaml.safe_load(file.read_text()), " ".join(doubts_in(file)), file.read_text()


@pytest.mark.parametrize(
    ("times", "drawn", "known"),
    [
        ({"Collected": 1, "Resulted": 5}, "Collected", "Resulted"),
        ({"Order Date": 0, "Draw Time": 1, "Verified": 5}, "Draw Time", "Verified"),
        ({"ORDER_TIME": 0, "RESULT_TIME": 5, "SPECIMN_TAKEN_TIME": 1}, "SPECIMN_TAKEN_TIME", "RESULT_TIME"),
        ({"Date Reported": 5, "Date Collected": 1}, "Date Collected", "Date Reported"),
        ({"effectiveDateTime": 1, "issued": 5}, "effectiveDateTime", "issued"),
        ({"Sample time": 1, "Befund": 5}, "Sample time", "Befund"),
        ({"Result Date": 5}, "Result Date", None),
    ],
)
def test_the_times_of_a_result(tmp_path, times, drawn, known):
    lab = {"MRN": 1, "Test": "K", "Result": 4, "Analyser": "x"} | {name: at(hours) for name, hours in times.items()}
    settings, doubts, _ = written(tmp_path, stays=[stay()], labs=[lab])
    columns = settings["source"]["measurements"]["columns"]
    assert (columns["time"], columns.get("available_time"), columns["value"]) == (drawn, known, "Result")
    assert '"Analyser"' in doubts


def test_encounters_are_the_stays_though_they_have_a_code_and_a_description(tmp_path):
    visit = {"Id": "e", "START": at(0), "STOP": at(9), "PATIENT": "p", "CODE": 1, "DESCRIPTION": "Admission"}
    keys = {"PATIENT": "p", "ENCOUNTER": "e"}
    settings, doubts, _ = written(
        tmp_path,
        encounters=[visit],
        observations=[{"DATE": at(1), **keys, "CODE": "2823-3", "DESCRIPTION": "K", "VALUE": 4, "UNITS": "mM"}],
        medications=[{"START": at(1), "STOP": at(2), **keys, "CODE": 1, "DESCRIPTION": "Heparin"}],
        conditions=[{"START": at(1), "STOP": at(2), **keys, "CODE": 44054006, "DESCRIPTION": "Diabetes"}],
    )
    source = settings["source"]
    assert source["stays"]["columns"] == {"stay_id": "Id", "patient_id": "PATIENT", "end": "STOP"}
    assert source["measurements"]["columns"]["loinc"] == "CODE"
    assert source["events"]["columns"]["end_time"] == "STOP"
    assert source["diagnoses"]["system"] == "snomed"
    assert "needs outcome" in doubts


def test_specimens_and_doses_are_proposed(tmp_path):
    lab = reading(1, "Glucose", 90, **{"Sample": 100234, "Specimen Type": "Urine"})
    order = event(1, "Heparin", **{"Dose": 5, "Dose Unit": "units", "Infusion Rate": 1, "Rate Units": "units/h"})
    source = written(tmp_path, stays=[stay()], labs=[lab], drugs=[order])[0]["source"]
    assert source["measurements"]["columns"] == {"specimen": "Specimen Type"}
    doses = {"amount": "Dose", "amount_unit": "Dose Unit", "rate": "Infusion Rate", "rate_unit": "Rate Units"}
    assert source["events"]["columns"] == doses


def test_the_outcome_is_never_offered_as_an_input(tmp_path):
    stays = [
        stay(n, outcome=n % 2, lvef=30 + n, LOS_days=n, DischargeTo="home", status="AB"[n % 2], form=n % 2 * str(n))
        for n in range(40)
    ]
    vitals = [{"stay_id": 1, "time": at(1), "HR": 80, "SepsisLabel": 0, "hospital_expire_flag": 1}]
    settings, doubts, text = written(tmp_path, stays=stays, vitals=vitals)
    assert '# covariates: ["lvef"]' in text
    assert settings["source"]["measurements"]["wide"] == ["HR"]
    assert "SepsisLabel" in doubts


def test_offsets_are_proposed(tmp_path):
    labs = [{"stay_id": 1, "minutes": 90, "name": "K", "value": 4}]
    settings, doubts, _ = written(tmp_path, stays=[{"stay_id": 1, "los_hours": 72, "died": 0}], labs=labs)
    assert "taken as minutes" in doubts
    stays, measurements = (settings["source"][role] for role in ("stays", "measurements"))
    assert (stays["time_unit"], measurements["time_unit"]) == ("hours", "minutes")
    run = study(tmp_path, settings["source"])
    (start,), (end,) = rows(run, "stays", "start"), rows(run, "stays", "end")
    assert (rows(run, "measurements", "time")[0] - start, end - start) == pytest.approx((1.5, 72))


def test_a_study_is_written_whatever_the_folder_holds(tmp_path):
    _, doubts, _ = written(tmp_path, things=[{"a": 1, "b": 2}])
    assert "No table looks like stays" in doubts and "`columns`" in doubts and '"a", "b"' in doubts


def test_a_ready_table_with_no_id_and_no_date(tmp_path):
    cohort = [{"age": 50 + n, "time": 30 + n, "death28": n % 2, "smoker": n % 3 // 2, "score": n} for n in range(9)]
    settings, doubts, _ = written(tmp_path, "patterns", "data/cohort.csv", cohort=cohort)
    table = settings["patterns"]["table"]
    assert (set(table), table["outcome"], table["ignore"]) == ({"file", "outcome", "ignore"}, "death28", ["time"])
    assert "rows are numbered" in doubts
