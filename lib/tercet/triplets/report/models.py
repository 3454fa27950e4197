"""The main report's sections on the trained models: how well they do, for whom, and on what they rely."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from tercet.report import charts
from tercet.report.masking import SMALL, groups
from tercet.report.page import Page, Section, Value, interval, plain
from tercet.report.panels import Panel
from tercet.store.run import Run

Row = dict[str, Any]
_NAMES = {"default": "Default", "additive": "Additive", "xgboost": "XGBoost, hourly", "logistic": "Logistic, hourly"}
_METRICS = {
    "auroc": ("AUROC", ".3f"),
    "average_precision": ("Average precision", ".3f"),
    "brier": ("Brier score", ".3f"),
    "calibration_slope": ("Calibration slope", ".2f"),
    "observed_to_expected": ("Observed / expected", ".2f"),
    "auroc_minus_default": ("AUROC less default’s", "+.3f"),
}
_MOST_BARS = 12


def grouped(rows: Sequence[Row], key: str) -> dict[str, list[Row]]:
    """The rows under each value of a column, in their order."""
    found = defaultdict(list)
    for row in rows:
        found[row[key]].append(row)
    return dict(found)


def curve(rows: Sequence[Row], x: str, y: str) -> tuple[list[float], list[float]]:
    return [row[x] for row in rows], [row[y] for row in rows]


def names(run: Run) -> list[str]:
    return list(run.read("trained_models", ["model"])["model"].to_pylist())


def metrics(run: Run) -> dict[tuple[str, str], Row]:
    return {(row["model"], row["metric"]): row for row in run.read("model_metrics").to_pylist()}


def _by_model(run: Run, table: str) -> dict[str, list[Row]]:
    return {_NAMES[model]: rows for model, rows in grouped(run.read(table).to_pylist(), "model").items()}


def performance(page: Page, run: Run) -> None:
    """Discrimination, calibration and net benefit on the test patients."""
    section, models = page.section("Model performance"), run.read("trained_models").to_pylist()
    if not models:
        return
    stays, cases = models[0]["test_stays"], models[0]["test_cases"]
    if not 0 < cases < stays:
        why = "There are no test patients" if not stays else "All test stays have the same outcome"
        section.note(f"{why}, so the models’ performance cannot be estimated. Raise split.test_fraction.")
    else:
        few = min(cases, stays - cases) <= SMALL
        if few:
            section.note(
                f"The test patients include {SMALL} or fewer stays with one of the outcomes. These figures are too "
                "uncertain to compare models by, and calibration and net benefit are not drawn."
            )
        _curves(section, run, few)
        found = metrics(run)
        rows: list[list[Value]] = [
            [label, *(_estimate(found.get((model["model"], metric)), spec) for model in models)]
            for metric, (label, spec) in _METRICS.items()
            if not few or metric in ("auroc", "average_precision")
        ]
        caption = "On the test patients, with 95% intervals from a bootstrap over patients."
        section.table(["", *(_NAMES[model["model"]] for model in models)], rows, caption)
    section.heading("The models").table(
        ["Model", "What it is", "Inputs", "Used", "Calibrated"],
        [
            [_NAMES[m["model"]], m["description"], plain(m["inputs"]), plain(m["inputs_used"]), m["calibrated"]]
            for m in models
        ],
    )
    if candidates := run.read("model_selection").to_pylist():
        section.heading("How they were chosen").table(
            ["Model", "Candidate", "AUROC", "Log loss", ""],
            [
                [_NAMES[c["model"]], c["candidate"], c["auroc"], c["log_loss"], "✓ chosen" if c["chosen"] else ""]
                for c in candidates
            ],
            f"On {candidates[0]['folds']} held-out folds of the training patients. The test patients took no part. "
            "The standard blend stays unless another candidate is clearly better.",
        )


def _estimate(row: Row | None, spec: str) -> Value:
    return interval(row["value"], row["low"], row["high"], spec) if row else None


def _curves(section: Section, run: Run, few: bool) -> None:
    rocs = _by_model(run, "roc_curves")
    drawn = [charts.roc({name: curve(rows, "false_positive_rate", "sensitivity") for name, rows in rocs.items()})]
    if few:
        section.charts(*drawn)
        return
    risks = {
        name: curve([row for row in rows if row["stays"] > SMALL], "predicted", "observed")
        for name, rows in list(_by_model(run, "calibration_curves").items())[:2]  # More would hide each other.
    }
    decisions = _by_model(run, "decision_curves")
    benefits = {name: curve(rows, "threshold", "net_benefit") for name, rows in decisions.items()}
    benefits["Act on everyone"] = curve(next(iter(decisions.values())), "threshold", "everyone")
    top = max(max(values) for _, values in benefits.values())
    span = (-0.1 * top, 1.1 * top)
    drawn.append(charts.calibration(risks))
    drawn.append(charts.lines(benefits, "Risk from which to act", "Net benefit", "Decision curve", y_domain=span))
    section.charts(*drawn)


def _has_enough(group: Row) -> bool:
    return bool(min(group["cases"], group["stays"] - group["cases"]) > SMALL)


def subgroups(page: Page, run: Run) -> None:
    """Results by age, sex and race."""
    by_model = _by_model(run, "subgroup_metrics")
    if not by_model:
        return
    section = page.section("Results by age, sex and race")
    if not any(_has_enough(row) for rows in by_model.values() for row in rows):
        section.text(f"No group of test patients has more than {SMALL} stays with each outcome, so none is shown.")
        return
    aurocs = {(name, row["attribute"], row["subgroup"]): row for name, rows in by_model.items() for row in rows}
    shown = list(by_model)[:2]
    lines: list[list[Value]] = []
    for attribute, rows in grouped(by_model[shown[0]], "attribute").items():
        counts = groups([row["stays"] for row in rows], [row["cases"] for row in rows])
        for row, (stays, cases) in zip(rows, counts, strict=True):
            enough = _has_enough(row)
            own = [aurocs[name, attribute, row["subgroup"]] for name in shown]
            lines.append(
                [
                    attribute.capitalize() if row is rows[0] else "",
                    row["subgroup"],
                    stays,
                    cases,
                    plain(row["predicted"] if row["stays"] > SMALL else None, ".1%"),
                    *(interval(o["auroc"], o["auroc_low"], o["auroc_high"]) if enough else None for o in own),
                ]
            )
    section.table(
        ["", "Group", "Test stays", "With the outcome", "Mean risk", *(f"AUROC, {name.lower()}" for name in shown)],
        lines,
        f"Mean risk is the {shown[0].lower()} model’s. AUROC is given where a group has more than {SMALL} stays with "
        "each outcome. The subgroup_metrics table has every model.",
    )


def explanations(page: Page, run: Run) -> None:
    """Importance by concept and by hour, and the additive model's curves."""
    section = page.section("What the models rely on")
    bars = [
        charts.bars({row["label"]: row["importance"] for row in top}, "Mean effect on the log odds", name, width=220)
        for name, rows in _by_model(run, "importance").items()
        if (top := [row for row in rows[:_MOST_BARS] if row["importance"] > 0])
    ]
    if bars:
        caption = "How far each concept moves a training stay’s risk, on average. Importance does not show cause."
        section.heading("By concept").charts(*bars, caption=caption)
    hourly = [chart for name, rows in _by_model(run, "importance_by_hour").items() if (chart := _hours(name, rows))]
    if hourly:
        caption = "The same, hour by hour, for the models that read the hourly tensor. A larger dot matters more."
        section.heading("By hour").charts(*hourly, caption=caption)
    _shapes(section, run)


