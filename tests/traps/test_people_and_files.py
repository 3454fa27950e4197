"""Ways in which patients' records and the files themselves mislead, each with its right result."""

import gzip

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.wards import START, at, counts, lab, mimic3, reading, rows, stay, study, tables
from tercet.errors import InputError
from tercet.tabular import TableFile


def test_a_hidden_age_is_90_and_never_300(tmp_path):
    shifted = mimic3(tmp_path / "a", PATIENTS=[{"dob": "1850-05-01 00:00:00"}])
    worded = tables(tmp_path / "b", stays=[stay(age="> 89")])
    assert rows(study(tmp_path / "a", shifted), "stays", "age") == [90]
    assert rows(study(tmp_path / "b", worded), "stays", "age") == [90]


def test_a_death_after_discharge_is_not_the_outcome(tmp_path):
    source = mimic3(tmp_path, PATIENTS=[{"expire_flag": 1, "dod": at(2000)}])
    assert rows(study(tmp_path, source), "stays", "outcome") == [0]


@pytest.mark.parametrize(
    "admission",
    [{"hospital_expire_flag": ""}, {"hospital_expire_flag": 1, "deathtime": at(-5)}, {"deathtime": at(230)}],
    ids=["empty", "dead before admission", "dead but discharged alive"],
)
def test_a_missing_or_contradictory_outcome_is_counted_and_never_0(tmp_path, admission):
    third = {"subject_id": 3, "hadm_id": 33}
    source = mimic3(tmp_path, ADMISSIONS=[admission, third], ICUSTAYS=[{}, {**third, "icustay_id": 3}])
    run = study(tmp_path, source, "cohort")
    assert rows(run, "stays", "outcome") == [None]
    assert rows(run, "excluded", "stay_id") == ["1"]
    assert sum(rows(run, "attrition", "removed")) == 1


def test_columns_may_move_and_change_case(tmp_path):
    labs = [lab(1, 50971, 4.2)]
    usual = study(tmp_path / "a", mimic3(tmp_path / "a", LABEVENTS=labs))
    source = mimic3(tmp_path / "b", LABEVENTS=labs)
    for file in (tmp_path / "b").glob("*.csv"):
        header, *lines = (line.split(",") for line in file.read_text().splitlines())
        moved = [[*cells[:0:-1], "EXTRA", cells[0]] for cells in ([name.upper() for name in header], *lines)]
        file.write_text("\n".join(map(",".join, moved)))
    other = study(tmp_path / "b", source)
    assert all(usual.read(table) == other.read(table) for table in ("stays", "measurements", "row_counts"))


def test_codes_names_and_ids_are_never_retyped(tmp_path):
    big = "-9007199254740993"
    source = tables(
        tmp_path,
        [reading(1, "NA", 140, patient_id=big), reading(2, "0389", 1, patient_id=big)],
        stays=[stay(patient_id=big, stay_id="007")],
        diagnoses=[{"patient_id": big, "code": "0389", "system": "ICD-9"}],
    )
    run = study(tmp_path, source)
    assert rows(run, "measurements", "stay_id", "concept", patient=big) == [("007", "NA"), ("007", "0389")]
    assert rows(run, "diagnoses", "code", patient=big) == ["0389"]


def test_quoting_shifts_no_column_and_splits_no_row(tmp_path):
    notes = ['a ""quoted"" word', "ends in \\", f"two\n1,lines,{at(9)},lactate,9"]
    lines = [f'1,"{note}",{at(hour)},lactate,{hour}' for hour, note in enumerate(notes, 1)]
    source = tables(tmp_path)
    (tmp_path / "measurements.csv").write_text("\n".join(["patient_id,note,time,name,value", *lines]))
    run = study(tmp_path, source)
    assert rows(run, "measurements", "time", "value") == [(1, 1), (2, 2), (3, 3)]
    assert counts(run, "measurements.csv") == {"used": 3}


def test_a_large_file_cut_inside_a_quoted_field_is_read_again_whole(tmp_path, monkeypatch):
    pieces = TableFile.pieces
    monkeypatch.setattr(TableFile, "pieces", lambda table: pieces(table, 500))
    note = "\n".join([f"1,{at(9)},lactate,9,looks like a row"] * 50)
    readings = [reading(hour, "lactate", hour, note=note if hour == 2 else "") for hour in (1, 2, 3)]
    run = study(tmp_path, tables(tmp_path, readings))
    assert rows(run, "measurements", "value") == [1, 2, 3]
    assert counts(run, "measurements.csv") == {"used": 5}


def test_a_download_cut_short_leaves_no_partial_table(tmp_path):
    source = mimic3(tmp_path, LABEVENTS=[lab(row / 400, 50971, 4 + row % 10 / 10) for row in range(40_000)])
    plain = tmp_path / "LABEVENTS.csv"
    (tmp_path / "LABEVENTS.csv.gz").write_bytes(gzip.compress(plain.read_bytes(), 1)[:-50])
    plain.unlink()
    with pytest.raises(InputError, match=r"LABEVENTS\.csv\.gz is cut short"):
        study(tmp_path, source)
    assert not list((tmp_path / "out").rglob("_delta_log"))


def test_parquet_with_nanosecond_times(tmp_path):
    times = pa.array([START], pa.timestamp("ns")).cast(pa.int64()).to_numpy() + 3_600_999_999_999
    table = {"patient_id": [1], "time": pa.array(times, pa.timestamp("ns")), "name": ["lactate"], "value": [2.5]}
    pq.write_table(pa.table(table), tmp_path / "labs.parquet")
    run = study(tmp_path, tables(tmp_path) | {"measurements": "labs.parquet"})
    assert rows(run, "measurements", "time", "value") == [(1, 2.5)]


def test_an_impossible_age_is_unknown_and_counted(tmp_path):
    stays = [stay(age=250), stay(3, age=9999), stay(4, age=-2), stay(5, age=104)]
    run = study(tmp_path, tables(tmp_path, stays=stays))
    assert run.read("stays")["age"].to_pylist() == [None, None, None, None, 104]
    assert any("(3 of 5 rows): the age is impossible" in note for note in run.notes)
