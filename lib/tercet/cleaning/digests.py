"""A digest of each stay's rows, to tell which stays have changed since they were last scored."""

import hashlib
from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from tercet.arrays import ALWAYS, codes_among, encode, timed_key, to_seconds


def _text_hash(text: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(text).encode(), digest_size=8).digest())


def _bits(column: pa.ChunkedArray) -> np.ndarray:
    if pa.types.is_timestamp(column.type):
        return to_seconds(column).view(np.uint64)
    if pa.types.is_floating(column.type):
        return np.asarray(column.to_numpy()).view(np.uint64)
    codes, values = encode(column)
    return np.array([_text_hash(value) for value in values], np.uint64)[codes]


def _row_hashes(rows: pa.Table) -> np.ndarray:
    """SplitMix64's mixing step, once for each column."""
    hashes = np.zeros(len(rows), np.uint64)
    for column in rows.columns:
        hashes = (hashes ^ _bits(column)) + np.uint64(0x9E3779B97F4A7C15)
        hashes = (hashes ^ hashes >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        hashes = (hashes ^ hashes >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
        hashes ^= hashes >> np.uint64(31)
    return hashes


def stay_digests(stays: pa.Table, tables: Iterable[pa.Table], salt: str) -> list[str]:
    """Covers the stay's own row, bar its outcome, and the patient's rows up to its end, in any order."""
    patient, patients = encode(stays["patient_id"])
    totals = np.zeros(len(stays), np.uint64)
    for rows in tables:
        key = timed_key(codes_among(rows["patient_id"], patients), to_seconds(rows["time"], ALWAYS))
        order = np.argsort(key, kind="stable")
        running = np.concatenate([np.zeros(1, np.uint64), np.cumsum(_row_hashes(rows)[order])])
        first = np.searchsorted(key[order], timed_key(patient, np.full(len(stays), ALWAYS)))
        last = np.searchsorted(key[order], timed_key(patient, to_seconds(stays["end"])), "right")
        totals += running[last] - running[first]
    own = stays.drop_columns(["outcome", "split"]).to_pylist()
    return [f"{_text_hash([salt, row, int(total)]):016x}" for row, total in zip(own, totals, strict=True)]
