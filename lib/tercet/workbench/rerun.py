"""Running what is out of date, from the page. The run is a process of its own, so the workbench holds no JVM."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from typing import IO, Any

from fastapi import APIRouter, Request

from tercet.location import Location
from tercet.pipeline.methods import stages_of
from tercet.pipeline.plan import Step, plan
from tercet.store.manifest import PROGRESS, read_manifest
from tercet.workbench.desk import Desk, TheDesk

router = APIRouter(prefix="/api/run")
_INPUT_FAULT = 2


def _outdated(desk: Desk) -> list[Step]:
    return [step for step in plan(desk.study, stages_of(desk.study)) if step.wanted and not step.record]


class Rerun:
    """One `tercet run`."""

    def __init__(self, desk: Desk) -> None:
        self._steps = _outdated(desk)
        self._progress = Location.of(desk.study.output) / PROGRESS
        self._errors: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115 - lives as long as the run
        self._process = subprocess.Popen(
            [sys.executable, "-m", "tercet", "run", str(desk.file)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=self._errors,
            start_new_session=True,
        )
        self._done = 0

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def progress(self) -> dict[str, Any]:
        finished = {record.key for record in read_manifest(self._progress).values()}
        self._done = max(self._done, sum(step.key in finished for step in self._steps))
        return {"stages": [step.stage.name for step in self._steps], "done": self._done}

    def failure(self) -> str | None:
        if not self._process.poll():
            return None
        self._errors.seek(0)
        lines = self._errors.read().decode(errors="replace").strip().splitlines()
        if self._process.returncode == _INPUT_FAULT and lines:
            return lines[-1].removeprefix("Error: ")
        return "The run failed, and the last complete run is as it was. `tercet run` in a terminal shows why."

    def stop(self) -> None:
        """End the run with its JVM. The next one resumes after the last finished stage."""
        if self.running:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGTERM)
            self._process.wait()


@router.get("")
def status(desk: TheDesk, request: Request) -> dict[str, Any]:
    rerun: Rerun | None = request.app.state.rerun
    if rerun and rerun.running:
        return {"running": True, **rerun.progress()}
    outdated = [step.stage.name for step in _outdated(desk)]
    return {
        "running": False,
        "stages": outdated,
        "failure": rerun.failure() if rerun and outdated else None,
    }


@router.post("")
def start(desk: TheDesk, request: Request) -> dict[str, Any]:
    with desk.editing():
        if not (request.app.state.rerun and request.app.state.rerun.running):
            request.app.state.rerun = Rerun(desk)
    return status(desk, request)
