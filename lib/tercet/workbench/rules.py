"""The Rules page: thresholds tried on the training incidents, and then saved."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from tercet.alerts.rules import CONTACT, AnyOf, Condition, Fired
from tercet.alerts.stages.editing import RuleFile, StaleRules, TrainingIncidents
from tercet.alerts.stages.sources import rule_file
from tercet.errors import InputError
from tercet.workbench.desk import Conflict, Desk, Edit, TheDesk

router = APIRouter(prefix="/api/rules")
_CHANGED = "The rules were changed elsewhere."


class Trial(BaseModel):
    values: dict[str, float]
    """The thresholds that differ from the file's, by key."""
    seen: str


class Thresholds(Edit, Trial):
    pass


def _file(desk: Desk) -> RuleFile:
    location = rule_file(desk.study)
    return desk.kept("rules", [desk.file, *([location] if location else [])], lambda: RuleFile.of(desk.study))


def _effect(desk: Desk, file: RuleFile, values: Mapping[str, float]) -> dict[str, Any]:
    if not desk.run.has("incidents"):
        raise InputError("There are no incidents yet. Run the study first, with the button above.")
    incidents = desk.kept("incidents", desk.run_files, lambda: TrainingIncidents.read(desk.run, desk.study))
    effect = incidents.effect(file.changed(values))
    return {
        "incidents": effect.incidents,
        "alerts": effect.alerts,
        "true": effect.calls.tp,
        "false": effect.calls.fp,
        "missed": effect.calls.fn,
        "false_per_100_days": effect.false_per_100_days,
        "fired": list(effect.fired.values()),
        **effect.calls.figures(),
    }


def _worded(condition: Condition, file: RuleFile) -> dict[str, Any]:
    if isinstance(condition, Fired):
        return {"text": f"“{file.rules.rules[condition.rule].name}” fires"}
    if isinstance(condition, AnyOf):
        count = {1: "Any", len(condition.of): "All"}.get(condition.count, f"At least {condition.count}")
        return {"text": f"{count} of", "parts": [_worded(part, file) for part in condition.of]}
    if not condition.key:
        return {"text": file.dictionary.concepts[condition.measure.variable].label}
    return {
        "text": f"{condition.words} {condition.comparison.replace('_', ' ')}",
        **{name: getattr(condition, name) for name in ("key", "value", "unit", "patient_limit")},
    }


@router.get("")
def rules(desk: TheDesk) -> dict[str, Any]:
    file = _file(desk)
    return {
        "seen": file.version,
        "name": file.rules.name,
        "illustrative": file.rules.illustrative,
        "built_in": file.built_in,
        "rules": [
            {"name": rule.name, "level": rule.level, "alerts": rule.level >= CONTACT, "when": _worded(rule.when, file)}
            for rule in file.rules.rules
        ],
        "effect": _effect(desk, file, {}),
    }


@router.post("/try")
def try_thresholds(desk: TheDesk, trial: Trial) -> dict[str, Any]:
    file = _file(desk)
    if trial.seen != file.version:
        raise Conflict(_CHANGED)
    return _effect(desk, file, trial.values)


@router.post("")
def save_thresholds(desk: TheDesk, edit: Thresholds) -> dict[str, Any]:
    with desk.editing():
        try:
            _file(desk).save(edit.values, edit.who, edit.seen)
        except StaleRules:
            raise Conflict(_CHANGED) from None
    return rules(desk)
