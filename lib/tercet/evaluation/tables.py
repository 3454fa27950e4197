"""The rows of the tables that judge a model on test stays."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from tercet.arrays import codes_among
from tercet.evaluation import metrics
from tercet.features.subsets import AGE_EDGES, AGE_GROUPS, RACES, SEXES

Row = dict[str, Any]
FIGURES: dict[str, metrics.Figure] = {
    "auroc": metrics.auroc,
    "average_precision": metrics.average_precision,
    "brier": metrics.brier,
    "calibration_slope": metrics.calibration_slope,
    "observed_to_expected": metrics.observed_to_expected,
}
LEAST_GROUP = 11
"""A report masks smaller counts."""


def rows_of(**columns: Sequence[Any] | np.ndarray) -> Iterator[Row]:
    return (dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True))


def subgroups(stays: pa.Table) -> Iterator[tuple[str, str, np.ndarray]]:
    """Attribute, name and rows of each group that has stays. An attribute that no stay has is left out."""
    age = stays["age"].to_numpy()
    attributes = {
        "age": (AGE_GROUPS, np.where(np.isnan(age), -1, np.searchsorted(AGE_EDGES, age, "right"))),
        "sex": (SEXES, codes_among(stays["sex"], SEXES)),
        "race": (RACES, codes_among(stays["race"], RACES)),
    }
    for attribute, (names, codes) in attributes.items():
        for code, name in [*enumerate(names), (-1, "unknown")] if (codes >= 0).any() else ():
            if len(rows := np.flatnonzero(codes == code)):
                yield attribute, name, rows


@dataclass(frozen=True)
class Evaluation:
    stays: pa.Table
    """With patient_id, outcome, age, sex and race."""
    repeats: int
    seed: int

    def rows(self, risk: np.ndarray, default: np.ndarray | None) -> Mapping[str, list[Row]]:
        """By table, for one model's risks. `default` holds those of the model to compare it with."""
        outcome = self.stays["outcome"].to_numpy()
        patients = np.unique(self.stays["patient_id"].to_numpy(), return_inverse=True)[1]
        drawing = (self.repeats, self.seed)
        figures = {
            name: metrics.estimate(figure, outcome, risk, patients, *drawing) for name, figure in FIGURES.items()
        }
        if default is not None:
            figures["auroc_minus_default"] = metrics.difference(
                metrics.auroc, outcome, risk, default, patients, *drawing
            )

        def within(attribute: str, name: str, rows: np.ndarray) -> Row:
            auroc = metrics.estimate(metrics.auroc, outcome[rows], risk[rows], patients[rows], *drawing)
            return {
                "attribute": attribute,
                "subgroup": name,
                "stays": len(rows),
                "cases": outcome[rows].sum(),
                "predicted": risk[rows].mean(),
                **dict(zip(("auroc", "auroc_low", "auroc_high"), auroc, strict=True)),
                "average_precision": metrics.average_precision(outcome[rows], risk[rows]),
            }

        roc, decision = metrics.roc_points(outcome, risk), metrics.decision_curve(outcome, risk)
        fit = metrics.calibration_curve(outcome, risk, least=LEAST_GROUP)
        tables = {
            "model_metrics": ({"metric": name, **figure._asdict()} for name, figure in figures.items()),
            "roc_curves": rows_of(false_positive_rate=roc.false_positive_rate, sensitivity=roc.sensitivity),
            "calibration_curves": rows_of(predicted=fit.predicted, observed=fit.observed, stays=fit.count),
            "decision_curves": rows_of(
                threshold=decision.threshold, net_benefit=decision.model, everyone=decision.everyone
            ),
            "subgroup_metrics": (within(*group) for group in subgroups(self.stays)),
        }
        return {table: list(rows) for table, rows in tables.items()}
