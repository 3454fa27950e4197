"""Tasks read a table of many stays, and must make of it just what the driver makes of few."""

import random

import pandas as pd
import pytest

from support.small_study import content, differing
from support.studies import run_study, write_tables
from support.wards import at, reading, stay
from tercet.cleaning.split import split_stays
from tercet.cleaning.stays import ordered_stays
from tercet.errors import InputError
from tercet.pipeline.load import stays as stored_stays
from tercet.sources import tables
from tercet.study.load import parse_study

BUCKETS = {"spark": {"buckets": 5}, "max_lost": 1}


def messy(seed):
    """Patients with several stays, and rows that repeat, lack an id or contradict themselves."""
    rng = random.Random(seed)
    stays = []
    for number in range(60):
        begin = 24 * rng.randrange(100)
        facts = {
            "age": rng.choice([40, 70, -1]),
            "sex": rng.choice("FM"),
            "site": rng.choice("ABC"),
            "outcome": number % 2,
        }
        stays.append(stay(number, patient_id=rng.randrange(40), start=at(begin), end=at(begin + 96), **facts))
    faults = [{}, {"patient_id": ""}, {"patient_id": 77, "start": ""}, {"stay_id": ""}, {"stay_id": 99, "end": at(-9)}]
    stays += [rng.choice(stays) | fault for fault in faults]
    rng.shuffle(stays)
    return stays


def source(folder, stays):
    readings = [
        reading(0, "sodium", 140, patient_id="", stay_id=row["stay_id"]) | {"time": row["end"]} for row in stays
    ]
    return {"source": write_tables(folder, stays=stays, measurements=readings), **BUCKETS}


@pytest.fixture
def as_many(monkeypatch):
    def from_now_on():
        monkeypatch.setattr(tables, "MANY_STAYS", 10)
        monkeypatch.setattr(stored_stays, "_MOST_STAYS_SENT", 10)
        monkeypatch.setattr(tables.TablesReader, "stays", lambda *_: pytest.fail("the driver read all stays"))

    return from_now_on


@pytest.mark.parametrize(("seed", "by"), [(0, "auto"), (1, "site"), (2, "date")])
def test_the_tables_and_notes_are_the_same_and_the_split_is_that_of_all_stays(seed, by, as_many, tmp_path):
    settings = source(tmp_path, messy(seed)) | {"split": {"by": by, "test_fraction": 0.3}}
    few = run_study(tmp_path, settings, "load")
    as_many()
    many = run_study(tmp_path, settings | {"output": "many"}, "load")
    compared = set(few.tables) - {"raw_rows"}
    assert differing(content(few, compared), content(many, compared)) == []
    assert many.notes == few.notes
    assert (many.output / "scratch").is_dir() and not (many.output / "scratch").list()
    assert many.read("unusable_stays")["stay_id"].to_pylist() == ["99"]

    study, whole = parse_study(settings, tmp_path), ordered_stays(many.read("raw_stays"), None)
    sides, notes = split_stays(whole, study.split, study.seed, None)
    assert ordered_stays(many.read("stays"), None)["split"].to_pylist() == sides.to_pylist()
    assert set(sides.to_pylist()) == {"train", "test"} and set(notes) <= set(many.notes)


def test_a_spark_frame_of_them_too(as_many, spark, spark_workers, tmp_path):
    settings = source(tmp_path, messy(0))
    few = run_study(tmp_path, settings, "load")
    as_many()
    frame = spark.createDataFrame(pd.read_csv(tmp_path / "stays.csv", dtype=str, keep_default_na=False))
    settings["source"] |= {
        "stays": frame,
        "measurements": spark.read.csv(str(tmp_path / "measurements.csv"), header=True),
    }
    many = run_study(tmp_path, settings | {"output": "many", "spark": {}}, "load", spark_workers)
    assert many.buckets == 1
    assert (
        differing(*(content(run, ["stays_by_bucket", "measurements", "unusable_stays"]) for run in (few, many))) == []
    )


@pytest.mark.parametrize(
    ("last", "said"),
    [
        (stay(3, patient_id=1004), "same stay_id differ in 'patient_id'"),
        (stay(3, outcome=1), "same stay_id differ in 'outcome'"),
        (stay(50, start="2150-05-01 00:00+02:00"), "times with a zone or offset"),
    ],
)
def test_a_fault_after_the_first_stays_is_found(last, said, as_many, tmp_path):
    as_many()
    with pytest.raises(InputError, match=said):
        run_study(tmp_path, source(tmp_path, [*map(stay, range(20)), last]), "read")
