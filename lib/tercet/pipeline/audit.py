"""`tercet audit`: the leakage checks, on the user's own data and settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa

from tercet.expressions import tree
from tercet.expressions.vocabulary import Vocabulary
from tercet.knowledge.events import EventNames
from tercet.models.giveaways import Giveaway, GivenAway, in_words
from tercet.models.saved import SUFFIX, SavedModel
from tercet.pipeline.context import Context
from tercet.pipeline.load import QUALITY, READ, load_stages_with
from tercet.pipeline.methods import part_of, stages_of
from tercet.pipeline.rows import TIMELINES
from tercet.pipeline.rows.features import values_at
from tercet.pipeline.runner import Progress, run_stages
from tercet.pipeline.scoring import scratch
from tercet.pipeline.stage import Stage
from tercet.pipeline.tampering import audited_rows
from tercet.store.manifest import StageRecord
from tercet.store.run import Run
from tercet.store.workers import Outputs, Workers
from tercet.study.study import Study
from tercet.tasks.task import Task, checked_comparators, checked_features
from tercet.timelines.rows import ByPatient, TaskRows
from tercet.timelines.timelines import Timelines

Maker = Callable[[TaskRows], np.ndarray]
_TAMPERING = "tercet.pipeline.tampering"
_ROWS_AT_ONCE = 100
_MISSING, _ROUNDING = 1234.5, 1e-5


@dataclass(frozen=True)
class Finding:
    check: str
    passed: bool
    detail: str


def _models(run: Run) -> dict[str, SavedModel]:
    return {file.name: SavedModel.load(file) for file in run.folder("models").list() if file.name.endswith(SUFFIX)}


def _numbers(nodes: Sequence[tree.Node], event_names: EventNames, rows: TaskRows) -> np.ndarray:
    columns = values_at({str(n): node for n, node in enumerate(nodes)}, event_names, rows).values()
    return np.column_stack([np.zeros(len(rows)), *(values for values in columns if values.dtype != object)])


def _fingerprints(makers: Sequence[Maker], audited: ByPatient, timelines: Timelines) -> Outputs:
    """One number for all of a row's inputs, which any change to one of them moves, and rounding does not."""
    for rows in TaskRows.of(timelines, audited.of(timelines)).slices(_ROWS_AT_ONCE):
        x = np.nan_to_num(np.arcsinh(np.column_stack([make(rows) for make in makers]).astype(float)), nan=_MISSING)
        weights = np.random.default_rng(0).uniform(1, 2, x.shape[1])
        yield "prints", pa.table({"patient_id": rows.table()["patient_id"], "print": x @ weights})


def _inputs(study: Study, workers: Workers, run: Run, task: Callable[[Timelines], Outputs]) -> dict[str, float]:
    found = Context(study, workers, run, StageRecord("", {})).map_timelines(task).get("prints")
    return dict(zip(*found.to_pydict().values(), strict=True)) if found else {}


def _future(study: Study, workers: Workers, run: Run, progress: Progress | None) -> Finding:
    models = list(_models(run).values())
    vocabulary = Vocabulary.saved_in(models[0].preparation)
    named = [*checked_features(study, vocabulary).values(), *checked_comparators(study, vocabulary).values()]
    written = [*Task.of(study, vocabulary).where.values(), *(checked.node for checked in named)]
    makers = [
        *part_of(study.method, "audit").input_makers(run, models),
        partial(_numbers, written, vocabulary.event_names),
    ]
    audited = ByPatient(audited_rows(run))
    task = partial(_fingerprints, makers, audited)

    reading, loading = load_stages_with(models[0].preparation)
    given = {**reading.given, "original": str(run.output)}
    stages = [replace(reading, run=f"{_TAMPERING}:read_until_row", given=given), loading, TIMELINES]
    with scratch(study) as trial:
        then = _inputs(trial, workers, run_stages(trial, stages, workers, progress=progress), task)
    now = _inputs(study, workers, run, task)
    moved = sum(not abs(then.get(patient, np.nan) - now[patient]) < _ROUNDING for patient in now)
    detail = f"with all that was unknown at a row's time removed, the inputs of {moved:,} of {len(now):,} rows changed."
    return Finding("Nothing from after the cutoff", not moved, detail)


def _fitted(study: Study, run: Run) -> dict[str, object]:
    tables = {name: run.read(name) for name in part_of(study.method, "audit").FITTED_TABLES if run.has(name)}
    return tables | {name: replace(model, card={}).to_bytes() for name, model in _models(run).items()}


def _same(first: object, second: object) -> bool:
    """In a table, NaN equals NaN."""
    if isinstance(first, pa.Table) and isinstance(second, pa.Table) and first != second:
        return repr(first.to_pylist()) == repr(second.to_pylist())
    return first == second


def _test_patients(study: Study, workers: Workers, run: Run, progress: Progress | None) -> Finding:
    reading = replace(READ, run=f"{_TAMPERING}:read_with_other_test_patients", given={"original": str(run.output)})
    stages: list[Stage] = [reading, *(stage for stage in stages_of(study)[1:] if stage != QUALITY)]
    with scratch(study) as trial:
        return compare_fitted(study, run, run_stages(trial, stages, workers, until="train", progress=progress))


def compare_fitted(study: Study, run: Run, altered: Run) -> Finding:
    """`altered` is a run of the same study with other test patients."""
    fitted, other = _fitted(study, run), _fitted(study, altered)
    moved = [name for name in fitted if not _same(fitted[name], other.get(name))]
    outcome = (
        f"these changed: {', '.join(moved)}" if moved else f"none of {len(fitted)} fitted tables and models changed"
    )
    return Finding("Nothing from test patients", not moved, f"with their values and outcomes altered, {outcome}.")


def _given_away(giveaways: Sequence[Giveaway], *, accepted: bool) -> Finding:
    detail = f"{in_words(giveaways)} {'does' if len(giveaways) == 1 else 'do'}"
    detail += ", which the study accepts." if accepted else ", so training was stopped."
    return Finding("No input gives the outcome away", accepted, detail if giveaways else "none does by itself.")


def audit_study(study: Study, workers: Workers, progress: Progress | None = None) -> list[Finding]:
    try:
        run = run_stages(study, stages_of(study), workers, until="train", progress=progress)
    except GivenAway as error:
        return [_given_away(error.giveaways, accepted=False)]
    accepted = [Giveaway(*found) for found in run.facts("train").get("giveaways", ())]
    if not run.has("timelines"):  # A ready table has no times, so only the giveaways can show a look ahead.
        tested = part_of(study.method, "audit").test_patients_of_table(study, workers, run, progress)
        return [tested, _given_away(accepted, accepted=True)]
    return [
        *(check(study, workers, run, progress) for check in (_future, _test_patients)),
        *([_given_away(accepted, accepted=True)] if accepted else []),
    ]
