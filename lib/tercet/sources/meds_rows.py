"""MEDS rows under the common column names. A result's collection and an event's end are rows of their own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import encode_rows, timed_key
from tercet.sources.codes import STOPS_INFUSION
from tercet.sources.columns import each_distinct, first_reason, is_one_of, numbers
from tercet.sources.distinct import describe
from tercet.sources.eicu_feeds import lab_item
from tercet.sources.meds_codes import COLLECTION, END, RESULT, WEIGHT, Codes, Meaning
from tercet.sources.meds_stays import marker_family
from tercet.sources.reader import Kind
from tercet.tabular.cells import Column, as_text
from tercet.tabular.table import TablePiece
from tercet.tabular.times import parse_times

COLUMNS = ("numeric_value", "text_value", "unit", "route", "order_id", "poe_id", "dosage", "drug_rate")
"""Only the first two are in the standard. The others are used where a converter has kept them."""


@dataclass(frozen=True)
class Shard:
    """One file, in batches of whole subjects: the standard keeps a subject's rows together in one file."""

    piece: TablePiece

    @property
    def size(self) -> int:
        return self.piece.size

    def whole(self) -> "Shard":
        return self

    def batches(self) -> Iterator[pa.Table]:
        held: list[pa.Table] = []
        for batch in self.piece.batches():
            rows = pa.concat_tables([*held, batch])
            subjects = rows["subject_id"]
            others = np.flatnonzero(pc.not_equal(subjects, subjects[-1]).fill_null(True))
            cut = others[-1] + 1 if len(others) else 0
            held = [rows.slice(cut)]
            if cut:
                yield rows.slice(0, cut)
        yield from filter(len, held)


def _partners(
    rows: pa.Table, keys: Sequence[Column], asking: Column, offering: Column, *, later: bool = False
) -> pa.Array:
    """For each row `asking`, the nearest row `offering` with its subject and keys, at its time or before or `later`."""
    partner = np.full(len(rows), -1)
    asks, offers = np.asarray(asking.fill_null(False)), np.asarray(offering.fill_null(False))
    if asks.any() and offers.any():
        involved = np.flatnonzero((asks | offers) & parse_times(rows["time"]).valid)
        group, _ = encode_rows(*(as_text(column.take(involved)) for column in (rows["subject_id"], *keys)))
        seconds = parse_times(rows["time"].take(involved)).seconds
        key = timed_key(group, -seconds if later else seconds)
        candidates = np.flatnonzero(offers[involved])
        candidates = candidates[np.argsort(key[candidates], kind="stable")]
        nearest = np.append(candidates, -1)[np.searchsorted(key[candidates], key, "right") - 1]
        found = asks[involved] & (nearest >= 0) & (group[nearest] == group)
        partner[involved[found]] = involved[nearest[found]]
    return pa.array(partner, mask=partner < 0)


def _measurements(codes: Codes, rows: pa.Table, meant: pa.Table) -> dict[str, Column]:
    """A result is dated when it was reported. It was taken at the last collection of that test before then."""
    is_result = pc.equal(meant["role"], RESULT).fill_null(False)
    collected = rows["time"].take(_partners(rows, [meant["link"]], is_result, pc.equal(meant["role"], COLLECTION)))
    item, number = meant["item"], rows["numeric_value"]
    if codes.converter == "eicu":
        item, number = lab_item(item, numbers(number))
    return {
        "time": pc.coalesce(collected, rows["time"]),
        "available_time": pc.if_else(is_result, rows["time"], None),
        "item": item,
        "name": meant["name"],
        "loinc": meant["loinc"],
        "value": as_text(rows["text_value"]),
        "number": number,
        "unit": pc.coalesce(meant["unit"], as_text(rows["unit"])),
    }


def _events(rows: pa.Table, meant: pa.Table) -> dict[str, Column]:
    """An infusion's rate is on the row of its start, and its amount on that of its end."""
    number, text, stated_unit = (as_text(rows[name]) for name in ("numeric_value", "text_value", "unit"))
    starts = pc.and_(meant["kind"].is_valid(), meant["link"].is_valid())
    order = pc.coalesce(as_text(rows["order_id"]), as_text(rows["poe_id"]))
    end = _partners(rows, [meant["link"], order], starts, pc.equal(meant["role"], END), later=True)
    weighed = _partners(rows, [], meant["kind"].is_valid(), pc.equal(meant["role"], WEIGHT))

    unit = pc.if_else(is_one_of(meant["text_is"], ["unit"]), text, pc.coalesce(meant["unit"], stated_unit))
    is_rate, is_amount = (is_one_of(meant["number_is"], [what]) for what in ("rate", "amount"))
    charted_rate = as_text(rows["drug_rate"])
    own_amount = pc.coalesce(as_text(rows["dosage"]), pc.if_else(is_amount, number, None))
    return {
        "name": pc.if_else(is_one_of(meant["text_is"], ["name"]), pc.coalesce(text, meant["name"]), meant["name"]),
        "kind": meant["kind"],
        "code": meant["code"],
        "route": pc.coalesce(meant["route"], as_text(rows["route"])),
        "end_time": rows["time"].take(end),
        "amount": pc.if_else(is_rate, number.take(end), own_amount),
        "amount_unit": pc.if_else(is_rate, stated_unit.take(end), unit),
        "rate": pc.if_else(is_rate, number, charted_rate),
        "rate_unit": pc.if_else(is_rate, unit, None),
        "weight": number.take(weighed),
        "skip": pc.coalesce(meant["skip"], first_reason({STOPS_INFUSION: pc.equal(numbers(charted_rate), 0)})),
    }


def _diagnoses(rows: pa.Table, meant: pa.Table) -> dict[str, Column]:
    return {"admission_id": as_text(rows["hadm_id"]), "code": meant["code"], "system": meant["system"]}


def convert(codes: Codes, markers: list[str], rows: pa.Table) -> dict[Kind, pa.Table]:
    """Rows by what they are. Those of the `markers` families describe stays, and were counted with them."""
    families = each_distinct(rows["code"], marker_family, pa.string())
    rows = rows.append_column("clock", families)
    rows = rows.filter(pc.invert(is_one_of(families, map(str.lower, markers))))
    numbered = pc.if_else(rows["numeric_value"].is_valid(), "yes", "")
    meant = describe([rows["code"], numbered], codes.meaning, Meaning._fields)
    # The row of a collection is counted among the events that are left out, but it completes a measurement.
    completes = pc.if_else(is_one_of(meant["role"], [COLLECTION]), "measurements", meant["target"])
    converted: dict[Kind, pa.Table] = {}
    readers: dict[Kind, Callable[[pa.Table, pa.Table], dict[str, Column]]] = {
        "measurements": partial(_measurements, codes),
        "events": _events,
        "diagnoses": _diagnoses,
    }
    for kind, columns in readers.items():
        needed = pc.or_(pc.equal(meant["target"], kind), pc.equal(completes, kind))
        own, own_meant = rows.filter(needed), meant.filter(needed)
        shared = {"patient_id": as_text(own["subject_id"]), "time": own["time"], "clock": own["clock"]}
        converted[kind] = pa.table(shared | columns(own, own_meant)).filter(pc.equal(own_meant["target"], kind))
    return converted
