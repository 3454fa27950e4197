"""Alerts for new data, with their reasons, by the rules and the trees that a model was saved with."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from tercet.alerts.layout import Layout
from tercet.alerts.periods import Calendar
from tercet.alerts.policy import Policy
from tercet.alerts.rows import Recipe, read_inputs
from tercet.alerts.rule_file import parse_rules, read_document
from tercet.alerts.rules import RuleSet
from tercet.alerts.stages import sources
from tercet.alerts.stages.incidents import build
from tercet.alerts.stages.sample import ORDER
from tercet.alerts.stages.train import MODEL, trees_of
from tercet.alerts.trees import Trees
from tercet.arrays import encode, run_heads
from tercet.errors import InputError
from tercet.knowledge.concepts import Dictionary
from tercet.location import Location
from tercet.models.saved import SavedModel
from tercet.pipeline.context import Context
from tercet.pipeline.load import load_stages_with
from tercet.pipeline.stage import Stage, file_digest
from tercet.store.contracts import contract
from tercet.store.parts import Part
from tercet.store.workers import Outputs
from tercet.study.alerts import AlertSettings
from tercet.study.study import Study

DEFAULT_MODEL = MODEL
SCORES = "alert_scores"
KEYS = ("stay_id", "period")
NEVER_SILENCED = "The rules' level is one that is never silenced"
_KEPT = ("stay_id", "patient_id", "period", "time", "rule_level", "rule_alert", "rules")


def scoring_study(study: Study, model: SavedModel, data: Location) -> Study:
    """Patients' limits are the study's present ones. All else is as the model was trained."""
    saved = AlertSettings.model_validate(model.state["settings"])
    alerts = saved.model_copy(update={"limits": study.alerts.limits, "rules": study.alerts.rules})
    return study.model_copy(update={"source": study.data.with_data(data), "alerts": alerts})


def _recipe(study: Study, model: SavedModel) -> Recipe:
    settings, dictionary = study.alerts, Dictionary.from_dict(model.preparation["dictionary"])
    if model.state["alert_column"]:
        rules = RuleSet.of_column(model.state["alert_column"], levels=settings.alert_column_holds == "levels")
    else:
        rules = parse_rules(model.state["rules"], dictionary, settings.period_seconds, "The saved model's rules")
    limits = sources.read_limits(study, rules, dictionary)
    return Recipe(settings, rules, Layout(**model.state["layout"]), Calendar.of(settings, study.zone), limits)


def _check(model: SavedModel, study: Study) -> list[str]:
    if [about.name for about in _recipe(study, model).inputs] != model.state["inputs"]:
        raise InputError("This Tercet builds other inputs than the model was trained on. Train it anew: `tercet run`.")
    file = sources.rule_file(study) if study.alerts.rules else None
    if file and file.exists() and read_document(file) != model.state["rules"]:
        return ["The rule file has changed, but the model's own rules were used. `tercet run` updates them."]
    return []


def _settings(study: Study) -> dict[str, str | None]:
    return {"the limits file": file_digest(study.alerts.limits)}


def scoring_stages(study: Study, model: SavedModel, file: Location, as_of: int | None) -> list[Stage]:
    score = Stage("alerts", f"{__name__}:run", ("load",), _settings, partial(_check, model), {"file": str(file)})
    return [*load_stages_with(model.preparation), score]


def _score(trees: Trees, policy: Policy, names: Sequence[str], parts: dict[str, Part]) -> Outputs:
    for rows in parts["incidents"].batches([*_KEPT, "inputs"]):
        inputs, level = read_inputs(rows["inputs"], len(names)), rows["rule_level"].to_numpy()
        probability = trees.probability(inputs)
        alert, raised = policy.alerts(probability, level), probability >= policy.threshold
        reasons = np.full(len(rows), "", object)
        explained = np.flatnonzero(alert | rows["rule_alert"].to_numpy())
        reasons[explained] = trees.reasons(inputs[explained], names, raised[explained])
        reasons[alert & ~raised] = NEVER_SILENCED
        added = {"probability": probability, "alert": alert, "reasons": pa.array(reasons, pa.string())}
        yield SCORES, pa.table({name: rows[name] for name in _KEPT} | added)


def run(context: Context, file: str) -> None:
    model = SavedModel.load(Location.of(file))
    recipe = _recipe(context.study, model)
    build(context, recipe)
    present = {row["concept"] for row in context.read("concepts").to_pylist() if row["used"]}
    if absent := [name for name in recipe.layout.vitals if name not in present]:
        context.note(f"The new data has no {', '.join(absent)}, which the model was trained with.")
    policy = Policy(model.state["threshold"], context.study.alerts.never_silence)
    scores = context.map_buckets(partial(_score, trees_of(model), policy, model.state["inputs"]), ["incidents"]).get(
        SCORES
    )
    if scores is None:
        context.write(SCORES, contract(SCORES).schema.empty_table())
        return
    scores = scores.sort_by(ORDER)
    latest = run_heads(encode(scores["stay_id"])[0][::-1])[::-1]
    context.write(SCORES, scores.append_column("latest", pa.array(latest)))
    ours, theirs = (int(scores[name].to_numpy()[latest].sum()) for name in ("alert", "rule_alert"))
    context.note(f"In each stay's latest period there are {ours:,} alerts, where the rules alone raise {theirs:,}.")
