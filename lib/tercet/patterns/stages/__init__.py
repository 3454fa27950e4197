"""The patterns method: rows, a discovered checklist, its edits, and a separate evaluation."""

from dataclasses import replace
from typing import Any

from tercet.errors import InputError
from tercet.location import Location
from tercet.pipeline.load import LOAD_STAGES
from tercet.pipeline.rows import COHORT, row_stages
from tercet.pipeline.stage import Stage, file_digest
from tercet.study.study import Study
from tercet.tabular.frames import Frame

_HERE = "tercet.patterns.stages"


def _check_settings(study: Study) -> list[str]:
    from tercet.patterns.pattern import Condition
    from tercet.patterns.scores import Score, known_inputs

    settings = study.patterns
    for text in settings.search.pin:
        Condition.parse(text)
    for name in settings.scores or ():
        Score.load(name)
    known_inputs(settings.score_inputs)
    return []


def _check_file(study: Study) -> list[str]:
    from tercet.patterns.history import History

    if (file := Location.of(study.patterns.file)).exists():
        History.load(file)
    return []


def _refuse_beside(study: Study, own: str, others: tuple[str, ...]) -> None:
    for name in others:
        if getattr(study, name):
            raise InputError(
                f"`{name}` would have no effect, as `patterns.{own}` gives the rows. Take one of them out."
            )


def _check_table(study: Study) -> list[str]:
    from tercet.patterns.stages.table import check_table

    _refuse_beside(study, "table", ("task", "features"))
    return check_table(study)


def _check_procedure(study: Study) -> list[str]:
    _refuse_beside(study, "procedure", ("task",))
    return COHORT.check(study)


def _table_settings(study: Study) -> dict[str, Any]:
    assert study.patterns.table
    file = study.patterns.table.file
    return {
        "patterns.table": study.patterns.table,
        "the table": file.fingerprint() if isinstance(file, Frame) else Location.of(file).stamps(),
        "split": study.split,
        "seed": study.seed,
    }


def _variable_settings(study: Study) -> dict[str, Any]:
    """As pairs, since the variables' order matters."""
    settings = study.patterns
    return {
        "patterns.procedure.variables": list(settings.procedure.variables.items()) if settings.procedure else None,
        "features": list(study.features.items()),
        "patterns.summaries": settings.summaries,
        "patterns.max_concepts": settings.max_concepts,
    }


def _row_stages(study: Study) -> list[Stage]:
    """As far as the table `variables`."""
    variables = Stage("variables", f"{_HERE}.variables:run", ("cohort",))
    if study.patterns.table:
        return [Stage("cohort", f"{_HERE}.table:choose", (), _table_settings, _check_table), variables]
    rows = row_stages(study)
    if procedure := study.patterns.procedure:
        choosing = {"patterns.procedure": procedure.model_dump(exclude={"variables"}), "derived": study.derived}
        cohort = replace(COHORT, run=f"{_HERE}.procedure:run", settings=lambda _: choosing, check=_check_procedure)
        rows = [cohort if stage is COHORT else stage for stage in rows]
    return [*LOAD_STAGES, *rows, replace(variables, settings=_variable_settings)]


def stages(study: Study) -> list[Stage]:
    """Only `train` and what follows depend on the pattern file, so an edit repeats no search and no Spark job."""
    settings = study.patterns
    searching = {
        "patterns.search": settings.search,
        "patterns.target": settings.target,
        "accept_inputs": study.accept_inputs,
    }
    scoring = {
        "patterns.scores": settings.scores,
        "patterns.score_inputs": settings.score_inputs,
        "models.bootstrap": study.models.bootstrap,
    }
    return [
        *_row_stages(study),
        Stage("discover", f"{_HERE}.discover:run", ("variables",), lambda _: searching, _check_settings),
        Stage("compare", f"{_HERE}.compare:run", ("variables",), lambda _: {"patterns.learners": settings.learners}),
        Stage(
            "train",
            f"{_HERE}.train:run",
            ("discover",),
            lambda _: {"the pattern file": file_digest(settings.file)},
            _check_file,
        ),
        Stage(
            "evaluate",
            f"{_HERE}.evaluate:run",
            ("train", "compare"),
            lambda _: scoring,
            _check_settings,
            on_request=not settings.evaluate,
        ),
        Stage(
            "report",
            f"{_HERE}.report:run",
            ("train", "compare", "evaluate"),
            lambda _: {"title": study.title, "synthetic": study.synthetic},
        ),
    ]
