import numpy as np
import pyarrow as pa
import pytest

from tercet.sources.icu_stays import join_transfers

SCHEMA = pa.schema(
    {"admission_id": pa.string(), "start": pa.timestamp("s"), "end": pa.timestamp("s"), "ward": "string"}
)


def joined(*transfers):
    rows = pa.Table.from_pylist([dict(zip(SCHEMA.names, row, strict=True)) for row in transfers], SCHEMA)
    stays, further = join_transfers("adt", rows)
    assert len(stays) + further.total() == len(rows)
    columns = [stays["admission_id"], stays["start"].cast(pa.int64()), stays["end"].cast(pa.int64()), stays["moved"]]
    return list(zip(*(column.to_pylist() for column in columns), strict=True))


def test_a_change_of_unit_continues_the_stay_and_a_gap_ends_it():
    found = joined(("1", 5, 9, "CCU"), ("1", 1, 5, "MICU"), ("1", 10, None, "CCU"), ("2", 9, 12, "CCU"))
    assert found == [("1", 1, 9, True), ("1", 10, None, False), ("2", 9, 12, False)]


def test_a_row_that_was_never_closed_lasts_until_the_next_and_faulty_rows_stay_apart():
    found = joined(("1", 1, None, "A"), ("1", 4, 8, "A"), ("1", None, 9, "A"), ("1", 7, 6, "A"))
    assert found == [("1", 1, 8, False), ("1", None, 9, None), ("1", 7, 6, None)]


@pytest.mark.parametrize("seed", range(5))
def test_stays_are_the_unions_of_touching_rows(seed):
    random = np.random.default_rng(seed)
    rows = [
        (str(random.integers(6)), int(start), int(start + random.integers(9)), "A")
        for start in random.integers(60, size=50)
    ]
    expected = []
    for admission, start, end, _ in sorted(rows):
        if expected and expected[-1][0] == admission and start <= expected[-1][2]:
            expected[-1][2] = max(expected[-1][2], end)
        else:
            expected.append([admission, start, end, False])
    assert joined(*rows) == list(map(tuple, expected))