def _hours(model: str, rows: Sequence[Row]) -> charts.Chart | None:
    by_label = grouped([row for row in rows if row["importance"] > 0], "label")
    top = sorted(by_label.values(), key=lambda own: -sum(row["importance"] for row in own))[:10]
    if not (dots := [row for own in top for row in own]):
        return None
    labels = [row["label"] for row in dots]
    return charts.dot_grid(labels, *curve(dots, "hour", "importance"), "Hour of the stay", "Importance", model)


def _shapes(section: Section, run: Run) -> None:
    panels = []
    for rows in grouped(run.read("concept_shapes").to_pylist(), "concept").values():
        measured = [row for row in rows if row["value"] is not None and row["stays"] > SMALL]
        if len(measured) > 1 and any(row["contribution"] for row in measured):
            label, unit = rows[0]["label"], f" ({rows[0]['unit']})" if rows[0]["unit"] else ""
            axis = rows[0]["input"].removeprefix(f"{label}, ") + unit
            panels.append(Panel(label, axis, *curve(measured, "value", "contribution")))
    if panels:
        section.heading("The additive model, concept by concept").text(
            "This model’s log odds are a sum over concepts. Each plot shows what one concept adds, against its leading "
            "input, in groups of training stays. Above 0 it raises the risk. The most important come first."
        )
        section.panels(panels)


def card_facts(run: Run, rules: Sequence[str]) -> dict[str, Value]:
    """The main job's lines of the model card, from the card that is saved with its first model."""
    facts: dict[str, Value] = {}
    for row in run.read("trained_models", ["model", "card"]).slice(0, 1).to_pylist():
        card = json.loads(row["card"])
        facts = {"Model": _NAMES[row["model"]], **{name: str(text) for name, text in card["Model"].items()}}
        facts |= {name: text for name, text in card["Limits"].items() if name != "Use"}
    return facts | {"Cohort": "; ".join(rules) or "All stays"}
