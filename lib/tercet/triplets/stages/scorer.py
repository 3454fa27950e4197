"""A saved model of the main job at work: from timelines to inputs, risks and reasons."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from tercet.errors import InputError
from tercet.evaluation.metrics import sigmoid
from tercet.features.inputs import Column, InputPlan
from tercet.features.subsets import AGE_GROUPS, RACES, SEXES, Layout
from tercet.models.blend import Additive, Blend
from tercet.models.estimators import Estimator, from_files
from tercet.models.linear import Logistic
from tercet.models.saved import SavedModel
from tercet.models.trees import Trees
from tercet.timelines.excerpts import Timelines
from tercet.triplets.stages.preparation import saved_bins

_ESTIMATORS = {"default": Blend, "additive": Additive, "xgboost": Trees, "logistic": Logistic}
_DEMO_LEVELS = {"age group": AGE_GROUPS, "race": RACES, "sex": SEXES}
_CELLS_AT_ONCE = 2_000_000


def tensor_columns(layout: Layout, labels: Mapping[str, Sequence[str | None]]) -> list[Column]:
    """A subset's columns in words."""
    columns = []
    for row in layout.columns().to_pylist():
        block, concept, event, hour = row["block"], row["concept"], row["event"], row["hour"]
        if block == "demo":
            columns.append(Column(concept, concept.capitalize(), kind="fact", hour=hour, levels=_DEMO_LEVELS[concept]))
        elif block == "events":
            columns.append(Column(f"event {event}", event, f"in hour {hour}", None, "event", hour, ("no", "yes")))
        else:
            label, unit = labels[concept]
            gate = f" with {event or 'an accepted event'}" if block == "triples" else ""
            detail = f"{row['statistic']} in hour {hour}{gate}"
            columns.append(Column(concept, str(label), detail, None if row["statistic"] == "skew" else unit, hour=hour))
    return columns


@dataclass(frozen=True)
class Scorer:
    name: str
    inputs: Callable[[Timelines], np.ndarray]
    """Stay by column."""
    columns: Sequence[Column]
    estimator: Estimator

    @classmethod
    def of(cls, model: SavedModel) -> "Scorer":
        try:
            estimator = from_files(_ESTIMATORS[model.name], model.files)
            if "layout" in model.state:
                layout = Layout(**model.state["layout"])
                return cls(model.name, layout.matrix, tensor_columns(layout, model.state["labels"]), estimator)
            plan, (bins, reach) = InputPlan(**model.state["inputs"]), saved_bins(model.preparation)
            return cls(model.name, partial(plan.matrix, bins=bins, reach=reach), plan.columns, estimator)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"The model '{model.name}' lacks some of its parts. Train it anew with `tercet run`."
            ) from error

    def batches(self, timelines: Timelines) -> Iterator[tuple[Timelines, np.ndarray]]:
        """So few stays at a time that their inputs and contributions stay small."""
        for batch in timelines.slices(max(1, _CELLS_AT_ONCE // len(self.columns))):
            yield batch, self.inputs(batch)

    def probability(self, x: np.ndarray) -> np.ndarray:
        return sigmoid(self.estimator.log_odds(x))
