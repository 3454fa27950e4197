from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from tercet.errors import InputError
from tercet.patterns.candidates import candidates_of
from tercet.patterns.classifier import PatternClassifier
from tercet.patterns.objectives import GMean, Ranking
from tercet.patterns.pattern import Condition
from tercet.patterns.variables import as_variables

PLANTED = [
    "age > 70",
    "lvef <= 45",
    "contrast > 200",
    "hdl <= 0.9",
    "iabp = 1",
    "diabetes = yes",
    "unit = ccu",
    "gfr <= 60",
]


def planted(seed, rows=4000):
    """Cases meet 3 of 8 conditions. Then 3% of labels are flipped, and 20% of all values are hidden."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": random.normal(62, 11, rows).round(),
            "lvef": random.normal(54, 11, rows).round(),
            "contrast": random.gamma(4, 38, rows).round(),
            "hdl": random.normal(1.1, 0.25, rows).round(2),
            "iabp": (random.random(rows) < 0.2).astype(float),
            "diabetes": random.choice(["yes", "no"], rows, p=[0.25, 0.75]),
            "unit": random.choice(["ccu", "ward", "icu", "day"], rows),
            "gfr": random.normal(80, 26, rows),
            **{f"noise{n}": random.normal(size=rows) for n in range(20)},
            **{f"noise{n}": random.choice(["a", "b", "c"], rows) for n in range(20, 30)},
        }
    )
    count = sum(Condition.parse(text).met(as_variables(frame)).astype(int) for text in PLANTED)
    return frame.mask(random.random(frame.shape) < 0.2), ((count >= 3) ^ (random.random(rows) < 0.03)).astype(int)


def small(seed):
    random = np.random.default_rng(seed)
    rows = int(random.integers(60, 400))
    shared = random.normal(size=(rows, 1))
    values = random.normal(size=(rows, 7)) + shared * random.normal(size=7)
    risk = values @ random.normal(size=7) + values[:, 0] * values[:, 1] + 2 * random.logistic(size=rows)
    frame = pd.DataFrame(np.hstack([values[:, :4] > 0.4, values[:, 4:].round().clip(-1, 1)]), columns=list("abcdefg"))
    return frame.mask(random.random(frame.shape) < 0.1), (risk > np.quantile(risk, 0.75)).astype(int)


def g_mean(counts, outcome):
    cases, controls = counts[outcome == 1], counts[outcome == 0]
    return max(np.sqrt((cases >= k).mean() * (controls < k).mean()) for k in range(1, counts.max() + 2))


def best_by_enumeration(frame, outcome, most):
    met = [
        side(frame[name].to_numpy(), value)
        for name in frame
        for value in np.unique(frame[name].dropna())[:-1]
        for side in (np.greater, np.less_equal)
    ]
    best = 0.0
    for size in range(1, most + 1):
        counts = np.array(met, np.int8)[np.array(list(combinations(range(len(met)), size)))].sum(axis=1, dtype=np.int8)
        for k in range(1, size + 1):
            both = (counts[:, outcome == 1] >= k).mean(axis=1) * (counts[:, outcome == 0] < k).mean(axis=1)
            best = max(best, np.sqrt(both.max()))
    return best


@pytest.mark.parametrize(
    ("seed", "objective", "rows"),
    [(0, "ranking", 2000), (1, "ranking", 2000), (0, "gmean", 10_000), (1, "gmean", 10_000)],
)
def test_a_planted_pattern_is_recovered_among_noise_and_gaps(seed, objective, rows):
    frame, outcome = planted(seed, rows)
    pattern = PatternClassifier(objective=objective).fit(frame, outcome).pattern_
    truth = [Condition.parse(text) for text in PLANTED]
    assert [(c.variable, c.operator) for c in pattern.conditions] == [(c.variable, c.operator) for c in truth]
    variables = as_variables(frame)
    assert all(
        (c.met(variables) == t.met(variables)).mean() > 0.97 for c, t in zip(pattern.conditions, truth, strict=True)
    )
    assert pattern.needed in (2, 3)  # Gaps hide conditions that were met, which can make 2 the better ratio.


@pytest.mark.parametrize("seed", range(12))
def test_the_search_is_within_a_hundredth_of_the_best_g_mean(seed):
    frame, outcome = small(seed)
    found = PatternClassifier(max_conditions=5).fit(frame, outcome).training_.confusion.g_mean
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
