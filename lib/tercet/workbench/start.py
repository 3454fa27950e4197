"""The first page: what the study predicts and for whom, what is asked of the clinician, and how far she is."""

from importlib import import_module
from types import ModuleType
from typing import Any

from fastapi import APIRouter

from tercet.errors import InputError
from tercet.study.study import Study
from tercet.workbench.task import in_words
from tercet.workbench.workspace import TheWorkspace, Workspace

router = APIRouter(prefix="/api/start")
_OWN_PAGES = {"triplets": ["triplets", "bins"], "patterns": ["patterns"], "alerts": ["rules"]}


def pages_of(study: Study) -> list[str]:
    """The pages on which something is asked of her, in the order of the work."""
    return ["task", *(["names"] if study.source else []), *_OWN_PAGES[study.method]]


def page_module(name: str) -> ModuleType:
    """A page is a module here with a `router`, and a script of the same name in `static`.

    Those of `pages_of` also have the sentence `ASKED` and the function `progress`.
    """
    return import_module(f"tercet.workbench.{name}")


def main_page(study: Study) -> ModuleType:
    return page_module(_OWN_PAGES[study.method][0])


def _job(workspace: Workspace, name: str) -> dict[str, str]:
    page = page_module(name)
    try:
        progress = page.progress(workspace)
    except InputError as error:
        progress = str(error)
    return {"page": name, "asked": page.ASKED, "progress": progress}


@router.get("")
def overview(workspace: TheWorkspace) -> dict[str, Any]:
    jobs = [_job(workspace, name) for name in pages_of(workspace.study)]
    return {"words": in_words(workspace.study), "jobs": jobs}
