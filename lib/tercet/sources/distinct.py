"""Working out something about each distinct kind of row once, in place of once for each row."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from tercet.tabular import BadCut
from tercet.tabular.cells import Column, trimmed
from tercet.tabular.table import TablePiece

_APART = "\x1f"


def describe(columns: Sequence[Column], read: Callable[..., Sequence[Any]], names: Sequence[str]) -> pa.Table:
    """Text columns under `names`, from calling `read` with each distinct row of `columns`. Empty text is None."""
    texts = [pc.replace_substring(trimmed(column).fill_null(""), _APART, " ") for column in columns]
    keys = pc.binary_join_element_wise(*texts, _APART)
    distinct = pc.unique(keys)
    answers = [read(*(text or None for text in key.split(_APART))) for key in distinct.to_pylist()]
    table = pa.table({name: pa.array([row[at] for row in answers], pa.string()) for at, name in enumerate(names)})
    return table.take(pc.index_in(keys, distinct))


def survey_batches(piece: TablePiece) -> Iterator[pa.Table]:
    """The piece's rows, and perhaps others of its file as well: for a survey that repeats cannot mislead."""
    try:
        yield from piece.batches()
    except BadCut:
        yield from piece.whole().batches()
