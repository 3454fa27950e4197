import pyarrow as pa
import pytest

from support.wards import START, at, mimic3, rows, study
from tercet.sources.deaths import Span, destinations_say, reconcile_deaths
from tercet.tabular.times import parse_times

END_OF_DAY = 24 - 1 / 3600


def reconciled(status, death=None, discharge=54, destination=None, left_unit=None):
    """The outcome, the hour of death and what was found amiss, for an admission at hour 2."""

    def span(hours):
        return Span.of(pa.array([None if hours is None else at(hours)], pa.string()))

    found = reconcile_deaths(
        "admissions",
        pa.array([status], pa.int32()),
        second_opinions=[destinations_say(pa.array([destination], pa.string()))],
        records=[span(death)],
        admitted=span(2),
        discharged=span(discharge),
        left_unit=span(left_unit),
    )
    hour = (found.seconds[0] - parse_times(pa.array([START])).seconds[0]) / 3600
    return found.outcome[0].as_py(), hour, [what for _, what in found.oddities]


@pytest.mark.parametrize(
    ("given", "outcome", "hour"),
    [
        ({"status": 1}, 1, 54),
        ({"status": 1, "death": 48}, 1, 54),
        ({"status": 1, "death": 24}, 1, 24 + END_OF_DAY),
        ({"status": 1, "death": 50.5, "left_unit": 57}, 1, 50.5),
        ({"status": 1, "death": 55, "destination": "HOSPICE"}, 1, 55),
        ({"status": 1, "discharge": 48}, 1, 48 + END_OF_DAY),
        ({"status": 0, "death": 48, "destination": "HOME"}, 0, 48 + END_OF_DAY),
        ({"status": 0, "death": 2000.5}, 0, 2000.5),
        ({"status": None, "death": 30}, None, 30),
    ],
)
def test_a_death_is_placed_by_its_time_or_else_by_the_discharge(given, outcome, hour):
    assert reconciled(**given) == (outcome, pytest.approx(hour), [])


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"status": 0, "death": -24 * 2000}, "before the admission"),
        ({"status": 1, "death": 1}, "before the admission"),
        ({"status": 0, "destination": "DEAD/EXPIRED"}, "disagree"),
        ({"status": 1, "destination": "HOME"}, "disagree"),
        ({"status": 0, "death": 24}, "alive after the death"),
        ({"status": 0, "death": 54}, "alive after the death"),
        ({"status": 1, "death": 240}, "days before the death"),
    ],
)
def test_a_contradictory_death_is_unknown_and_counted_once(given, said):
    outcome, hour, (what,) = reconciled(**given)
    assert (outcome, hour) == (None, pytest.approx(float("nan"), nan_ok=True))
    assert said in what


def test_leaving_the_unit_after_the_hospital_is_counted():
    outcome, _, (what,) = reconciled(0, left_unit=56)
    assert outcome == 0
    assert "left the unit after" in what


def test_mimic_places_a_death_with_no_time_at_the_discharge(tmp_path):
    source = mimic3(tmp_path, ADMISSIONS=[{"hospital_expire_flag": 1, "dischtime": at(30)}])
    assert rows(study(tmp_path, source), "stays", "outcome", "death_time") == [(1, 30)]


def test_a_survivor_has_the_time_of_a_death_in_a_later_admission(tmp_path):
    later = {"hadm_id": 12, "admittime": at(900), "dischtime": at(950), "deathtime": at(950), "hospital_expire_flag": 1}
    run = study(tmp_path, mimic3(tmp_path, ADMISSIONS=[{}, later], PATIENTS=[{"dod": at(936)}]))
    assert rows(run, "stays", "outcome", "death_time") == [(0, 950)]


@pytest.mark.parametrize("admissions", [[{}, {"hospital_expire_flag": 1}], [{"subject_id": 3}], [{"hadm_id": 12}]])
def test_an_admission_that_is_disputed_or_not_the_patients_gives_no_outcome(tmp_path, admissions):
    assert rows(study(tmp_path, mimic3(tmp_path, ADMISSIONS=admissions)), "stays", "outcome") == [None]
