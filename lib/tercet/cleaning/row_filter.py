"""Deciding what becomes of each row, and counting it. The first reason to leave a row out is the one that counts."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from tercet.arrays import decode, distinct, encode, run_heads, timed_key
from tercet.cleaning.reasons import LEFT_OUT, ODD, REJECTED
from tercet.sources.reader import USED

COUNTS = pa.schema({**dict.fromkeys(("label", "concept", "reason", "fate"), pa.string()), "rows": pa.int64()})
"""`concept` is the concept or the event's name, once that is decided. Rows that are `ODD` are also `USED`."""


class RowFilter:
    """The fate of each row of a batch."""

    def __init__(self, count: int) -> None:
        self._verdicts = [(USED, USED)]
        self._verdict = np.zeros(count, np.int16)
        self._oddities: list[tuple[str, np.ndarray]] = []

    @property
    def kept(self) -> np.ndarray:
        return self._verdict == 0

    @property
    def rejected(self) -> np.ndarray:
        """The positions of the rows that were left out for a fault of their own, which earns a line in `rejects`."""
        left_out = np.flatnonzero(self._verdict)
        return left_out[np.array([fate == REJECTED for _, fate in self._verdicts])[self._verdict[left_out]]]

    def drop(self, rows: np.ndarray, reason: str, *, reject: bool = False) -> None:
        if rows.any() and (rows := rows & self.kept).any():
            self._verdict[rows] = len(self._verdicts)
            self._verdicts.append((reason, REJECTED if reject else LEFT_OUT))

    def drop_each(
        self, reasons: pa.Array | pa.ChunkedArray, among: np.ndarray | bool = True, *, reject: bool = False
    ) -> None:
        """Each row for its own reason; null keeps it."""
        if reasons.null_count < len(reasons):
            codes, names = encode(reasons)
            for code, reason in enumerate(names):
                if reason is not None:
                    self.drop((codes == code) & among, reason, reject=reject)

    def remark(self, rows: np.ndarray, oddity: str) -> None:
        """Count something amiss in rows (a mask or positions) that are used all the same."""
        self._oddities.append((oddity, np.flatnonzero(rows) if rows.dtype == bool else rows))

    def reasons(self, rows: np.ndarray) -> pa.DictionaryArray:
        return decode(self._verdict[rows], [reason for reason, _ in self._verdicts])

    def counts(
        self, label: pa.DictionaryArray, concept: pa.DictionaryArray | None = None, *, final: bool = True
    ) -> pa.Table:
        """In the form of `COUNTS`. Kept rows are counted only by the filter that is `final` for them."""
        rows = slice(None) if final else np.flatnonzero(self._verdict)
        counted = [_count(label, concept, rows, self._verdict[rows], self._verdicts)]
        for oddity, odd in self._oddities:
            odd = odd[self._verdict[odd] == 0]
            counted.append(_count(label, concept, odd, np.zeros(len(odd), np.int16), [(oddity, ODD)]))
        return pa.concat_tables(counted)


def _count(
    label: pa.DictionaryArray,
    concept: pa.DictionaryArray | None,
    rows: np.ndarray | slice,
    verdict: np.ndarray,
    verdicts: list[tuple[str, str]],
) -> pa.Table:
    if not len(verdict):
        return COUNTS.empty_table()
    concepts = pa.concat_arrays([*([] if concept is None else [concept.dictionary]), pa.nulls(1, pa.string())])
    concept_code = 0 if concept is None else concept.indices.fill_null(len(concepts) - 1).to_numpy()[rows]
    shape = (len(label.dictionary), len(concepts), len(verdicts))
    combined = (label.indices.to_numpy()[rows].astype(np.int64) * shape[1] + concept_code) * shape[2] + verdict
    found, group = distinct(combined, int(np.prod(shape)))
    own_label, own_concept, own_verdict = np.unravel_index(found, shape)
    reasons, fates = (pa.array(texts).take(own_verdict) for texts in zip(*verdicts, strict=True))
    columns = [label.dictionary.take(own_label), concepts.take(own_concept), reasons, fates, np.bincount(group)]
    return pa.table(columns, schema=COUNTS)


def series_key(patient: np.ndarray, name: pa.Array, time: np.ndarray) -> np.ndarray:
    """One integer that sorts by patient, name and time."""
    codes, names = encode(name)
    series = patient.astype(np.int64) * len(names) + codes
    return timed_key(distinct(series, int(series.max()) + 1)[1], time)


def repeats(order: np.ndarray, key: np.ndarray, identity: Sequence[np.ndarray]) -> np.ndarray:
    """Which rows equal the one before them in `order`, in the key and in every column of the identity."""
    tied = np.flatnonzero(~run_heads(key[order]))
    row, before = order[tied], order[tied - 1]
    repeated = np.zeros(len(key), bool)
    repeated[row] = np.logical_and.reduce([column[row] == column[before] for column in identity])
    return repeated
