"""Cleaning events: names and times a batch at a time, then codes and repeats a bucket at a time."""

import numpy as np
import pyarrow as pa

from tercet.arrays import decode, encode, encode_rows, run_heads, sort_order, to_timestamps
from tercet.cleaning.cleaning import Cleaning
from tercet.cleaning.learned import Learned, votes
from tercet.cleaning.midnights import doubtful_midnights, settle_midnights
from tercet.cleaning.raw_readings import folded
from tercet.cleaning.sieve import REPEAT, Sieve, column, constant, identify, read_times, series_key, sort_out, tally
from tercet.knowledge.events import GIVEN
from tercet.sources.reader import Feed
from tercet.store.workers import Outputs, Parcels

_KINDS = {
    **dict.fromkeys(("prescription", "drug", "medication", "med", "order", "rx"), "prescription"),
    **dict.fromkeys(("administration", "input", "infusion"), "administration"),
    "procedure": "procedure",
}


def _kind(text: str | None) -> str:
    return _KINDS.get(folded(text or "").removesuffix("s"), "other")


def read_events(rows: pa.Table, feed: Feed, cleaning: Cleaning) -> Parcels:
    sieve, roster = Sieve(len(rows)), cleaning.roster
    patient, stay = identify(sieve, rows, roster)
    times = read_times(sieve, rows, feed, cleaning.zone)
    codes, keys = encode_rows(*(column(rows, name).cast(pa.string()) for name in ("name", "kind", "route", "code")))
    sieve.drop(np.array([not (folded(name or "") or code) for name, _, _, code in keys])[codes], "no name", reject=True)

    voting = sieve.kept & roster.is_training[patient]
    clock, cast = doubtful_midnights(rows, times, sieve.kept, voting, feed, cleaning.zone)
    yield "votes", None, cast
    yield "votes", None, votes("name", codes[voting], keys, lambda key: (key[3], key[0]))
    names = {"source_table": constant(feed.name, len(rows))}
    names |= {
        name: decode(codes, [key[at] for key in keys]) for at, name in enumerate(("name", "kind", "route", "code"))
    }
    events = pa.table({"patient": patient, "stay": stay, **names, **times, "clock": clock})
    yield from sort_out("events", events, sieve, roster, item=names["name"], time=rows["time"])


def _event_name(key: tuple[str | None, ...], cleaning: Cleaning, learned: Learned) -> str | None:
    text, stated_kind, route, code = key
    kind = _kind(stated_kind)
    text = text if folded(text or "") else learned.get("name", {}).get(code or "")
    name = cleaning.event_names.name(text, kind, route) if text else f"code {code}"
    return name + GIVEN if name and kind == "administration" and not name.endswith(GIVEN) else name


def settle_events(rows: pa.Table, cleaning: Cleaning, learned: Learned) -> Outputs:
    """Yields `events` and `tally`."""
    rows = settle_midnights(rows.combine_chunks(), learned, cleaning.zone)
    roster, sieve = cleaning.roster, Sieve(len(rows))
    codes, keys = encode_rows(*(rows[name] for name in ("name", "kind", "route", "code")))
    kind = decode(codes, [_kind(key[1]) for key in keys])
    name = decode(codes, [_event_name(key, cleaning, learned) for key in keys])
    sieve.drop(name.is_null().to_numpy(zero_copy_only=False), "flush or carrier fluid")
    patient, named, time, dated, available = (
        rows[field].to_numpy() for field in ("patient", "stay", "time", "date_only", "available")
    )
    key = series_key(patient, name, 2 * time + dated)
    order = sort_order(key, available, encode(kind)[0], named, encode(rows["source_table"])[0])
    order = order[sieve.kept[order]]
    repeated = np.zeros(len(rows), bool)
    repeated[order[~run_heads(key[order])]] = True
    sieve.drop(repeated, REPEAT)
    order = order[~repeated[order]]
    events = {
        "patient_id": decode(patient[order], roster.patient_ids),
        "stay_id": decode(roster.place(patient[order], named[order], time[order]), roster.stay_ids),
        "name": name.take(order),
        "kind": kind.take(order),
        "time": to_timestamps(time[order]),
        "date_only": dated[order],
        "available_time": to_timestamps(available[order]),
    }
    yield "events", pa.table(events)
    reasons = sieve.reasons(np.arange(len(rows)))
    yield "tally", tally(rows["source_table"], constant(None, len(rows)), reasons, sieve.rejected)
