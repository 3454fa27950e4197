"""The tables that judge any method's predictions. Rows may be many a patient; every interval is by patient."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import codes_among, encode, recode, to_seconds
from tercet.evaluation import metrics
from tercet.evaluation.calls import RULES, AlertComparison
from tercet.evaluation.counts import LEAST_GROUP
from tercet.evaluation.cuts import positives, shown_cuts
from tercet.evaluation.drawn import numbered
from tercet.evaluation.utility import Gains
from tercet.evaluation.warning import Grid, warning_rows
from tercet.predictors.subsets import AGE_EDGES, AGE_GROUPS, RACES, SEXES
from tercet.store.contracts import contract

Row = dict[str, Any]
FIGURES: dict[str, metrics.Figure] = {
    "auroc": metrics.auroc,
    "average_precision": metrics.average_precision,
    "brier": metrics.brier,
    "calibration_slope": metrics.calibration_slope,
    "observed_to_expected": metrics.observed_to_expected,
}
TABLES = (
    *("evaluated", "model_metrics", "roc_curves", "calibration_curves", "decision_curves", "operating_points"),
    *("subgroup_metrics", "comparisons", "early_warning"),
)
_CALIBRATION_GROUPS = 10
_SMALLER_SITES = "smaller sites"


def rows_of(**columns: Sequence[Any] | np.ndarray) -> Iterator[Row]:
    return (dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True))


def _with_interval(name: str, estimate: metrics.Estimate) -> Row:
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True))


def _count(patients: np.ndarray) -> int:
    return int(np.count_nonzero(np.bincount(patients)))


def _sites(rows: pa.Table, patients: np.ndarray) -> tuple[Sequence[str], np.ndarray]:
    """Largest first. Those with very few patients are pooled, and a single site or pool is no grouping."""
    site, names = encode(rows["site"])
    if len(known := [name for name in names if name is not None]) < 2:
        return (), np.full(len(rows), -1)
    patient_and_site = np.unique(patients.astype(np.int64) * len(names) + site)
    sizes = np.bincount(patient_and_site % len(names))[: len(known)]
    large = [known[place] for place in np.argsort(-sizes, kind="stable") if sizes[place] >= LEAST_GROUP]
    if not large:
        return (), np.full(len(rows), -1)
    codes = recode(names, large)[site]
    return [*large, _SMALLER_SITES], np.where((codes < 0) & (site < len(known)), len(large), codes)


def _ages(rows: pa.Table) -> tuple[Sequence[str], np.ndarray]:
    age = rows["age"].cast(pa.float64()).to_numpy()
    return AGE_GROUPS, np.where(np.isnan(age), -1, np.searchsorted(AGE_EDGES, age, "right"))


def subgroups(rows: pa.Table, patients: np.ndarray) -> Iterator[tuple[str, str, np.ndarray]]:
    """Attribute, name and row numbers of each group that has rows. An attribute that no row has is left out."""
    groupings = {
        "age": _ages,
        "sex": lambda rows: (SEXES, codes_among(rows["sex"], SEXES)),
        "race": lambda rows: (RACES, codes_among(rows["race"], RACES)),
        "site": lambda rows: _sites(rows, patients),
    }
    for attribute, grouping in groupings.items():
        if attribute in rows.column_names and rows[attribute].null_count < len(rows):
            names, codes = grouping(rows)
            for code, name in [*enumerate(names), (-1, "unknown")] if (codes >= 0).any() else ():
                if len(own := np.flatnonzero(codes == code)):
                    yield attribute, name, own.astype(np.int32)


@dataclass(frozen=True)
class Evaluation:
    """Labelled rows, on which any number of models are judged."""

    rows: pa.Table
    """With `patient_id` and `outcome` (0 or 1). Any of `age`, `sex`, `race` and `site` give subgroups."""
    repeats: int
    seed: int
    grid: Grid | None = None
    """For rows on a grid of times, which then have `stay_id` and `time` too."""
    gains: Gains | None = None
    """For hourly rows of the PhysioNet 2019 challenge."""

    @cached_property
    def outcome(self) -> np.ndarray:
        return self.rows["outcome"].cast(pa.int8()).to_numpy()

    @cached_property
    def patients(self) -> np.ndarray:
        """Numbered from 0 in order of their ids, with no Python string for any."""
        ids = pc.dictionary_encode(self.rows["patient_id"]).combine_chunks()
        ranks = pc.rank(ids.dictionary.cast(pa.string())).to_numpy().astype(np.int32)
        return numbered(ranks[ids.indices.to_numpy()]).astype(np.int32)

    def tables(
        self,
        risks: Mapping[str, np.ndarray],
        comparators: Mapping[str, np.ndarray] | None = None,
        alerts: Mapping[str, np.ndarray] | None = None,
    ) -> dict[str, pa.Table]:
        """All of `TABLES`, from each model's probabilities. A comparator is any score, NaN where a row has none.

        A model's `alerts` are set beside the rows' `rule_alert`, and become alerts in the order of their `rank`.
        """
        found: dict[str, list[Row]] = defaultdict(list, evaluated=[self._counts(slice(None))])
        groups = list(subgroups(self.rows, self.patients))
        for model, risk in risks.items():
            figures = self._figures(risk, None if model == "default" else risks.get("default"))
            if alerts and model in alerts and len(self.rows):
                figures |= self._calls(alerts[model])
            own = {
                "model_metrics": ({"metric": name, **figure._asdict()} for name, figure in figures.items()),
                **self._curves(risk),
                "subgroup_metrics": (self._within(risk, *group) for group in groups),
                "comparisons": (self._beside(risk, name, score) for name, score in (comparators or {}).items()),
            }
            for table, rows in own.items():
                found[table] += [{"model": model, **row} for row in rows]
        return {name: pa.Table.from_pylist(found[name], contract(name).schema) for name in TABLES}

    def _counts(self, rows: np.ndarray | slice) -> Row:
        case, patients = self.outcome[rows] == 1, self.patients[rows]
        sizes = map(_count, (patients, patients[case], patients[~case]))
        people = dict(zip(("patients", "case_patients", "control_patients"), sizes, strict=True))
        return {"rows": len(case), "cases": int(case.sum()), **people}

    def _estimate(self, figure: metrics.Figure, score: np.ndarray, rows: np.ndarray | slice) -> metrics.Estimate:
        return metrics.estimate(figure, self.outcome[rows], score[rows], self.patients[rows], self.repeats, self.seed)

    def _gain(self, risk: np.ndarray, other: np.ndarray, rows: np.ndarray | slice) -> metrics.Estimate:
        outcome, patients = self.outcome[rows], self.patients[rows]
        return metrics.difference(metrics.auroc, outcome, risk[rows], other[rows], patients, self.repeats, self.seed)

    def _figures(self, risk: np.ndarray, default: np.ndarray | None) -> dict[str, metrics.Estimate]:
        figures = {name: self._estimate(figure, risk, slice(None)) for name, figure in FIGURES.items()}
        if default is not None:
            figures["auroc_minus_default"] = self._gain(risk, default, slice(None))
        return figures

    def _calls(self, alert: np.ndarray) -> dict[str, metrics.Estimate]:
        rule_alert, rank = self.rows["rule_alert"].to_numpy(), self.rows["rank"].to_numpy()
        figures = AlertComparison(self.patients, self.outcome, rule_alert, alert, rank).metrics(self.repeats, self.seed)
        if self.gains:
            for side, raised in (("", alert), (RULES, rule_alert)):
                earned, best = raised * self.gains.of_alert, self.gains.best
                figures[f"{side}utility"] = metrics.ratio(earned, best, self.patients, self.repeats, self.seed)
        return figures

    def _utilities(self, risk: np.ndarray, cuts: np.ndarray) -> list[float | None]:
        if not (self.gains and (best := self.gains.best.sum())):
            return [None] * len(cuts)
        by_band = np.bincount(np.searchsorted(cuts, risk, "right"), self.gains.of_alert, len(cuts) + 1)
        return list(np.cumsum(by_band[::-1])[::-1][1:] / best)

    def _curves(self, risk: np.ndarray) -> dict[str, Iterator[Row]]:
        roc, decision = metrics.roc_points(self.outcome, risk), metrics.decision_curve(self.outcome, risk)
        cuts, case = shown_cuts(self.outcome, risk, self.patients), self.outcome == 1
        return {
            "roc_curves": rows_of(false_positive_rate=roc.false_positive_rate, sensitivity=roc.sensitivity),
            "calibration_curves": self._calibration(risk, cuts),
            "decision_curves": rows_of(
                threshold=decision.threshold, net_benefit=decision.model, everyone=decision.everyone
            ),
            "early_warning": self._warnings(risk, cuts),
            "operating_points": rows_of(
                threshold=cuts,
                true_positives=positives(risk[case], cuts),
                false_positives=positives(risk[~case], cuts),
                utility=self._utilities(risk, cuts),
            ),
        }

    def _warnings(self, risk: np.ndarray, cuts: np.ndarray) -> Iterator[Row]:
        if self.grid and len(cuts):
            stay, time = encode(self.rows["stay_id"])[0], to_seconds(self.rows["time"])
            yield from warning_rows(stay, time, self.outcome, risk, cuts, self.grid)

    def _calibration(self, risk: np.ndarray, cuts: np.ndarray) -> Iterator[Row]:
        """In groups that part at the shown cuts nearest to the tenths of the rows."""
        if len(cuts):
            tenths = np.arange(1, _CALIBRATION_GROUPS) / _CALIBRATION_GROUPS
            cuts = np.unique(cuts[np.abs(positives(risk, cuts) / len(risk) - tenths[:, None]).argmin(axis=1)])
        group = np.searchsorted(cuts, risk, "right")
        for own in (group == number for number in np.unique(group)):
            observed = metrics.share_by_patient(self.outcome[own], self.patients[own])
            yield {"predicted": risk[own].mean(), "stays": own.sum(), **_with_interval("observed", observed)}

    def _within(self, risk: np.ndarray, attribute: str, name: str, rows: np.ndarray) -> Row:
        counts = self._counts(rows)
        return {
            "attribute": attribute,
            "subgroup": name,
            "stays": counts.pop("rows"),
            **counts,
            "predicted": risk[rows].mean(),
            **_with_interval("auroc", self._estimate(metrics.auroc, risk, rows)),
            "average_precision": metrics.average_precision(self.outcome[rows], risk[rows]),
        }

    def _beside(self, risk: np.ndarray, name: str, score: np.ndarray) -> Row:
        """Both are judged on the rows that have the comparator, and on the same samples of patients.

        The comparator is read in the direction that suits it, or any model would beat a low blood pressure.
        """
        score = np.asarray(score, np.float64)
        rows = np.flatnonzero(~np.isnan(score))
        lower_is_riskier = metrics.lower_is_riskier(self.outcome[rows], score[rows])
        score = -score if lower_is_riskier else score
        return {
            "comparator": name,
            "lower_is_riskier": lower_is_riskier,
            **self._counts(rows),
            **_with_interval("auroc", self._estimate(metrics.auroc, risk, rows)),
            **_with_interval("comparator_auroc", self._estimate(metrics.auroc, score, rows)),
            **_with_interval("difference", self._gain(risk, score, rows)),
        }
