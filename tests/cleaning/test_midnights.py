import pytest

from support.cleaning import Cleaned, row, stay
from support.inline import InlineWorkers
from support.studies import run_study, write_tables
from support.wards import at
from tercet.cleaning.learned import learned_from
from tercet.knowledge.concepts import Dictionary
from tercet.knowledge.events import EventNames
from tercet.pipeline.load import load_stages_with
from tercet.pipeline.runner import run_stages
from tercet.study.load import parse_study


def source(folder, **times):
    span = {"start": "2020-01-01 00:00", "end": "2020-02-01 00:00", "outcome": 0}
    stays = [{"stay_id": side, "patient_id": side, "split": side, **span} for side in ("train", "test")]
    rows = [{"patient_id": side, "time": time, "name": "marker", "value": 1} for side in times for time in times[side]]
    return {"source": write_tables(folder, stays=stays, measurements=rows)}


def test_training_rows_alone_decide_and_a_model_carries_the_decision_to_new_data(tmp_path):
    midnights = [f"2020-01-{day:02} 00:00:00" for day in range(1, 11)]
    run = run_study(tmp_path, source(tmp_path, train=midnights, test=["2020-01-02 08:30:00"]), "load")
    assert run.read("measurements")["date_only"].to_pylist() == [False] + [True] * 10

    learned = learned_from(run.read("learned"))
    saved = {"dictionary": Dictionary.load().to_dict(), "event_names": EventNames.load().to_dict(), "learned": learned}
    new = parse_study(source(tmp_path / "new", test=midnights[:1]), tmp_path / "new")
    (found,) = run_stages(new, load_stages_with(saved), InlineWorkers()).read("measurements").to_pylist()
    assert (found["date_only"], found["time"].isoformat()) == (True, "2020-01-01T23:59:59+00:00")


def test_a_few_midnights_are_times(tmp_path):
    run = run_study(tmp_path, source(tmp_path, train=["2020-01-02 00:00:00", "2020-01-03 00:00:00"]), "load")
    assert run.read("measurements")["date_only"].to_pylist() == [False, False]


LAST_SECOND = 24 - 1 / 3600


def hours(*values):
    return [pytest.approx(value) for value in values]


def test_padded_result_times_are_known_at_their_days_end():
    readings = [row(24 * day + 5, "sodium", 140, available_time=at(24 * day + 24)) for day in range(10)]
    cleaned = Cleaned([*readings, row(5, "sodium", 140, 99, available_time=at(24))])
    assert cleaned.rows("measurements", "available_time", patient=99) == hours(24 + LAST_SECOND)
    assert "labs (result times)" in cleaned.notes[-1]


@pytest.mark.parametrize(("padded", "real", "expected"), [(1, 0, LAST_SECOND), (10, 30, LAST_SECOND), (1, 30, 0)])
def test_result_times_that_are_the_midnight_before_their_draw_are_dates(padded, real, expected):
    readings = [row(1 + hour, "sodium", 140, available_time=at(0)) for hour in range(padded)]
    readings += [row(hour, "potassium", 4, 1, available_time=at(hour + 0.5)) for hour in range(real)]
    assert Cleaned(readings).rows("measurements", "available_time", patient=0) == hours(*[expected] * padded)


@pytest.mark.parametrize(("is_date", "expected"), [(True, LAST_SECOND), (False, 0)])
def test_what_the_user_says_of_midnight_holds_for_every_column(is_date, expected):
    events = [row(0, "drug", available_time=at(24), end_time=at(48), clock="events")]
    (found,) = Cleaned(events=events, feed={"midnight_is_date": is_date}).rows(
        "events", "time", "available_time", "end_time"
    )
    assert list(found) == hours(expected, 24 + expected, 48 + expected)


def test_an_order_that_ends_on_the_date_of_its_start_is_not_reversed():
    cleaned = Cleaned(events=[row(9, "drug", kind="order", end_time=at(0)), row(10, "drug", end_time=at(12))])
    assert cleaned.rows("events", "end_time") == hours(LAST_SECOND, 12)


def test_padded_ends_and_deaths_keep_the_last_day_in_the_stay():
    stays = [stay(n, start=at(7), end=at(48 + 24 * n), death_time=at(48 + 24 * n + 48 * (n > 0))) for n in range(11)]
    cleaned = Cleaned([row(60, "sodium", 140)], stays=stays)
    assert (
        cleaned.rows("stays", "end", patient=0)
        == cleaned.rows("stays", "death_time", patient=0)
        == hours(48 + LAST_SECOND)
    )
    assert cleaned.rows("stays", "death_time", patient=1) == hours(120 + LAST_SECOND)
    assert cleaned.rows("measurements", "stay_id") == ["0"]
    as_stated = Cleaned([row(60, "sodium", 140)], stays=stays, feed={"midnight_is_date": False})
    assert as_stated.rows("stays", "end", patient=0) == [48]


def test_a_padded_end_or_death_on_the_first_day_is_not_before_the_start():
    stays = [stay(0, start=at(7), end=at(0)), stay(1, start=at(7), end=at(30), death_time=at(24), outcome=1)]
    stays.append(stay(2, start=at(7), end=at(20), death_time=at(0), outcome=1))
    cleaned = Cleaned(stays=stays)
    assert cleaned.rows("stays", "end") == hours(LAST_SECOND, 30, 20)
    assert cleaned.rows("stays", "death_time", "outcome") == [(None, 0), (30, 1), (20, 1)]
