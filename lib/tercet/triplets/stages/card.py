"""The model card: what a reader should know before relying on a model."""

from collections import Counter
from collections.abc import Sequence
from platform import python_version
from typing import Any

import numpy
import sklearn
import xgboost

import tercet
from tercet.evaluation.counts import LEAST_GROUP
from tercet.predictors.inputs import Column
from tercet.study.study import Study
from tercet.tasks.words import describe
from tercet.triplets.stages.trainers import Trained

Card = dict[str, dict[str, Any]]
DESCRIPTIONS = {
    "default": "A smooth kernel model and boosted trees on summaries of the stay, blended and calibrated",
    "additive": "One curve for each summary of the stay, added up and calibrated",
    "xgboost": "XGBoost on the hourly tensor",
    "logistic": "L1 logistic regression on the standardised hourly tensor",
}
_PARTS = {"default": ("kernel model", "boosted trees"), "additive": ("smooth curves", "boosted steps")}
_KINDS = {
    "summary": "of readings",
    "score": "severity points",
    "fact": "facts",
    "event": "of events",
    "triplet": "triplet changes",
    "feature": "of the study’s own features",
}


def mix_in_words(model: str, share: float) -> str:
    first, second = _PARTS[model]
    return f"{1 - share:.0%} {first}, {share:.0%} {second}" if 0 < share < 1 else f"{second if share else first} alone"


def count_in_words(count: int) -> str:
    """A card travels with the model and the report, so it gives no small count."""
    return f"fewer than {LEAST_GROUP}" if 0 < count < LEAST_GROUP else f"{count:,}"


def stays_in_words(stays: int, cases: int) -> str:
    if 0 < stays - cases < LEAST_GROUP:
        return count_in_words(stays)
    return f"{count_in_words(stays)}, {count_in_words(cases)} of them with the outcome"


def _settings(section: Any) -> str:
    given = section.model_dump(mode="json", exclude={"file", "instances", "asthma"}, exclude_none=True)
    return "; ".join(f"{name}: {value}" for name, value in given.items() if value not in ([], {}))


def model_card(study: Study, trained: Trained, columns: Sequence[Column]) -> Card:
    """From training stays alone, so that test patients leave no trace in a saved model."""
    kinds, selection = Counter(column.kind for column in columns), trained.selection
    task = describe(study)
    model: dict[str, object] = {
        "What it is": DESCRIPTIONS[trained.name],
        "Predicts": task.outcome,
        "When": task.when,
        "Inputs": ", ".join(f"{count:,} {_KINDS[kind]}" for kind, count in kinds.items()),
        "Race as an input": "yes" if any(column.concept == "race" for column in columns) else "no",
        "Calibration": "None",
    }
    if selection:
        model["Mix"] = mix_in_words(trained.name, selection.chosen.share)
        if selection.folds:
            model["Calibration"] = f"A logistic line, fitted on {selection.folds} held-out folds of training patients"
        if selection.chosen.auroc is not None:
            model["AUROC in those folds"] = round(selection.chosen.auroc, 3)
    settings = {"Seed": study.seed, "Bins": _settings(study.bins), "Triplets": _settings(study.triplets)}
    if not selection:
        settings["Tensors"] = _settings(study.tensors)
    if trained.name == "xgboost":
        settings["XGBoost"] = _settings(study.models.xgboost.model_copy(update={"engine": trained.engine}))
    if part := trained.in_memory:
        model["Sample"] = f"Only the trees saw all rows. The rest was fitted on {stays_in_words(part.rows, part.cases)}"
    libraries = {"Tercet": tercet, "NumPy": numpy, "scikit-learn": sklearn, "XGBoost": xgboost}
    return {
        "Model": model,
        "Data": {
            "Source": study.data.kind + (" (synthetic)" if study.synthetic else ""),
            "Cohort": "; ".join([*task.cohort, *task.hindsight]) or "All stays",
            "Split": _settings(study.split),
            "Training stays" if study.task is None else "Training rows": stays_in_words(
                trained.size.rows, trained.size.cases
            ),
        },
        "Settings": settings,
        "Versions": {
            **{name: module.__version__ for name, module in libraries.items()},
            "Python": python_version(),
        },
        "Limits": {
            "Use": "Research. It has not been validated for decisions about patients.",
            "Other hospitals": "It also learns what was measured and how often, which differs between them.",
            "Reasons": "They say what moved a prediction, not what a treatment would change.",
        },
    }
