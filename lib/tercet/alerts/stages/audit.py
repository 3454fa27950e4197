"""What `tercet audit` checks of the alerts method."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from tercet.alerts.rows import read_inputs
from tercet.alerts.stages.recipe import saved_recipe
from tercet.models.saved import SavedModel
from tercet.store.run import Run
from tercet.timelines.rows import TaskRows
from tercet.timelines.timelines import NO_STAY

FITTED_TABLES = ("learned", "names", "alert_inputs")


def _inputs(model: SavedModel, rows: TaskRows) -> np.ndarray:
    """The rules' level and each rule's firing are among them."""
    recipe, in_stay = saved_recipe(model, rows.timelines.zone), rows.at.stay != NO_STAY
    matrix = np.full((len(rows), len(recipe.inputs)), np.nan)
    matrix[in_stay] = read_inputs(recipe.build(rows.take(in_stay))["inputs"], len(recipe.inputs))
    return matrix


def input_makers(_: Run, models: Sequence[SavedModel]) -> list[Callable[[TaskRows], np.ndarray]]:
    return [partial(_inputs, model) for model in models]
