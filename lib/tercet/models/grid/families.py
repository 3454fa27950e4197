"""The settings that each family tries, and the search among them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import xgboost as xgb
from threadpoolctl import threadpool_limits

from tercet.evaluation.metrics import auroc
from tercet.models.columns import copies_of
from tercet.models.folds import splits
from tercet.models.grid.lasso import fit_lassos
from tercet.models.grid.network import Networks
from tercet.models.linear import Scaler, lasso_strength
from tercet.models.trees import COMMON, Trees

PRESETS: dict[str, dict[str, Any]] = {
    "quick": {
        "lasso_z": (1.9, 1.35, 0.95),
        "boosting": {"depths": (2,), "rounds": (15, 30, 60), "rate": 0.2, "bins": 16},
        "network": {"units": (8,), "epochs": (4, 8, 16)},
        "neighbours": (5, 15, 45),
    },
    "full": {
        "lasso_z": (3, 2.25, 1.75, 1.25, 0.9, 0.6),
        "boosting": {"depths": (2, 4), "rounds": (50, 100, 200, 400), "rate": 0.06, "bins": 32},
        "network": {"units": (8, 32), "epochs": (4, 8, 16, 32, 64)},
        "neighbours": (3, 5, 15, 45, 90, 180),
    },
}
"""Within a family, the simplest setting comes first and wins a tie."""
_ROWS_AT_ONCE = 1024


@dataclass(frozen=True)
class Problem:
    """One cell's data. The test stays' outcomes are no part of it."""

    x: np.ndarray
    outcome: np.ndarray
    fold: np.ndarray
    test: np.ndarray
    seed: int
    emphasis: np.ndarray | None = None
    """Each column's weight in a squared distance."""

    @cached_property
    def held(self) -> list[np.ndarray]:
        return [held for _, held in splits(self.fold)]

    @cached_property
    def included(self) -> np.ndarray:
        """Fit by row: one fit without each fold, then one with all."""
        return np.array([self.fold != fold for fold in range(len(self.held) + 1)]) | (not self.held)

    @cached_property
    def copies(self) -> np.ndarray:
        return copies_of(self.x)

    def standardised(self, kept: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray]:
        x = self.x[:, kept]
        scaler = Scaler.fit(x)
        return np.ascontiguousarray(scaler(x)), scaler(self.test[:, kept])

    def held_out(self, scores: np.ndarray) -> list[np.ndarray]:
        """From each fit's scores for all rows."""
        return [own[held] for own, held in zip(scores, self.held, strict=False)]

    def widened(self, weights: np.ndarray) -> np.ndarray:
        """From the distinct columns to all."""
        wide = np.zeros(self.x.shape[1])
        wide[self.copies > 0] = weights
        return wide


class Tried(NamedTuple):
    setting: str
    held_out: Sequence[np.ndarray]
    """Scores for each fold, from the fit without it."""
    test: np.ndarray
    weights: np.ndarray
    """Each column's weight in the fit on all training stays."""


def _logistic(problem: Problem, preset: Mapping[str, Any]) -> Iterator[Tried]:
    x, test = problem.standardised(problem.copies > 0)
    strengths, fits = [lasso_strength(problem.outcome, z) for z in preset["lasso_z"]], len(problem.included)
    included = np.tile(problem.included, (len(strengths), 1))
    intercepts, coefficients = fit_lassos(x, problem.outcome, included, 1 / np.repeat(strengths, fits))
    for index, strength in enumerate(strengths):
        own = slice(index * fits, (index + 1) * fits)
        final = coefficients[own][-1]
        held_out = problem.held_out(coefficients[own] @ x.T)
        yield Tried(f"C = {strength:.2g}", held_out, intercepts[own][-1] + test @ final, problem.widened(np.abs(final)))


