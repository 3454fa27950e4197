"""The rules against the model, with intervals from resampling patients."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from tercet.alerts.policy import at_rule_sensitivity
from tercet.evaluation.metrics import Confusion, Estimate, bootstrap
from tercet.study.durations import DAY

FIGURES = ("sensitivity", "specificity", "ppv", "npv", "accuracy", "f1")
FALSE_RATE = "false alerts per 100 patient-days"
CUT = "fewer false alerts"
MATCHED_CUT = "fewer false alerts at the rules' sensitivity"
_MATCHED_REPEATS = 200


def cut_in(model_false: float, rule_false: float) -> float | None:
    return 1 - model_false / rule_false if rule_false else None


def matched_cut(label: np.ndarray, rank: np.ndarray, rule_alert: np.ndarray) -> float | None:
    """The share of false alerts saved at exactly the rules' sensitivity on these incidents."""
    if not (rule_alert & (label == 1)).any():
        return None
    alert, false = at_rule_sensitivity(label, rank, rule_alert), label == 0
    return cut_in(int((alert & false).sum()), int((rule_alert & false).sum()))


@dataclass(frozen=True)
class Comparison:
    """Labelled incidents. `patient` numbers them from 0, and `rank` is the policy's."""

    patient: np.ndarray
    label: np.ndarray
    rule_alert: np.ndarray
    alert: np.ndarray
    rank: np.ndarray
    period_seconds: int

    def counts(self) -> dict[str, int]:
        """Incidents by truth, and by who raised an alert."""
        cells = np.bincount(4 * self.label + 2 * self.rule_alert + self.alert, minlength=8)
        names = (f"{truth} {who}" for truth in ("false", "true") for who in ("neither", "model", "rules", "both"))
        return dict(zip(names, map(int, cells), strict=True))

    def estimates(self, seed: int) -> Iterator[tuple[str, str, Estimate]]:
        """Each figure, for the `rules`, the `model` and the `difference` between them."""
        patients = int(self.patient.max()) + 1
        by_patient = [
            np.bincount(4 * self.patient + 2 * self.label + alert, minlength=4 * patients).reshape(patients, 4)
            for alert in (self.rule_alert, self.alert)
        ]

        def over_patients(figure: Callable[[Confusion, Confusion], float | None]) -> Estimate:
            def statistic(drawn: np.ndarray) -> float | None:
                weights = np.bincount(drawn, minlength=patients)
                totals = (map(int, weights @ cells) for cells in by_patient)
                return figure(*(Confusion(tp, fp, tn, fn) for tn, fp, fn, tp in totals))

            return bootstrap(statistic, np.arange(patients), seed=seed)

        for name in (*FIGURES, FALSE_RATE):
            for side in ("rules", "model", "difference"):
                yield name, side, over_patients(self._figure(name, side))
        yield CUT, "model", over_patients(lambda rules, model: cut_in(model.fp, rules.fp))
        yield MATCHED_CUT, "model", bootstrap(self._matched_cut, self.patient, _MATCHED_REPEATS, seed)

    def _matched_cut(self, rows: np.ndarray) -> float | None:
        return matched_cut(self.label[rows], self.rank[rows], self.rule_alert[rows])

    def _figure(self, name: str, side: str) -> Callable[[Confusion, Confusion], float | None]:
        def of(calls: Confusion) -> float | None:
            days = (calls.tp + calls.fp + calls.tn + calls.fn) * self.period_seconds / DAY
            return 100 * calls.fp / days if name == FALSE_RATE else getattr(calls, name)

        def figure(rules: Confusion, model: Confusion) -> float | None:
            theirs, ours = of(rules), of(model)
            if side != "difference":
                return theirs if side == "rules" else ours
            return None if theirs is None or ours is None else ours - theirs

        return figure
