"""Cleaning diagnoses."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.arrays import ALWAYS, decode, to_timestamps
from tercet.cleaning.cleaning import Cleaning
from tercet.cleaning.sieve import Sieve, column, constant, identify, read_time, sort_out, tally
from tercet.days import day_end, day_start
from tercet.sources.reader import USED, Feed
from tercet.store.workers import Outputs, Parcels


def read_diagnoses(rows: pa.Table, feed: Feed, cleaning: Cleaning) -> Parcels:
    sieve = Sieve(len(rows))
    patient, stay = identify(sieve, rows, cleaning.roster)
    texts = {
        name: pc.utf8_trim_whitespace(column(rows, name).cast(pa.string()))
        for name in ("admission_id", "system", "code")
    }
    sieve.drop(pc.equal(texts["code"], "").fill_null(True).to_numpy(), "no code")
    sieve.drop(texts["system"].is_null().to_numpy(), "unknown code system")
    time, _ = read_time(rows, "time", feed, cleaning.zone)
    # Nobody diagnoses at the stroke of midnight: that is a padded date.
    stated = np.flatnonzero(time != ALWAYS)
    padded = stated[time[stated] == day_start(time[stated], cleaning.zone)]
    time[padded] = day_end(time[padded], cleaning.zone)
    source = constant(feed.name, len(rows))
    diagnoses = pa.table({"patient": patient, "stay": stay, "source_table": source, **texts, "time": time})
    yield from sort_out("diagnoses", diagnoses, sieve, cleaning.roster, item=texts["code"])


def settle_diagnoses(rows: pa.Table, cleaning: Cleaning) -> Outputs:
    """Yields `diagnoses` and `tally`."""
    order = [(name, "ascending") for name in ("patient", "stay", "admission_id", "time", "system", "code")]
    rows = rows.combine_chunks().sort_by(order)
    diagnoses = {
        "patient_id": decode(rows["patient"].to_numpy(), cleaning.roster.patient_ids),
        "stay_id": decode(rows["stay"].to_numpy(), cleaning.roster.stay_ids),
        **{name: rows[name] for name in ("admission_id", "system", "code")},
        "time": to_timestamps(rows["time"].to_numpy()),
    }
    yield "diagnoses", pa.table(diagnoses)
    count = len(rows)
    yield "tally", tally(rows["source_table"], constant(None, count), constant(USED, count), np.zeros(count, bool))
