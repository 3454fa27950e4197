"""The Patterns page: in-mode editing, with training figures after each change."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from tercet.errors import InputError
from tercet.location import Location
from tercet.patterns.editor import EditConflict, Editor
from tercet.patterns.fit import Tally
from tercet.patterns.pattern import Condition
from tercet.patterns.stages.editing import discovered_in, training_of
from tercet.patterns.training import Training
from tercet.report.masking import SMALL
from tercet.workbench.desk import Conflict, Desk, Edit, TheDesk

router = APIRouter(prefix="/api/patterns")
_VERSIONS_SHOWN = 30


class Add(BaseModel):
    action: Literal["add"]
    variable: str


class Change(BaseModel):
    action: Literal["change"]
    number: int
    variable: str
    operator: str
    value: float | str


class Numbered(BaseModel):
    """Names a condition, a version, or how many conditions a patient must meet."""

    action: Literal["remove", "restore", "need"]
    number: int


class Back(BaseModel):
    action: Literal["undo", "reset"]


class Step(Edit):
    seen: str
    step: Annotated[Add | Change | Numbered | Back, Field(discriminator="action")]


def _editor(desk: Desk, who: str = "") -> Editor:
    """One for each request, so that a refused edit leaves nothing behind."""
    if "discover" not in desk.run.stages:
        raise InputError("No pattern has been discovered yet. Run the study first, with the button above.")
    found = desk.kept("discovered", desk.run_files, lambda: (discovered_in(desk.run), training_of(desk.run)))
    return Editor(Location.of(desk.study.patterns.file), *found, who)


def _seen(desk: Desk, editor: Editor) -> str:
    # Until the first edit there is no file, and it is a new run that changes the pattern.
    return editor.revision or desk.run.stages["discover"].key


def _group(group: Tally) -> dict[str, Any]:
    return {"rows": group.rows, "risk": group.risk}


def _variables(training: Training) -> list[tuple[str, list[str] | None]]:
    """Each variable with the categories to offer. Among many, a rare one may be text about one patient."""
    found = []
    for name, categories in training.describe().items():
        if categories and len(categories) > SMALL:
            rows = training.variables[name].value_counts()
            categories = list(rows.index[rows > SMALL])
        found.append((name, categories))
    return found


def _view(desk: Desk, editor: Editor) -> dict[str, Any]:
    assert editor.training is not None
    pattern, assessed, versions = editor.pattern, editor.assess(), editor.history.versions
    history = []
    for number, version in list(enumerate(versions, start=1))[-_VERSIONS_SHOWN:]:
        try:
            figures = editor.assess(version.pattern).figures
        except InputError:  # It names a variable that the data no longer has.
            figures = {}
        signed = {name: getattr(version, name) for name in ("mode", "change", "who", "when")}
        history.append({"number": number, "rule": version.pattern.rule, "figures": figures, **signed})
    return {
        "seen": _seen(desk, editor),
        "target": editor.history.target,
        "rows": len(editor.training.outcome),
        "cases": int(editor.training.outcome.sum()),
        "labels": list(desk.run.facts("variables")["labels"].items()),
        "variables": _variables(editor.training),
        "conditions": [
            asdict(condition) | {"label": condition.label, **_group(group)}
            for condition, group in zip(pattern.conditions, assessed.by_condition, strict=True)
        ],
        "needed": pattern.needed,
        "ratio": pattern.ratio,
        "links": [asdict(link) for link in assessed.links if link.significant or link.second is None],
        "by_count": [_group(group) for group in assessed.by_count],
        "history": history,
        "can_undo": editor.history.current.follows is not None,
    }


@router.get("")
def pattern(desk: TheDesk) -> dict[str, Any]:
    return _view(desk, _editor(desk))


@router.post("")
def edit_pattern(desk: TheDesk, edit: Step) -> dict[str, Any]:
    editor, conflict = _editor(desk, edit.who), Conflict("The pattern was changed elsewhere.")
    if edit.seen != _seen(desk, editor):
        raise conflict
    match edit.step:
        case Add(variable=variable):
            editor.add(editor.suggest(variable))
        case Change(number=number, variable=variable, operator=operator, value=value):
            editor.change(Condition(variable, operator, value), number)
        case Numbered(action="remove", number=number):
            editor.remove(number)
        case Numbered(action="restore", number=number):
            editor.restore(number)
        case Numbered(action="need", number=number):
            editor.set_ratio(f"{number} of {len(editor.pattern.conditions)}")
        case Back(action="undo"):
            editor.undo()
        case Back(action="reset"):
            editor.reset()
    try:
        editor.save()
    except EditConflict:
        raise conflict from None
    return _view(desk, editor)


@router.get("/export")
def export(desk: TheDesk) -> Response:
    headers = {"Content-Disposition": 'attachment; filename="pattern.yaml"'}
    return Response(_editor(desk).history.to_bytes(), media_type="application/yaml", headers=headers)
