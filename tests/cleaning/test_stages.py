"""The source is read once, and what is learned from it follows the split."""

import pytest

from support.studies import run_study, write_tables
from support.wards import reading, stay
from tercet.cleaning.raw_rows import RowReader
from tercet.errors import InputError
from tercet.pipeline.load.preview import preview
from tercet.study.load import parse_study


def source(folder, count=8, value="1"):
    """Each patient writes `marker` in a unit of their own, and the last one's is the commonest."""
    numbers = range(1, count + 1)
    rows = [reading(hour, "marker", value, unit=f"u{n}", patient_id=n) for n in numbers for hour in range(1, n + 1)]
    return {"source": write_tables(folder, stays=[stay(n, outcome=n % 2) for n in numbers], measurements=rows)}


def test_another_seed_or_split_reads_no_row_and_learns_anew(tmp_path, monkeypatch):
    settings = source(tmp_path) | {"spark": {"buckets": 2}}
    units = set()
    for change in ({"split": {"test_fraction": 0}}, {"split": {"test_fraction": 0.7}, "seed": 3}):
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
