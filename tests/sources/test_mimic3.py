import gzip
import subprocess
import sys
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import csv

from support.wards import at, lab, mimic3, rows, study
from tercet.errors import InputError
from tercet.knowledge.concepts import Dictionary
from tercet.sources import open_reader
from tercet.study.source import Mimic3Source


def test_every_row_of_the_demo_is_accounted_for(tmp_path, shared):
    folder = shared / "data/mimic-iii-demo-1.4"
    run = study(tmp_path, {"kind": "mimic3", "path": str(folder)}, "cohort", cohort={"presets": "benchmark"})
    counted = Counter()
    for table, count in rows(run, "row_counts", "source_table", "rows"):
        counted[table] += count
    assert len(counted) == 13
    assert counted == {
        name: gzip.decompress((folder / f"{name}.csv.gz").read_bytes()).count(b"\n") - 1 for name in counted
    }
    assert Counter(run.read("cohort")["outcome"].to_pylist()) == {0: 40, 1: 17}
    stays = run.read("stays")
    assert Counter(stays["site"].to_pylist()) == {"carevue": 59, "metavision": 77}
    assert max(stays["age"].to_pylist()) == 90


def test_a_parquet_copy_reads_like_the_csv(tmp_path):
    tables = {
        "LABEVENTS": [lab(1, 50971, 4.2, valuenum=4.2)],
        "CHARTEVENTS": [lab(1, 211, 80, storetime=at(2)), lab(2, 211, 90, error=1), lab(3, 211, 70, icustay_id="")],
        "PRESCRIPTIONS": [{"startdate": at(24), "drug": "Heparin"}],
    }
    text = study(tmp_path / "a", mimic3(tmp_path / "a", **tables))
    source = mimic3(tmp_path / "b", **tables)
    for file in (tmp_path / "b").glob("*.csv"):
        as_pandas_would = csv.ConvertOptions(column_types={"icustay_id": pa.float64()})
        pq.write_table(csv.read_csv(file, convert_options=as_pandas_would), tmp_path / f"b/{file.stem.lower()}.parquet")
        file.unlink()
    typed = study(tmp_path / "b", source)
    assert all(text.read(name) == typed.read(name) for name in ("stays", "measurements", "events", "row_counts"))


@pytest.mark.parametrize(("born", "adult"), [("2132-05-01", True), ("2132-05-02", False)])
def test_age_turns_on_the_birthday(tmp_path, born, adult):
    (age,) = rows(study(tmp_path, mimic3(tmp_path, PATIENTS=[{"dob": born}])), "stays", "age")
    assert (age >= 18) == adult


def test_only_four_tables_are_required(tmp_path):
    mimic3(tmp_path)
    settings = Mimic3Source(kind="mimic3", path=str(tmp_path))
    (note,) = open_reader(settings).check(Dictionary.load())
    assert "CHARTEVENTS" in note and "LABEVENTS" not in note
    (tmp_path / "ADMISSIONS.csv").write_text("hadm_id\n11\n")
    assert open_reader(settings).check(Dictionary.load(), outcomes=False) == [note]
    with pytest.raises(InputError, match=r"ADMISSIONS\.csv has no column 'hospital_expire_flag'"):
        open_reader(settings).check(Dictionary.load())
    (tmp_path / "LABEVENTS.csv").unlink()
    with pytest.raises(InputError, match=r"has no LABEVENTS\.csv"):
        open_reader(settings).check(Dictionary.load(), outcomes=False)


def test_the_fingerprint_follows_only_the_tables_that_are_read(tmp_path):
    settings = Mimic3Source(**mimic3(tmp_path))
    before = open_reader(settings).fingerprint()
    (tmp_path / "NOTEEVENTS.csv").write_text("text\n")
    assert open_reader(settings).fingerprint() == before
    (tmp_path / "prescriptions.csv").write_text("drug\n")
    assert open_reader(settings).fingerprint() != before


def test_fingerprints_import_nothing_slow(tmp_path):
    mimic3(tmp_path)
    program = f"""
import sys
from tercet.sources import open_reader
from tercet.study.source import KINDS
places = dict(path={str(tmp_path)!r})
for kind, given in dict(mimic3=places, physionet2012=places, tables=dict(stays="a", measurements="b")).items():
    open_reader(KINDS[kind](kind=kind, **given)).fingerprint()
print(sorted({{"pandas", "pyspark", "openpyxl"}} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"
