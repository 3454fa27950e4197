"""Cleaning one bucket: from its raw rows to its rows of the clean tables."""

import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import decode
from tercet.cleaning.diagnoses import clean_diagnoses
from tercet.cleaning.events import clean_events
from tercet.cleaning.labels import labels_of
from tercet.cleaning.readings import clean_readings
from tercet.cleaning.rules import Rules
from tercet.cleaning.stay_index import BucketStays
from tercet.store.workers import Outputs, Results

TABLES = ("measurements", "events", "diagnoses", "rejects")


def _rejects(rows: pa.Table, stays: BucketStays, rules: Rules) -> pa.Table:
    codes, labels = labels_of(rows)
    is_reading = [label.kind == "measurements" for label in labels]
    texts = {
        "source_table": [label.table for label in labels],
        "item": [label.item_key if label.kind == "measurements" else label.name for label in labels],
        "concept": [rules.named(label).concept if own else None for label, own in zip(labels, is_reading, strict=True)],
        "unit": [label.unit for label in labels],
    }
    columns = {name: decode(codes, own).cast(pa.string()) for name, own in texts.items()}
    if "concept" in rows.column_names:
        columns["concept"] = pc.coalesce(rows["concept"], columns["concept"])
    columns |= {name: rows[name] for name in ("patient", "time", "value", "reason")}
    order = ("patient", "source_table", "item", "concept", "time", "value", "unit", "reason")
    rows = pa.table(columns).sort_by([(name, "ascending") for name in order])
    patient_id = decode(rows["patient"].to_numpy(), stays.patient_ids)
    return rows.drop_columns("patient").append_column("patient_id", patient_id)


def _clean(raw: Results, stays: BucketStays, rules: Rules) -> Outputs:
    if "readings" in raw:
        yield from clean_readings(raw.pop("readings"), stays, rules)
    if "events" in raw:
        yield from clean_events(raw["events"], stays, rules)
    if "diagnoses" in raw:
        yield from clean_diagnoses(raw["diagnoses"], stays)


def clean_bucket(raw: Results, stays: BucketStays, rules: Rules) -> Outputs:
    """The bucket's rows of `TABLES`, `counts`, and as `measured` how many of its stays have a reading."""
    rejected = [raw["rejects"]] if "rejects" in raw else []
    for name, rows in _clean(raw, stays, rules):
        if name == "rejects":
            rejected += [rows] if len(rows) else []
        else:
            yield name, rows
    if rejected:
        yield "rejects", _rejects(pa.concat_tables(rejected, promote_options="permissive"), stays, rules)
