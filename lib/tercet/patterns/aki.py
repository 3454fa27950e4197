"""Acute kidney injury by the creatinine criteria of the Acute Kidney Injury Network. Values are in mg/dL."""

import numpy as np

RISE, RATIO = 0.3, 1.5
STAGE_2_RATIO, STAGE_3_RATIO = 2.0, 3.0
STAGE_3_PEAK, STAGE_3_RISE = 4.0, 0.5


def _hundredths(values: np.ndarray) -> np.ndarray:
    """As a laboratory rounds: a half goes up. So 0.9 to 1.2 is a rise of 0.30, and so is 26.5 µmol/L."""
    return np.asarray(np.floor(values * 100 + 0.5 + 1e-7) / 100)


def aki_stage(baseline: np.ndarray, peak: np.ndarray, new_dialysis: np.ndarray) -> np.ndarray:
    """0 for no injury, or the stage from 1 to 3. New dialysis is stage 3 whatever it does to the creatinine."""
    rise = _hundredths(peak - baseline)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.round(peak / baseline, 4)  # A conversion from µmol/L must not tip an exact doubling.
    severe = (ratio > STAGE_3_RATIO) | ((_hundredths(peak) >= STAGE_3_PEAK) & (rise >= STAGE_3_RISE)) | new_dialysis
    return np.select([severe, ratio > STAGE_2_RATIO, (rise >= RISE) | (ratio >= RATIO)], [3, 2, 1], 0)
