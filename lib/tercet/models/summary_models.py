"""Fitting the default and additive models, with the cross-validation that chooses and calibrates them."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from tercet.models.blend import Additive, Blend, rank_codes
from tercet.models.boosting import Boosting, RowsInMemory, TreeRows
from tercet.models.calibration import ByHour, Mix, choose_mix
from tercet.models.curves import Curves, normal_scores
from tercet.models.emphasis import BY_KIND, prior_emphasis, relevance
from tercet.models.estimators import Estimator
from tercet.models.folds import assign_folds, splits
from tercet.models.reasons import mean_if_measured
from tercet.models.smooth import fit_hinges, fit_smooth
from tercet.models.trees import Trees
from tercet.predictors.inputs import CLOCK, Column
from tercet.progress import counted

BYTES_PER_CELL, BYTES_PER_ROW = 32, 10_000
"""What fitting needs for each input of each row, and for each row besides."""
FOLDS = 5
_ENOUGH_HELD_OUT, _WEIGHED_ROWS, _TYPICAL_ROWS = 10_000, 5000, 1000
_ROWS_AT_ONCE = 2048
_OFTEN_MISSING = 0.01
"""The share of rows from which the trees can learn what a missing value means."""
_ROWS_WORTH = 2.0
"""A patient's rows resemble one another, so however many they are, they tell about as much as this many patients'."""
_FEWEST_FOLD_INPUTS, _ROWS_FOR_A_FOLD_INPUT = 160, 50
"""XGBoost's time grows with all its columns, and not just those that a tree draws. The folds' trees only choose and
calibrate, and do that as well on the inputs that moved a first fit most."""
_TREES = Boosting(depth=4, total_rate=13, most_rounds=400)
_STUMPS = Boosting(depth=1, total_rate=40, most_rounds=300)
_TREE_SHARES, _STUMP_SHARES = (0.35, 0.0, 0.7, 1.0), (0.4, 0.0, 0.7, 1.0)


class Fitted(NamedTuple):
    estimator: Estimator
    chosen: Mix
    tried: list[Mix]
    folds: int
    if_measured: np.ndarray


class _Fit(NamedTuple):
    """One fold's fit, or the last, on all rows. Each learns what matters from its own rows alone."""

    held: np.ndarray
    emphasis: np.ndarray
    tree_inputs: np.ndarray
    tree_chances: np.ndarray


