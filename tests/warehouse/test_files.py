import csv
import json
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable

from support.finished import finished_study
from tercet.errors import InputError
from tercet.store.catalog_copy import published_tables
from tercet.store.contracts import contract
from tercet.store.run import Run
from tercet.study.load import load_study, parse_study
from tercet.warehouse import files
from tercet.warehouse.export import export, protect_inputs


def as_text(rows):
    return sorted(map(repr, rows.to_pylist()))


def read_csv(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def stays_run(folder, **columns):
    size = len(columns["stay_id"])
    plain = {"patient_id": ["p"] * size, "split": ["train"] * size, "bucket": [0] * size}
    start = {"start": [datetime(2150, 1, 2, 3, 4, 10, tzinfo=UTC)] * size}
    finished_study(folder, stays=pa.table(plain | start | columns))
    return Run.open(str(folder / "out"))


def test_every_table_comes_out_whole_as_parquet_and_csv(run, tmp_path):
    for table in published_tables(run):
        rows = run.read(table)
        assert export(run, table, str(tmp_path / "t.parquet")) == len(rows)
        assert as_text(pq.read_table(tmp_path / "t.parquet")) == as_text(rows)
        assert all(b"comment" in field.metadata for field in pq.read_schema(tmp_path / "t.parquet"))
        assert export(run, table, str(tmp_path / "t.CSV")) == len(rows) == len(read_csv(tmp_path / "t.CSV"))


def test_the_deltalake_package_reads_every_table_with_its_comments(run):
    manifest = json.loads((run.output / "manifest.json").read_bytes())
    for table, version in manifest["tables"].items():
        delta = DeltaTable(str(run.output / "tables" / table), version=version)
        rows = delta.to_pyarrow_table(columns=contract(table).schema.names, engine="datafusion")
        assert as_text(rows) == as_text(run.read(table))
        assert all(field.metadata["comment"] for field in delta.schema().fields)


def test_npz_holds_the_long_form_in_order_of_stay(run, tmp_path):
    export(run, "tensors", str(tmp_path / "x.npz"))
    with np.load(tmp_path / "x.npz", allow_pickle=False) as npz:
        x, stays, concepts = npz["x"], npz["stay_id"].tolist(), npz["concept"].tolist()
        outcomes = dict(zip(stays, npz["outcome"].tolist(), strict=True))
    assert outcomes == {row["stay_id"]: row["outcome"] for row in run.read("cohort").to_pylist()}
    assert stays == sorted(stays)
    expected = np.full((len(stays), 6, 48, 5), np.nan, np.float32)
    for cell in run.read("tensor_cells").to_pylist():
        place = stays.index(cell["stay_id"]), concepts.index(cell["concept"]), cell["hour"]
        expected[place] = [cell[name] for name in files.STATISTICS]
    assert np.isfinite(expected).any()
    np.testing.assert_array_equal(x, expected, strict=True)


def test_csv_opens_safely_in_a_spreadsheet(tmp_path):
    covariates = pa.array([[("unit", "µ")], None], pa.map_(pa.string(), pa.string()))
    ends = [datetime(2150, 1, 2, 3, 4, 5, 250_000, tzinfo=UTC), None]
    run = stays_run(tmp_path, stay_id=["-12", "=1+1"], ward=['a,"b"\nc', None], end=ends, covariates=covariates)
    export(run, "stays", str(tmp_path / "s.csv"))
    first, second = read_csv(tmp_path / "s.csv")
    assert (first["stay_id"], second["stay_id"]) == ("-12", "'=1+1")
    assert (first["start"], first["end"], second["end"]) == ("2150-01-02 03:04:10", "2150-01-02 03:04:05.250000", "")
    assert (first["ward"], json.loads(first["covariates"])) == ('a,"b"\nc', {"unit": "µ"})
    assert (tmp_path / "s.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_plain_csv_has_no_byte_order_mark(tmp_path):
    export(stays_run(tmp_path, stay_id=["1"]), "stays", str(tmp_path / "s.csv"))
    assert (tmp_path / "s.csv").read_bytes().startswith(b'"stay_id"')


def test_a_failed_export_leaves_the_earlier_file(run, tmp_path, monkeypatch):
    target = tmp_path / "m.parquet"
    export(run, "cohort", str(target))
    earlier = target.read_bytes()
    batches = Run.batches

    def failing(*arguments):
        yield next(batches(*arguments))
        raise OSError("the disk went away")

    monkeypatch.setattr(Run, "batches", failing)
    with pytest.raises(OSError, match="went away"):
        export(run, "measurements", str(target))
    assert [(path, path.read_bytes()) for path in tmp_path.iterdir()] == [(target, earlier)]


def test_the_draft_of_a_killed_export_is_removed(run, tmp_path):
    (tmp_path / f".c.csv.{'a' * 32}").write_text("half")
    (tmp_path / ".c.csv.mine").write_text("kept")
    export(run, "cohort", str(tmp_path / "c.csv"))
    assert sorted(path.name for path in tmp_path.iterdir()) == [".c.csv.mine", "c.csv"]


@pytest.mark.parametrize(
    ("table", "target", "message"),
    [
        ("cohorts", "c.csv", "no table 'cohorts'"),
        ("cohort", "c.txt", "ending in .csv"),
        ("raw_rows", "c.csv", "not text"),
        ("cohort", "c.npz", "Only `tensors`"),
        ("cohort", "folder.csv", "is a folder"),
        ("cohort", "file/c.csv", "cannot be written"),
    ],
)
def test_refusals(run, tmp_path, table, target, message):
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=message):
        export(run, table, str(tmp_path / target))


def test_a_studys_inputs_are_not_overwritten(study_file, tmp_path):
    study, folder = load_study(study_file), study_file.parent
    tables = parse_study({"source": {"kind": "tables", "stays": "stays.csv", "measurements": "m.csv"}}, tmp_path)
    for own, target in [
        (study, folder / "data" / "ICUSTAYS.csv"),
        (study, folder / "review.csv"),
        (tables, tmp_path / "stays.csv"),
    ]:
        with pytest.raises(InputError, match="among the study's inputs"):
            protect_inputs(own, str(target))
    protect_inputs(study, str(folder / "cohort.csv"))


@pytest.mark.parametrize("name", ["theirs.csv", "quoted.csv", "theirs.parquet", "text.parquet", "theirs.npz"])
def test_only_an_earlier_export_is_replaced(run, tmp_path, name):
    (tmp_path / "theirs.csv").write_text("stay_id,patient_id,outcome\n1,2,0\n")
    (tmp_path / "quoted.csv").write_text('"stay_id","outcome"\n1,0\n')
    (tmp_path / "text.parquet").write_text("notes")
    pq.write_table(run.read("tensors").replace_schema_metadata(), tmp_path / "theirs.parquet")
    np.savez(tmp_path / "theirs.npz", x=[1])
    before = (tmp_path / name).read_bytes()
    with pytest.raises(InputError, match="no export of Tercet's"):
        export(run, "tensors", str(tmp_path / name))
    assert (tmp_path / name).read_bytes() == before

    (tmp_path / name).write_bytes(b"")
    assert export(run, "tensors", str(tmp_path / name)) == export(run, "tensors", str(tmp_path / name)) > 0


def test_a_task_with_several_rows_a_stay_and_its_own_features(task_run, tmp_path):
    rows = export(task_run, "features", tmp_path / "f.csv")
    assert export(task_run, "features", tmp_path / "f.csv") == export(task_run, "features", tmp_path / "f.parquet")
    columns = ["patient_id", "stay_id", "time", "peak", "readings"]
    assert list(read_csv(tmp_path / "f.csv")[0]) == pq.read_schema(tmp_path / "f.parquet").names == columns
    assert as_text(pq.read_table(tmp_path / "f.parquet")) == as_text(task_run.read("features"))

    assert export(task_run, "tensors", tmp_path / "x.npz") == rows == 2 * 30
    expected = task_run.read("tensors").sort_by([("stay_id", "ascending"), ("time", "ascending")])
    with np.load(tmp_path / "x.npz", allow_pickle=False) as npz:
        assert npz["stay_id"].tolist() == expected["stay_id"].to_pylist()
        np.testing.assert_array_equal(npz["time"], expected["time"].to_numpy())
        np.testing.assert_array_equal(npz["x"].reshape(rows, -1), np.stack(expected["x"].to_numpy()))
