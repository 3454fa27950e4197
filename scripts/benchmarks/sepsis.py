"""False alerts saved against SIRS on the PhysioNet 2019 challenge, pooled over 5-fold cross-validation by patient.

    .venv/bin/python scripts/benchmarks/sepsis.py DATA

DATA is the challenge's folder. Every stay is held out once, and every model gets the same folds. Tercet's model has
the inputs and settings that `tercet init` writes; the plain one has the hour, the two before it and the record's
latest values. Each is also fitted without the time since admission. Then each care unit is held out in turn.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

import tercet
from tercet.alerts.hiding import Hiding
from tercet.alerts.inputs import Input
from tercet.alerts.model import AlertModel
from tercet.alerts.rows import read_inputs
from tercet.alerts.stages.sample import ORDER, inputs_of
from tercet.alerts.training import BinnedSample, draw_trials, negative_cut
from tercet.arrays import encode
from tercet.evaluation.calls import MATCHED_CUT, AlertComparison, matching_threshold
from tercet.evaluation.metrics import Estimate, auroc
from tercet.models.binned_rows import BinnedRows
from tercet.models.folds import assign_folds, splits
from tercet.store.run import Run
from tercet.study.alerts import TrainingSettings

FOLDS, REPEATS = 5, 200
PLAIN_SEARCH = {"depth": [4], "learning_rate": [0.05], "column_sample": [0.5], "class_weight": [1], "rounds": [150]}
PLAIN = TrainingSettings.model_validate(
    {"search": PLAIN_SEARCH, "min_child_weight": 5, "max_bin": 256, "hide_tests": 0}
)


def is_plain(about: Input) -> bool:
    lagged = about.group == "earlier" and about.name.endswith(" before")
    return about.group in ("same", "rule") or lagged or (about.group == "record" and ", " not in about.name)


def is_default(about: Input) -> bool:
    """What `inputs.habits: false` keeps."""
    return not (about.variable == "ward" or ", count in " in about.name or about.name.startswith("Earlier incidents"))


def without_clock(keeps: Callable[[Input], bool]) -> Callable[[Input], bool]:
    return lambda about: keeps(about) and about.variable != "Time in stay"


class Hours:
    """All incidents of a run that has every input."""

    def __init__(self, run: Run) -> None:
        self.inputs, self.tests = inputs_of(run), run.facts("incidents")["inputs_by_test"]
        rows = run.read("incidents", ["stay_id", "time", "label", "rule_alert", "draw", "inputs"]).sort_by(ORDER)
        self.matrix, self.patient = read_inputs(rows["inputs"], len(self.inputs)), encode(rows["stay_id"])[0]
        self.label, self.rule, self.draw = (rows[name].to_numpy() for name in ("label", "rule_alert", "draw"))
        self.fold = assign_folds(rows["stay_id"].to_numpy(), self.label, FOLDS)
        wards = self.matrix[:, [n for n, about in enumerate(self.inputs) if about.variable == "ward"]] == 1
        self.unit = np.where(wards.any(axis=1), wards.argmax(axis=1) + 1, 0)

    def scores(self, seen: np.ndarray, held: np.ndarray, columns: list[int], settings: TrainingSettings) -> np.ndarray:
        cut, share = negative_cut(self.label[seen], self.draw[seen], settings.positives_per_negative)
        kept, trial = seen[(self.label[seen] == 1) | (self.draw[seen] <= cut)], draw_trials(settings, 0)[0]
        shown = Hiding(self.tests, settings.hide_tests).applied(self.matrix[kept], self.draw[kept])[:, columns]
        rows = BinnedRows.in_memory(shown, self.label[kept], self.fold[kept], settings.max_bin)
        sample = BinnedSample(rows, self.fold.max() + 1)
        model = AlertModel.of(sample.fit(trial.parameters(settings, 0), trial.rounds), share, trial.class_weight)
        return model.probability(self.matrix[held].take(columns, axis=1))

    def cut(self, probability: np.ndarray, rows: np.ndarray, repeats: int) -> Estimate:
        patient, rule = np.unique(self.patient[rows], return_inverse=True)[1], self.rule[rows]
        comparison = AlertComparison(patient, self.label[rows], rule, rule, probability[rows])
        return comparison.estimates(repeats, 0)[MATCHED_CUT, "model"]

    def gap(self, probability: np.ndarray, seen: np.ndarray, held: np.ndarray) -> float:
        """Sensitivity less that of the rules, at a threshold that was set on other patients."""
        threshold = matching_threshold(self.label[seen], probability[seen], self.rule[seen])
        true = held[self.label[held] == 1]
        return float((probability[true] >= threshold).mean() - self.rule[true].mean())

    def by_patient(self, columns: list[int], settings: TrainingSettings) -> str:
        probability = np.empty(len(self.label))
        for seen, held in splits(self.fold):
            probability[held] = self.scores(seen, held, columns, settings)
        cut = self.cut(probability, np.arange(len(probability)), REPEATS)
        spread = np.std([self.gap(probability, *split) for split in splits(self.fold)], ddof=1)
        return (
            f"{cut.value:.1%} ({cut.low:.1%} to {cut.high:.1%}) | {auroc(self.label, probability):.3f} | {spread:.3f}"
        )

    def by_unit(self, columns: list[int], settings: TrainingSettings) -> str:
        """Two models, each on half of the other units' patients, set each other's threshold and score the unit."""
        cuts, gaps = [], []
        for others, unit in splits(self.unit):
            probability = np.zeros(len(self.label))
            for seen, held in splits(self.patient[others] % 2):
                scored = np.append(others[held], unit)
                weight = np.where(self.unit[scored] == self.unit[unit[0]], 0.5, 1)
                probability[scored] += weight * self.scores(others[seen], scored, columns, settings)
            cuts.append(self.cut(probability, unit, 1).value)
            gaps.append(self.gap(probability, others, unit))
        return f"{np.mean(cuts):.1%} | {min(gaps):+.3f}"


def compare(hours: Hours, training: TrainingSettings) -> None:
    label, rule = hours.label, hours.rule
    print(f"{hours.patient.max() + 1:,} stays, {len(label):,} hours.", end=" ")
    print(f"SIRS: sensitivity {rule[label == 1].mean():.3f}, {rule[label == 0].sum():,} false alerts.\n")
    models = {
        "Tercet": (is_default, training),
        "Tercet, with habits and nothing hidden": (lambda _: True, training.model_copy(update={"hide_tests": 0})),
        "Tercet, without time since admission": (without_clock(is_default), training),
        "Plain": (is_plain, PLAIN),
        "Plain, without time since admission": (without_clock(is_plain), PLAIN),
    }
    columns = {name: [n for n, own in enumerate(hours.inputs) if keeps(own)] for name, (keeps, _) in models.items()}
    print("| Model | Inputs | Fewer false alerts | AUROC | SD of the sensitivity gap |\n|---|---|---|---|---|")
    for name, (_, settings) in models.items():
        print(f"| {name} | {len(columns[name])} | {hours.by_patient(columns[name], settings)} |", flush=True)
    print("\n| In a held-out care unit | Fewer false alerts, mean | Sensitivity gap, worst |\n|---|---|---|")
    for name, (_, settings) in list(models.items())[:2]:
        print(f"| {name} | {hours.by_unit(columns[name], settings)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(tercet.init("physionet2019", parser.parse_args().data, folder, method="alerts"))
        file.write_text(file.read_text().replace("# habits: false", "habits: true"))
        study = tercet.load_study(file)
        compare(Hours(tercet.run(study, until="incidents")), study.alerts.training)


if __name__ == "__main__":
    main()
