import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tercet.models.folds import assign_folds, splits

rows = st.lists(st.tuples(st.sampled_from("abcdefghijklmn"), st.integers(0, 1)), min_size=1, max_size=40)


@given(rows, st.integers(2, 10), st.randoms())
def test_folds_keep_patients_whole_hold_both_classes_and_ignore_row_order(rows, asked, random):
    def by_patient(rows):
        patients, outcome = zip(*rows, strict=True)
        return set(zip(patients, assign_folds(patients, outcome, asked, seed=1), strict=True))

    patients, outcome = map(np.array, zip(*rows, strict=True))
    assert len(by_patient(rows)) == len(set(patients))
    assert by_patient(random.sample(rows, len(rows))) == by_patient(rows)

    found = list(splits(assign_folds(patients, outcome, asked, seed=1)))
    possible = min(asked, len(set(patients[outcome == 1])), len(set(patients[outcome == 0])))
    assert len(found) == (possible if possible > 1 else 0)
    for fit, held in found:
        assert sorted([*fit, *held]) == list(range(len(rows)))
        assert set(outcome[fit]) == set(outcome[held]) == {0, 1}


def test_cases_are_spread_evenly_and_the_seed_matters():
    outcome = np.arange(103) < 23
    fold = assign_folds(np.arange(103), outcome, 5)
    assert np.ptp(np.bincount(fold[outcome])) == np.ptp(np.bincount(fold)) == 1
    assert (fold != assign_folds(np.arange(103), outcome, 5, seed=1)).any()
