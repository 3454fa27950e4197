import itertools
import tarfile

import numpy as np
import pandas as pd
import pytest

from support.studies import run_study
from tercet.errors import InputError
from tercet.location import Location
from tercet.tabular.streams import archive_files

HEADER = "HR|Temp|Age|Gender|Unit1|Unit2|HospAdmTime|ICULOS|SepsisLabel"
ROWS = ["95|38.5|60|1|NaN|NaN|-2|3|0", "NaN|NaN|60|1|NaN|NaN|-2|4|1", "80|NaN|60|1|NaN|NaN|-2|5|1"]


def incidents(folder, files, **alerts):
    (folder / "data").mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / "data" / name).write_bytes(content if isinstance(content, bytes) else "\n".join(content).encode())
    settings = {"method": "alerts", "source": {"kind": "physionet2019", "path": "data"}, "alerts": alerts}
    alerts.setdefault("period", "hour")
    run = run_study(folder, settings, until="incidents")
    return run, run.read("incidents").to_pandas().sort_values(["stay_id", "period"], ignore_index=True)


def test_every_row_is_an_incident_whose_period_is_iculos(tmp_path):
    reordered = "\ufeffICULOS|HR\r\n1|70\r\n\r\n".encode()
    run, rows = incidents(tmp_path, {"p1.psv": [HEADER, *ROWS], "p2.psv": reordered})
    assert list(zip(rows.stay_id, rows.period, strict=True)) == [("p1", 3), ("p1", 4), ("p1", 5), ("p2", 1)]
    assert rows.label.fillna(-1).tolist() == [0, 1, 1, -1]
    assert rows.rule_alert.tolist() == [True, True, False, False]
    assert set(run.read("measurements")["concept"].to_pylist()) == {"heart_rate", "temperature"}
    first = run.read("stays").to_pylist()[0]
    assert (first["age"], first["sex"], first["outcome"], first["covariates"]) == (
        60,
        "male",
        1,
        [("HospAdmTime", "-2")],
    )


def test_an_archive_is_read_unless_it_has_been_unpacked(tmp_path):
    (tmp_path / "data").mkdir()
    for name in ("p1", "p2"):
        (tmp_path / f"{name}.psv").write_text("\n".join([HEADER, *ROWS]))
        with tarfile.open(tmp_path / "data" / f"{name}.tar.gz", "w:gz") as archive:
            archive.add(tmp_path / f"{name}.psv", f"set/{name}.psv")
    run, rows = incidents(tmp_path, {"p1.psv": [HEADER, *ROWS]})
    assert rows.stay_id.value_counts().to_dict() == {"p1": 3, "p2": 3}
    assert any("p1.tar.gz" in note for note in run.notes)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.txt": ["none"]}, "holds no .psv files"),
        ({"p1.psv": [HEADER]}, "have no rows"),
        ({"p1.psv": [HEADER, ROWS[0], ROWS[0]]}, "same ICULOS"),
        ({"p1.psv": [HEADER, ROWS[0][:9]]}, "does not fit its header"),
        ({"p1.psv": [HEADER, ROWS[0][:-1] + "7"]}, "SepsisLabel must be"),
        ({"p1.psv": ROWS}, "header that has ICULOS"),
    ],
)
def test_a_faulty_folder_gets_a_message(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        incidents(tmp_path, files)


@pytest.fixture(scope="module")
def real(shared):
    archive = Location.of(shared / "data" / "physionet-challenge-2019" / "training_setA.tar.gz")
    return {path.rpartition("/")[2]: content for path, content in itertools.islice(archive_files(archive, ".psv"), 150)}


def test_sirs_and_labels_are_those_of_the_real_files(real, tmp_path):
    _, rows = incidents(tmp_path, real)
    raw = pd.concat(pd.read_csv(tmp_path / "data" / name, sep="|").ffill() for name in sorted(real))
    criteria = [
        (raw.Temp > 38) | (raw.Temp < 36),
        raw.HR > 90,
        (raw.Resp > 20) | (raw.PaCO2 < 32),
        (raw.WBC > 12) | (raw.WBC < 4),
    ]
    assert raw.SepsisLabel.sum() > 20
    assert rows.period.tolist() == raw.ICULOS.tolist()
    assert rows.label.tolist() == raw.SepsisLabel.tolist()
    assert rows.rule_alert.tolist() == (np.sum(criteria, axis=0) >= 2).tolist()


def test_neither_the_label_nor_where_the_file_ends_reaches_the_inputs(real, tmp_path):
    alerts = {"inputs": {"windows": ["24 hours"], "record": ["lactate", "white_cells", "fio2"]}}
    _, rows = incidents(tmp_path / "whole", real, **alerts)
    lines = {name: content.decode().splitlines() for name, content in real.items()}
    altered = {name: [own[0], *(row[:-1] + str(1 - int(row[-1])) for row in own[1:-3])] for name, own in lines.items()}
    _, other = incidents(tmp_path / "altered", altered, **alerts)
    both = rows.merge(other, on=["stay_id", "period"])
    assert len(both) == len(rows) - 3 * len(real)
    assert (both.label_x != both.label_y).all()
    np.testing.assert_array_equal(np.stack(both.inputs_x), np.stack(both.inputs_y))
