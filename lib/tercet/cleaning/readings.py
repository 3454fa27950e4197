"""The second half of cleaning measurements, a bucket at a time: specimens, units, ranges, repeats and revisions."""

import numpy as np
import pyarrow as pa

from tercet.arrays import (
    NEVER,
    decode,
    encode,
    encode_rows,
    run_bounds,
    run_heads,
    sort_order,
    timed_key,
    to_timestamps,
)
from tercet.cleaning.cleaning import Cleaning
from tercet.cleaning.learned import Learned
from tercet.cleaning.midnights import settle_midnights
from tercet.cleaning.raw_readings import SPECIMENS, folded
from tercet.cleaning.sieve import REPEAT, Sieve, rejects, series_key, tally
from tercet.knowledge.concepts import SPECIMEN, Dictionary, normal_unit
from tercet.store.workers import Outputs

_UNKNOWN = SPECIMENS.index("unknown")


def _specimens(rows: pa.Table, is_statement: np.ndarray, asking: np.ndarray) -> np.ndarray:
    """For the rows `asking`, what the specimen rows of the same draw say.

    One that was stored after the result is not heard: the result's concept would depend on the future.
    """
    patient, time, available = (rows[name].to_numpy() for name in ("patient", "time", "available"))
    draw, known = timed_key(patient, time), np.maximum(time, available)
    says = np.zeros((len(SPECIMENS), len(asking)), bool)
    for specimen in set(range(len(SPECIMENS))) - {_UNKNOWN}:
        stating = np.flatnonzero(is_statement & (rows["value"].to_numpy() == specimen))
        if len(stating):
            stating = stating[np.lexsort([known[stating], draw[stating]])]
            nearest = stating[np.minimum(np.searchsorted(draw[stating], draw[asking]), len(stating) - 1)]
            says[specimen] = (draw[nearest] == draw[asking]) & (known[nearest] <= known[asking])
    return np.where(says.sum(axis=0) == 1, says.argmax(axis=0), _UNKNOWN)


def _final_concepts(
    sieve: Sieve, rows: pa.Table, dictionary: Dictionary, learned: Learned
) -> tuple[pa.Array, np.ndarray]:
    """Each row's concept, by its specimen and its usual spelling; and which rows only state a specimen."""
    codes, names = encode(rows["concept"])
    spelling = learned.get("spelling", {})
    names = [
        name if name in dictionary.concepts or name is None else spelling.get(folded(name), name) for name in names
    ]
    from_labs = rows["specimen_rows"].to_numpy()
    is_statement = from_labs & np.array([name == SPECIMEN for name in names])[codes]
    depends = np.array([name in dictionary.concepts and bool(dictionary.concepts[name].by_specimen) for name in names])
    asking = np.flatnonzero(from_labs & depends[codes])
    choices = [name and dictionary.for_specimen(name, specimen) for name in names for specimen in SPECIMENS]
    codes[asking] = len(names) + codes[asking] * len(SPECIMENS) + _specimens(rows, is_statement, asking)
    concept = decode(codes, [*names, *choices])
    sieve.drop(concept.is_null().to_numpy(zero_copy_only=False), "specimen is not blood")
    return concept, is_statement


def _converted(sieve: Sieve, rows: pa.Table, concept: pa.Array, dictionary: Dictionary, learned: Learned) -> np.ndarray:
    codes, keys = encode_rows(rows["item"], concept, rows["unit"])
    order = np.argsort(codes.astype(np.min_scalar_type(len(keys))), kind="stable")
    given, value = rows["value"].to_numpy(), np.empty(len(rows))
    implausible = np.zeros(len(rows), bool)
    for first, length in zip(*run_bounds(codes[order]), strict=True):
        own = order[first : first + length]
        item, name, unit = keys[codes[own[0]]]
        usual = learned.get("unit", {}).get(item)
        unit = normal_unit(unit) or usual
        entry = dictionary.concepts.get(name)
        # Nothing says how to convert a concept that the dictionary lacks, so only its usual unit is kept.
        converted = dictionary.convert(name, item, unit, given[own]) if entry or usual in (None, unit) else None
        value[own] = np.nan if converted is None else converted
        if entry and entry.plausible:
            implausible[own] = (value[own] < entry.plausible[0]) | (value[own] > entry.plausible[1])
    sieve.drop(np.isnan(value), "unknown unit", reject=True)
    sieve.drop(implausible | (np.abs(value) > np.finfo(np.float32).max), "outside the plausible range", reject=True)
    return value + 0.0


def _replaced(draw_heads: np.ndarray, available: np.ndarray) -> np.ndarray:
    """For rows sorted by draw and then by when they were stored: when the draw's next version came."""
    first, length = run_bounds(np.cumsum(draw_heads), available)
    following = np.append(np.where(draw_heads[first[1:]], NEVER, available[first[1:]]), NEVER)
    return np.repeat(following[: len(first)], length)


def settle_readings(rows: pa.Table, cleaning: Cleaning, learned: Learned) -> Outputs:
    """Yields `measurements`, `rejects` and `tally`."""
    rows = settle_midnights(rows.combine_chunks(), learned, cleaning.zone)
    roster, sieve = cleaning.roster, Sieve(len(rows))
    concept, is_statement = _final_concepts(sieve, rows, cleaning.dictionary, learned)
    value = _converted(sieve, rows, concept, cleaning.dictionary, learned)
    patient, named, time, dated, available, revisable = (
        rows[name].to_numpy() for name in ("patient", "stay", "time", "date_only", "available", "revisions")
    )

    # Among equal rows the one known first is kept. Versions of a revised result are never equal rows.
    version = np.where(revisable, available, 0)
    key = series_key(patient, concept, 2 * time + dated)
    tiebreaks = (revisable, version, value, available, encode(rows["comparator"])[0], named)
    order = sort_order(key, *tiebreaks, encode(rows["source_table"])[0])
    order = order[(sieve.kept & ~is_statement)[order]]
    first = run_heads(key[order], revisable[order], version[order], value[order])
    repeated = np.zeros(len(rows), bool)
    repeated[order[~first]] = True
    sieve.drop(repeated, REPEAT)
    order = order[first]

    measurements = {
        "patient_id": decode(patient[order], roster.patient_ids),
        "stay_id": decode(roster.place(patient[order], named[order], time[order]), roster.stay_ids),
        "concept": concept.take(order),
        "time": to_timestamps(time[order]),
        "date_only": dated[order],
        "available_time": to_timestamps(available[order]),
        "value": value[order],
        "comparator": rows["comparator"].take(order),
    }
    if revisable.any():
        replaced = _replaced(run_heads(key[order], revisable[order]), version[order])
        measurements["replaced_time"] = to_timestamps(replaced)
    yield "measurements", pa.table(measurements)

    texts = {name: rows[name] for name in ("source_table", "item", "value", "unit")}
    yield "rejects", rejects(sieve, patient, concept=concept, time=pa.array(time, pa.timestamp("s")), **texts)
    counted = concept.take(pa.array(np.arange(len(rows)), mask=is_statement))
    yield "tally", tally(rows["source_table"], counted, sieve.reasons(np.arange(len(rows))), sieve.rejected)
