"""Standardised inputs, and scikit-learn's L1 logistic regression on them."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

MOST_SDS = 5.0
"""An hour that few stays have can have a tiny SD, and one new value would then outweigh all other inputs."""
_ROWS_AT_ONCE = 512
_FREE_INTERCEPT = 100.0
"""liblinear penalises the intercept like any coefficient, unless its column is large."""


def _blocks(x: np.ndarray) -> list[np.ndarray]:
    return [x[first : first + _ROWS_AT_ONCE] for first in range(0, len(x), _ROWS_AT_ONCE)]


@dataclass(frozen=True)
class Scaler:
    """The mean and SD of each column's known training values. A missing value becomes 0, which is that mean."""

    mean: np.ndarray
    factor: np.ndarray
    """One over the SD; 0 for a column that never varies."""

    @classmethod
    def fit(cls, x: np.ndarray) -> "Scaler":
        known = np.maximum(sum(np.sum(~np.isnan(block), axis=0) for block in _blocks(x)), 1)
        mean = sum(np.nansum(block, axis=0, dtype=np.float64) for block in _blocks(x)) / known
        sd = np.sqrt(sum(np.nansum((block - mean) ** 2, axis=0) for block in _blocks(x)) / known)
        varies = sd > 1e-7 * np.abs(mean) + 1e-30
        return cls(mean.astype(np.float32), np.divide(1, sd, out=np.zeros_like(sd), where=varies).astype(np.float32))

    def __call__(self, x: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = (x - self.mean) * self.factor
        scaled[np.isnan(scaled)] = 0
        return np.clip(scaled, -MOST_SDS, MOST_SDS, out=scaled)

    def sparse(self, x: np.ndarray) -> sparse.csr_matrix:
        """Most hours have no reading, so most of a standardised tensor is 0."""
        return sparse.vstack([sparse.csr_matrix(self(block)) for block in _blocks(x)], format="csr")


def lasso_strength(outcome: np.ndarray, z: float) -> float:
    """The C at which a complete column enters the model once its score test passes `z`, whatever the size."""
    return 1 / (z * float(np.std(outcome)) * np.sqrt(len(outcome)))


def fit_lasso(scaled: sparse.spmatrix, outcome: np.ndarray, z: float, seed: int) -> tuple[float, np.ndarray]:
    """Intercept and coefficients."""
    model = LogisticRegression(
        C=lasso_strength(outcome, z),
        l1_ratio=1.0,
        solver="liblinear",
        intercept_scaling=_FREE_INTERCEPT,
        tol=1e-5,
        random_state=seed,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model.fit(scaled, outcome)
    return float(model.intercept_[0]), model.coef_[0]


@dataclass(frozen=True)
class Logistic:
    scaler: Scaler
    intercept: np.ndarray
    coefficients: np.ndarray

    @classmethod
    def fit(cls, x: np.ndarray, outcome: np.ndarray, z: float, seed: int) -> "Logistic":
        scaler = Scaler.fit(x)
        intercept, coefficients = fit_lasso(scaler.sparse(x), outcome, z, seed)
        return cls(scaler, np.array([intercept]), coefficients)

    def contributions(self, x: np.ndarray) -> np.ndarray:
        return self.scaler(x) * self.coefficients

    def log_odds(self, x: np.ndarray) -> np.ndarray:
        return self.intercept + self.scaler(x) @ self.coefficients

    def used(self) -> np.ndarray:
        return self.coefficients != 0
