"""The stage that all methods share: from a source's files to clean Delta tables."""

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


def _source_settings(study: Study) -> dict[str, Any]:
    fingerprint = open_reader(study.data).fingerprint()
    files = {"source files": fingerprint} if fingerprint is not None else {"a source that may have": uuid.uuid4().hex}
    return {"source": study.data, **files, "spark.buckets": study.spark.buckets}


def _settings(study: Study) -> dict[str, Any]:
    own = {"concepts": study.concepts, "events": study.events, "split": study.split, "seed": study.seed}
    return _source_settings(study) | own


def _check(study: Study) -> list[str]:
    reader = open_reader(study.data)
    if study.split.by == "date" and not reader.real_dates:
        raise InputError(
            f"`split.by: date` cannot work on {study.data.kind}: its dates are shifted or invented for each patient, "
            "so they do not compare across patients. Use `split.by: hash`."
        )
    EventNames.load(study.events)
    return reader.check(Dictionary.load(study.concepts), outcomes=study.method == "triplets")


LOAD = Stage("load", "tercet.pipeline.load.stage:run", settings=_settings, check=_check)


def load_with(preparation: Mapping[str, Any]) -> Stage:
    """The same stage for new data, which cleans exactly as a saved model's own data was cleaned."""

    def check(study: Study) -> list[str]:
        return open_reader(study.data).check(Dictionary.from_dict(preparation["dictionary"]), outcomes=False)

    saved = {name: preparation[name] for name in ("dictionary", "event_names", "learned")}
    return replace(LOAD, settings=_source_settings, check=check, given={"saved": saved})
