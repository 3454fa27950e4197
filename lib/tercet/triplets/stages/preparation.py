"""What a saved model of the main job carries, so that new data becomes timelines and inputs in the same way."""

from collections.abc import Mapping
from typing import Any

from tercet.features.coverage import Coverage
from tercet.location import Location
from tercet.pipeline.context import Context
from tercet.pipeline.load import load_stages_with
from tercet.pipeline.load.stage import preparation as load_preparation
from tercet.pipeline.stage import Stage
from tercet.study.cohort import CohortSettings
from tercet.study.study import Study
from tercet.study.triplets import TripletSettings
from tercet.triplets.bins import Bins
from tercet.triplets.instances import Reach
from tercet.triplets.stages import SCORING_COHORT, TIMELINES


def preparation(context: Context) -> dict[str, Any]:
    return {
        **load_preparation(context),
        "cohort": context.study.cohort.model_dump(mode="json"),
        "edges": Bins.from_table(context.read("bins")).edges,
        "triplets": context.study.triplets.model_dump(mode="json", include={"max_gap", "delay"}),
        "recorded": Coverage.from_table(context.read("coverage")).recorded,
    }


def saved_bins(prepared: Mapping[str, Any]) -> tuple[Bins, Reach]:
    return Bins(prepared["edges"]), Reach.of(TripletSettings(**prepared["triplets"]))


def study_on(study: Study, prepared: Mapping[str, Any], data: Location | None) -> Study:
    """The study with the saved cutoff and lookback, on other data if that is given."""
    source = study.data.with_data(data) if data else study.data
    return study.model_copy(update={"source": source, "cohort": CohortSettings(**prepared["cohort"])})


def timeline_stages(prepared: Mapping[str, Any]) -> list[Stage]:
    """From new data to the timelines of every stay that can be scored."""
    return [*load_stages_with(prepared), SCORING_COHORT, TIMELINES]
