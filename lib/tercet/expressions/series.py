"""A series: the readings of one concept or derived value, for all patients of a batch."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from tercet.arrays import NEVER, run_heads, sort_order, timed_key
from tercet.timelines.timelines import Recorded


def as_compiled(values: np.ndarray, dtype: type = np.int64) -> np.ndarray:
    """In the one form that the loops are compiled for, so that each is compiled once."""
    is_ready = values.dtype == dtype and values.flags.c_contiguous and values.flags.writeable
    return values if is_ready else np.array(values, dtype)


@dataclass(frozen=True)
class Series(Recorded):
    """Sorted by patient and time. A reading stands from just after `known` up to and including `replaced`."""

    replaced: np.ndarray
    value: np.ndarray

    @classmethod
    def of(cls, rows: Recorded, value: np.ndarray, replaced: np.ndarray | None = None) -> "Series":
        """From rows that are already in order."""
        replaced = np.full(len(value), NEVER) if replaced is None else replaced
        time, known, replaced = (as_compiled(time) for time in (rows.time, rows.known, replaced))
        return cls(
            as_compiled(rows.patient, np.int32), rows.stay, time, known, replaced, as_compiled(value, np.float64)
        )

    @cached_property
    def key(self) -> np.ndarray:
        return timed_key(self.patient, self.time)

    def in_order(self) -> "Series":
        return self.take(sort_order(self.key, self.value, self.replaced, self.known))


def joined(parts: Sequence[Series]) -> Series:
    columns = (np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Series))
    return Series(*columns).in_order()


def pooled(parts: Sequence[Series]) -> Series:
    """All readings as one series, in which the same value at the same time counts once."""
    filled = [part for part in parts if len(part)]
    if len(filled) < 2:
        return (filled or parts)[0]
    every = joined(filled)
    return every.take(run_heads(every.key, every.value, every.replaced))
