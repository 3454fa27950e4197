"""`tercet audit`: the two leakage checks, on the user's own data and settings."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa

from tercet.errors import InputError
from tercet.features.subsets import Layout
from tercet.models.saved import SUFFIX, SavedModel
from tercet.pipeline.context import Context
from tercet.pipeline.load import QUALITY, READ, load_stages_with
from tercet.pipeline.methods import stages_of
from tercet.pipeline.runner import Progress, run_stages
from tercet.pipeline.scoring import scratch
from tercet.pipeline.stage import Stage
from tercet.pipeline.tampering import first_cohort_stays
from tercet.store.manifest import StageRecord
from tercet.store.run import Run
from tercet.store.workers import Outputs, Workers
from tercet.study.study import Study
from tercet.timelines.excerpts import Timelines
from tercet.triplets.stages import SCORING_COHORT, TIMELINES
from tercet.triplets.stages.scorer import Scorer

_TAMPERING = "tercet.pipeline.tampering"
_STAYS_AT_ONCE = 100
_FITTED_TABLES = ("learned", "bins", "triplets", "concept_ranking", "coverage", "dataset_columns")


@dataclass(frozen=True)
class Finding:
    check: str
    passed: bool
    detail: str


def _models(run: Run) -> dict[str, SavedModel]:
    return {file.name: SavedModel.load(file) for file in run.folder("models").list() if file.name.endswith(SUFFIX)}


def _input_digests(makers: Sequence[Callable[[Timelines], np.ndarray]], batch: Timelines) -> Outputs:
    for timelines in batch.slices(_STAYS_AT_ONCE):
        rows = np.column_stack([make(timelines) for make in makers]).astype(np.float32) + 0.0
        digests = [hashlib.sha256(row.tobytes()).hexdigest() for row in np.where(np.isnan(rows), np.nan, rows)]
        yield "digests", pa.table({"stay_id": timelines.stays["stay_id"], "digest": digests})


def _inputs(study: Study, workers: Workers, run: Run, task: Callable[[Timelines], Outputs]) -> dict[str, str]:
    found = Context(study, workers, run, StageRecord("", {})).map_timelines(task).get("digests")
    return dict(zip(*found.to_pydict().values(), strict=True)) if found else {}


def _future(study: Study, workers: Workers, run: Run, progress: Progress | None) -> Finding:
    models = list(_models(run).values())
    reading, loading = load_stages_with(models[0].preparation)
    given = {**reading.given, "original": str(run.output)}
    stages = [replace(reading, run=f"{_TAMPERING}:read_until_cutoff", given=given), loading, SCORING_COHORT, TIMELINES]
    makers = [Layout(**run.facts("tensors")["layout"]).matrix, *(Scorer.of(model).inputs for model in models)]
    task = partial(_input_digests, makers)
    with scratch(study) as trial:
        then = _inputs(trial, workers, run_stages(trial, stages, workers, progress=progress), task)
    now, stays = _inputs(study, workers, run, task), first_cohort_stays(run)["stay_id"].to_pylist()
    moved = sum(then.get(stay) != now[stay] for stay in stays)
    detail = f"with everything after the cutoff removed, the inputs of {moved:,} of {len(stays):,} stays changed."
    return Finding("Nothing from after the cutoff", not moved, detail)


def _fitted(run: Run) -> dict[str, object]:
    tables = {name: run.read(name) for name in _FITTED_TABLES}
    return tables | {name: replace(model, card={}).to_bytes() for name, model in _models(run).items()}


def _test_patients(study: Study, workers: Workers, run: Run, progress: Progress | None) -> Finding:
    reading = replace(READ, run=f"{_TAMPERING}:read_with_other_test_patients", given={"original": str(run.output)})
    stages: list[Stage] = [reading, *(stage for stage in stages_of(study)[1:] if stage != QUALITY)]
    with scratch(study) as trial:
        other = _fitted(run_stages(trial, stages, workers, until="train", progress=progress))
    fitted = _fitted(run)
    moved = [name for name in fitted if fitted[name] != other.get(name)]
    outcome = (
        f"these changed: {', '.join(moved)}" if moved else f"none of {len(fitted)} fitted tables and models changed"
    )
    return Finding("Nothing from test patients", not moved, f"with their values and outcomes altered, {outcome}.")


def audit_study(study: Study, workers: Workers, progress: Progress | None = None) -> list[Finding]:
    if study.method != "triplets":
        raise InputError(f"`tercet audit` checks the main job, and this study's method is {study.method}.")
    run = run_stages(study, stages_of(study), workers, until="train", progress=progress)
    return [check(study, workers, run, progress) for check in (_future, _test_patients)]
