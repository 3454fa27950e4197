"""Smooth models of rank-scaled inputs: a hinge for each input, and a Gaussian kernel for their interactions."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import solve_triangular
from sklearn.utils.extmath import randomized_svd

from tercet.models.curves import Curves
from tercet.models.ridge import fit_ridge

_MISSING_WEIGHT = 0.4
_AXES, _LANDMARKS, _LANDMARK_SPREAD, _SHARPNESS = 64, 1500, 0.7, 3.0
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


def _blocks(stays: int) -> list[slice]:
    return [slice(first, first + _ROWS_AT_ONCE) for first in range(0, stays, _ROWS_AT_ONCE)]


def _fill_design(design: np.ndarray, scores: np.ndarray, emphasis: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Put the centred and weighted hinges into `design`, and return that centre and those weights."""
    for rows in _blocks(len(scores)):
        design[rows] = hinges(scores[rows])
    centre = design.mean(axis=0, dtype=np.float64).astype(np.float32)
    design -= centre
    weight = np.concatenate([emphasis, emphasis, emphasis * _MISSING_WEIGHT])
    variance = np.einsum("ij,ij->j", design, design) / len(design)
    weight = (weight / np.sqrt(2 * variance @ weight**2 or 1)).astype(np.float32)
    design *= weight
    return centre, weight


def fit_hinges(
    scores: np.ndarray, ranks: Curves, outcome: np.ndarray, subsets: np.ndarray, emphasis: np.ndarray
) -> list[tuple[float, Curves]]:
    """For each subset of rows, an intercept and a curve for each input, on the knots of `ranks`.

    `emphasis` has a row for each subset, with each input's prior weight.
    """
    design = np.empty((len(scores), 3 * scores.shape[1]), np.float32)
    centre, weight = _fill_design(design, scores, np.ones(scores.shape[1]))
    spread, variance = np.tile(emphasis, 3), np.einsum("ij,ij->j", design, design) / len(design)
    spread = spread * np.sqrt(_ADDITIVE_VARIANCE / (2 * spread**2 @ variance + 1e-12))[:, None]
    models = []
    for intercept, fitted in zip(*fit_ridge(design, outcome, subsets, spread), strict=True):
        slopes = fitted * weight
        above, below, missing = slopes.reshape(3, -1, 1)
        values = above * np.maximum(ranks.values, 0) + below * np.maximum(-ranks.values, 0)
        models.append((float(intercept - slopes @ centre), Curves(ranks.knots, values, missing[:, 0])))
    return models


def fit_smooth(
    scores: np.ndarray, outcome: np.ndarray, emphasis: np.ndarray, seed: int, row_weight: float = 1.0
) -> Smooth:
    stays, width, landmarks = len(scores), 3 * scores.shape[1], min(_LANDMARKS, len(scores))
    design = np.empty((stays, width + landmarks), np.float32)
    hinged, kernel = design[:, :width], design[:, width:]
    centre, weight = _fill_design(hinged, scores, emphasis)

    random = np.random.default_rng(seed)
    sample = hinged[np.sort(random.permutation(stays)[:_ROWS_FOR_AXES])]
    _, lengths, axes = randomized_svd(sample, max(1, min(_AXES, stays // 10, width)), n_iter=2, random_state=seed)
    points = random.standard_normal((landmarks, len(axes))) * lengths / np.sqrt(len(sample)) * _LANDMARK_SPREAD
    unfitted = np.zeros(1)
    smooth = Smooth(centre, weight, axes.T, points, np.array([_SHARPNESS]), unfitted, unfitted, unfitted)

    # Nystroem's method: after this change of basis, a plain ridge prior is that of the Gaussian process.
    root = np.linalg.cholesky(smooth.nearness(np.sum(points**2, axis=1), points) + 1e-4 * np.eye(landmarks))
    for rows in _blocks(stays):
        nearness = smooth.nearness(np.einsum("ij,ij->i", hinged[rows], hinged[rows]), hinged[rows] @ axes.T)
        kernel[rows] = solve_triangular(root, nearness.T, lower=True, check_finite=False).T
    kernel_centre = kernel.mean(axis=0, dtype=np.float64)
    kernel -= kernel_centre

    spread = np.sqrt(np.repeat([_HINGE_VARIANCE, _KERNEL_VARIANCE], [width, landmarks]))
    intercept, (fitted,) = fit_ridge(design, outcome, np.full((1, stays), row_weight), spread)
    heights = solve_triangular(root, fitted[width:], lower=True, trans="T")
    return replace(smooth, intercept=intercept - fitted[width:] @ kernel_centre, linear=fitted[:width], heights=heights)
