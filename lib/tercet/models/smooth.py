"""Smooth models of rank-scaled inputs: a hinge for each input, and a Gaussian kernel for their interactions."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import solve_triangular
from sklearn.utils.extmath import randomized_svd

from tercet.models.curves import Curves
from tercet.models.ridge import fit_ridge

_MISSING_WEIGHT = 0.4
_AXES, _LANDMARKS, _LANDMARK_SPREAD, _SHARPNESS = 64, 2000, 0.7, 3.0
_ADDITIVE_VARIANCE, _HINGE_VARIANCE, _KERNEL_VARIANCE = 4.0, 2.0, 7.0
"""Prior variances of the log odds, for a design whose rows lie at a mean squared distance of 1 from each other."""
_ROWS_FOR_AXES, _ROWS_AT_ONCE = 10_000, 4096


def hinges(scores: np.ndarray) -> np.ndarray:
    """For each input: how far above its median, how far below, and whether it is missing."""
    return np.hstack([np.fmax(scores, 0), np.fmax(-scores, 0), np.isnan(scores)])


@dataclass(frozen=True)
class Smooth:
    """Log odds from normal scores. The landmarks are random points, so the model holds no patient's row."""

    centre: np.ndarray
    weight: np.ndarray
    axes: np.ndarray
    landmarks: np.ndarray
    sharpness: np.ndarray
    intercept: np.ndarray
    linear: np.ndarray
    heights: np.ndarray

    def design(self, scores: np.ndarray) -> np.ndarray:
        return (hinges(scores) - self.centre) * self.weight

    def nearness(self, length: np.ndarray, projected: np.ndarray) -> np.ndarray:
        """The kernel between the landmarks and rows, given each row's squared length and its place along the axes."""
        distance = length[:, None] + np.sum(self.landmarks**2, axis=1) - 2 * projected @ self.landmarks.T
        return np.exp(-self.sharpness * distance)

    def log_odds(self, scores: np.ndarray) -> np.ndarray:
        design = self.design(scores.astype(np.float64))
        nearness = self.nearness(np.sum(design**2, axis=1), design @ self.axes)
        return self.intercept + design @ self.linear + nearness @ self.heights

    def contributions(self, scores: np.ndarray) -> np.ndarray:
        """Integrated gradients, along the line from the mean training stay."""
        design = self.design(scores.astype(np.float64))
        length, projected = np.sum(design**2, axis=1), design @ self.axes
        inward, outward = np.zeros(len(design)), np.zeros_like(projected)
        for node, share in zip(*np.polynomial.legendre.leggauss(8), strict=True):
            along = (node + 1) / 2
            pull = self.nearness(length * along**2, projected * along) * self.heights * (self.sharpness * share)
            inward += along * pull.sum(axis=1)
            outward += pull @ self.landmarks
        slope = self.linear + outward @ self.axes.T - inward[:, None] * design
        return (design * slope).reshape(len(design), 3, -1).sum(axis=1)


class SmoothFitter:
    """Builds the design once. It owes nothing to outcomes, so every fold and both models share it."""

    def __init__(self, scores: np.ndarray, emphasis: np.ndarray, seed: int) -> None:
        stays, self._width = len(scores), 3 * scores.shape[1]
        landmarks = min(_LANDMARKS, 2 * stays)
        self._design = np.empty((stays, self._width + landmarks), np.float32)
        hinged, kernel = self._design[:, : self._width], self._design[:, self._width :]
        blocks = [slice(first, first + _ROWS_AT_ONCE) for first in range(0, stays, _ROWS_AT_ONCE)]
        for rows in blocks:
            hinged[rows] = hinges(scores[rows])
        centre = hinged.mean(axis=0, dtype=np.float64).astype(np.float32)
        hinged -= centre
        weight = np.concatenate([emphasis, emphasis, emphasis * _MISSING_WEIGHT])
        variance = np.einsum("ij,ij->j", hinged, hinged) / stays
        weight = (weight / np.sqrt(2 * variance @ weight**2 or 1)).astype(np.float32)
        hinged *= weight

        random = np.random.default_rng(seed)
        sample = hinged[np.sort(random.permutation(stays)[:_ROWS_FOR_AXES])]
        count = max(1, min(_AXES, stays // 10, self._width))
        _, lengths, axes = randomized_svd(sample, count, n_iter=2, random_state=seed)
        points = random.standard_normal((landmarks, count)) * lengths / np.sqrt(len(sample)) * _LANDMARK_SPREAD
        unfitted = np.zeros(1)
        self._shape = Smooth(centre, weight, axes.T, points, np.array([_SHARPNESS]), unfitted, unfitted, unfitted)

        # Nystroem's method: with this change of basis, a plain ridge prior is the Gaussian process's.
        among = self._shape.nearness(np.sum(points**2, axis=1), points) + 1e-4 * np.eye(landmarks)
        self._whiten = solve_triangular(np.linalg.cholesky(among), np.eye(landmarks), lower=True)
        for rows in blocks:
            length = np.einsum("ij,ij->i", hinged[rows], hinged[rows])
            kernel[rows] = self._shape.nearness(length, hinged[rows] @ axes.T) @ self._whiten.T
        self._kernel_centre = kernel.mean(axis=0, dtype=np.float64)
        kernel -= self._kernel_centre

    def fit_kernel(self, outcome: np.ndarray, subsets: np.ndarray) -> list[Smooth]:
        width = self._width
        spread = np.sqrt(np.where(np.arange(self._design.shape[1]) < width, _HINGE_VARIANCE, _KERNEL_VARIANCE))
        return [
            replace(
                self._shape,
                intercept=np.array([intercept - fitted[width:] @ self._kernel_centre]),
                linear=fitted[:width],
                heights=fitted[width:] @ self._whiten,
            )
            for intercept, fitted in zip(*fit_ridge(self._design, outcome, subsets, spread), strict=True)
        ]

    def fit_additive(self, outcome: np.ndarray, subsets: np.ndarray, ranks: Curves) -> list[tuple[float, Curves]]:
        """The hinges alone: an intercept, and a curve for each input on the knots of `ranks`."""
        models = []
        fits = fit_ridge(self._design[:, : self._width], outcome, subsets, np.sqrt(_ADDITIVE_VARIANCE))
        for intercept, fitted in zip(*fits, strict=True):
            slopes = fitted * self._shape.weight
            above, below, missing = slopes.reshape(3, -1, 1)
            values = above * np.maximum(ranks.values, 0) + below * np.maximum(-ranks.values, 0)
            models.append((float(intercept - slopes @ self._shape.centre), Curves(ranks.knots, values, missing[:, 0])))
        return models
