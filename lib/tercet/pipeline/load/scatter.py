"""Reading a source's tables in tasks, which send each row to its patient's bucket."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import pyarrow as pa

from tercet.sources.reader import Piece
from tercet.store.workers import Shuffled, ShuffleOutputs, Workers
from tercet.tabular import BadCut

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_TASK_BYTES = 16 << 20
Read = Callable[[Iterable[pa.Table]], ShuffleOutputs]
Work = Sequence[tuple[int, Piece]]
"""Pieces, each with the position of its table."""


@dataclass(frozen=True)
class SourceTable:
    """What to do with a table's batches, and where they come from: pieces of files, or Spark."""

    read: Read
    pieces: Sequence[Piece]
    frame: "Callable[[SparkSession], DataFrame] | None"


def _tasks(work: Work) -> list[list[int]]:
    """Positions in the work: small pieces together, and the largest first, so that none is left for the end."""
    tasks: list[list[int]] = []
    room = 0
    for position in sorted(range(len(work)), key=lambda position: -work[position][1].size):
        if room <= 0:
            tasks.append([])
            room = _TASK_BYTES
        tasks[-1].append(position)
        room -= work[position][1].size
    return tasks


def _read(reads: Sequence[Read], work: Work, positions: Sequence[int]) -> ShuffleOutputs:
    for position in positions:
        table, piece = work[position]
        try:
            yield from reads[table](piece.batches())
        except BadCut:
            yield "bad cuts", None, pa.table({"position": [position]})


def _uncut(work: Work, bad: Sequence[int]) -> Work:
    """The same work, with each file that was cut inside a quoted field as one piece."""
    whole = [(work[position][0], work[position][1].whole()) for position in bad]
    rest = [(table, piece) for table, piece in work if (table, piece.whole()) not in whole]
    return [*rest, *(item for position, item in enumerate(whole) if item not in whole[:position])]


@contextmanager
def scattered(workers: Workers, tables: Sequence[SourceTable], buckets: int) -> Iterator[Shuffled]:
    """What the tables' `read` gives for all their rows, until the block ends."""
    work: Work = [(position, piece) for position, table in enumerate(tables) for piece in table.pieces]
    reads, frames = [table.read for table in tables], [(table.frame, table.read) for table in tables if table.frame]
    while True:
        with workers.scatter(partial(_read, reads, work), _tasks(work), buckets, frames) as held:
            if "bad cuts" not in held.results:
                yield held
                return
            work = _uncut(work, held.results["bad cuts"]["position"].to_pylist())
