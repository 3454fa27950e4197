"""What a search maximises. Each objective values a set of conditions with every possible addition at once."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from tercet.evaluation.metrics import Confusion
from tercet.patterns.candidates import Candidates


class Objective(Protocol):
    def of_pins(self) -> float:
        """The value of the pinned conditions alone."""

    def with_each(self, chosen: Sequence[int]) -> np.ndarray:
        """For each candidate, the value of the pattern made of it and the chosen ones."""


class GMean:
    """The geometric mean of sensitivity and specificity, at the best matching ratio."""

    def __init__(self, candidates: Candidates, outcome: np.ndarray, pinned: np.ndarray) -> None:
        """`pinned` is how many pinned conditions each row meets."""
        self._candidates, self._outcome, self._pinned = candidates, outcome.astype(np.intp), pinned

    def of_pins(self) -> float:
        calls = (Confusion.of(self._outcome, self._pinned > count) for count in range(self._pinned.max()))
        return max(confusion.g_mean or 0 for confusion in calls)

    def with_each(self, chosen: Sequence[int]) -> np.ndarray:
        counts = sum(map(self._candidates.met, chosen), self._pinned)
        group, groups = 2 * counts + self._outcome, 2 * int(counts.max()) + 2
        rows = np.bincount(group, minlength=groups).reshape(-1, 2, 1)
        # A row reaches a count of c + 1 if it is above c already, or is at c and meets the new condition.
        above = rows.sum(axis=0) - rows.cumsum(axis=0)
        called = (above + self._candidates.tally(group, groups).reshape(len(rows), 2, -1)) / rows.sum(axis=0)
        return np.asarray(np.sqrt((called[:, 1] * (1 - called[:, 0])).max(axis=0)))


class Ranking:
    """The correlation between the count of conditions met and a guide's log odds of the outcome."""

    def __init__(self, candidates: Candidates, log_odds: np.ndarray, pinned: np.ndarray) -> None:
        self._candidates, self._pinned = candidates, pinned
        self._everyone = np.zeros(len(pinned), np.intp)
        self._share = candidates.tally(self._everyone, 1)[0] / len(pinned)
        self._guide = (log_odds - log_odds.mean()) / (log_odds.std() or 1)
        self._with_guide, self._with_pinned = self._covariance(self._guide), self._covariance(pinned)
        self._pinned_gain, self._pinned_spread = float(np.mean(pinned * self._guide)), float(pinned.var())
        self._with_candidate: dict[int, np.ndarray] = {}

    def of_pins(self) -> float:
        return float(self._pinned_gain / np.sqrt(max(self._pinned_spread, 1e-12)))

    def _covariance(self, values: np.ndarray) -> np.ndarray:
        return np.asarray(self._candidates.tally(self._everyone, 1, values - values.mean())[0] / len(values))

    def with_each(self, chosen: Sequence[int]) -> np.ndarray:
        places = list(chosen)
        for place in set(places) - self._with_candidate.keys():
            self._with_candidate[place] = self._covariance(self._candidates.met(place))
        with_count = sum((self._with_candidate[place] for place in places), self._with_pinned)
        spread = self._pinned_spread + self._with_pinned[places].sum() + with_count[places].sum()
        spread = spread + 2 * with_count + self._share * (1 - self._share)
        gain = self._pinned_gain + self._with_guide[places].sum() + self._with_guide
        return np.asarray(gain / np.sqrt(np.maximum(spread, 1e-12)))
