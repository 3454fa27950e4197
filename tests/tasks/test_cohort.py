import gzip

import pytest

from support.studies import run_study, write_tables
from tercet.errors import InputError

READING = [{"patient_id": "1", "time": "2020-01-01 01:00", "name": "marker", "value": 1}]


def stay(stay_id, patient, start="2020-01-01 00:00", end="2020-01-05 00:00", outcome=0, **more):
    return {"stay_id": stay_id, "patient_id": patient, "start": start, "end": end, "outcome": outcome, **more}


def cohort_run(folder, stays, **settings):
    settings = {
        "source": write_tables(folder, stays=stays, measurements=READING),
        "split": {"test_fraction": 0},
    } | settings
    return run_study(folder, settings, "cohort")


def test_rules_apply_in_order_and_each_stay_left_out_has_its_reason(tmp_path):
    stays = [
        stay("10", "1"),
        stay("9", "1"),
        stay("2", "2", end="2020-01-02 23:59:59"),
        stay("3", "2", start="2020-02-01 00:00", end="2020-02-09 00:00"),
        stay("4", "4", end="2020-01-03 00:00"),
        stay("5", "5", outcome=1, death_time="2020-01-03 00:00"),
        stay("6", "6", outcome=1, death_time="2020-01-03 00:01"),
        stay("7", "7", outcome=""),
        stay("8", "8", end=""),
    ]
    run = cohort_run(tmp_path, stays)
    assert sorted(run.read("cohort")["stay_id"].to_pylist()) == ["4", "6", "9"]
    assert dict(zip(*run.read("excluded").to_pydict().values(), strict=True)) == {
        "10": "not a first stay",
        "3": "not a first stay",
        "2": "shorter than 48 h",
        "5": "dead by hour 48",
        "7": "no outcome",
        "8": "no end",
    }
    assert run.read("attrition")["stays"].to_pylist() == [9, 7, 6, 5, 4, 3]


def test_the_split_is_by_patient_and_does_not_move_when_others_join(tmp_path):
    def sides(patients, **settings):
        stays = [stay(f"{patient}-{n}", str(patient)) for patient in range(patients) for n in range(2)]
        table = cohort_run(tmp_path, stays, split={}, **settings).read("stays").to_pandas()
        assert table.groupby("patient_id").split.nunique().max() == 1
        return dict(zip(table.patient_id, table.split, strict=True))

    few, many = sides(100), sides(2000)
    assert few.items() <= many.items()
    assert list(many.values()).count("test") == pytest.approx(400, abs=50)
    assert sides(100, seed=1) != few


def test_a_split_by_date_goes_by_the_first_stay(tmp_path):
    stays = [stay(str(day), str(day), f"2020-01-{day:02} 00:00", "2020-03-01 00:00") for day in range(1, 11)]
    stays.append(stay("again", "1", "2020-06-01 00:00", "2020-06-09 00:00"))
    for split, tested in (({"by": "date"}, {"9", "10"}), ({"by": "date", "test_from": "2020-01-10"}, {"10"})):
        table = cohort_run(tmp_path, stays, split=split).read("stays").to_pandas()
        assert set(table[table.split == "test"].stay_id) == tested


def test_a_given_split_with_a_patient_on_both_sides_is_refused(tmp_path):
    with pytest.raises(InputError, match="both train and test"):
        cohort_run(tmp_path, [stay("1", "1", split="train"), stay("2", "1", split="test")])


@pytest.fixture(scope="module")
def mimic3(shared, tmp_path_factory):
    folder, source = (
        tmp_path_factory.mktemp("mimic3"),
        {"kind": "mimic3", "path": str(shared / "data/mimic-iii-demo-1.4")},
    )
    return lambda *presets: run_study(folder, {"source": source, "cohort": {"presets": presets}}, "cohort")


def test_the_benchmark_cohort_of_the_mimic3_demo(mimic3):
    outcomes = mimic3("benchmark").read("cohort")["outcome"].to_pylist()
    assert (len(outcomes), sum(outcomes)) == (57, 17)


def test_presets_combine(mimic3):
    benchmark, both = (
        set(mimic3(*presets).read("cohort")["stay_id"].to_pylist())
        for presets in (["benchmark"], ["benchmark", "asthma"])
    )
    assert set() < both < benchmark


def test_every_row_of_the_mimic3_demo_is_accounted_for(mimic3, shared):
    counts = mimic3("benchmark").read("row_counts").to_pandas().groupby("source_table").rows.sum()
    assert len(counts) >= 11
    for table, rows in counts.items():
        with gzip.open(shared / "data/mimic-iii-demo-1.4" / f"{table}.csv.gz", "rt") as file:
            assert sum(1 for _ in file) - 1 == rows, table
