"""Running the stages that are out of date, and publishing them as one run."""

import pkgutil
import re
import time
from collections.abc import Sequence
from typing import Protocol

from tercet.location import Location
from tercet.pipeline.context import Context
from tercet.pipeline.plan import Step, needed_by, plan
from tercet.pipeline.stage import Stage
from tercet.store.delta import Table
from tercet.store.lock import locked
from tercet.store.manifest import MANIFEST, PROGRESS, StageRecord, read_manifest, write_manifest
from tercet.store.run import Run
from tercet.store.workers import Workers
from tercet.study.study import Study

_NEVER_CLEANED = ("models",)


class Progress(Protocol):
    """Told of each stage as the run goes."""

    def started(self, stage: str) -> None: ...

    def finished(self, stage: str, seconds: float | None) -> None:
        """`seconds` is None for a stage that was up to date."""


class Silent:
    def started(self, stage: str) -> None:
        pass

    def finished(self, stage: str, seconds: float | None) -> None:
        pass


def run_stages(
    study: Study,
    stages: Sequence[Stage],
    workers: Workers,
    *,
    until: str | None = None,
    also: Sequence[str] = (),
    progress: Progress | None = None,
) -> Run:
    """Bring the output up to date. If this fails or is killed, the last complete run stays as it was."""
    progress = progress or Silent()
    output = Location.of(study.output)
    with locked(output):
        steps = plan(study, stages, until, also)
        notes = {step.stage.name: step.stage.check(study) for step in steps if step.wanted and not step.record}
        done: dict[str, StageRecord] = {}
        for step in steps:
            name = step.stage.name
            if step.record:
                done[name] = step.record
                if step.wanted:
                    progress.finished(name, None)
            elif step.wanted:
                progress.started(name)
                visible = needed_by(stages, [name])
                done[name] = _run_step(study, workers, step, {n: done[n] for n in done if n in visible}, notes[name])
                write_manifest(output / PROGRESS, done)
                progress.finished(name, done[name].seconds)
        run = Run(output, done)
        _publish(run)
    return run


def _run_step(
    study: Study, workers: Workers, step: Step, earlier: dict[str, StageRecord], notes: list[str]
) -> StageRecord:
    began = time.perf_counter()
    record = StageRecord(step.key, step.inputs, notes=list(notes))
    run = Run(Location.of(study.output), {**earlier, step.stage.name: record})
    pkgutil.resolve_name(step.stage.run)(Context(study, workers, run, record), **step.stage.given)
    record.seconds = round(time.perf_counter() - began, 2)
    return record


def _publish(run: Run) -> None:
    previous = Run(run.output, read_manifest(run.output / MANIFEST))
    changed = {name: record.key for name, record in run.stages.items()} != {
        name: record.key for name, record in previous.stages.items()
    } or run.tables != previous.tables
    if changed:
        write_manifest(run.output / MANIFEST, run.stages)
    if run.report:
        for page in run.folder("report").list():  # The pages that people open keep one address.
            (run.output / page.name).write_bytes(page.read_bytes())
    (run.output / PROGRESS).remove()
    if changed:
        _clean([run, previous])


def _clean(runs: Sequence[Run]) -> None:
    """Delete what these runs do not use. The one before the latest is kept, as someone may be reading it."""
    latest = runs[0]
    for name in latest.tables:
        Table(latest.output, name).keep_only(run.tables[name] for run in runs if run.has(name))
    kept = {latest.output / path for run in runs for record in run.stages.values() for path in record.folders.values()}
    for parent in {folder.parent for folder in kept if folder.parent.name not in _NEVER_CLEANED}:
        for folder in parent.list():
            if folder not in kept and re.fullmatch("[0-9a-f]{16}", folder.name):
                folder.remove()
