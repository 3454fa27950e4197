"""The source is read once, and what is learned from it follows the split."""

import pytest

from support.inline import InlineWorkers
from support.studies import run_study, write_tables
from support.wards import at, event, reading, rows, stay
from tercet.cleaning.raw_rows import RowReader
from tercet.errors import InputError
from tercet.pipeline.context import Context
from tercet.pipeline.load import load_stages_with
from tercet.pipeline.load.preview import preview
from tercet.pipeline.load.stage import preparation
from tercet.pipeline.runner import run_stages
from tercet.study.load import parse_study

TASK = {"at": {"every": "6h"}, "outcome": {"when": "creatinine >= 2", "within": "48h"}}


def source(folder, count=8, value="1"):
    """Each patient writes `marker` in a unit of their own, and the last one's is the commonest."""
    numbers = range(1, count + 1)
    own = [reading(hour, "marker", value, unit=f"u{n}", patient_id=n) for n in numbers for hour in range(1, n + 1)]
    return {"source": write_tables(folder, stays=[stay(n, outcome=n % 2) for n in numbers], measurements=own)}


def test_another_seed_split_or_task_reads_no_row_and_learns_anew(tmp_path, monkeypatch):
    settings = source(tmp_path) | {"spark": {"buckets": 2}}
    units = set()
    for change in ({"split": {"test_fraction": 0}}, {"split": {"test_fraction": 0.7}, "seed": 3, "task": TASK}):
        run = run_study(tmp_path, settings | change, "load")
        monkeypatch.setattr(RowReader, "read", lambda *_: pytest.fail("the source was read again"))
        stays = run.read("stays").to_pylist()
        commonest = max(int(row["patient_id"]) for row in stays if row["split"] == "train")
        assert {"fact": "unit", "subject": "marker", "value": f"u{commonest}"} in run.read("learned").to_pylist()
        assert set(run.read("measurements")["stay_id"].to_pylist()) == {str(commonest)}
        units.add(commonest)
    assert len(units) == 2

    for bucket, part in run.parts("stays_by_bucket").items():
        assert part.read().append_column("bucket", [[bucket] * len(part.read())]).to_pylist() == [
            row for row in stays if row["bucket"] == bucket
        ]


def test_most_of_a_table_lost_stops_after_load_and_in_check(tmp_path):
    settings = source(tmp_path, 2) | {"split": {"test_fraction": 0}}
    with (tmp_path / "measurements.csv").open("a") as file:
        file.writelines(["1,noon,marker,1,u2\n"] * 7)
    run = run_study(tmp_path, settings, "load")
    assert any("7 of 10 rows" in note and "unreadable time" in note for note in run.notes)
    assert (7, 10, True) in [
        (row["rows"], row["of_rows"], row["noted"]) for row in run.read("data_quality").to_pylist()
    ]
    with pytest.raises(InputError, match=r"80% of .* was lost .*unreadable time.*`max_lost`"):
        run_study(tmp_path, settings, "cohort")
    study = parse_study(settings, tmp_path)
    with pytest.raises(InputError, match=r"80% of .* was lost"):
        preview(study)
    assert run_study(tmp_path, settings | {"max_lost": 0.9}, "quality").notes == run.notes


def test_new_data_is_cleaned_as_the_model_says_in_either_format(tmp_path):
    def ward(folder, glucose, creatinine):
        patients = range(1, 21)
        values = {"glucose": glucose, "creatinine": creatinine}
        readings = [
            reading(1, name, value, patient_id=n, available_time=at(0))
            for n in patients
            for name, value in values.items()
        ]
        doses = [event(2, "furosemide", amount=amount, amount_unit="mg") for amount in (20, 40)]
        stays = [stay(n, outcome=n % 2) for n in patients]
        return {"source": write_tables(tmp_path / folder, stays=stays, measurements=readings, events=doses)}

    def cleaned(settings, prepared):
        run = run_stages(parse_study(settings, tmp_path / "new"), load_stages_with(prepared), InlineWorkers())
        return rows(run, "measurements", "concept", "value", "available_time"), rows(run, "events", "amount"), run.notes

    settings = ward("old", 6, 1)
    run = run_study(tmp_path / "old", settings, "load")
    prepared = preparation(Context(parse_study(settings, tmp_path / "old"), InlineWorkers(), run, run.stages["load"]))

    readings, doses, notes = cleaned(ward("new", 5, 30), prepared)
    assert (readings, doses) == ([("glucose", pytest.approx(90, abs=0.2), pytest.approx(24, abs=0.001))], [20, 40])
    assert any("100% of creatinine (20 rows). Give the unit" in note for note in notes)

    first_format = {name: prepared[name] for name in ("dictionary", "event_names")} | {"learned": {}}
    assert cleaned(ward("new", 50, 30), first_format)[:2] == ([("creatinine", 30, 0), ("glucose", 50, 0)], [None])
