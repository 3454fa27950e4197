"""The record of who has opened the test results, and when. It lies beside the study, and only grows."""

import pyarrow as pa

from tercet.knowledge.review import now
from tercet.location import Location
from tercet.tabular import read_small, write_sheet
from tercet.workbench.workspace import Workspace

_COLUMNS = ("who", "when", "what", "report")


def evaluations_file(workspace: Workspace) -> Location:
    return workspace.file.parent / f"{workspace.file.name.rsplit('.', 1)[0]}-evaluations.csv"


def evaluations(workspace: Workspace) -> list[dict[str, str]]:
    file = evaluations_file(workspace)
    return list(read_small(file, _COLUMNS).to_pylist()) if file.exists() else []


def record_evaluation(workspace: Workspace, who: str, what: str, report: str) -> None:
    """`report` is the key of the stage that writes the report, which stands for all that went into it."""
    rows = [*evaluations(workspace), dict(zip(_COLUMNS, (who, now(), what, report), strict=True))]
    write_sheet(pa.Table.from_pylist(rows), evaluations_file(workspace))
