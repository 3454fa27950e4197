from datetime import timedelta

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.studies import write_tables
from support.wards import at, counts, rows, stay, study
from tercet.errors import InputError


def source_of(folder, stays, times, unit="hours", key="stay_id", **more):
    readings = [{key: 1, "time": time, "name": "lactate", "value": 2, **more} for time in times]
    source = write_tables(folder, stays=stays, measurements=readings)
    return source | {"measurements": {"path": "measurements.csv", "time_unit": unit}}


@pytest.mark.parametrize(
    ("unit", "time", "hours"),
    [
        ("hours", 1.5, 1.5),
        ("hours", "1,5", 1.5),
        ("minutes", -90, -1.5),
        ("days", 2, 48),
        ("hours", "36:30", 36.5),
        ("hours", "-1 days +22:00:00", -2),
    ],
)
def test_times_count_from_the_start_of_the_stay(tmp_path, unit, time, hours):
    source = source_of(tmp_path, [stay(start=at(10))], [time], unit)
    assert rows(study(tmp_path, source), "measurements", "time") == [10 + hours]


def test_the_time_when_a_result_was_known_is_an_offset_too_and_a_zone_changes_nothing(tmp_path):
    source = source_of(tmp_path, [stay(start=at(10))], [1], key="patient_id", available_time=5)
    run = study(tmp_path, source | {"timezone": "Asia/Tokyo"})
    assert rows(run, "measurements", "time", "available_time") == [(2, 6)]


def test_parquet_durations(tmp_path):
    source = source_of(tmp_path, [stay()], [1])
    table = {"stay_id": [1], "time": [timedelta(minutes=90)], "name": ["lactate"], "value": [2]}
    pq.write_table(pa.table(table), tmp_path / "m.parquet")
    run = study(tmp_path, source | {"measurements": {"path": "m.parquet", "time_unit": "hours"}})
    assert rows(run, "measurements", "time") == [1.5]


def test_a_row_of_a_patient_with_several_stays_must_name_one(tmp_path):
    stays = [stay(), stay(2, patient_id=1, start=at(300), end=at(400))]
    run = study(tmp_path, source_of(tmp_path, stays, [1], key="patient_id"))
    assert counts(run, "measurements.csv") == {"no stay to count its time from": 1}


def test_stays_with_no_dates_cannot_be_ordered(tmp_path):
    stays = [{"stay_id": number, "patient_id": number, "end": 72, "outcome": 0} for number in (1, 2)]
    undated = {"stays": {"path": "stays.csv", "time_unit": "hours"}}
    with pytest.raises(InputError, match=r"split\.by: date"):
        study(tmp_path, source_of(tmp_path, stays, [1]) | undated, split={"by": "date"})
    stays[1]["patient_id"] = 1
    with pytest.raises(InputError, match="their order is unknown"):
        study(tmp_path, source_of(tmp_path, stays, [1]) | undated)


@pytest.mark.parametrize(
    ("unit", "time", "remedy"), [(None, 1.5, "set the table's time_unit"), ("hours", at(1), "Remove")]
)
def test_the_wrong_kind_of_time_names_the_setting(tmp_path, unit, time, remedy):
    with pytest.raises(InputError, match=remedy):
        study(tmp_path, source_of(tmp_path, [stay()], [time], unit))
