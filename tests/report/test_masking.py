from collections import defaultdict
from itertools import accumulate, product

import pytest

from tercet.report.masking import count, count_of, flow, is_small, parts, share


def test_only_counts_from_one_to_ten_are_masked():
    assert [str(count(number)) for number in (0, 1, 10, 11, 12345)] == ["0", "1–10", "1–10", "11", "12,345"]


def test_a_percentage_is_withheld_when_either_side_is_small():
    assert [share(part, 200) for part in (0, 3, 50, 195)] == ["0.0%", None, "25.0%", None]
    assert [count_of(part, 200) for part in (3, 50, 195)] == ["1–10", "50 (25.0%)", "190–199"]


@pytest.mark.parametrize("total", [13, 20, 21, 40])
def test_the_total_does_not_give_a_lone_small_part_away(total):
    readings = defaultdict(list)
    for first, second in product(range(total + 1), repeat=2):
        numbers = [first, second, total - first - second]
        if numbers[2] >= 0:
            shown = parts(numbers)
            assert all(cell.low <= number <= cell.high for cell, number in zip(shown, numbers, strict=True))
            readings[tuple(shown)].append(numbers)
    for alike in readings.values():
        for place, number in enumerate(alike[0]):
            if is_small(number) and total == 40:
                assert {numbers[place] for numbers in alike} == set(range(1, 11))
            elif is_small(number) and min(alike[0]) == 0:
                assert len({numbers[place] for numbers in alike}) > 1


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
