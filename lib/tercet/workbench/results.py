"""The Results page: what each run changed, and the deliberate step of evaluating and opening the report."""

from typing import Any

from fastapi import APIRouter, Request, Response

from tercet.errors import InputError
from tercet.workbench import rerun, run_log, start
from tercet.workbench.edits import Edit
from tercet.workbench.evaluations import evaluations, record_evaluation
from tercet.workbench.guard import document
from tercet.workbench.workspace import TheWorkspace, Workspace

router = APIRouter(prefix="/api/results")


def _may_open(workspace: Workspace) -> bool:
    """Only a report whose evaluation is on record, since it holds the test figures."""
    report = workspace.run.stages.get("report")
    return report is not None and any(row["report"] == report.key for row in evaluations(workspace))


@router.get("")
def results(workspace: TheWorkspace) -> dict[str, Any]:
    runs = run_log.note_run(workspace)
    summaries = [
        {"when": run["when"], "first": not before, "changes": run_log.changes(before.get("found", {}), run["found"])}
        for before, run in zip([{}, *runs], runs, strict=False)
    ]
    signed = [{name: row[name] for name in ("who", "when", "what")} for row in evaluations(workspace)]
    return {"runs": summaries[::-1], "evaluations": signed[::-1], "can_open": _may_open(workspace)}


@router.post("/evaluate")
def evaluate(workspace: TheWorkspace, request: Request, edit: Edit) -> dict[str, Any]:
    with workspace.editing():
        if rerun.is_running(request):
            raise InputError("Wait until the run has finished.")
        steps = rerun.planned(workspace.study, evaluate=True)
        report = next(step.key for step in steps if step.stage.name == "report")
        what = start.main_page(workspace.study).progress(workspace)
        record_evaluation(workspace, edit.who, what, report)
    if not all(step.record for step in steps):
        rerun.begin(workspace, request, evaluate=True)
    return results(workspace)


@router.get("/report")
def report(workspace: TheWorkspace) -> Response:
    if not _may_open(workspace):
        raise InputError("This run has not been evaluated. Do that on the Results page first.")
    return document((workspace.run.folder("report") / "report.html").read_bytes())
