"""Scoring new data with a saved model of any method."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import pyarrow as pa
import yaml

from tercet.arrays import each_text
from tercet.errors import InputError
from tercet.evaluation.profile import PROFILE
from tercet.location import Location
from tercet.models.saved import SUFFIX, SavedModel
from tercet.pipeline.methods import part_of
from tercet.pipeline.monitoring import TABLE, add_to_history, check_history
from tercet.pipeline.runner import Progress, run_stages
from tercet.pipeline.stage import Stage, digest, file_digest
from tercet.sources.proposal import propose_source
from tercet.store.run import Run
from tercet.store.scratch import scratch_folder
from tercet.store.workers import Workers
from tercet.study.load import parse_study
from tercet.study.section import nearest
from tercet.study.source import SourceSettings
from tercet.study.source_tables import ROLES, TablesSource
from tercet.study.study import Study
from tercet.tabular.frames import Frame, is_frame
from tercet.tabular.times import parse_times

NewData = Location | Mapping[str, Any] | Frame
"""A folder like the study's own, a frame for each of its tables, or one frame for a checklist's ready table."""
_UNNAMED_FRAME = 'Say which table each frame is, as in {"stays": stays, "measurements": measurements}.'


def model_file(study: Study, name: "str | os.PathLike[str] | None") -> Location:
    """One of the last run's models by name, or any saved model by path."""
    if name is not None and (str(name).endswith(SUFFIX) or "/" in str(name)):
        return Location.of(name)
    saved = {
        file.name.removesuffix(SUFFIX): file
        for file in Run.open(study.output).folder("models").list()
        if file.name.endswith(SUFFIX)
    }
    wanted = part_of(study.method, "predict").DEFAULT_MODEL if name is None else str(name)
    if name is None and len(saved) == 1:
        return next(iter(saved.values()))
    if wanted not in saved:
        raise InputError(f"The last run has no model '{wanted}'; name another with --model. {nearest(wanted, saved)}")
    return saved[wanted]


@contextmanager
def scratch(study: Study) -> Iterator[Study]:
    """The study with an output of its own that is deleted afterwards. It lies where executors can write."""
    with scratch_folder(Location.of(study.output)) as folder:
        yield study.model_copy(update={"output": str(folder)})


def _moment(as_of: str | datetime | None, study: Study) -> int | None:
    """In the source's own zone unless it states one. A date alone is the beginning of that day."""
    if as_of is None:
        return None
    try:
        written = pa.array([datetime.fromisoformat(str(as_of).strip()).isoformat(" ")])
    except ValueError:
        raise InputError(f"--as-of: '{as_of}' is not a time. Write it like '2024-05-31 06:00'.") from None
    return int(parse_times(written, None, study.zone).seconds[0])


def new_data(data: "str | os.PathLike[str] | Mapping[str, Any]") -> NewData:
    if is_frame(data):
        return Frame.of(data, "table")
    return data if isinstance(data, Mapping) else Location.of(data)


def source_on(study: Study, data: NewData) -> SourceSettings:
    """The study's source with new data. Frames for a study of another kind have the standard columns."""
    if isinstance(data, Frame):
        raise InputError(_UNNAMED_FRAME)
    if not isinstance(data, Mapping):
        return study.data.with_data(data)
    for name in data.keys() - set(ROLES):
        raise InputError(f"The new data has the unknown table '{name}'. {nearest(str(name), [*ROLES, 'task'])}")
    own = study.source
    settings = own.settings_with(data) if isinstance(own, TablesSource) else {"timezone": study.zone, **data}
    return parse_study({"source": settings | {"kind": "tables"}}, origin="The new data").data


def _with_frames(study: Study, frames: Mapping[str, Any], model: SavedModel) -> Study:
    """With `task` alone, the rows are new and the source is the study's own."""
    tables = dict(frames)
    if "task" in tables and "table" not in (model.preparation.get("task") or {}):
        raise InputError("This model's task sets its own times, so leave `task` out of the new data.")
    task = {"table": tables.pop("task", Frame("task"))}
    new = parse_study(
        {"task": task, "source": source_on(study, tables) if tables else study.data}, origin="The new data"
    )
    return study.model_copy(update={"source": new.source, "task": new.task})


