"""Deciding which stages are up to date, and why the others are not. This starts nothing and writes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from tercet.errors import InputError
from tercet.location import Location
from tercet.pipeline.stage import Stage, code_digest, digest
from tercet.store.delta import Table
from tercet.store.manifest import MANIFEST, PROGRESS, StageRecord, read_manifest
from tercet.study.section import nearest
from tercet.study.study import Study


@dataclass(frozen=True)
class Step:
    """A stage with its inputs' digests, and either its up-to-date result or the reason that it has none."""

    stage: Stage
    inputs: dict[str, str]
    wanted: bool
    record: StageRecord | None
    reason: str

    @property
    def key(self) -> str:
        return digest([self.stage.name, self.inputs])


def needed_by(stages: Sequence[Stage], names: Sequence[str]) -> set[str]:
    """The named stages and all that they need, directly or not."""
    found = set(names)
    for stage in reversed(stages):
        if stage.name in found:
            found.update(stage.needs)
    return found


def _is_whole(output: Location, record: StageRecord) -> bool:
    tables = (Table(output, name).has_version(version) for name, version in record.tables.items())
    return all(tables) and all((output / path).exists() for path in record.folders.values())


def _why_stale(inputs: dict[str, str], last: StageRecord | None) -> str:
    if last is None:
        return "it has not run"
    changed = [name for name in {**last.inputs, **inputs} if inputs.get(name) != last.inputs.get(name)]
    if "code" in changed:
        return "Tercet changed"
    return f"{', '.join(changed)} changed" if changed else "its output is missing"


def plan(study: Study, stages: Sequence[Stage], until: str | None = None, also: Sequence[str] = ()) -> list[Step]:
    """The steps in order. `also` names stages that run only on request."""
    names = [stage.name for stage in stages]
    for name in [*also, *([until] if until else [])]:
        if name not in names:
            raise InputError(f"The {study.method} method has no stage '{name}'. {nearest(name, names)}")
    idle = {stage.name for stage in stages if stage.on_request} - {*also, until}
    earlier = names[: names.index(until) + 1] if until else names
    wanted = needed_by([stage for stage in stages if stage.name not in idle], [*earlier, *also]) - idle

    output = Location.of(study.output)
    finished, resumable = read_manifest(output / MANIFEST), read_manifest(output / PROGRESS)
    keys: dict[str, str] = {}
    steps = []
    for stage in stages:
        settings = {**stage.settings(study), **stage.given}
        inputs = {"code": code_digest(), **{name: digest(value) for name, value in settings.items()}}
        inputs |= {f"stage {name}": keys[name] for name in stage.needs if name in keys}
        key = digest([stage.name, inputs])
        candidates = [records[stage.name] for records in (finished, resumable) if stage.name in records]
        record = next((found for found in candidates if found.key == key and _is_whole(output, found)), None)
        if record or stage.name not in idle:
            keys[stage.name] = key
        reason = "" if record else _why_stale(inputs, finished.get(stage.name))
        steps.append(Step(stage, inputs, stage.name in wanted, record, reason))
    return steps
