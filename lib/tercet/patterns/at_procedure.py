"""Each variable as it stood at the index procedure."""

from collections.abc import Collection, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import NEVER, codes_among, encode, encode_rows, to_seconds
from tercet.days import DAY, HOUR
from tercet.knowledge.events import GIVEN
from tercet.knowledge.presets import DiagnosisPreset
from tercet.patterns.anchors import Anchors, named, pairs
from tercet.study.patterns import Variable

STAY_FIELDS = ("age", "sex", "race", "site", "ward")
_YEAR = 365.25 * DAY


def stay_fact(stays: pa.Table, name: str) -> pa.ChunkedArray:
    """A field of the stays, or a covariate."""
    return stays[name] if name in STAY_FIELDS else pc.map_lookup(stays["covariates"], pa.scalar(name), "first")


def events_called(events: pa.Table, names: Collection[str]) -> pa.Table:
    """A drug's name stands for its prescriptions and its doses."""
    return named(events, lambda name: name in names or name.removesuffix(GIVEN) in names)


def _covariate(anchors: Anchors, name: str) -> pa.Array:
    values, since_start = stay_fact(anchors.stays, name), anchors.end - to_seconds(anchors.stays["start"])
    if name == "age":
        return pa.array(values.to_numpy() + np.trunc(since_start / _YEAR), from_pandas=True)
    # What a stay records at its start was not known at a procedure before it.
    return values if name in ("sex", "race") else pc.if_else(since_start >= 0, values, None)


def _diagnosed(anchors: Anchors, stays: pa.Table, diagnoses: pa.Table, codes: Collection[str]) -> np.ndarray:
    """Codes are given after discharge, so only those of an admission that was over count, or dated ones of none."""
    lists: dict[str, list[str]] = {}
    for system, _, code in (text.partition(":") for text in codes):
        lists.setdefault(system, []).append(code)
    preset, (row_codes, keys) = DiagnosisPreset(**lists), encode_rows(diagnoses["system"], diagnoses["code"])
    found = diagnoses.filter(np.array([preset.matches_code(*key) for key in keys], bool)[row_codes])

    # A stay that is part of no known admission is an admission of its own.
    admission, admissions = encode(pc.coalesce(stays["admission_id"], stays["stay_id"]))
    over = np.full(len(admissions), -NEVER)
    np.maximum.at(over, admission, to_seconds(stays["end"]))
    stay_ids = stays["stay_id"].to_pylist()
    stay = codes_among(found["stay_id"], stay_ids)
    coded_in = np.where(stay >= 0, admission[stay], codes_among(found["admission_id"], admissions))
    known = np.where(
        coded_in >= 0, np.maximum(over[coded_in], to_seconds(found["time"], -NEVER)), to_seconds(found["time"])
    )

    anchor, row = pairs(anchors.stays, found)
    own = admission[codes_among(anchors.stays["stay_id"], stay_ids)]
    return anchors.any_of(anchor[(known[row] <= anchors.begin[anchor]) & (coded_in[row] != own[anchor])])


def variables_at(
    anchors: Anchors, wanted: Mapping[str, Variable], stays: pa.Table, tables: Mapping[str, pa.Table]
) -> dict[str, pa.Array]:
    """`tables` has the bucket's measurements, events and diagnoses."""
    concept, concepts = encode(tables["measurements"]["concept"])
    readings = tables["measurements"].take(order := np.argsort(concept, kind="stable"))
    bounds = np.searchsorted(concept[order], np.arange(len(concepts) + 1))
    of_concept = {
        name: readings.slice(bounds[code], bounds[code + 1] - bounds[code]) for code, name in enumerate(concepts)
    }
    columns = {}
    for name, variable in wanted.items():
        seconds = variable.hours and variable.hours * HOUR
        if variable.covariate:
            columns[name] = _covariate(anchors, variable.covariate)
        elif variable.concept:
            values = anchors.latest(of_concept.get(variable.concept, readings.slice(0, 0)), seconds, known=True)
            columns[name] = pa.array(values, from_pandas=True)
        elif variable.events:
            events = events_called(tables["events"], variable.events)
            columns[name] = pa.array(anchors.any_of(anchors.before(events, seconds, known=True)[0]))
        else:
            columns[name] = pa.array(_diagnosed(anchors, stays, tables["diagnoses"], variable.diagnoses))
    return columns
