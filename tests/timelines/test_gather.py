from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from support.hospitals import DAY, HOUR, Hospital, Row, Stay, rows_of
from support.studies import run_study, small_study
from tercet import limits
from tercet.days import day_end, day_start
from tercet.errors import InputError
from tercet.timelines import stored
from tercet.timelines.excerpts import courses_of


def test_a_course_holds_only_its_own_stays_rows():
    readings = [Row("p", "a", time, value=n) for n, time in enumerate((2 * DAY - 1, 2 * DAY, 5 * DAY, 5 * DAY + 1))]
    rows = rows_of(Hospital([Stay("1", "p", 2 * DAY, 5 * DAY, 0)], readings, []))
    assert len(rows.timelines.readings) == 4
    assert courses_of(rows).readings.value.tolist() == [1, 2]


def test_batches_hold_whole_patients_from_one_side_of_the_split(tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "BATCH_ROWS", 100)
    settings = small_study(tmp_path) | {"cohort": {"first_stay_only": False}}
    header, *rows = (tmp_path / "stays.csv").read_text().splitlines()
    (tmp_path / "stays.csv").write_text("\n".join([header, *rows, *(f"again-{row}" for row in rows)]))
    (part,) = run_study(tmp_path, settings, "timelines").parts("timelines").values()
    batches = [timelines.stays.to_pandas() for timelines in stored.read_timelines(part, None)]
    assert len(batches) > 5
    assert sum(map(len, batches)) == 120
    assert all(batch.split.nunique() == 1 and set(batch.patient_id.value_counts()) == {2} for batch in batches)


def test_stays_past_the_limits_are_refused(monkeypatch):
    with pytest.raises(InputError, match="more than 60 years"):
        courses_of(rows_of(Hospital([Stay("1", "p", 0, 80 * 365 * DAY, 0)], [Row("p", "a", 70 * 365 * DAY)], [])))
    monkeypatch.setattr(limits, "READINGS_PER_PATIENT", 2)
    with pytest.raises(InputError, match="the limit is 2"):
        rows_of(Hospital([Stay("1", "p", 2 * DAY, 5 * DAY, 0)], [Row("p", "a", 2 * DAY + n) for n in range(3)], []))


@pytest.mark.parametrize(("day", "hours"), [((2021, 3, 14), 23), ((2021, 11, 7), 25), ((2150, 7, 1), 24)])
def test_a_day_in_a_declared_zone_runs_from_midnight_to_midnight(day, hours):
    midnight = int(datetime(*day, tzinfo=ZoneInfo("America/New_York")).timestamp())
    noon = np.array([midnight + 12 * HOUR])
    assert day_start(noon, "America/New_York") == midnight
    assert day_end(noon, "America/New_York") == midnight + hours * HOUR - 1
