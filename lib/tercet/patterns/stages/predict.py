"""Scoring new patients with a saved checklist."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from tercet.location import Location
from tercet.models.saved import SavedModel
from tercet.patterns.columns import variables_from
from tercet.patterns.pattern import Condition, Pattern
from tercet.patterns.stages.rows import origin_of
from tercet.pipeline.context import Context
from tercet.pipeline.load import load_stages_with
from tercet.pipeline.rows import scoring_row_stages
from tercet.pipeline.stage import Stage
from tercet.store.contracts import contract
from tercet.study.cohort import CohortSettings
from tercet.study.patterns import PatternSettings
from tercet.study.study import Study

DEFAULT_MODEL = "checklist"
SCORES = "checklist_scores"
KEYS = ("stay_id",)
_HERE = "tercet.patterns.stages"


def scoring_study(study: Study, model: SavedModel, data: Location) -> Study:
    recipe = model.preparation["recipe"]
    if "table" in recipe:
        # How a file is saved is for the study to say, since new data may come from another export.
        saving = (
            study.patterns.table.model_dump(include={"sheet", "encoding", "decimal"}) if study.patterns.table else {}
        )
        table = {**recipe["table"], **saving, "file": str(data)}
        return study.model_copy(update={"patterns": PatternSettings.model_validate({"table": table})})
    return study.model_copy(
        update={
            "source": study.data.with_data(data),
            "patterns": PatternSettings.model_validate({"procedure": recipe.get("procedure")}),
            "cohort": CohortSettings(**recipe.get("cohort", {})),
        }
    )


def scoring_stages(study: Study, model: SavedModel, file: Location, as_of: int | None) -> list[Stage]:
    if study.patterns.table:
        first = [Stage("cohort", f"{_HERE}.table:choose_for_scoring")]
    elif study.patterns.procedure:
        first = [
            *load_stages_with(model.preparation),
            Stage("cohort", f"{_HERE}.procedure:choose_for_scoring", ("load",)),
        ]
    else:
        first = [
            *load_stages_with(model.preparation),
            *scoring_row_stages(model.preparation, as_of, hours=study.input_hours),
        ]
    given = {
        "recipe": {**model.preparation["recipe"], "vocabulary": model.preparation.get("vocabulary")},
        "state": model.state,
    }
    return [*first, Stage("score", f"{_HERE}.predict:score", (first[-1].name,), given=given)]


def _listed(names: list[str], flags: np.ndarray) -> pa.Array:
    """For each column of flags, the names that it marks."""
    distinct, row = np.unique(flags, axis=1, return_inverse=True)
    return pa.array(["; ".join(np.array(names)[marked]) for marked in distinct.T]).take(row.ravel())


def score(context: Context, recipe: dict[str, Any], state: Mapping[str, Any]) -> None:
    if not len(cohort := context.read("cohort", ["stay_id", "patient_id"])):
        context.write(SCORES, contract(SCORES).schema.empty_table())
        return
    columns = origin_of(context.study).gather(context, recipe, list(state["kinds"]))
    variables, notes = variables_from(columns.of(cohort), state["kinds"], columns.decimal)
    if absent := [name for name, column in variables.items() if column.isna().all()]:
        notes.append(
            f"No new row has a value of {', '.join(absent)}. A gap meets no condition, so risks may be too low."
        )
    for note in notes:
        context.note(note)
    pattern = Pattern(tuple(map(Condition.parse, state["conditions"])), state["ratio"])
    met = pattern.met(variables)
    counts = met.sum(axis=0)
    scores = {
        "probability": np.array(state["risk"])[counts],
        "conditions_met": counts,
        "positive": counts >= pattern.needed,
        "reasons": _listed(state["conditions"], met),
        "missing": _listed(list(variables.columns), variables.isna().to_numpy().T),
    }
    context.write(SCORES, pa.table({"stay_id": cohort["stay_id"], "patient_id": cohort["patient_id"], **scores}))
