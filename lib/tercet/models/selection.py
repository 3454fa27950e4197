"""Choosing and calibrating a mix of two models from their held-out predictions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tercet.evaluation.metrics import auroc, fit_line

_CALIBRATION_PRIOR, _LEAST_SLOPE = 10.0, 0.1
"""With a handful of cases the line stays near the identity, and it never turns a model upside down."""
_LEAST_GAIN = 1e-4


@dataclass(frozen=True)
class Mix:
    """Log odds are `intercept + slope * ((1 - share) * first + share * second)`."""

    share: float
    intercept: float = 0.0
    slope: float = 1.0
    auroc: float | None = None
    log_loss: float | None = None

    @property
    def weights(self) -> np.ndarray:
        return np.array([self.intercept, self.slope * (1 - self.share), self.slope * self.share])


def _calibrated(outcome: np.ndarray, first: np.ndarray, second: np.ndarray, share: float) -> tuple[Mix, np.ndarray]:
    mixed = (1 - share) * first + share * second
    middle = float(mixed.mean())
    # Centred, so that the prior lets the slope change without moving the mean risk.
    shift, slope = fit_line(outcome, mixed - middle, _CALIBRATION_PRIOR, around=middle) or (middle, 1.0)
    slope = max(slope, _LEAST_SLOPE)
    fitted = shift + slope * (mixed - middle)
    losses = np.logaddexp(0, fitted) - outcome * fitted
    return Mix(share, shift - slope * middle, slope, auroc(outcome, mixed), float(losses.mean())), losses


def choose_mix(
    outcome: np.ndarray, first: np.ndarray, second: np.ndarray, shares: Sequence[float]
) -> tuple[Mix, list[Mix]]:
    """The chosen mix, and all that were tried.

    The first share stands unless another's log loss is lower by more than the standard error of the difference.
    """
    if not len(outcome):
        return Mix(shares[0]), []
    tried = [_calibrated(outcome, first, second, share) for share in shares]
    best, losses = min(tried, key=lambda pair: pair[1].mean())
    gain = tried[0][1] - losses
    clear = gain.mean() > max(gain.std() / np.sqrt(len(gain)), _LEAST_GAIN)
    return best if clear else tried[0][0], [mix for mix, _ in tried]
