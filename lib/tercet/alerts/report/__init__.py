"""The report of the alerts method: the rules against the model."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from tercet.alerts.model import ranking
from tercet.alerts.report import inputs as alerts_inputs
from tercet.alerts.stages.sources import label_settings
from tercet.alerts.stages.train import MODEL
from tercet.arrays import encode
from tercet.evaluation.calls import CUT, FALSE_RATE, FIGURES, MATCHED_CUT
from tercet.evaluation.cuts import has_enough, shown_roc
from tercet.evaluation.metrics import Confusion, Estimate, auroc
from tercet.report import charts, sections
from tercet.report.masking import SMALL, is_small, parts
from tercet.report.opening import in_brief, task_question
from tercet.report.page import Number, Page, Section, Value, interval, plain
from tercet.report.people import enough_events, profiles_in, table_one
from tercet.report.performance import performance
from tercet.report.results import Results, masked_range
from tercet.report.subgroups import subgroups
from tercet.report.tripod import tripod_map
from tercet.store.run import Run
from tercet.study.study import Study
from tercet.study.task import TaskSettings

_SPLITS = {"test": "Test patients", "train": "Training patients, out of fold"}
_NAMES = {"ppv": "PPV", "npv": "NPV", "f1": "F1"}
_WHO = {"both": "Both", "rules": "The rules alone", "model": "The model alone", "neither": "Neither"}
_RESTS_ON = {FALSE_RATE: "specificity", CUT: "specificity", MATCHED_CUT: "specificity"}
"""Figures that give away the same counts as another."""


@dataclass(frozen=True)
class Metrics:
    """The figures of the splits with enough patients, as far as they give no small count away."""

    estimates: dict[tuple[str, str, str], Estimate]
    """By split, figure and side."""
    counts: dict[str, dict[str, int]]

    def _calls(self, split: str, side: str) -> Confusion:
        own, other = self.counts[split], "model" if side == "rules" else "rules"
        tp, fp = (own[f"{truth} both"] + own[f"{truth} {side}"] for truth in ("true", "false"))
        fn, tn = (own[f"{truth} neither"] + own[f"{truth} {other}"] for truth in ("true", "false"))
        return Confusion(tp, fp, tn, fn)

    def masked(self, split: str, figure: str, side: str, spec: str = ".3f") -> Number | None:
        if (split, figure, side) not in self.estimates:
            return plain(None)
        if side != "difference" and figure in FIGURES:
            return masked_range(self._calls(split, side), figure, spec)
        sides = [side] if figure == FALSE_RATE and side != "difference" else ["rules", "model"]
        is_masked = any(masked_range(self._calls(split, own), _RESTS_ON.get(figure, figure), spec) for own in sides)
        return plain(None) if is_masked else None

    def shown(self, split: str, figure: str, side: str, spec: str) -> Number:
        return self.masked(split, figure, side, spec) or interval(*self.estimates[split, figure, side], spec)

    def value(self, split: str, figure: str, side: str) -> float | None:
        return None if self.masked(split, figure, side) else self.estimates[split, figure, side].value


def alerts_report(study: Study, run: Run) -> Page:
    trained, rules = run.facts("train"), run.facts("incidents")["rules_name"]
    scores = run.read("alert_predictions", ["patient_id", "split", "label", "rule_level", "probability"])
    by_split = {split: scores.filter(pc.equal(scores["split"], split)) for split in _SPLITS}
    shown = [split for split, own in by_split.items() if has_enough(own["label"], encode(own["patient_id"])[0])]
    estimates = {
        (row["split"], row["figure"], row["side"]): Estimate(row["value"], row["low"], row["high"])
        for row in run.read("alert_metrics").to_pylist()
        if row["split"] in shown
    }
    metrics = Metrics(estimates, trained["counts"])
    page = Page(study.title or "Alerts", f"XGBoost against the rules “{rules}”", study.synthetic)
    if "test" in shown:
        _key_figures(page, metrics)
    results, inputs = Results.of(run, {MODEL: "XGBoost"}, unit="incidents"), len(run.read("alert_inputs"))
    in_brief(page, study, run, results, question(study))
    sections.notes(page, run)
    _comparison(page.section("Rules against model"), study, by_split, metrics)
    _threshold(page.section("How well the threshold carries over"), trained, metrics)
    _exchange(page.section("Alerts lost and gained"), trained["counts"])
    performance(page.section("Model performance"), results)
    subgroups(page, results)
    alerts_inputs.shap_summary(page.section("What the models rely on"), run)
    if "test" in shown:
        alerts_inputs.ablations(page.section("Ablations"), run)
    alerts_inputs.record_variables(page.section("The record, by outcome"), run)
    _incidents(sections.attrition(page, run), run)
    training = by_split["train"].group_by("label").aggregate([("patient_id", "count_distinct")])
    rarer = pc.min(training["patient_id_count_distinct"]).as_py()
    enough_events(table_one(page, profiles_in(run)), results, (rarer, inputs))
    _search(page.section("Model development"), study, trained)
    sections.data_quality(page, run)
    facts: dict[str, Value] = {
        "Model": f"XGBoost on {inputs} inputs",
        "Rules": rules,
        "Threshold": plain(trained["threshold"], ".4f"),
    }
    sections.model_card(page, study, run, facts)
    tripod_map(page)
    return page


def _key_figures(page: Page, metrics: Metrics) -> None:
    def test(figure: str, side: str, spec: str) -> str:
        return (metrics.masked("test", figure, side, spec) or plain(metrics.value("test", figure, side), spec)).text

    page.figure("Fewer false alerts", test(CUT, "model", ".0%"), "than the rules, in test patients")
    for label, figure, spec in (("Sensitivity", "sensitivity", ".1%"), ("PPV", "ppv", ".1%")):
        page.figure(label, test(figure, "model", spec), f"the rules: {test(figure, 'rules', spec)}")
    note = f"per 100 patient-days; the rules: {test(FALSE_RATE, 'rules', '.1f')}"
    page.figure("False alerts", test(FALSE_RATE, "model", ".1f"), note)


def _comparison(section: Section, study: Study, by_split: dict[str, pa.Table], metrics: Metrics) -> None:
    floor = study.alerts.never_silence
    kept = f"Rule alerts of level {floor} and up always stand" if floor else "The model may silence any rule alert"
    section.text(
        f"The model's threshold was set on training patients, to find as many true incidents as the rules do. {kept}, "
        "and all figures are those of that policy. Intervals are 95%, from resampling patients. Patient-days count "
        "a period, or a step of the task's grid, for each labelled incident. A bare range stands for a figure that "
        "would give a small count away."
    )
    drawn = []
    for split, title in _SPLITS.items():
        if (split, CUT, "model") not in metrics.estimates:
            few = f"{SMALL} or fewer have a true incident, or another one. Any figure would give the counts away."
            section.heading(title).text(few if len(by_split[split]) else "None has a labelled incident.")
            continue
        rows: list[list[Value]] = [
            [
                _NAMES.get(figure, figure.capitalize()),
                *(metrics.shown(split, figure, side, spec) for side in ("rules", "model", "difference")),
            ]
            for figure, spec in (*((name, ".3f") for name in FIGURES), (FALSE_RATE, ".1f"))
        ]
        section.heading(title).table(["Figure", "Rules", "Model", "Difference"], rows)
        own = by_split[split]
        label = own["label"].to_numpy()
        rank = ranking(own["probability"].to_numpy(), own["rule_level"].to_numpy(), floor)
        sensitivity, specificity = (metrics.value(split, name, "rules") for name in ("sensitivity", "specificity"))
        points = shown_roc(label, rank, encode(own["patient_id"])[0])[:2]
        if len(points[0]):
            marks = {} if sensitivity is None or specificity is None else {"Rules": (1 - specificity, sensitivity)}
            curve = {f"Model, AUROC {auroc(label, rank):.3f}": points}
            drawn.append(charts.roc(curve, title, marks=marks))
    if drawn:
        section.charts(*drawn, caption="The saving is the distance from the rules' mark leftwards to the curve.")


def _threshold(section: Section, trained: dict[str, Any], metrics: Metrics) -> None:
    section.text(
        f"An incident is an alert from a probability of {trained['threshold']:.4f}. In new patients that threshold "
        "finds somewhat more or fewer true incidents than the rules do. The last column takes this out, by moving "
        "the threshold until the two sensitivities are equal; it measures the model, and is not a policy to deploy."
    )
    columns = (("sensitivity", "difference", "+.3f"), (CUT, "model", ".1%"), (MATCHED_CUT, "model", ".1%"))
    section.table(
        ["Part", "Sensitivity, model less rules", "Fewer false alerts", "At exactly the rules' sensitivity"],
        [
            [title, *(metrics.shown(split, figure, side, spec) for figure, side, spec in columns)]
            for split, title in _SPLITS.items()
        ],
    )


def _all_or_none(cells: list[int]) -> list[Value]:
    """With the sensitivities and PPVs on the page, any one cell of a column gives the other three."""
    return [None if any(map(is_small, cells)) else cell for cell in cells]


def _exchange(section: Section, counts: dict[str, dict[str, int]]) -> None:
    section.text(
        "Equal sensitivity does not mean the same patients. True incidents that the rules alone alert on are lost "
        "by using the model; those that the model alone alerts on are gained."
    )
    for split in (split for split in _SPLITS if split in counts):
        true, false = (_all_or_none([counts[split][f"{truth} {who}"] for who in _WHO]) for truth in ("true", "false"))
        rows = list(zip(_WHO.values(), true, false, strict=True))
        caption = f"A column with a count from 1 to {SMALL} is withheld whole." if None in (*true, *false) else ""
        section.heading(_SPLITS[split]).table(["Alert raised by", "True incidents", "Other incidents"], rows, caption)


def question(study: Study) -> dict[str, str]:
    """What is predicted, when and for whom."""
    words = task_question(study.model_copy(update={"task": study.task or TaskSettings.model_validate({})}))
    if study.has_alert_labels:
        labels = label_settings(study)
        by_events = labels.events and f"Whether {' or '.join(labels.events)} follows within {labels.horizon}"
        stated_by = labels.column or "the table of labels"
        words["What is predicted"] = by_events or f"Whether an alert was needed, as {stated_by} says"
    return words


def _incidents(section: Section, run: Run) -> None:
    counts = run.facts("train")["counts"]
    sizes = {
        split.capitalize(): tuple(
            sum(count for name, count in own.items() if name.startswith(truths))
            for truths in (("true", "false"), "true")
        )
        for split, own in sorted(counts.items(), reverse=True)
    }
    patients = " and ".join(
        str(count) for count in parts([counts.get(s, {}).get("patients", 0) for s in ("train", "test")])
    )
    section.text(f"An incident is one stay at one prediction time. The training and test patients number {patients}.")
    sections.split_table(section, {name: (size, true) for name, (size, true) in sizes.items()}, "Incidents")
    tally, rows = run.facts("incidents")["tally"], []
    for what, words in (("vitals", "Readings of vitals"), ("labels", "Labels"), ("incidents", "Incidents")):
        own = {reason: count for name, reason, count in tally if name == what}
        rows += [[words, reason, count] for reason, count in zip(own, parts(list(own.values())), strict=True)]
    rows += [["Stays", *counted] for counted in Counter(run.read("excluded")["reason"].to_pylist()).most_common()]
    section.heading("What was used").table(["Rows", "Fate", "Count"], rows)


def _search(section: Section, study: Study, trained: dict[str, Any]) -> None:
    where = "on rows that were streamed from disk" if trained["distributed"] else "in one process"
    section.text(
        f"Fitted {where}, on every true training incident and {trained['negative_share']:.1%} of the others. Each "
        f"test of the record was hidden in {study.alerts.training.hide_tests:.0%} of them, at random. Each "
        f"setting was scored on {trained['folds']} folds by patient, and stopped after "
        f"{study.alerts.training.patience} rounds with no better AUC. The first row is the model's."
    )
    names = {"depth": "d", "learning_rate": "g", "column_sample": "g", "class_weight": "g", "rounds": "d", "auc": ".4f"}
    trials = sorted(trained["search"], key=lambda trial: -trial["auc"])
    section.table(
        ["Depth", "Learning rate", "Column sample", "Class weight", "Rounds kept", "AUC"],
        [[plain(trial[name], spec) for name, spec in names.items()] for trial in trials],
        first=10,
        empty="There were too few patients with a true incident to search.",
    )