@dataclass
class SummaryFitter:
    """The work that both models share. Rows come in an order that depends only on their ids.

    Every single fit runs on one thread, so the result does not depend on the number of cores.
    """

    x: np.ndarray
    outcome: np.ndarray
    patients: np.ndarray
    columns: Sequence[Column]
    folds: int = FOLDS
    seed: int = 0
    threads: int = 1
    all_rows: int | None = None
    """Where `x` holds only the patients that fit in memory, how many rows there are in all."""

    def __post_init__(self) -> None:
        self.held: list[np.ndarray] = []
        for _, held in splits(assign_folds(self.patients, self.outcome, self.folds, self.seed)):
            if sum(map(len, self.held)) < _ENOUGH_HELD_OUT:
                self.held.append(held)
        self._subsets = np.ones((len(self.held) + 1, len(self.x)), bool)
        for subset, held in zip(self._subsets, self.held, strict=False):
            subset[held] = False
        self._row_weight = min(1.0, _ROWS_WORTH * len(np.unique(self.patients)) / len(self.x))
        self._worth = (self.all_rows or len(self.x)) * self._row_weight
        self._typical_rows = self.x[self._some(np.arange(len(self.x)), _TYPICAL_ROWS)]
        self.ranks = normal_scores(self.x)
        self._scores = self.ranks(self.x, np.float32)
        self.often_missing = np.isnan(self.x).mean(axis=0) >= _OFTEN_MISSING
        self._codes = rank_codes(self._scores, self.often_missing)
        with threadpool_limits(1):
            prior = prior_emphasis(self._scores, self.columns)
            first_pass = self._hinges(np.tile(prior, (len(self._subsets), 1)))
            self._fits = [self._plan(subset, own, prior) for subset, own in zip(self._subsets, first_pass, strict=True)]

    def _plan(self, subset: np.ndarray, first_pass: Additive, prior: np.ndarray) -> _Fit:
        contributions = first_pass.curves(self.x[self._some(np.flatnonzero(subset), _WEIGHED_ROWS)], np.float32)
        tilt = relevance(contributions, self.columns, prior)
        reads_all = subset.all() or self.all_rows
        most = None if reads_all else max(_FEWEST_FOLD_INPUTS, int(self._worth / _ROWS_FOR_A_FOLD_INPUT))
        # The hours say little by themselves, but change what the other inputs mean.
        moved = np.where([column.concept == CLOCK for column in self.columns], np.inf, contributions.std(axis=0))
        inputs = np.sort(np.argsort(-moved, kind="stable")[:most])
        chances = np.sqrt([BY_KIND[column.kind] for column in self.columns]) * tilt
        return _Fit(np.flatnonzero(~subset), prior * tilt, inputs, chances[inputs])

    def _some(self, rows: np.ndarray, most: int) -> np.ndarray:
        return np.sort(np.random.default_rng(self.seed).permutation(rows)[:most])

    def _hinges(self, emphasis: np.ndarray) -> list[Additive]:
        fits = fit_hinges(self._scores, self.ranks, self.outcome, self._subsets * self._row_weight, emphasis)
        return [Additive(np.array([intercept]), curves) for intercept, curves in fits]

    def _kernels(self) -> list[Any]:
        """One after another, as each needs a design of its own."""
        return [
            fit_smooth(self._scores[rows], self.outcome[rows], fit.emphasis, self.seed, self._row_weight)
            for rows, fit in zip(self._subsets, self._fits, strict=True)
        ]

    def _beside_trees(
        self, fit_other: Callable[[], list[Any]], boosting: Boosting, rows: TreeRows | None
    ) -> tuple[list[Any], list[Trees]]:
        rows = rows or RowsInMemory(self._codes, self.outcome, self.held)

        def boost(fold: int, fit: _Fit) -> Trees:
            settings, rounds = boosting.settings(self._worth, self._row_weight, len(fit.tree_inputs), self.seed)
            return rows.fit(fold if len(fit.held) else None, fit.tree_inputs, fit.tree_chances, settings, rounds)

        boosts = [partial(boost, fold, fit) for fold, fit in enumerate(self._fits)]
        longest_first: list[Callable[[], Any]] = [fit_other, *reversed(boosts)]
        pool = ThreadPoolExecutor(self.threads if isinstance(rows, RowsInMemory) else 1)
        try:
            others, *trees = (future.result() for future in counted([pool.submit(job) for job in longest_first]))
        finally:
            pool.shutdown(cancel_futures=True)
        return others, trees[::-1]

    def _held_out(self, log_odds: Callable[[int, np.ndarray], np.ndarray]) -> np.ndarray:
        """`log_odds` is given a fold and some of its rows."""
        parts = [
            log_odds(fold, held[first : first + _ROWS_AT_ONCE])
            for fold, held in enumerate(self.held)
            for first in range(0, len(held), _ROWS_AT_ONCE)
        ]
        return np.concatenate([np.empty(0), *parts])

    @property
    def _all_held(self) -> np.ndarray:
        return np.concatenate([np.empty(0, int), *self.held])

    def _by_hour(self, log_odds: np.ndarray) -> ByHour:
        concepts, held = [column.concept for column in self.columns], self._all_held
        if CLOCK not in concepts:
            return ByHour.unchanged()
        clock = concepts.index(CLOCK)
        return ByHour.fit(clock, self.x[held, clock], self.outcome[held], log_odds, self.patients[held])

    def _fitted(self, estimator: Estimator, chosen: Mix, tried: list[Mix], contributions: np.ndarray) -> Fitted:
        if_measured = mean_if_measured(self.columns, self._typical_rows, contributions)
        return Fitted(estimator, chosen, tried, len(self.held), if_measured)

    def fit_default(self, tree_rows: TreeRows | None = None) -> Fitted:
        """`tree_rows` stands in for `x` where that is only a sample."""
        with threadpool_limits(1):
            smooth, trees = self._beside_trees(self._kernels, _TREES, tree_rows)
            inputs = [fit.tree_inputs for fit in self._fits]
            held_out = (
                self._held_out(lambda fold, rows: smooth[fold].log_odds(self._scores[rows])),
                self._held_out(lambda fold, rows: trees[fold].log_odds(self._codes[np.ix_(rows, inputs[fold])])),
            )
            chosen, tried = choose_mix(self.outcome[self._all_held], *held_out, _TREE_SHARES)
            blend = Blend(
                ranks=self.ranks,
                often_missing=self.often_missing,
                smooth=smooth[-1],
                trees=trees[-1],
                weights=chosen.weights,
                by_hour=ByHour.unchanged(),
                typical=np.zeros(1),
            )
            contributions = blend.contributions(self._typical_rows)
            typical = contributions.mean(axis=0)
            blend = replace(blend, typical=typical, by_hour=self._by_hour(chosen.log_odds(*held_out)))
        return self._fitted(blend, chosen, tried, contributions - typical)

    def _as_curves(self, stumps: Trees, inputs: np.ndarray) -> Additive:
        """Trees of one split are a step function for each input; read at the knots, it becomes a curve."""
        scores = np.vstack([self.ranks.values.T, self.ranks.missing])
        codes, steps = rank_codes(scores[:, inputs], self.often_missing[inputs]), np.zeros(scores.shape)
        steps[:, inputs] = stumps.contributions(codes)
        values = np.where(np.isnan(self.ranks.knots), np.nan, steps[:-1].T)
        return Additive(stumps.log_odds(codes[:1]) - steps[0].sum(), Curves(self.ranks.knots, values, steps[-1]))

    def fit_additive(self, tree_rows: TreeRows | None = None) -> Fitted:
        emphasis = np.array([fit.emphasis for fit in self._fits])
        with threadpool_limits(1):
            hinges, stumps = self._beside_trees(partial(self._hinges, emphasis), _STUMPS, tree_rows)
            steps = [self._as_curves(trees, fit.tree_inputs) for trees, fit in zip(stumps, self._fits, strict=True)]
            held_out = (
                self._held_out(lambda fold, rows: hinges[fold].log_odds(self.x[rows])),
                self._held_out(lambda fold, rows: steps[fold].log_odds(self.x[rows])),
            )
            chosen, tried = choose_mix(self.outcome[self._all_held], *held_out, _STUMP_SHARES)
        constant, of_hinges, of_steps = chosen.weights
        first, second = hinges[-1], steps[-1]
        values = of_hinges * first.curves.values + of_steps * second.curves.values
        missing = of_hinges * first.curves.missing + of_steps * second.curves.missing
        mean = Curves(self.ranks.knots, values, missing)(self.x, np.float32).mean(axis=0, dtype=np.float64)
        intercept = constant + of_hinges * first.intercept + of_steps * second.intercept + mean.sum()
        additive = Additive(intercept, Curves(self.ranks.knots, values - mean[:, None], missing - mean))
        return self._fitted(additive, chosen, tried, additive.contributions(self._typical_rows))
