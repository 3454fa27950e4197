"""Fitted trees as they travel to tasks and into a saved model: probabilities, SHAP values and reasons."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import xgboost

from tercet.evaluation.metrics import sigmoid

_REASONS = 3


@dataclass(frozen=True)
class Trees:
    content: bytes
    """XGBoost's own format, which holds only data."""
    offset: float = 0.0
    """Added to the margin, to undo what subsampling and the class weight did to the odds."""

    @classmethod
    def of(cls, booster: xgboost.Booster, negative_share: float = 1.0, class_weight: float = 1.0) -> "Trees":
        return cls(bytes(booster.save_raw("ubj")), float(np.log(negative_share / class_weight)))

    def _booster(self) -> xgboost.Booster:
        return xgboost.Booster({"nthread": 1}, model_file=bytearray(self.content))

    def margin(self, inputs: np.ndarray) -> np.ndarray:
        """Log odds at the true prevalence."""
        if not len(inputs):
            return np.empty(0)
        return np.asarray(self._booster().inplace_predict(inputs, predict_type="margin"), np.float64) + self.offset

    def probability(self, inputs: np.ndarray) -> np.ndarray:
        return sigmoid(self.margin(inputs))

    def shap(self, inputs: np.ndarray) -> np.ndarray:
        """Each input's part in the margin, and in the last column the part that all incidents share."""
        if not len(inputs):
            return np.empty((0, inputs.shape[1] + 1))
        parts = self._booster().predict(xgboost.DMatrix(inputs, nthread=1), pred_contribs=True).astype(np.float64)
        parts[:, -1] += self.offset
        return parts

    def gains(self, width: int) -> np.ndarray:
        """How much each input improved the fit in training."""
        found = self._booster().get_score(importance_type="total_gain")
        return np.array([found.get(f"f{place}", 0.0) for place in range(width)], np.float64)

    def reasons(self, inputs: np.ndarray, names: Sequence[str], raised: np.ndarray) -> list[str]:
        """For each incident, the inputs that raised its risk most or, where it is not `raised`, lowered it most."""
        push = self.shap(inputs)[:, :-1] * np.where(raised, 1, -1)[:, None]
        texts = []
        for row, places in enumerate(np.argsort(-push, axis=1, kind="stable")[:, :_REASONS]):
            shown = [f"{names[n]} = {_value(inputs[row, n])}" for n in places if push[row, n] > 0]
            texts.append(f"{'Raised' if raised[row] else 'Lowered'} by: {'; '.join(shown)}" if shown else "")
        return texts


def _value(number: float) -> str:
    return "missing" if np.isnan(number) else np.format_float_positional(number, 4, fractional=False, trim="-")
