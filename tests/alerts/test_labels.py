import pytest

from support.monitoring import built, event, moment, reading, recipe, records, stay
from tercet.alerts.labels import Adjudications, EventLabels
from tercet.alerts.periods import Calendar
from tercet.errors import InputError
from tercet.knowledge.events import EventNames
from tercet.location import Location
from tercet.tasks.outcome import FollowUp

MORNINGS = [reading("weight", 70, day) for day in (1, 2, 4, 5)]


def adjudications(tmp_path, text, seconds=86_400):
    (tmp_path / "labels.csv").write_text(text.replace("/", "\n"))
    return Adjudications.read(Location.of(tmp_path / "labels.csv"), Calendar(seconds), None)


@pytest.mark.parametrize(
    "text",
    [
        "Patient ID,Date,Label/p,2024-03-01,TP/p,2024-03-02,no/p,2024-03-03,1/p,2024-03-04,/other,2024-03-05,1",
        "stay_id;time;label/s;2024-03-01 17:00;FN/s;2024-03-02 00:00;False positive/s;2024-02-29 23:59;1",
        "stay_id,period,label/s,1,1/s,2,0/s,3,1",
    ],
)
def test_a_file_labels_the_incidents_that_it_lists(tmp_path, text):
    file = adjudications(tmp_path, text)
    assert built(recipe(), records(MORNINGS), file=file)["label"] == [1, 0, None, None]
    negative = recipe(settings={"labels": {"unlisted": "negative"}})
    assert built(negative, records(MORNINGS), file=file)["label"] == [1, 0, 0, 0]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("secret,2024-03-01,1/q,2024-03-01,0/secret,2024-03-01,yes", "rows 1 and 3 below the header repeat one label"),
        (
            "secret,2024-03-01 08:00,1/secret,2024-03-01 15:00,0",
            "rows 1 and 2 below the header give one incident contra",
        ),
        ("secret,2024-03-01,maybe", "row 1 below the header, label must be 1 or 0"),
        ("secret,2024-03-01,1/secret,soon,1", "row 2 below the header, date must be a date"),
        (",2024-03-01,1", "needs a filled column called stay_id or patient_id"),
    ],
)
def test_a_repeated_contradictory_or_unreadable_label_gets_a_message_without_ids(tmp_path, rows, message):
    with pytest.raises(InputError, match=message) as raised:
        adjudications(tmp_path, f"patient_id,date,label/{rows}")
    assert "secret" not in str(raised.value)


def test_two_labels_in_one_hour_are_found_once_the_stays_start_is_known(tmp_path):
    file = adjudications(tmp_path, "stay_id,time,label/s,2024-03-01 08:10,1/s,2024-03-01 08:50,0", 3_600)
    with pytest.raises(InputError, match="contradictory"):
        built(recipe(settings={"period": "hour"}), records(MORNINGS), file=file)


def test_a_column_labels_its_period_and_opens_no_incident():
    plan, rows = recipe(), [reading("bad", 1, 2, 20), reading("bad", 1, 3), *MORNINGS]
    assert built(plan, records(rows), column="bad")["label"] == [None, 1, None, None]
    with pytest.raises(InputError, match="both 1 and 0 in one period"):
        built(plan, records([*rows, reading("bad", 0, 2)]), column="bad")
    with pytest.raises(InputError, match="other than 1 and 0"):
        built(plan, records([reading("bad", 2, 2)]), column="bad")


@pytest.mark.parametrize(
    ("names", "own", "expected"),
    [
        (["admission"], {"end": moment(5, 9)}, [1, 0, 0, 0]),
        (["admission"], {}, [1, 0, 0, None]),
        (["admission", "death"], {"end": moment(5, 9), "death_time": moment(6)}, [1, 0, 0, 1]),
        (["outcome"], {"end": moment(5, 9), "outcome": 1}, [0, 0, 0, 1]),
        (["outcome"], {"end": moment(5, 9), "outcome": 0}, [0, 0, 0, 0]),
        (["outcome"], {"end": moment(5, 9)}, [0, 0, 0, None]),
    ],
)
def test_events_label_what_lies_within_the_horizon_before_them(names, own, expected):
    held = records(MORNINGS, [event("admission", 2), event("visit", 5, 8.5)], stays=[stay(**own)])
    assert built(recipe(), held, events=EventLabels(names, EventNames.load(), FollowUp()))["label"] == expected


def test_with_only_dates_an_event_of_the_same_day_counts():
    dated = {"hour": 24 - 1 / 3600, "date_only": True}
    mornings = [reading("weight", 70, day, **dated) for day in (1, 3, 4)]
    held = records(mornings, [event("admission", 3, 15)], stays=[stay(end=moment(9))])
    assert built(recipe(), held, events=EventLabels(["admission"], EventNames.load(), FollowUp()))["label"] == [0, 1, 0]
