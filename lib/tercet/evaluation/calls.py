"""A model's alerts beside the rules' alerts, on the same labelled rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tercet.evaluation.metrics import bootstrap


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def against_rules(
    outcome: np.ndarray, alert: np.ndarray, rule_alert: np.ndarray, patients: np.ndarray, repeats: int, seed: int
) -> Iterator[dict[str, Any]]:
    """Rows of `model_metrics`, without the model. `patients` are numbered from 0."""
    case = outcome == 1
    cases, ours, theirs, our_false, their_false = (
        np.bincount(patients, own).astype(np.int64)
        for own in (case, alert & case, rule_alert & case, alert & ~case, rule_alert & ~case)
    )
    shares = {
        "sensitivity": (ours, cases),
        "rules_sensitivity": (theirs, cases),
        "sensitivity_minus_rules": (ours - theirs, cases),
        "ppv": (ours, ours + our_false),
        "rules_ppv": (theirs, theirs + their_false),
        "false_alerts_cut": (their_false - our_false, their_false),
    }
    for metric, (part, whole) in shares.items():

        def share(drawn: np.ndarray, part: np.ndarray = part, whole: np.ndarray = whole) -> float | None:
            return _ratio(part[drawn].sum(), whole[drawn].sum())

        yield {"metric": metric, **bootstrap(share, np.arange(len(cases)), repeats, seed)._asdict()}
