"""A saved model's risks moved to another site, by a line on the log odds."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tercet.errors import InputError
from tercet.evaluation.metrics import fit_line, logit, sigmoid

RECALIBRATION = "recalibration"
"""The key of the line in a model's state."""
Line = tuple[float, float]
"""Intercept and slope."""


def through(line: Line, probability: np.ndarray) -> np.ndarray:
    return sigmoid(line[0] + line[1] * logit(probability))


def recalibrated(state: Mapping[str, Any], probability: np.ndarray) -> np.ndarray:
    """The same risks, for a model that was never recalibrated."""
    return through(state[RECALIBRATION], probability) if RECALIBRATION in state else probability


def followed_by(state: Mapping[str, Any], line: Line) -> Line:
    """One line that does what the model's own does and then this one."""
    intercept, slope = state.get(RECALIBRATION, (0.0, 1.0))
    return line[0] + line[1] * intercept, line[1] * slope


def fit_recalibration(outcome: np.ndarray, probability: np.ndarray) -> Line:
    """A weak prior around a plain shift keeps the line finite where the risks separate the outcomes."""
    shift = float(logit(outcome.mean()) - logit(probability.mean()))
    line = fit_line(outcome, logit(probability), prior=1.0, around=shift)
    if line is None or line[1] <= 0:
        raise InputError(
            "In this data, higher risks do not go with more outcomes, so no recalibration can mend the model. "
            "Run without --recalibrate to see what differs, or train on this site's data."
        )
    return line
