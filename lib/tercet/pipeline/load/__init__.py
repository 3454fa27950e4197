"""The stages that all methods share: from a source's files to clean Delta tables.

`read` parses the files once, whatever the split. `load` splits the patients, learns from the training ones, and cleans.
`quality` stops a study that lost most of a required table; it comes last so that `--until load` can show why.
"""

import uuid
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tercet.errors import InputError
from tercet.knowledge.concepts import Dictionary
from tercet.knowledge.events import EventNames
from tercet.pipeline.stage import Stage
from tercet.sources import open_reader
from tercet.study.study import Study

_HERE = "tercet.pipeline.load"


def _source_settings(study: Study) -> dict[str, Any]:
    fingerprint = open_reader(study.data).fingerprint()
    files = {"source files": fingerprint} if fingerprint is not None else {"a source that may have": uuid.uuid4().hex}
    return {"source": study.data, **files, "spark.buckets": study.spark.buckets}


def _check_source(study: Study) -> list[str]:
    return open_reader(study.data).check(Dictionary.load(study.concepts), outcomes=study.needs_stay_outcome)


def _check_load(study: Study) -> list[str]:
    if study.split.by == "date" and not open_reader(study.data).real_dates:
        raise InputError(
            f"`split.by: date` cannot work on {study.data.kind}: its dates are shifted or invented for each patient, "
            "so they do not compare across patients. Use `split.by: hash`."
        )
    EventNames.load(study.events)
    return []


READ = Stage(
    "read",
    f"{_HERE}.read:run",
    settings=lambda study: {**_source_settings(study), "concepts": study.concepts},
    check=_check_source,
)
LOAD = Stage(
    "load",
    f"{_HERE}.stage:run",
    ("read",),
    lambda study: {"events": study.events, "split": study.split, "seed": study.seed},
    _check_load,
)
QUALITY = Stage("quality", f"{_HERE}.accounts:refuse_losses", ("load",), lambda study: {"max_lost": study.max_lost})
LOAD_STAGES = (READ, LOAD, QUALITY)


def load_stages_with(preparation: Mapping[str, Any]) -> list[Stage]:
    """The stages for new data, which clean exactly as a saved model's own data was cleaned."""
    reading = {"dictionary": preparation["dictionary"], "conventions": preparation.get("conventions", {})}
    cleaning = {name: preparation[name] for name in ("dictionary", "event_names", "learned")}
    cleaning["cleaning_format"] = preparation.get("cleaning_format", 1)

    def check(study: Study) -> list[str]:
        reader = open_reader(study.data).following(reading["conventions"])
        return reader.check(Dictionary.from_dict(reading["dictionary"]), outcomes=False)

    return [
        replace(READ, settings=_source_settings, check=check, given={"saved": reading}),
        Stage(LOAD.name, LOAD.run, LOAD.needs, given={"saved": cleaning}),
    ]
