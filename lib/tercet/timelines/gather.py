"""Building one bucket's timelines from its measurements and events."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa

from tercet import limits
from tercet.arrays import ALWAYS, codes_among, encode, ranges, run_heads, timed_key, to_seconds
from tercet.days import DAY, day_end, day_start
from tercet.errors import InputError
from tercet.timelines.excerpts import ABOVE, BELOW, DATE_ONLY, KINDS, LATE, REPLACED, Events, Readings, Timelines

STAY_COLUMNS = (
    "stay_id",
    "patient_id",
    "start",
    "outcome",
    "split",
    "age",
    "sex",
    "race",
    "site",
    "ward",
    "covariates",
)
READING_COLUMNS = (
    *("patient_id", "stay_id", "concept", "comparator"),
    *("time", "date_only", "available_time", "replaced_time", "value"),
)
EVENT_COLUMNS = ("stay_id", "name", "kind", "time", "date_only", "available_time")
TEXT_COLUMNS = ("patient_id", "stay_id", "concept", "comparator", "name", "kind")

# Small enough that a kernel's arrays stay in the processor's cache, and a batch's tensors in little memory.
BATCH_ROWS = 150_000
BATCH_STAYS = 500


@dataclass(frozen=True)
class Window:
    """The part of a stay that inputs come from, in seconds around its start."""

    cutoff: int
    lookback: int = 0
    zone: str | None = None


def _offsets(seconds: np.ndarray, start: np.ndarray) -> np.ndarray:
    offsets = seconds - start
    if len(offsets) and offsets.max() > limits.STAY_YEARS * 365 * DAY:
        raise InputError(
            f"A stay has rows more than {limits.STAY_YEARS} years after its start, which is past the limit. "
            "Check the stays' start and end."
        )
    return offsets.astype(np.int32)


def _before_start(stays: pa.Table, rows: pa.Table, seconds: np.ndarray, lookback: int) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of stay and row, for the patient's rows in the hours before each stay."""
    owner, patients = encode(stays["patient_id"])
    key = timed_key(codes_among(rows["patient_id"], patients) + 1, seconds)
    order = np.argsort(key, kind="stable")
    start = to_seconds(stays["start"])
    first, last = (np.searchsorted(key[order], timed_key(owner + 1, time)) for time in (start - lookback, start))
    return np.repeat(np.arange(len(stays), dtype=np.int32), last - first), order[ranges(first, last - first)]


def _in_order(stay: np.ndarray, name: np.ndarray, names: int, seconds: np.ndarray, dated: np.ndarray) -> np.ndarray:
    """At one second, a timed row goes before one that only counts there because it is the day's end."""
    series = stay.astype(np.int64) * names + name
    if len(series) and series.max() >= 1 << 25:
        series = np.unique(series, return_inverse=True)[1]
    return np.argsort(timed_key(series, 2 * seconds + dated), kind="stable")


def _readings(stays: pa.Table, rows: pa.Table, window: Window) -> tuple[Readings, list[str]]:
    seconds, dated = to_seconds(rows["time"]), rows["date_only"].to_numpy()
    concept, concepts = encode(rows["concept"])
    stay = codes_among(rows["stay_id"], stays["stay_id"].to_pylist())
    row = np.flatnonzero(stay >= 0)
    stay = stay[row]
    if window.lookback:
        earlier_stay, earlier_row = _before_start(stays, rows, seconds, window.lookback)
        stay, row = np.concatenate([stay, earlier_stay]), np.concatenate([row, earlier_row])
    order = _in_order(stay, concept[row], len(concepts), seconds[row], dated[row])
    stay, row = stay[order], row[order]

    start = to_seconds(stays["start"])[stay]
    cutoff, seconds = start + window.cutoff, seconds[row]
    late = (seconds >= cutoff) | (to_seconds(rows["available_time"], ALWAYS)[row] >= cutoff)
    comparator, comparators = encode(rows["comparator"])
    flags = np.array([{"<": BELOW, ">": ABOVE}.get(sign, 0) for sign in comparators], np.int8)[comparator[row]]
    if rows["replaced_time"].null_count < len(rows):
        late |= to_seconds(rows["replaced_time"])[row] < cutoff
        flags |= rows["replaced_time"].is_valid().to_numpy()[row] * np.int8(REPLACED)
    flags |= dated[row] * np.int8(DATE_ONLY) | late * np.int8(LATE)
    value = rows["value"].to_numpy()[row]
    return Readings(stay=stay, time=_offsets(seconds, start), flags=flags, concept=concept[row], value=value), concepts


def _events(stays: pa.Table, rows: pa.Table, window: Window) -> tuple[Events, list[str]]:
    seconds, dated = to_seconds(rows["time"]), rows["date_only"].to_numpy()
    event, names = encode(rows["name"])
    stay = codes_among(rows["stay_id"], stays["stay_id"].to_pylist())
    row = np.flatnonzero(stay >= 0)
    row = row[_in_order(stay[row], event[row], len(names), seconds[row], dated[row])]
    stay, seconds, dated = stay[row], seconds[row], dated[row]
    start = to_seconds(stays["start"])[stay]
    late = np.maximum(seconds, to_seconds(rows["available_time"], ALWAYS)[row]) >= start + window.cutoff
    events = Events(
        stay=stay,
        time=_offsets(seconds, start),
        flags=dated * np.int8(DATE_ONLY) | late * np.int8(LATE),
        event=event[row],
        kind=codes_among(rows["kind"], KINDS)[row].astype(np.int8),
        begin=_offsets(np.where(dated, day_start(seconds, window.zone), seconds), start),
        day_end=_offsets(day_end(seconds, window.zone), start),
    )
    return events, names


def _batch_bounds(stays: pa.Table, rows_per_stay: np.ndarray) -> list[int]:
    """Cuts between patients. Training batches never depend on test patients, not even in where they end."""
    heads = np.flatnonzero(run_heads(encode(stays["patient_id"])[0]))
    side = encode(stays["split"])[0][heads]
    cost = np.add.reduceat(np.maximum(rows_per_stay, BATCH_ROWS // BATCH_STAYS), heads)
    filled = np.concatenate([np.cumsum(own) - own for own in np.split(cost, np.flatnonzero(run_heads(side))[1:])])
    return [*heads[run_heads(side, filled // BATCH_ROWS)].tolist(), len(stays)]


def gather_timelines(stays: pa.Table, measurements: pa.Table, events: pa.Table, window: Window) -> Iterator[Timelines]:
    """The given stays' timelines, in batches of whole patients."""
    if not len(stays):
        return
    stays = stays.select(STAY_COLUMNS).sort_by(
        [("split", "descending"), ("patient_id", "ascending"), ("stay_id", "ascending")]
    )
    start = to_seconds(stays["start"])
    stays = stays.append_column("first_day_end", pa.array(day_end(start, window.zone) - start, pa.int32()))
    readings, concepts = _readings(stays, measurements, window)
    happenings, event_names = _events(stays, events, window)
    sizes = np.bincount(readings.stay, minlength=len(stays)) + np.bincount(happenings.stay, minlength=len(stays))
    if sizes.max() > limits.READINGS_PER_STAY:
        raise InputError(
            f"A stay has {sizes.max():,} readings and events, and the limit is {limits.READINGS_PER_STAY:,}. "
            "Check that rows of different patients do not share an id, or thin out the waveform data."
        )
    timelines = Timelines(stays, concepts, event_names, readings, happenings, window.cutoff)
    for first, last in pairwise(_batch_bounds(stays, sizes)):
        yield timelines.slice(first, last)
