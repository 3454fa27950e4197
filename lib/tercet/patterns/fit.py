"""What the training rows say about a list of conditions: the best ratio, the figures and the risk by count."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tercet.evaluation.metrics import Confusion, auroc, fit_line, logit, sigmoid
from tercet.patterns.links import Link, links_of
from tercet.patterns.pattern import Condition, Pattern


def fit_ratio(conditions: Sequence[Condition], variables: pd.DataFrame, outcome: np.ndarray) -> Pattern:
    """The pattern with the matching ratio of best G-mean; of equals, the lowest, which misses the fewest cases."""
    counts = Pattern.at_least(1, conditions).counts(variables)
    controls, cases = np.bincount(2 * counts + outcome, minlength=2 * len(conditions) + 2).reshape(-1, 2).T
    product = (cases.sum() - cases.cumsum()[:-1]) * controls.cumsum()[:-1]
    return Pattern.at_least(int(product.argmax()) + 1, conditions)


def fitted_risk(counts: np.ndarray, outcome: np.ndarray, size: int) -> np.ndarray:
    """The risk for each count from 0 to `size`, by logistic regression, since few patients have the highest counts."""
    base, centre = float(logit(outcome.mean())), counts.mean()
    line = fit_line(outcome, base + counts - centre, prior=0.1)  # A weak prior keeps risks off 0 and 1.
    assert line is not None
    return sigmoid(line[0] + line[1] * (base + np.arange(size + 1) - centre))


@dataclass(frozen=True)
class Tally:
    """Some rows, and the cases among them."""

    rows: int
    cases: int

    @property
    def risk(self) -> float | None:
        return self.cases / self.rows if self.rows else None


@dataclass(frozen=True)
class Assessment:
    """A pattern on a set of rows. It holds counts only."""

    auc: float | None
    confusion: Confusion
    by_count: list[Tally]
    """The rows that meet exactly 0, 1, 2, ... conditions."""
    by_condition: list[Tally]
    """The rows that meet each condition."""
    links: list[Link]

    @property
    def figures(self) -> dict[str, float | None]:
        """`auc`, `sensitivity`, `specificity`, `ppv`, `npv`, `accuracy`, `f1` and `g_mean`."""
        return {"auc": self.auc, **self.confusion.figures()}


def assess(pattern: Pattern, variables: pd.DataFrame, outcome: np.ndarray) -> Assessment:
    met, case = pattern.met(variables), outcome.astype(bool)
    counts = met.sum(axis=0)
    rows, cases = (np.bincount(part, minlength=len(met) + 1).tolist() for part in (counts, counts[case]))
    return Assessment(
        auc=auroc(outcome, counts),
        confusion=Confusion.of(outcome, counts >= pattern.needed),
        by_count=list(map(Tally, rows, cases)),
        by_condition=[Tally(int(np.count_nonzero(hits)), int(np.count_nonzero(hits & case))) for hits in met],
        links=links_of(met, outcome),
    )
