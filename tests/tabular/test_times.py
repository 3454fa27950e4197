import os
import time
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tercet.errors import InputError
from tercet.tabular.date_spellings import proven_orders
from tercet.tabular.times import parse_times

MOMENTS = st.datetimes(datetime(1800, 1, 1), datetime(2300, 12, 31)).map(lambda t: t.replace(microsecond=0, fold=0))


def read(values, order=None, zone=None):
    times = parse_times(values if isinstance(values, pa.Array) else pa.array(values, pa.string()), order, zone)
    return [None if stamp is None else stamp.isoformat(" ") for stamp in times.timestamps().to_pylist()]


@pytest.mark.parametrize(
    "text",
    [
        "2020-01-31 14:05",
        "2020-01-31T14:05:00",
        "2020-01-31 14:05:00.999",
        "2020-01-31 14:05:00.123456789",
        "2020-01-31T14:05:00Z",
        "2020-01-31 15:05:00+01:00",
        "2020-01-31 08:35:00 -0530",
        "2020-01-31 14:05:00 UTC",
        " 2020/1/31  14:05 ",
        "31/01/2020 14:05",
        "31.01.2020 14.05",
        "1/31/2020 2:05 PM",
        "1/31/2020, 2:05:00\u202fp.m.",
        "31-Jan-2020 14:05",
        "31JAN2020:14:05:00",
        "Friday, January 31st, 2020 at 2:05pm",
        "31. January 2020 14:05",
        "20200131140500",
        "20200131T1405",
    ],
)
def test_spellings_of_one_moment(text):
    assert read([text]) == ["2020-01-31 14:05:00"]
    assert read([text, "nonsense", None]) == ["2020-01-31 14:05:00", None, None]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "2150",
            "2150-03",
            "43831.5",
            "14:05",
            "",
            "2021-02-29",
            "2020-13-01",
            "2020-01-31 25:00",
            "2020-01-31 13:00 PM",
        ),
        *("9999-12-31", "0001-01-01", "31 Foo 2020", "Jan Feb 2020", "13/13/2020", "2020-01-31 14:05 EST", "1.2.3"),
    ],
)
def test_what_is_not_a_time(text):
    assert read([text]) == [None]


@given(
    st.lists(MOMENTS, min_size=1, max_size=8),
    st.sampled_from(
        [
            ("%Y-%m-%d %H:%M:%S", None),
            ("%d/%m/%Y %H:%M:%S", "dmy"),
            ("%m/%d/%Y %I:%M:%S %p", "mdy"),
            ("%d %b %Y %H:%M:%S", None),
            ("%B %d, %Y %H:%M:%S", "dmy"),
            ("%Y.%m.%d %H:%M:%S", "mdy"),
        ]
    ),
    st.sampled_from([None, "America/New_York", "Australia/Lord_Howe", "Asia/Kolkata"]),
)
def test_agrees_with_the_standard_library(moments, spelling, zone):
    times = parse_times(pa.array([moment.strftime(spelling[0]) for moment in moments]), spelling[1], zone)
    expected = [moment.replace(tzinfo=ZoneInfo(zone) if zone else UTC).timestamp() for moment in moments]
    assert times.seconds.tolist() == expected
    assert times.valid.all() and not times.date_only.any()


@pytest.mark.parametrize("text", ["03/04/2020", "3.4.2020 10:00", "31/01/20", "04-Mar-20"])
def test_an_ambiguous_date_is_never_guessed(text):
    with pytest.raises(InputError, match=r"source\.date_order"):
        read([text, "25/04/2020"])


def test_a_declared_order_settles_it():
    assert read(["03/04/2020", "03/04/20"], "dmy") == ["2020-04-03 00:00:00"] * 2
    assert read(["03/04/2020", "03/04/99"], "mdy") == ["2020-03-04 00:00:00", "1999-03-04 00:00:00"]
    assert read(["20/04/03"], "ymd") == ["2020-04-03 00:00:00"]
    assert read(["04/04/2020"]) == ["2020-04-04 00:00:00"]


@pytest.mark.parametrize("text", ["04/25/2020", "04/25/20"])
def test_a_date_that_contradicts_the_declared_order_is_refused(text):
    with pytest.raises(InputError, match="not in the order dmy"):
        read(["03/04/2020", text], "dmy")


def test_a_column_can_prove_its_own_order():
    assert proven_orders(pa.array(["03/04/2020", "25/04/2020", None])) == {"dmy"}
    assert proven_orders(pa.array(["03/04/2020", "04/25/2020"])) == {"mdy"}
    assert proven_orders(pa.array(["25/04/2020", "04/25/2020"])) == {"dmy", "mdy"}
    assert not proven_orders(pa.array(["03/04/2020", "2020-04-25"]))


@pytest.mark.parametrize("other", ["2020-01-31 00:00:00", "31 Jan 2020 00:00"])
def test_a_date_alone_is_marked_and_midnight_is_not(other):
    assert parse_times(pa.array(["2020-01-31", other, None])).date_only.tolist() == [True, False, False]


def test_typed_columns_are_floored_and_keep_their_own_zone():
    assert parse_times(pa.array([-1, 1_999_999_999, None], pa.timestamp("ns"))).seconds.tolist() == [-1, 1, 0]
    assert read(pa.array([0], pa.timestamp("ms", "UTC")), zone="Asia/Kolkata") == ["1970-01-01 00:00:00"]
    assert read(pa.array([0], pa.timestamp("ms")), zone="Asia/Kolkata") == ["1969-12-31 18:30:00"]
    day = pa.array([date(2150, 7, 1)])
    assert read(day, zone="America/New_York") == ["2150-07-01 04:00:00"]
    assert parse_times(day).date_only.all()


def test_hours_across_a_clock_change():
    night = ["2021-03-14 01:30", "2021-03-14 03:30", "2021-03-14 03:30-04:00"]
    seconds = parse_times(pa.array(night), None, "America/New_York").seconds
    assert (seconds - seconds[0]).tolist() == [0, 3600, 3600]


def test_the_zone_of_the_process_does_not_matter(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setitem(os.environ, "TZ", "America/New_York")
        time.tzset()
        found = read(["2021-03-14 02:30"]), read(["14/03/2021 02:30"], zone="Europe/Paris")
    time.tzset()
    assert found == (["2021-03-14 02:30:00"], ["2021-03-14 01:30:00"])


@pytest.mark.parametrize("empty", [pa.array([], pa.string()), pa.chunked_array([], pa.string()), pa.nulls(2)])
def test_columns_without_values(empty):
    assert parse_times(empty, None, "Europe/Paris").valid.tolist() == [False] * len(empty)
