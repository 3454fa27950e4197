"""The stage `evaluate`: the only one that looks at the test patients' outcomes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tercet.errors import InputError
from tercet.evaluation.metrics import Confusion, auroc, estimate, roc_points
from tercet.patterns.drift import drift_of
from tercet.patterns.history import History
from tercet.patterns.pattern import Pattern
from tercet.patterns.scores import PUBLISHED, Score, score_inputs
from tercet.patterns.stages.discover import AS_PUBLISHED_FILE
from tercet.patterns.stages.editing import discovered_in
from tercet.patterns.stages.predict import DEFAULT_MODEL
from tercet.patterns.stages.train import history_used
from tercet.patterns.stages.variables import cohort_of, read_variables
from tercet.pipeline.context import Context
from tercet.store.contracts import contract

_MODES = {"pre": "Pre-mode", "in": "In-mode", "post": "Post-mode"}


@dataclass(frozen=True)
class _Entry:
    """One line of the paper's Table 2. Arrays cover the test rows, and a score is NaN where there is none."""

    family: str
    model: str
    threshold: str
    score: np.ndarray
    positive: np.ndarray
    note: str | None = None


def _patterns(context: Context, history: History) -> tuple[dict[str, Pattern], str]:
    """By name, and the name of the one in use."""
    file, current = context.run.folder("discovered") / AS_PUBLISHED_FILE, history.current
    patterns = {"Pre-mode, the paper's search": History.load(file).current.pattern} if file.exists() else {}
    patterns[_MODES["pre"]] = discovered_in(context.run).current.pattern
    patterns |= {_MODES[mode]: pattern for mode, pattern in history.edited().items()}
    if patterns[_MODES[current.mode]] == current.pattern:
        return patterns, _MODES[current.mode]
    return patterns | {"Pre-mode of an earlier run": current.pattern}, "Pre-mode of an earlier run"


def _pattern_entries(context: Context, patterns: dict[str, Pattern], test: pd.DataFrame) -> Iterator[_Entry]:
    for name, pattern in patterns.items():
        try:
            yield _Entry("pattern", name, pattern.rule, pattern.score(test), pattern.matches(test))
        except InputError as error:  # An earlier version may name a variable that has since been taken out.
            context.note(f"{name} is not evaluated. {error}")


def _score_entries(
    context: Context, variables: pd.DataFrame, is_training: np.ndarray, outcome: np.ndarray
) -> Iterator[_Entry]:
    settings, names = context.study.patterns, context.study.patterns.scores
    if names is None:
        target = f"{history_used(context.run).target}".casefold().replace("_", " ").replace("-", " ")
        about_kidneys = (
            settings.procedure.outcome == "aki" if settings.procedure else {"aki", "kidney"} & set(target.split())
        )
        names = PUBLISHED if about_kidneys else ()
    if not names:
        return
    inputs, context.facts["score_inputs"] = score_inputs(variables, is_training, settings.score_inputs)
    for score in map(Score.load, names):
        scored = score.of(inputs)
        total, complete = scored.total[~is_training], is_training & ~np.isnan(scored.total)
        note = f"needs {', '.join(scored.lacking)}" if scored.lacking else None
        yield _Entry("score", score.name, score.threshold, total, scored.positive[~is_training], note)
        curve = roc_points(outcome[complete], scored.total[complete], most=None)
        if len(curve.threshold):
            best = curve.threshold[1:][(curve.sensitivity - curve.false_positive_rate)[1:].argmax()]
            yield _Entry("score", score.name, f">= {best:.4g}", total, total >= best, "best ROC point in training")


def _learner_entries(context: Context) -> Iterator[_Entry]:
    if context.run.has("learner_risks"):
        risks, sampling = context.read("learner_risks"), context.run.facts("compare")["sampling"]
        for name in risks["model"].unique().to_pylist():
            risk = risks.filter(pc.equal(risks["model"], name)).sort_by("stay_id")["risk"].to_numpy()
            yield _Entry("learner", name, "> 0.5", risk, risk > 0.5, sampling.get(name))


def _figures(entry: _Entry, test: pa.Table, seed: int) -> dict[str, Any]:
    known = ~np.isnan(entry.score)
    outcome, patients = (test[name].to_numpy()[known] for name in ("outcome", "patient_id"))
    auc = estimate(auroc, outcome, entry.score[known], np.unique(patients, return_inverse=True)[1], seed=seed)
    confusion = Confusion.of(outcome, entry.positive[known])
    return {
        **{name: getattr(entry, name) for name in ("family", "model", "threshold", "note")},
        **{
            "rows": len(outcome),
            "cases": int(outcome.sum()),
            "auc": auc.value,
            "auc_low": auc.low,
            "auc_high": auc.high,
        },
        **{name: getattr(confusion, name) for name in ("sensitivity", "specificity", "f1", "g_mean")},
    }


def _write(context: Context, table: str, rows: list[dict[str, Any]]) -> None:
    context.write(table, pa.Table.from_pylist(rows, contract(table).schema))


def run(context: Context) -> None:
    (cohort, is_training), variables = cohort_of(context.run), read_variables(context.run)
    test, outcome, history = cohort.filter(~is_training), cohort["outcome"].to_numpy(), history_used(context.run)
    if not len(test):
        context.note("There are no test patients, so nothing is evaluated. Check `split`.")
        return
    patterns, in_use = _patterns(context, history)
    entries = [
        *_pattern_entries(context, patterns, variables[~is_training]),
        *_score_entries(context, variables, is_training, outcome),
        *_learner_entries(context),
    ]
    figures = [_figures(entry, test, context.study.seed) for entry in entries]
    _write(context, "pattern_metrics", figures)
    context.facts["in_use"] = in_use

    points = []
    for entry in {entry.model: entry for entry in entries}.values():
        known = ~np.isnan(entry.score)
        false, true, _ = roc_points(outcome[~is_training][known], entry.score[known])
        points += [
            {"model": entry.model, "false_positive_rate": x, "sensitivity": y} for x, y in zip(false, true, strict=True)
        ]
    _write(context, "roc_curves", points)
    columns = [*variables.items(), (None, pd.Series(outcome, dtype=float))]
    _write(
        context,
        "drift",
        [{"variable": name, **row} for name, column in columns for row in drift_of(column, is_training)],
    )
    risk = context.read("checklist_risk")["risk"].to_numpy()[history.current.pattern.counts(variables[~is_training])]
    rows = test.drop_columns("split").append_column("probability", pa.array(risk))
    context.write("predictions", rows.append_column("model", pa.repeat(DEFAULT_MODEL, len(rows))))

    own = next(row for row in figures if row["model"] == in_use)
    said = "cannot be estimated" if own["auc"] is None else f"AUC {own['auc']:.3f}, G-mean {own['g_mean']:.3f}"
    context.summary(f"Test{' (synthetic)' * context.study.synthetic}: {said}, on {len(test):,} patients.")
