import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tercet.features.derived import latest, pool
from tercet.features.summaries import STATISTICS, Series, Window, summarise

HOUR = 3600
times = st.sampled_from([-HOUR, 0, 1, 6 * HOUR, 24 * HOUR - 1, 24 * HOUR, 40 * HOUR, 48 * HOUR])
rows = st.lists(st.tuples(st.integers(0, 3), times, st.sampled_from([-2, 0.1, 7.35, 7.35, 1e6])), max_size=30).map(
    sorted
)


def series_of(rows):
    return Series(
        *(np.array([row[place] for row in rows], kind) for place, kind in enumerate((np.int32, np.int32, float)))
    )


def plainly(readings, end):
    if not readings:
        return [0 if name == "count" else np.nan for name in STATISTICS]
    hours, values = np.array([time / HOUR for time, _ in readings]), np.array([value for _, value in readings])
    found = {
        "first": values[0],
        "last": values[-1],
        "min": min(values),
        "max": max(values),
        "mean": np.mean(values),
        "count": len(values),
        "sum": sum(values),
        "change": values[-1] - values[0],
        "sd": np.std(values),
        "slope": np.polyfit(hours - hours[0], values - values[0], 1)[0] if len(set(hours)) > 1 else np.nan,
        "step": np.mean(np.abs(np.diff(values))) if len(values) > 1 else np.nan,
        "median": np.median(values),
        "recent": np.average(values, weights=2 ** (hours / 6)),
        "hours since last": end / HOUR - hours[-1],
        "hours since first": end / HOUR - hours[0],
    }
    return [found[name] for name in STATISTICS]


@settings(max_examples=200)
@given(rows)
def test_summaries_equal_a_plain_loop(rows):
    spans = [(0, 48 * HOUR), (0, 24 * HOUR), (24 * HOUR, 48 * HOUR), (-np.inf, 0)]
    expected = [
        np.concatenate([plainly([(t, v) for k, t, v in rows if k == key and a <= t < b], b) for a, b in spans])
        for key in range(5)
    ]
    found = summarise(series_of(rows), 5, [Window(*span, list(STATISTICS)) for span in spans])
    np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-5)


def test_equal_values_have_exactly_no_spread_or_trend():
    steady = series_of([(0, time, 0.1) for time in (7, 1000, 5000)])
    assert summarise(steady, 1, [Window(0, 48 * HOUR, ["sd", "slope"])]).tolist() == [[0, 0]]


@given(rows, rows)
def test_pooling_and_pairing_equal_plain_loops(first, second):
    pooled = pool([series_of(first), series_of(second)])
    assert list(zip(pooled.key, pooled.time, pooled.value, strict=True)) == sorted({*first, *second})
    expected = [
        [np.nan, *(v for k, t, v in second if k == key and time - 6 * HOUR <= t <= time)][-1] for key, time, _ in first
    ]
    np.testing.assert_array_equal(latest(series_of(first), series_of(second), 6 * HOUR), expected)
