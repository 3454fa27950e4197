"""What a study of kidney injury needs to know around each procedure: exclusions, baseline, peak and stage."""

import re
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet import resources
from tercet.days import DAY
from tercet.knowledge.files import read_yaml
from tercet.knowledge.presets import DiagnosisPreset
from tercet.patterns.aki import aki_stage
from tercet.patterns.anchors import Anchors, named, pairs, spans
from tercet.patterns.presets import has_condition
from tercet.study.patterns import Procedure

DIALYSIS = "dialysis"


@cache
def exclusions() -> dict[str, dict[str, Any]]:
    """The conditions that exclude a patient, in order."""
    return read_yaml(resources.conf("kidney.yaml"))


def _points_to(condition: str, name: str) -> bool:
    found, barred = (
        any(re.search(rf"\b{re.escape(words)}\b", name) for words in exclusions()[condition].get(key, ()))
        for key in ("events", "except")
    )
    return found and not barred


def _events_of(condition: str, events: pa.Table) -> pa.Table:
    """A drug "for dialysis" is no dialysis."""
    procedures = events.filter(pc.is_in(events["kind"], pa.array(["procedure", "other"])))
    return named(procedures, partial(_points_to, condition))


def excluded_by(anchors: Anchors, stays: pa.Table, events: pa.Table, diagnoses: pa.Table) -> dict[str, np.ndarray]:
    """For each condition, which anchors' patients had it. An event that may have come first is taken to have."""
    place, found = pc.index_in(anchors.stays["stay_id"], stays["stay_id"]).to_numpy(), {}
    for condition, signs in exclusions().items():
        coded = has_condition(stays, diagnoses, events.slice(0, 0), DiagnosisPreset(**signs["diagnoses"]))[place]
        own = _events_of(condition, events)
        anchor, row = pairs(anchors.stays, own)
        found[condition] = coded | anchors.any_of(anchor[spans(own, anchors.zone)[0][row] <= anchors.end[anchor]])
    return found


def injury(anchors: Anchors, creatinine: pa.Table, events: pa.Table, settings: Procedure) -> dict[str, np.ndarray]:
    """The label may use a baseline that was drawn before the procedure and reported after it. No variable does."""
    baseline = anchors.latest(creatinine, settings.baseline_days and settings.baseline_days * DAY, known=False)
    peak = np.full(len(anchors), np.nan)
    anchor, row = anchors.after(creatinine, settings.days * DAY)
    np.fmax.at(peak, anchor, creatinine["value"].to_numpy()[row])
    dialysed = anchors.any_of(anchors.after(_events_of(DIALYSIS, events), settings.days * DAY)[0])
    stage = aki_stage(baseline, peak, dialysed)
    return {"baseline": baseline, "peak": peak, "new_dialysis": dialysed, "aki_stage": stage}
