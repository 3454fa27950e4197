"""The Bins page: each concept's training histogram, and the edges that a clinician sets on it."""

from typing import Any

from fastapi import APIRouter

from tercet.errors import InputError
from tercet.knowledge.edges import EdgesFile
from tercet.location import Location
from tercet.pipeline.stage import digest
from tercet.report.masking import SMALL
from tercet.workbench.desk import Conflict, Desk, Edit, TheDesk

router = APIRouter(prefix="/api/bins")


class Edges(Edit):
    concept: str
    edges: list[float] | None
    """None returns the concept to its normal range or fitted edges."""
    seen: str


def _histograms(desk: Desk) -> dict[str, dict[str, Any]]:
    def read() -> dict[str, dict[str, Any]]:
        if not desk.run.has("bins"):
            raise InputError("There are no bins yet. Run the study first, with the button above.")
        named = {row["concept"]: row for row in desk.run.read("concepts", ["concept", "label", "unit"]).to_pylist()}
        # The histogram of a handful of readings would be a list of them.
        rows = [row | named[row["concept"]] for row in desk.run.read("bins").to_pylist() if row["readings"] > SMALL]
        return {row["concept"]: row for row in sorted(rows, key=lambda row: row["label"].casefold())}

    return desk.kept("histograms", desk.run_files, read)


def _saved(file: EdgesFile, concept: str) -> dict[str, Any]:
    entry = file.concepts[concept].model_dump(mode="json") if concept in file.concepts else None
    return {"saved": entry, "seen": digest(entry)}


@router.get("")
def concepts(desk: TheDesk) -> dict[str, Any]:
    file = EdgesFile.load(Location.of(desk.study.bins.file))
    return {"concepts": [row | _saved(file, concept) for concept, row in _histograms(desk).items()]}


@router.post("")
def set_edges(desk: TheDesk, edit: Edges) -> dict[str, Any]:
    with desk.editing():
        location = Location.of(desk.study.bins.file)
        file = EdgesFile.load(location)
        if edit.concept not in _histograms(desk):
            raise Conflict(f"The last run has no concept {edit.concept}.")
        if _saved(file, edit.concept)["seen"] != edit.seen:
            raise Conflict(f"The edges of {_histograms(desk)[edit.concept]['label']} were changed elsewhere.")
        file.set(edit.concept, edit.edges, edit.who)
        file.save(location)
        return _saved(file, edit.concept)
