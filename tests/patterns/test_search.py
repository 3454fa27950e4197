import numpy as np
import pandas as pd
import pytest

from support.checklists import best_by_enumeration, g_mean, is_recovered, planted, small
from tercet.errors import InputError
from tercet.patterns.candidates import candidates_of
from tercet.patterns.classifier import PatternClassifier
from tercet.patterns.objectives import GMean, Ranking
from tercet.patterns.variables import as_variables


@pytest.mark.parametrize(
    ("seed", "objective", "rows"),
    [(0, "ranking", 2000), (1, "ranking", 2000), (0, "gmean", 10_000), (1, "gmean", 10_000)],
)
def test_a_planted_pattern_is_recovered_among_noise_and_gaps(seed, objective, rows):
    frame, outcome = planted(seed, rows)
    pattern = PatternClassifier(objective=objective).fit(frame, outcome).pattern_
    assert is_recovered(pattern, frame), pattern
    assert pattern.needed in (2, 3)  # Gaps hide conditions that were met, which can make 2 the better ratio.


@pytest.mark.parametrize("seed", range(12))
def test_the_search_is_within_a_hundredth_of_the_best_g_mean(seed):
    frame, outcome = small(seed)
    found = PatternClassifier(objective="gmean", max_conditions=5).fit(frame, outcome).training_.confusion.g_mean
    assert -1e-9 <= best_by_enumeration(frame, outcome, 5) - found <= 0.01


@pytest.mark.parametrize("seed", range(3))
def test_objectives_equal_brute_force(seed):
    frame, outcome = planted(seed, rows=150)
    variables, random = as_variables(frame.iloc[:, :9]), np.random.default_rng(seed)
    candidates = candidates_of(variables, outcome, 4)
    met = np.array([condition.met(variables) for condition in candidates.conditions]).astype(int)
    chosen, pinned = random.choice(len(met), 3, replace=False).tolist(), random.integers(2, size=150)
    counts, guide = met + met[chosen].sum(axis=0) + pinned, random.normal(size=150)
    assert GMean(candidates, outcome, pinned).with_each(chosen) == pytest.approx([g_mean(c, outcome) for c in counts])
    correlations = [np.corrcoef(count, guide)[0, 1] for count in counts]
    assert Ranking(candidates, guide, pinned).with_each(chosen) == pytest.approx(correlations)


@pytest.mark.parametrize("objective", ["gmean", "ranking"])
def test_pins_are_kept_and_forbidden_conditions_are_not_used(objective):
    frame, outcome = planted(3, rows=800)
    model = PatternClassifier(
        objective=objective, max_conditions=7, pin=["age > 75"], forbid=["iabp", "lvef <=", "unit = CCU"]
    )
    texts = [str(condition) for condition in model.fit(frame.iloc[:, :9], outcome).pattern_.conditions]
    assert texts[0] == "age > 75" and 3 < len(texts) <= 7
    assert not [text for text in texts[1:] if text.startswith(("age", "iabp", "lvef <=", "unit = ccu"))]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"pin": ["agee > 70"]}, "Did you mean 'age'"),
        ({"forbid": ["lvfe"]}, "Did you mean 'lvef'"),
        ({"pin": ["unit = ccuu"]}, "Did you mean 'ccu'"),
        ({"pin": ["age > 70", "gfr < 60"], "max_conditions": 1}, "2 conditions are pinned"),
    ],
)
def test_a_slip_in_pins_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        PatternClassifier(**settings).fit(*planted(0, rows=100))


def test_the_published_search_cuts_halfway_and_drops_unlinked_variables():
    age = np.repeat(np.arange(40.0, 80), 5)
    frame = pd.DataFrame({"age": age, "noise": np.tile(np.arange(5.0), 40)})
    pattern = PatternClassifier.as_published().fit(frame, age > 58).pattern_
    assert [str(condition) for condition in pattern.conditions] == ["age > 58.5"]


def test_conditions_on_one_variable_can_be_limited():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"dose": random.random(3000), "sick": random.random(3000) < 0.3})
    outcome = 6 * frame.dose + frame.sick + random.logistic(size=3000) > 4
    for most, uses in ((None, range(3, 11)), (2, [2])):
        pattern = PatternClassifier(objective="ranking", per_variable=most).fit(frame, outcome).pattern_
        assert [condition.variable for condition in pattern.conditions].count("dose") in uses


@pytest.mark.parametrize("objective", ["gmean", "ranking"])
def test_nothing_is_added_to_pins_that_need_nothing(objective):
    frame, _ = planted(0, rows=1000)
    model = PatternClassifier(objective=objective, pin=["age > 70"]).fit(frame.iloc[:, :6], frame.age > 70)
    assert [str(condition) for condition in model.pattern_.conditions] == ["age > 70"]
