"""Deciding what becomes of each raw row: the first reason to leave a row out is the one that is counted."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from tercet.arrays import ALWAYS, decode, distinct, encode, timed_key
from tercet.cleaning.roster import Roster
from tercet.days import day_end
from tercet.sources.reader import USED, Feed
from tercet.store.workers import Parcels
from tercet.tabular.times import parse_times

TALLY = pa.schema(
    {**dict.fromkeys(("source_table", "concept", "reason"), pa.string()), "rejected": pa.bool_(), "rows": pa.int64()}
)
NO_STAY = "patient has no stay"
REPEAT = "repeat of another row"


def column(rows: pa.Table, name: str) -> pa.ChunkedArray:
    """A raw column that a feed need not have."""
    return rows[name] if name in rows.column_names else pa.chunked_array([pa.nulls(len(rows), pa.string())])


def tally(source: pa.Array, concept: pa.Array, reason: pa.Array, rejected: np.ndarray) -> pa.Table:
    rows = pa.table({"source_table": source, "concept": concept, "reason": reason, "rejected": rejected})
    rows = rows.unify_dictionaries()
    counted = rows.group_by(rows.column_names, use_threads=False).aggregate([([], "count_all")])
    return counted.rename_columns({"count_all": "rows"}).select(TALLY.names).cast(TALLY)


def constant(text: str | None, count: int) -> pa.DictionaryArray:
    return decode(np.zeros(count, np.int8), [text])


class Sieve:
    """The fate of each row of a batch."""

    def __init__(self, count: int) -> None:
        self._reasons = [USED]
        self._fate = np.zeros(count, np.int16)
        self.rejected = np.zeros(count, bool)
        """Left out for a fault in the row, which earns it a line in `rejects`."""

    @property
    def kept(self) -> np.ndarray:
        return self._fate == 0

    def drop(self, rows: np.ndarray, reason: str, *, reject: bool = False) -> None:
        if rows.any() and (rows := rows & self.kept).any():
            self._fate[rows] = len(self._reasons)
            self._reasons.append(reason)
            self.rejected |= rows & reject

    def drop_each(
        self, reasons: pa.Array | pa.ChunkedArray, among: np.ndarray | bool = True, *, reject: bool = False
    ) -> None:
        """Each row for its own reason; null keeps it."""
        if reasons.null_count < len(reasons):
            codes, names = encode(reasons)
            for code, reason in enumerate(names):
                if reason is not None:
                    self.drop((codes == code) & among, reason, reject=reject)

    def reasons(self, rows: np.ndarray) -> pa.DictionaryArray:
        return decode(self._fate[rows], self._reasons)


def identify(sieve: Sieve, rows: pa.Table, roster: Roster) -> tuple[np.ndarray, np.ndarray]:
    """Each row's patient and named stay. This goes first, as `rejects` is partitioned by patient."""
    patient, stay, contradictory = roster.identify(rows)
    sieve.drop_each(column(rows, "skip"))
    sieve.drop(patient < 0, NO_STAY)
    sieve.drop(contradictory, "stay belongs to another patient", reject=True)
    return patient, stay


def read_time(
    rows: pa.Table, name: str, feed: Feed, zone: str | None, dated: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Seconds, with a date alone at its day's end and `ALWAYS` for none; and which rows have only a date."""
    if name not in rows.column_names:
        return np.full(len(rows), ALWAYS), np.zeros(len(rows), bool)
    times = parse_times(rows[name], feed.date_order, zone)
    seconds = np.where(times.valid, times.seconds, ALWAYS)
    dated = times.valid & (times.date_only if dated is None else times.date_only | dated)
    seconds[dated] = day_end(seconds[dated], zone)
    return seconds, dated


def read_times(sieve: Sieve, rows: pa.Table, feed: Feed, zone: str | None) -> dict[str, np.ndarray]:
    """The columns `time`, `date_only` and `available`."""
    marked = rows["date_only"].fill_null(False).to_numpy() if "date_only" in rows.column_names else None
    time, dated = read_time(rows, "time", feed, zone, marked)
    available, _ = read_time(rows, "available_time", feed, zone)
    sieve.drop(rows["time"].is_null().to_numpy(), "no time", reject=True)
    sieve.drop(time == ALWAYS, "unreadable time", reject=True)
    stated = column(rows, "available_time").is_valid().to_numpy()
    sieve.drop(stated & (available == ALWAYS), "unreadable result time", reject=True)
    return {"time": time, "date_only": dated, "available": available}


def rejects(sieve: Sieve, patient: np.ndarray, **texts: pa.Array | pa.ChunkedArray) -> pa.Table:
    """The rejected rows, with `patient` still as a position in the roster."""
    rows = np.flatnonzero(sieve.rejected)
    names: Sequence[str] = ("source_table", "item", "concept", "time", "value", "unit")
    blank = pa.nulls(len(rows), pa.string())
    columns = {name: texts[name].take(rows).cast(pa.string()) if name in texts else blank for name in names}
    return pa.table({"patient": patient[rows], **columns, "reason": sieve.reasons(rows).cast(pa.string())})


def _by_bucket(rows: pa.Table, roster: Roster, kept: np.ndarray | None = None) -> Iterator[tuple[int, pa.Table]]:
    chosen = np.arange(len(rows)) if kept is None else np.flatnonzero(kept)
    bucket = roster.bucket[rows["patient"].to_numpy()[chosen]]
    sizes = np.bincount(bucket)
    rows = rows.take(chosen[np.argsort(bucket.astype(np.min_scalar_type(len(sizes))), kind="stable")])
    for number, end in enumerate(np.cumsum(sizes)):
        if sizes[number]:
            yield number, rows.slice(end - sizes[number], sizes[number])


def sort_out(name: str, rows: pa.Table, sieve: Sieve, roster: Roster, **texts: pa.Array | pa.ChunkedArray) -> Parcels:
    """Send the kept and the rejected rows to their patients' buckets, and count all that were left out."""
    source, left_out = rows["source_table"], np.flatnonzero(~sieve.kept)
    concept = column(rows, "concept").take(left_out)
    yield "tally", None, tally(source.take(left_out), concept, sieve.reasons(left_out), sieve.rejected[left_out])
    for bucket, own in _by_bucket(rejects(sieve, rows["patient"].to_numpy(), source_table=source, **texts), roster):
        yield "rejects", bucket, own
    for bucket, own in _by_bucket(rows, roster, sieve.kept):
        yield name, bucket, own


def series_key(patient: np.ndarray, name: pa.Array, time: np.ndarray) -> np.ndarray:
    """One integer that sorts by patient, name and time."""
    codes, names = encode(name)
    series = patient.astype(np.int64) * len(names) + codes
    return timed_key(distinct(series, int(series.max()) + 1)[1], time)
