"""Scoring new patients with a saved checklist."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from tercet.days import HOUR
from tercet.errors import InputError
from tercet.expressions.quantities import Checked
from tercet.expressions.vocabulary import Vocabulary
from tercet.location import Location
from tercet.models.recalibration import recalibrated
from tercet.models.saved import SavedModel
from tercet.patterns import format1
from tercet.patterns.columns import variables_from
from tercet.patterns.definitions import Definition
from tercet.patterns.pattern import Condition, Pattern
from tercet.patterns.stages import table as ready_table
from tercet.patterns.stages.rows import Rows, at_task_rows
from tercet.pipeline.context import Context
from tercet.pipeline.load import load_stages_with
from tercet.pipeline.rows import scoring_row_stages
from tercet.pipeline.rows.vocabulary import study_on
from tercet.pipeline.stage import Stage, file_digest
from tercet.store.contracts import contract
from tercet.study.patterns import PatternSettings
from tercet.study.study import Study
from tercet.tabular.frames import Frame
from tercet.tasks.needs import Needs, reads_concepts
from tercet.timelines.rows import ROW_KEYS

DEFAULT_MODEL = "checklist"
SCORES = "checklist_scores"
KEYS = ("stay_id", "time")
_HERE = "tercet.patterns.stages"


def scoring_study(study: Study, model: SavedModel, data: Location | Frame | None) -> Study:
    recipe = model.preparation["recipe"]
    if "table" in recipe:
        if data is None:
            raise InputError("This checklist reads a ready table. Give one file, or one frame by itself.")
        # How a file is saved is for the study to say, since new data may come from another export.
        saving = (
            study.patterns.table.model_dump(include={"sheet", "encoding", "decimal"}) if study.patterns.table else {}
        )
        table = {**recipe["table"], **saving, "file": data if isinstance(data, Frame) else str(data)}
        return study.model_copy(update={"patterns": PatternSettings.model_validate({"table": table})})
    assert not isinstance(data, Frame)
    patterns = PatternSettings.model_validate({"procedure": recipe.get("procedure")})
    return study_on(study, model.preparation, data).model_copy(update={"patterns": patterns})


def _expressions(model: SavedModel) -> dict[str, Checked]:
    recipe, vocabulary = model.preparation["recipe"], Vocabulary.saved_in(model.preparation)
    if "definitions" in recipe:
        definitions = {name: Definition(**fields) for name, fields in recipe["definitions"].items()}
    else:
        definitions = format1.definitions_in(recipe, model.state["kinds"])
    return {name: definition.checked(vocabulary) for name, definition in definitions.items()}


def _needs(study: Study, model: SavedModel) -> Needs | None:
    nodes = [checked.node for checked in _expressions(model).values()]
    return Needs.of(nodes, study.input_hours * HOUR) if any(map(reads_concepts, nodes)) else None


def scoring_stages(study: Study, model: SavedModel, file: Location, as_of: int | None) -> list[Stage]:
    scoring = Stage(
        "score", f"{__name__}:run", (), lambda _: {"the model": file_digest(file)}, given={"file": str(file)}
    )
    if study.patterns.table:
        if as_of is not None:
            raise InputError("--as-of has no effect on a ready table, whose rows have no times. Leave it out.")
        return [scoring]
    timelines, cohort = scoring_row_stages(model.preparation, as_of, _needs(study, model))
    if study.patterns.procedure:
        cohort = replace(cohort, run=f"{_HERE}.procedure:run_for_scoring")
    return [*load_stages_with(model.preparation), timelines, cohort, replace(scoring, needs=("cohort",))]


def validation_stages(study: Study, model: SavedModel, file: Location) -> list[Stage]:
    """For labelled data. A task's rows get their outcomes from the shared stage."""
    stages = scoring_stages(study, model, file, None)
    if study.patterns.table:
        return [*stages, Stage("label", f"{__name__}:label_table", ("score",), given={"model": model.name})]
    labelled = {f"{_HERE}.procedure:run_for_scoring": f"{_HERE}.procedure:run_for_validation"}
    return [replace(stage, run=labelled.get(stage.run, stage.run)) for stage in stages]


def label_table(context: Context, model: str) -> None:
    scores, outcome = context.read(SCORES, [*ROW_KEYS, "probability"]), ready_table.outcomes(context)
    if outcome.null_count == len(outcome):
        raise InputError("No row of the table has an outcome. To only score it, use `predict`.")
    if outcome.null_count:
        context.note(f"{outcome.null_count:,} rows have no outcome, and are left out.")
    rows = scores.append_column("outcome", outcome).append_column("model", pa.repeat(model, len(scores)))
    context.write("predictions", rows.filter(outcome.is_valid()))


def _listed(names: list[str], flags: np.ndarray) -> pa.Array:
    """For each column of flags, the names that it marks."""
    distinct, row = np.unique(flags, axis=1, return_inverse=True)
    return pa.array(["; ".join(np.array(names)[marked]) for marked in distinct.T]).take(row.ravel())


def run(context: Context, file: str) -> None:
    model = SavedModel.load(Location.of(file))
    if context.study.patterns.table:
        rows = ready_table.gather(context, model.preparation["recipe"], list(model.state["kinds"]))
        context.write("excluded", contract("excluded").schema.empty_table())
    elif context.read("attrition")["rows"][-1].as_py():
        rows = at_task_rows(context, Vocabulary.saved_in(model.preparation).event_names, _expressions(model), {})
    else:
        return context.write(SCORES, contract(SCORES).schema.empty_table())
    return context.write(SCORES, _scores(context, rows, model.state))


def _scores(context: Context, rows: Rows, state: Mapping[str, Any]) -> pa.Table:
    variables, notes = variables_from(rows.variables, state["kinds"], rows.decimal)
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
        "probability": recalibrated(state, np.array(state["risk"])[counts]),
        "conditions_met": counts,
        "positive": counts >= pattern.needed,
        "reasons": _listed(state["conditions"], met),
        "missing": _listed(list(variables.columns), variables.isna().to_numpy().T),
    }
    return pa.table({name: rows.about[name] for name in ROW_KEYS} | scores)
