import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from tercet.patterns.classifier import PatternClassifier


@parametrize_with_checks([PatternClassifier(objective="gmean", beam=2), PatternClassifier.as_published(beam=2)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def mixed(rows=300):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "age": pd.array(random.integers(30, 90, rows), "Int64"),
            "smoker": pd.array(random.random(rows) < 0.3, "boolean"),
            "ward": pd.Categorical(random.choice([1, 2, 3], rows)),
            "empty": np.nan,
        }
    )
    outcome = (frame.age > 70).astype(int) + frame.smoker.astype(int) + (frame.ward == 2) >= 2
    return frame, np.where(outcome, "ill", "healthy")


def test_nullable_boolean_and_categorical_columns_are_read_as_they_are_meant():
    frame, outcome = mixed()
    model = PatternClassifier().fit(frame, outcome)
    assert [condition.label for condition in model.pattern_.conditions] == ["age > 70", "smoker = yes", "ward = 2"]
    assert (model.predict(frame) == outcome).all()
    assert [tally.risk for tally in model.training_.by_count] == [0, 0, 1, 1]
    assert (np.diff(model.risk_) > 0).all()
    as_a_csv_gives_them = frame.astype(float)
    assert (model.predict(as_a_csv_gives_them) == outcome).all()


def test_a_row_with_no_values_meets_nothing():
    frame, outcome = mixed()
    blank = pd.DataFrame([[None] * 4], columns=frame.columns)
    assert PatternClassifier().fit(frame, outcome).count_conditions(blank).tolist() == [0]


@pytest.mark.parametrize("objective", ["gmean", "ranking"])
def test_it_cross_validates_on_a_list_of_mixed_rows(objective):
    frame, outcome = mixed()
    rows = [[int(age), "Yes" if smoker else "No", f"w{ward}"] for age, smoker, ward, _ in frame.to_numpy()]
    assert cross_val_score(PatternClassifier(objective=objective), rows, outcome, cv=2, scoring="roc_auc").min() > 0.95
