"""The two tasks that turn a source into clean tables: one on each piece of it, and one on each bucket."""

from collections.abc import Iterable

import pyarrow as pa

from tercet.arrays import decode
from tercet.cleaning.cleaning import Cleaning
from tercet.cleaning.diagnoses import read_diagnoses, settle_diagnoses
from tercet.cleaning.events import read_events, settle_events
from tercet.cleaning.learned import Learned
from tercet.cleaning.raw_readings import read_measurements
from tercet.cleaning.readings import settle_readings
from tercet.errors import InputError
from tercet.sources.reader import Feed
from tercet.store.sums import summed
from tercet.store.workers import Outputs, Parcels, Results

TABLES = ("measurements", "events", "diagnoses", "rejects")
SUMS = {
    "tally": ("source_table", "concept", "reason", "rejected"),
    "unmapped": ("source_table", "system", "item", "label", "kept"),
    "votes": ("fact", "subject", "value"),
}
_READ = {"measurements": read_measurements, "events": read_events, "diagnoses": read_diagnoses}


def _read_batch(cleaning: Cleaning, feed: Feed, batch: pa.Table) -> Parcels:
    for kind, rows in feed.convert(batch).items():
        try:
            yield from _READ[kind](rows, feed, cleaning) if len(rows) else ()
        except InputError as error:
            raise InputError(f"{feed.name}: {error}") from None


def read_batches(cleaning: Cleaning, feed: Feed, batches: Iterable[pa.Table]) -> Parcels:
    """Parcels for the buckets as they come, and the counts for the driver at the end."""
    counts = []
    for batch in batches:
        for name, bucket, table in _read_batch(cleaning, feed, batch):
            if bucket is None:
                counts.append((name, table))
            else:
                yield name, bucket, table
    yield from ((name, None, table) for name, table in summed(counts, SUMS))


def _settle(cleaning: Cleaning, learned: Learned, parcels: Results) -> Outputs:
    if "readings" in parcels:
        yield from settle_readings(parcels.pop("readings"), cleaning, learned)
    if "events" in parcels:
        yield from settle_events(parcels["events"], cleaning, learned)
    if "diagnoses" in parcels:
        yield from settle_diagnoses(parcels["diagnoses"], cleaning)


def settle_bucket(cleaning: Cleaning, learned: Learned, parcels: Results) -> Outputs:
    """The bucket's rows of `TABLES`, and `tally`."""
    rejected = [parcels["rejects"]] if "rejects" in parcels else []
    for name, rows in _settle(cleaning, learned, parcels):
        if name == "rejects":
            rejected.append(rows)
        else:
            yield name, rows
    if rejected:
        rows = pa.concat_tables(rejected)
        rows = rows.sort_by([(name, "ascending") for name in rows.column_names])
        patient_id = decode(rows["patient"].to_numpy(), cleaning.roster.patient_ids)
        yield "rejects", rows.drop_columns("patient").append_column("patient_id", patient_id)
