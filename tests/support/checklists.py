"""Synthetic problems whose best pattern is known."""

from itertools import combinations

import numpy as np
import pandas as pd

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


def is_recovered(pattern, frame):
    """The planted conditions and no other, each agreeing with its original on 97% of the rows."""
    truth, variables = [Condition.parse(text) for text in PLANTED], as_variables(frame)
    return len(pattern.conditions) == len(truth) and all(
        (found.variable, found.operator) == (true.variable, true.operator)
        and (found.met(variables) == true.met(variables)).mean() > 0.97
        for found, true in zip(pattern.conditions, truth, strict=True)
    )
