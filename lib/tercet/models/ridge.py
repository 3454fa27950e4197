"""Logistic regression with a normal prior, fitted to several subsets of the rows at once."""

import numpy as np
from scipy.optimize import minimize

from tercet.evaluation.metrics import logit, sigmoid


def fit_ridge(
    design: np.ndarray, outcome: np.ndarray, subsets: np.ndarray, spread: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """An intercept, and a row of coefficients, for each row of `subsets`, which weighs the rows to fit.

    `design` is float32 and centred, and `spread` is the prior SD of each column's coefficient. Reading the design
    is the whole cost, so all folds of a cross-validation take little longer than one.
    """
    fits, width = len(subsets), design.shape[1]
    spread = np.broadcast_to(spread, (fits, width))
    base = logit((subsets * outcome).sum(axis=1, keepdims=True) / subsets.sum(axis=1, keepdims=True))

    def unpack(flat: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        weights = flat.reshape(fits, width + 1)
        return base + weights[:, :1] / 2, weights[:, 1:] * spread, weights[:, 1:]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        intercept, coefficients, standard = unpack(flat)
        log_odds = intercept + coefficients.astype(np.float32) @ design.T
        residual = (sigmoid(log_odds) - outcome) * subsets
        slope = (residual.astype(np.float32) @ design) * spread + standard
        misfit = np.sum((np.logaddexp(0, log_odds) - outcome * log_odds) * subsets)
        return misfit + np.sum(standard**2) / 2, np.hstack([residual.sum(axis=1, keepdims=True) / 2, slope]).ravel()

    options = {"maxiter": 100, "ftol": 3e-6}
    best = minimize(loss, np.zeros(fits * (width + 1)), jac=True, method="L-BFGS-B", options=options)
    intercept, coefficients, _ = unpack(best.x)
    return intercept[:, 0], coefficients
