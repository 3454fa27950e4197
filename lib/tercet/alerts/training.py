"""Subsampling, the randomised search and early stopping, on a sample in one process or on a cluster."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np
import pyarrow as pa
import xgboost

from tercet.evaluation.metrics import auroc
from tercet.models.binned_rows import BinnedRows
from tercet.models.distributed import SpreadRows
from tercet.models.trees import Trees
from tercet.progress import counted
from tercet.study.alerts import TrainingSettings

_ROW_SAMPLE = 0.8
_ROUNDS_BETWEEN_LOOKS = 10
_CERTAIN = 1e20
"""A column with this weight is always drawn before one with none, which XGBoost takes for a very small weight."""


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
        return {
            "objective": "binary:logistic",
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


def _looks(rounds: int, patience: int) -> list[int]:
    """The rounds after which the folds are scored.

    At least `patience` rounds are kept: a handful of trees give so few distinct scores that no threshold matches.
    """
    return [*range(patience, rounds, min(patience, _ROUNDS_BETWEEN_LOOKS)), rounds]


def stop_early(looks: Iterable[tuple[int, Sequence[float]]], patience: int) -> tuple[int, float]:
    """The best round and its AUC, from rounds with each fold's AUC. One fold's alone would stop far too early."""
    best, best_auc = 0, 0.0
    for rounds, fold_aucs in looks:
        known = [auc for auc in fold_aucs if not np.isnan(auc)]  # A small fold may hold one class.
        if not known or np.mean(known) > best_auc:
            best, best_auc = rounds, float(np.mean(known or [0.5]))
        if rounds - best >= patience:
            break
    return best, best_auc


class CrossFit(NamedTuple):
    rounds: int
    auc: float
    held_out: list[Trees]
    """By the fold that each has not seen."""


class Sample(Protocol):
    """The subsampled training incidents, each in its patient's fold."""

    def fit(self, parameters: dict[str, Any], rounds: int, columns: Sequence[int] | None = None) -> Trees:
        """On all of the sample. The inputs that are not among `columns` are not used, and keep their places."""

    def cross_fit(self, parameters: dict[str, Any], rounds: int, patience: int) -> CrossFit:
        """For each fold, a model that has not seen it, stopped early."""


def _held_auc(label: np.ndarray, score: np.ndarray) -> float:
    """NaN with one class. Workers each rank their own rows, and weigh that by their pairs of true and false."""
    pairs = float(np.count_nonzero(label)) * np.count_nonzero(label == 0)
    own = np.array([pairs * (auroc(label, score) or 0), pairs])
    won, pairs = xgboost.collective.allreduce(own, xgboost.collective.Op.SUM)
    return float(won / pairs) if pairs else np.nan


@dataclass(frozen=True)
class BinnedSample:
    """The sample in one process, or one worker's share of it."""

    rows: BinnedRows
    folds: int

    def fit(self, parameters: dict[str, Any], rounds: int, columns: Sequence[int] | None = None) -> Trees:
        if columns is None:
            return self.rows.fit(parameters, rounds)
        width = self.rows.matrix.num_col()
        share = (parameters["colsample_bytree"] * len(columns) + 0.5) / width  # XGBoost rounds their number down.
        chances = np.isin(np.arange(width), columns) * _CERTAIN
        return self.rows.fit(parameters | {"colsample_bytree": min(share, 1.0)}, rounds, chances=chances)

    def cross_fit(self, parameters: dict[str, Any], rounds: int, patience: int) -> CrossFit:
        matrix = self.rows.matrix
        boosters = [xgboost.Booster(parameters, [matrix]) for _ in range(self.folds)]

        def grown(fold: int, until: int) -> float:
            booster, held = boosters[fold], self.rows.fold == fold
            self.rows.show(without=fold)
            for number in range(booster.num_boosted_rounds(), until):
                booster.update(matrix, number)
            return _held_auc(self.rows.label[held], booster.predict(matrix, output_margin=True)[held])

        looks = (
            (look, [grown(fold, look) for fold in range(self.folds)]) for look in counted(_looks(rounds, patience))
        )
        kept, auc = stop_early(looks, patience)
        return CrossFit(kept, auc, [Trees.of(booster[:kept]) for booster in boosters])


def _fit_share(folds: int, arguments: tuple[Any, ...], rows: BinnedRows) -> Trees:
    return BinnedSample(rows, folds).fit(*arguments)


def _cross_fit_share(folds: int, arguments: tuple[Any, ...], rows: BinnedRows) -> pa.Table:
    found = BinnedSample(rows, folds).cross_fit(*arguments)
    return pa.Table.from_pylist([found._asdict() | {"held_out": [trees.model for trees in found.held_out]}])


@dataclass(frozen=True)
class SpreadSample:
    """Has every worker do what `BinnedSample` does."""

    rows: SpreadRows
    folds: int

    def fit(self, parameters: dict[str, Any], rounds: int, columns: Sequence[int] | None = None) -> Trees:
        return self.rows.fit(partial(_fit_share, self.folds, (parameters, rounds, columns)))

    def cross_fit(self, parameters: dict[str, Any], rounds: int, patience: int) -> CrossFit:
        (found,) = self.rows.run(partial(_cross_fit_share, self.folds, (parameters, rounds, patience))).to_pylist()
        return CrossFit(found["rounds"], found["auc"], list(map(Trees, found["held_out"])))


@dataclass(frozen=True)
class BestFit:
    trial: Trial
    """The best, with the rounds that early stopping kept."""
    final: Trees
    held_out: list[Trees]
    """By the fold that each has not seen. Empty where the data is too small to have folds."""
    search: list[tuple[Trial, float]]
    """Each trial with its cross-validated AUC."""


def train(sample: Sample, folds: int, settings: TrainingSettings, seed: int) -> BestFit:
    trials = draw_trials(settings, seed)
    best, held_out = trials[0], []
    search: list[tuple[Trial, float]] = []
    for trial in trials if folds > 1 else []:
        found = sample.cross_fit(trial.parameters(settings, seed), trial.rounds, settings.patience)
        stopped = replace(trial, rounds=found.rounds)
        if all(found.auc > auc for _, auc in search):
            best, held_out = stopped, found.held_out
        search.append((stopped, found.auc))
    return BestFit(best, sample.fit(best.parameters(settings, seed), best.rounds), held_out, search)
