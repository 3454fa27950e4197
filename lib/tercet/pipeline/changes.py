"""The stage `changes`, for daily scoring: narrows `stays` to the patients who have something new."""

from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from tercet.cleaning.digests import stay_digests
from tercet.pipeline.context import Context
from tercet.pipeline.load.stage import BY_BUCKET, write_stays
from tercet.store.parts import Part
from tercet.store.workers import Outputs

_TABLES = ("measurements", "events", "diagnoses")


def _digests(salt: str, parts: dict[str, Part]) -> Outputs:
    if len(own := parts[BY_BUCKET].read()):
        digests = stay_digests(own, (parts[name].read() for name in _TABLES), salt)
        yield "digests", own.select(["stay_id", "patient_id"]).append_column("input_digest", pa.array(digests))


def run(context: Context, scored: list[str], model_digest: str) -> None:
    """`scored` has the digests of the stays that this model has scored."""
    digests = context.map_buckets(partial(_digests, model_digest), [BY_BUCKET, *_TABLES])["digests"]
    changed = digests.filter(pc.invert(pc.is_in(digests["input_digest"], pa.array(scored, pa.string()))))
    stays = context.read("stays")
    write_stays(context, stays.filter(pc.is_in(stays["patient_id"], changed["patient_id"])))
    context.write("changed_stays", changed.select(["stay_id", "input_digest"]).sort_by("stay_id"))
    context.facts.update(changed=len(changed), unchanged=len(digests) - len(changed))
