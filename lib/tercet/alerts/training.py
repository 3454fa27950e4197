"""Subsampling, the randomised search and early stopping, on a sample in one process or on a cluster."""

import itertools
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import xgboost

from tercet.models.folds import splits
from tercet.study.alerts import TrainingSettings

_ROW_SAMPLE = 0.8


def negative_cut(label: np.ndarray, draw: np.ndarray, positives_per_negative: float) -> tuple[float, float]:
    """The highest `draw` at which a negative incident is kept, and the share of the negatives that this keeps."""
    draws = draw[label == 0]
    kept = min(len(draws), max(1, round((label == 1).sum() / positives_per_negative)))
    return float(np.partition(draws, kept - 1)[kept - 1]), kept / len(draws)


@dataclass(frozen=True)
class Trial:
    """One draw from the search space."""

    depth: int
    learning_rate: float
    column_sample: float
    class_weight: float
    rounds: int

    def parameters(self, settings: TrainingSettings, seed: int) -> dict[str, Any]:
        """Under the names that both `xgboost.train` and `xgboost.spark` know."""
        return {
            "tree_method": "hist",
            "eval_metric": "auc",
            "base_score": 0.5,
            "max_depth": self.depth,
            "learning_rate": self.learning_rate,
            "colsample_bytree": self.column_sample,
            "scale_pos_weight": self.class_weight,
            "subsample": _ROW_SAMPLE,
            "min_child_weight": settings.min_child_weight,
            "reg_lambda": settings.l2,
            "max_bin": settings.max_bin,
            "random_state": seed,
        }


def draw_trials(settings: TrainingSettings, seed: int) -> list[Trial]:
    space = settings.search
    axes = (space.depth, space.learning_rate, space.column_sample, space.class_weight, space.rounds)
    grid: list[Any] = list(dict.fromkeys(itertools.product(*axes)))
    return [Trial(*grid[n]) for n in np.random.default_rng(seed).permutation(len(grid))[: settings.trials]]


class EarlyStopping:
    """Follows the folds' mean validation AUC. One fold's alone is noisy enough to stop far too early.

    It keeps at least `patience` rounds: a handful of trees give so few distinct scores that no threshold matches.
    """

    def __init__(self, patience: int) -> None:
        self._patience, self._seen = patience, 0
        self.rounds, self.auc = 0, 0.0

    def stops_after(self, fold_aucs: Sequence[float]) -> bool:
        self._seen += 1
        known = [auc for auc in fold_aucs if not np.isnan(auc)]  # A small fold may hold one class.
        if not known or self._seen <= self._patience or np.mean(known) > self.auc:
            self.rounds, self.auc = self._seen, float(np.mean(known or [0.5]))
        return self._seen - self.rounds >= self._patience


class Sample(Protocol):
    """The subsampled training incidents, each in its patient's fold."""

    def fit(self, parameters: dict[str, Any], rounds: int, columns: Sequence[int] | None = None) -> xgboost.Booster:
        """On all of the sample, and on some of its inputs or all."""

    def cross_fit(self, parameters: dict[str, Any], rounds: int, stopping: EarlyStopping) -> list[xgboost.Booster]:
        """For each fold, a model that has not seen it. `stopping` hears of each round, until it says stop."""


@dataclass(frozen=True)
class LocalSample:
    inputs: np.ndarray
    label: np.ndarray
    fold: np.ndarray
    max_bin: int

    def fit(self, parameters: dict[str, Any], rounds: int, columns: Sequence[int] | None = None) -> xgboost.Booster:
        inputs = self.inputs if columns is None else self.inputs[:, columns]
        matrix = xgboost.QuantileDMatrix(inputs, self.label, max_bin=self.max_bin)
        return xgboost.train(parameters | {"objective": "binary:logistic"}, matrix, rounds)

    @cached_property
    def _folds(self) -> list[tuple[xgboost.DMatrix, xgboost.DMatrix]]:
        pairs: list[tuple[xgboost.DMatrix, xgboost.DMatrix]] = []
        for seen, held in splits(self.fold):
            fit = xgboost.QuantileDMatrix(self.inputs[seen], self.label[seen], max_bin=self.max_bin)
            pairs.append((fit, xgboost.DMatrix(self.inputs[held], self.label[held])))
        return pairs

    def cross_fit(self, parameters: dict[str, Any], rounds: int, stopping: EarlyStopping) -> list[xgboost.Booster]:
        boosters = [xgboost.Booster(parameters | {"objective": "binary:logistic"}, pair) for pair in self._folds]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*only positive or negative samples")
            for number in range(rounds):
                aucs = []
                for booster, (fit, held) in zip(boosters, self._folds, strict=True):
                    booster.update(fit, number)
                    aucs.append(float(booster.eval(held).rpartition(":")[2]))
                if stopping.stops_after(aucs):
                    break
        return boosters


@dataclass(frozen=True)
class Fitted:
    trial: Trial
    """The best, with the rounds that early stopping kept."""
    final: xgboost.Booster
    held_out: list[xgboost.Booster]
    """By the fold that each has not seen. Empty where the data is too small to have folds."""
    search: list[tuple[Trial, float]]
    """Each trial with its cross-validated AUC."""


def train(sample: Sample, folds: int, settings: TrainingSettings, seed: int) -> Fitted:
    trials = draw_trials(settings, seed)
    best, held_out = trials[0], []
    search: list[tuple[Trial, float]] = []
    for trial in trials if folds > 1 else []:
        stopping = EarlyStopping(settings.patience)
        boosters = sample.cross_fit(trial.parameters(settings, seed), trial.rounds, stopping)
        stopped = replace(trial, rounds=stopping.rounds)
        if all(stopping.auc > auc for _, auc in search):
            best, held_out = stopped, [booster[: stopped.rounds] for booster in boosters]
        search.append((stopped, stopping.auc))
    return Fitted(best, sample.fit(best.parameters(settings, seed), best.rounds), held_out, search)
