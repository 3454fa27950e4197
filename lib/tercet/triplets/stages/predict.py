"""Scoring new stays with a saved model of the main job."""

from functools import partial

import pyarrow as pa

from tercet.location import Location
from tercet.models.reasons import reasons
from tercet.models.saved import SavedModel
from tercet.pipeline.context import Context
from tercet.pipeline.stage import Stage, file_digest
from tercet.store.workers import Outputs
from tercet.study.study import Study
from tercet.timelines.excerpts import Timelines
from tercet.triplets.stages.preparation import study_on, timeline_stages
from tercet.triplets.stages.scorer import Scorer

SCORES, KEYS, DEFAULT_MODEL = "scores", ("stay_id",), "default"


def scoring_study(study: Study, model: SavedModel, data: Location) -> Study:
    return study_on(study, model.preparation, data)


def scoring_stages(study: Study, model: SavedModel, file: Location) -> list[Stage]:
    Scorer.of(model)  # A damaged model is refused before any data is read.
    score = Stage(
        "score",
        f"{__name__}:run",
        ("timelines",),
        lambda _: {"the model": file_digest(file)},
        given={"file": str(file)},
    )
    return [*timeline_stages(model.preparation), score]


def _score(scorer: Scorer, timelines: Timelines) -> Outputs:
    for batch, x in scorer.batches(timelines):
        told = reasons(scorer.columns, x, scorer.estimator.contributions(x))
        ids = {name: batch.stays[name] for name in ("stay_id", "patient_id")}
        yield SCORES, pa.table({**ids, "probability": scorer.probability(x), "reasons": told})


def run(context: Context, file: str) -> None:
    # Read here, as executors may not see the file.
    model = SavedModel.load(Location.of(file))
    context.map_timelines(partial(_score, Scorer.of(model)), [SCORES])
    found = {row["concept"] for row in context.read("concepts").to_pylist() if row["used"]}
    if lacking := [name for name in model.state.get("inputs", {}).get("usual", ()) if name not in found]:
        context.note(
            f"Nearly all training stays had {', '.join(lacking)}, and the new data has none. "
            "Its stays were scored as not measured; check its files and names."
        )
