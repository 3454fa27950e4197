from itertools import accumulate, product

import pytest

from tercet.report.masking import count, count_of, flow, is_small, parts, share


def test_only_counts_from_one_to_ten_are_masked():
    assert [str(count(number)) for number in (0, 1, 10, 11, 12345)] == ["0", "1–10", "1–10", "11", "12,345"]


def test_a_percentage_is_withheld_when_either_side_is_small():
    assert [share(part, 200) for part in (0, 3, 50, 195)] == ["0.0%", None, "25.0%", None]
    assert [count_of(part, 200) for part in (3, 50, 195)] == ["1–10", "50 (25.0%)", "190–199"]


@pytest.mark.parametrize("others", [[], [0], [40], [3, 25]])
def test_parts_read_the_same_whatever_the_small_one_is(others):
    shown = {tuple(parts([small, 100 - small, *others])) for small in range(1, 11)}
    assert len(shown) == 1


def test_every_range_holds_its_count():
    for numbers in product([0, 1, 6, 10, 11, 12, 30], repeat=3):
        for cell, number in zip(parts(numbers), numbers, strict=True):
            assert cell.low <= number <= cell.high
            assert not (is_small(number) and cell.exact)


def test_a_flow_reads_the_same_whatever_its_small_steps_are():
    def shown(small, large):
        remaining = list(accumulate([-small, -large, 0, -(11 - small)], initial=500))
        left, removed = flow(remaining)
        assert all(cell.low <= number <= cell.high for cell, number in zip(left, remaining, strict=True))
        return [*map(str, left)], [*map(str, removed)]

    assert shown(1, 100) == shown(7, 100)
    assert shown(1, 100) == (["500", "490–499", "390–399", "390–399", "389"], ["1–10", "91–109", "0", "1–10"])


def test_a_flow_with_only_a_small_step_blurs_its_start():
    assert [*map(str, flow([103, 100])[0])] == ["101–110", "100"]


def test_a_flow_with_no_small_step_is_exact():
    assert [[*map(str, side)] for side in flow([100, 80, 80, 30])] == [["100", "80", "80", "30"], ["20", "0", "50"]]
