"""The trees of the default and additive models: their settings, and the rows that they grow on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import numpy as np

from tercet.models.binned_rows import BinnedRows
from tercet.models.distributed import SpreadRows
from tercet.models.trees import Trees

_TYPICAL_STUDY, _PACE_POWER, _PACE_RANGE = 4000, 0.35, (0.8, 3.5)
"""A larger study bears more boosting: its total learning rate grows with this power of its size, within this range."""
_FEWEST_ROUNDS, _ROWS_FOR_A_ROUND = 120, 8
_SHARE_OF_ROWS, _LEAST_LEAF_WEIGHT, _RIDGE = 0.6, 3, 10
_TREE_SHARE, _NODE_SHARE, _FEWEST_DRAWN = 0.15, 0.3, 40
"""A tree draws a share of the inputs, but no fewer than so many, and each split a share of those."""


@dataclass(frozen=True)
class Boosting:
    depth: int
    total_rate: float
    """The learning rate times the rounds, in a typical study."""
    most_rounds: int

    def settings(self, worth: float, row_weight: float, inputs: int, seed: int) -> tuple[dict[str, Any], int]:
        """XGBoost's, and the rounds. All rows weigh `row_weight`, and together as much as `worth` patients."""
        rounds = int(np.clip(worth / _ROWS_FOR_A_ROUND, _FEWEST_ROUNDS, self.most_rounds))
        pace = float(np.clip((worth / _TYPICAL_STUDY) ** _PACE_POWER, *_PACE_RANGE))
        return {
            "max_depth": self.depth,
            "learning_rate": self.total_rate * pace / rounds,
            "subsample": _SHARE_OF_ROWS,
            "colsample_bytree": min(1, max(_TREE_SHARE, _FEWEST_DRAWN / inputs)),
            "colsample_bynode": _NODE_SHARE if 2 * inputs > _FEWEST_DRAWN else 1,
            # To weigh every row less is to raise these two.
            "min_child_weight": _LEAST_LEAF_WEIGHT / row_weight,
            "reg_lambda": _RIDGE / row_weight,
            "random_state": seed,
        }, rounds


class TreeRows(Protocol):
    """Training rows as rank codes, with the fold in which each is held out."""

    def fit(
        self, without: int | None, columns: np.ndarray, chances: np.ndarray, settings: Mapping[str, Any], rounds: int
    ) -> Trees:
        """On all rows, or all but one fold's. `chances` weigh the columns when a tree draws its share of them."""


@dataclass(frozen=True)
class RowsInMemory:
    codes: np.ndarray
    outcome: np.ndarray
    held: Sequence[np.ndarray]

    def fit(
        self, without: int | None, columns: np.ndarray, chances: np.ndarray, settings: Mapping[str, Any], rounds: int
    ) -> Trees:
        rows = np.delete(np.arange(len(self.codes)), [] if without is None else self.held[without])
        return Trees.fit(self.codes[np.ix_(rows, columns)], self.outcome[rows], settings, rounds, chances=chances)


@dataclass(frozen=True)
class RowsInPages:
    """Every fit here reads all columns."""

    rows: SpreadRows

    def fit(
        self, without: int | None, columns: np.ndarray, chances: np.ndarray, settings: Mapping[str, Any], rounds: int
    ) -> Trees:
        fit = partial(BinnedRows.fit, settings=settings, rounds=rounds, without=without, chances=chances)
        return self.rows.fit(fit)
