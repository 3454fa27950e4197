"""The patterns method: rows, a discovered checklist, its edits, and a separate evaluation."""

from typing import Any

from tercet.location import Location
from tercet.pipeline.load import LOAD_STAGES
from tercet.pipeline.rows import row_stages
from tercet.pipeline.stage import Stage, file_digest
from tercet.study.study import Study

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


def _check_table(study: Study) -> list[str]:
    from tercet.patterns.stages.table import check_table

    return check_table(study)


def _table_settings(study: Study) -> dict[str, Any]:
    assert study.patterns.table
    file = Location.of(study.patterns.table.file)
    return {
        "patterns.table": study.patterns.table,
        "the table": file.stamps(),
        "split": study.split,
        "seed": study.seed,
    }


def _row_stages(study: Study) -> list[Stage]:
    """As far as the table `variables`, whose rows are the cohort's."""
    variables, procedure = f"{_HERE}.variables:run", study.patterns.procedure
    if study.patterns.table:
        cohort = Stage("cohort", f"{_HERE}.table:choose", (), _table_settings, _check_table)
        return [cohort, Stage("variables", variables, ("cohort",))]
    if procedure:
        anchoring = {"patterns.procedure": procedure.model_dump(exclude={"variables"})}
        # As pairs, since the variables' order matters.
        wanted = {"patterns.procedure.variables": list(procedure.variables.items())}
        cohort = Stage("cohort", f"{_HERE}.procedure:choose", ("load",), lambda _: anchoring)
        return [*LOAD_STAGES, cohort, Stage("variables", variables, ("cohort",), lambda _: wanted)]
    return [*LOAD_STAGES, *row_stages(study), Stage("variables", variables, ("cohort",))]


def stages(study: Study) -> list[Stage]:
    """Only `train` and what follows depend on the pattern file, so an edit repeats no search and no Spark job."""
    settings = study.patterns
    searching = {"patterns.search": settings.search, "patterns.target": settings.target}
    scoring = {"patterns.scores": settings.scores, "patterns.score_inputs": settings.score_inputs}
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
