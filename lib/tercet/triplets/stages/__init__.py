"""The main job: triplets, tensors and models."""

from dataclasses import replace
from typing import Any

from tercet.knowledge.edges import EdgesFile
from tercet.knowledge.presets import DiagnosisPreset
from tercet.knowledge.review import Review
from tercet.location import Location
from tercet.pipeline.load import LOAD_STAGES
from tercet.pipeline.stage import Stage
from tercet.study.study import Study

_HERE = "tercet.triplets.stages"


def _check_cohort(study: Study) -> list[str]:
    DiagnosisPreset.load("asthma", study.cohort.asthma)
    return []


def _bin_settings(study: Study) -> dict[str, Any]:
    edges = EdgesFile.load(Location.of(study.bins.file)).edges
    return {"bins": study.bins.model_dump(exclude={"file"}), "the bins file": edges}


def _review_settings(study: Study) -> dict[str, Any]:
    return {"the review": Review.load(Location.of(study.review)).verdicts()}


COHORT = Stage("cohort", "tercet.pipeline.cohort:choose", ("load",), lambda s: {"cohort": s.cohort}, _check_cohort)
SCORING_COHORT = replace(COHORT, run="tercet.pipeline.cohort:choose_for_scoring")
TIMELINES = Stage("timelines", "tercet.pipeline.cohort:gather", ("cohort",))


def stages(study: Study) -> list[Stage]:
    return [
        *LOAD_STAGES,
        COHORT,
        TIMELINES,
        Stage("bins", f"{_HERE}.bins:run", ("timelines",), _bin_settings),
        Stage("triplets", f"{_HERE}.count:run", ("bins",), lambda s: {"triplets": s.triplets}),
        Stage("review", f"{_HERE}.review:run", ("triplets",), _review_settings),
        Stage(
            "tensors",
            f"{_HERE}.tensors:run",
            ("review",) if study.tensors.needs_review else ("triplets",),
            lambda s: {"tensors": s.tensors},
        ),
        Stage("train", f"{_HERE}.train:run", ("tensors", "review"), lambda s: {"models": s.models}),
        Stage(
            "experiments",
            f"{_HERE}.experiments:run",
            ("tensors", "review"),
            lambda s: {"experiments": s.experiments, "models.memory_gb": s.models.memory_gb},
            on_request=True,
        ),
        Stage(
            "report",
            f"{_HERE}.report:run",
            ("train", "experiments"),
            lambda s: {"title": s.title, "synthetic": s.synthetic},
        ),
    ]