def applied_to(study: Study, file: Location, data: NewData, kind: str | None) -> tuple[Study, SavedModel]:
    """The study with the model's task on new data, which is of the study's own kind of source unless `kind` says."""
    model = SavedModel.load(file)
    if model.method != study.method:
        raise InputError(f"{file} is a model of the {model.method} method, and the study's method is {study.method}.")
    scoring_study = part_of(model.method, "predict").scoring_study
    if "table" in model.preparation.get("recipe", {}) and not isinstance(data, Location):
        return scoring_study(study, model, data if isinstance(data, Frame) else None), model
    if isinstance(data, Frame):
        raise InputError(_UNNAMED_FRAME)
    if isinstance(data, Mapping):
        if kind not in (None, "tables"):
            raise InputError(f"Frames are read as the source `tables`, so leave out `kind`, or give {kind} as files.")
        pointed: Study = scoring_study(_with_frames(study, data, model), model, None)
    else:
        pointed = scoring_study(study, model, data)
        if kind and kind != study.data.kind:
            source = parse_study(yaml.safe_load(propose_source(kind, data)), data, f"--kind {kind}").source
            pointed = pointed.model_copy(update={"source": source})
    if type(pointed.source) is type(study.source):
        return pointed, model
    # How the training source wrote its numbers and dates says nothing of another source's files.
    return pointed, replace(model, preparation=model.preparation | {"conventions": {}})


@dataclass(frozen=True)
class _OnlyWorkDone:
    """New data is always read. A stage is up to date here only because it ran a moment ago, and was shown then."""

    progress: Progress

    def started(self, stage: str) -> None:
        self.progress.started(stage)

    def finished(self, stage: str, seconds: float | None) -> None:
        if seconds is not None:
            self.progress.finished(stage, seconds)


@dataclass(frozen=True)
class Scoring:
    """A saved model, and the stages that apply it to new data."""

    model: SavedModel
    digest: str
    study: Study
    stages: list[Stage]
    table: str
    keys: tuple[str, ...]
    as_of: int | None

    @classmethod
    def of(
        cls,
        study: Study,
        file: Location,
        data: NewData,
        as_of: "str | datetime | None" = None,
        kind: str | None = None,
    ) -> "Scoring":
        own_source = type(study.source)
        study, model = applied_to(study, file, data, kind)
        method = part_of(model.method, "predict")
        moment = _moment(as_of, study)
        stages = method.scoring_stages(study, model, file, moment)
        if PROFILE in model.state:
            given = {
                "profile": model.state[PROFILE],
                "model": model.name,
                "scores": method.SCORES,
                "output": str(study.output),
                "is_own_source": type(study.source) is own_source,
            }
            stages.append(Stage("monitor", "tercet.pipeline.monitoring:run", (stages[-1].name,), given=given))
        return cls(model, file_digest(file) or "", study, stages, method.SCORES, tuple(method.KEYS), moment)

    def only_changed(self, scored: pa.ChunkedArray) -> "Scoring":
        """Leaving out the patients whose stays' digests are all among those `scored`."""
        if self.stages[0].name != "read":
            return self
        read, load, *rest = self.stages
        # A patient's own alert limits, say, decide a score as much as the model does.
        settings = [dict(stage.settings(self.study)) for stage in rest]
        # A stay that is over gains no row from a later `as_of`, unless a table gives the rows.
        if not (self.study.task and self.study.task.table):
            settings = [{name: value for name, value in own.items() if name != "--as-of"} for own in settings]
        model_digest = digest([self.digest, settings])
        given = {"scored": "".join(each_text(scored)), "model_digest": model_digest, "as_of": self.as_of}
        changes = Stage("changes", "tercet.pipeline.changes:run", ("load",), given=given)
        return replace(self, stages=[read, load, changes, *(replace(s, needs=(*s.needs, "changes")) for s in rest)])

    @contextmanager
    def run(self, workers: Workers, progress: Progress | None = None) -> Iterator[Run]:
        """The tables last until the block ends. With no changed stay, there is no table of scores."""
        output = Location.of(self.study.output)
        check_history(output)
        with scratch(self.study) as study:
            if any(stage.name == "changes" for stage in self.stages):
                run = run_stages(study, self.stages, workers, until="changes", progress=progress)
                if not run.facts("changes")["changed"]:
                    yield run
                    return
            run = run_stages(study, self.stages, workers, progress=progress and _OnlyWorkDone(progress))
            yield run
            if run.has(TABLE):
                add_to_history(output, run.read(TABLE))