def _boosting(problem: Problem, preset: Mapping[str, Any]) -> Iterator[Tried]:
    """A shorter run is the start of a longer one, and the bins of all training rows serve every fold."""
    asked, kept = preset["boosting"], problem.copies > 0
    x, test = np.ascontiguousarray(problem.x[:, kept]), np.ascontiguousarray(problem.test[:, kept])
    rows = xgb.QuantileDMatrix(x, problem.outcome, max_bin=asked["bins"], nthread=1)
    for depth in asked["depths"]:
        settings = {**COMMON, "max_depth": depth, "eta": asked["rate"], "max_bin": asked["bins"], "nthread": 1}
        boosters = []
        for included in problem.included:
            rows.set_weight(included.astype(np.float32))
            base = {"base_score": problem.outcome[included].mean(), "min_child_weight": 2, "reg_lambda": 10}
            boosters.append(xgb.train(settings | base, rows, max(asked["rounds"])))
        for rounds in asked["rounds"]:
            cut = [booster[:rounds] for booster in boosters]
            held_out = [own.inplace_predict(x[held]) for own, held in zip(cut, problem.held, strict=False)]
            scores = cut[-1].inplace_predict(test) if len(test) else np.empty(0)
            yield Tried(
                f"{rounds} trees of depth {depth}", held_out, scores, problem.widened(Trees.of(cut[-1]).gains())
            )


def _network(problem: Problem, preset: Mapping[str, Any]) -> Iterator[Tried]:
    asked, kept = preset["network"], problem.copies > 0
    # One column scaled by the root of its number of copies learns just as those copies would.
    x, test = (part * np.sqrt(problem.copies[kept], dtype=np.float32) for part in problem.standardised(kept))
    for units in asked["units"]:
        networks = Networks(x, problem.outcome, problem.included, units, problem.seed)
        for epoch in range(1, max(asked["epochs"]) + 1):
            networks.run_epoch()
            if epoch in asked["epochs"]:
                held_out, weights = problem.held_out(networks.log_odds(x)), problem.widened(networks.learned())
                yield Tried(f"{units} units, {epoch} epochs", held_out, networks.log_odds(test)[-1], weights)


def _neighbours(problem: Problem, preset: Mapping[str, Any]) -> Iterator[Tried]:
    """One table of distances serves every fold and every k."""
    x, test = problem.standardised(slice(None))
    if problem.emphasis is not None:
        x, test = (part * np.sqrt(problem.emphasis, dtype=np.float32) for part in (x, test))
    counts = sorted({min(k, int(problem.included.sum(axis=1).min())) for k in preset["neighbours"]})
    length = np.einsum("ij,ij->i", x, x)

    def nearest_outcomes(rows: np.ndarray, folds: np.ndarray) -> np.ndarray:
        found = [np.empty((0, counts[-1]))]
        for block in (slice(first, first + _ROWS_AT_ONCE) for first in range(0, len(rows), _ROWS_AT_ONCE)):
            distance = np.where(folds[block, None] == problem.fold, np.inf, length - 2 * rows[block] @ x.T)
            found.append(problem.outcome[np.argsort(distance, axis=1, kind="stable")[:, : counts[-1]]])
        return np.concatenate(found)

    training, testing = nearest_outcomes(x, problem.fold), nearest_outcomes(test, np.full(len(test), -1))
    for k in counts:
        held_out = [training[held, :k].mean(axis=1) for held in problem.held]
        yield Tried(f"k = {k}", held_out, testing[:, :k].mean(axis=1), np.zeros(x.shape[1]))


FAMILIES: dict[str, Callable[[Problem, Mapping[str, Any]], Iterator[Tried]]] = {
    "logistic": _logistic,
    "boosting": _boosting,
    "network": _network,
    "knn": _neighbours,
    "knn_weighted": _neighbours,
}


def search(family: str, problem: Problem, preset: str) -> tuple[Tried, list[dict[str, Any]]]:
    """The setting with the best mean AUROC over held-out folds, and each setting's figure."""
    if not problem.copies.any():
        same = [np.zeros(len(held)) for held in problem.held]
        tried = [Tried("no input varies", same, np.zeros(len(problem.test)), np.zeros(problem.x.shape[1]))]
    else:
        with threadpool_limits(1):
            tried = list(FAMILIES[family](problem, PRESETS[preset]))
    rows: list[dict[str, Any]] = []
    for each in tried:
        figures = [
            auroc(problem.outcome[held], scores) for held, scores in zip(problem.held, each.held_out, strict=True)
        ]
        known = [figure for figure in figures if figure is not None]
        rows.append(
            {"setting": each.setting, "folds": len(known), "cv_auroc": float(np.mean(known)) if known else None}
        )
    best = int(np.argmax([row["cv_auroc"] or 0 for row in rows]))
    return tried[best], [{**row, "chosen": index == best} for index, row in enumerate(rows)]
