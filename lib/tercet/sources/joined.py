"""Pieces of a large table with columns of a small one beside them, such as each admission's patient."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import pyarrow as pa

from tercet.sources.columns import look_up
from tercet.tabular import TableFile
from tercet.tabular.table import TablePiece


@dataclass(frozen=True)
class JoinedPiece:
    """The task reads the small table for itself, so that nothing which grows with the stays is sent to it."""

    piece: TablePiece
    other: TableFile
    key: str

    @property
    def size(self) -> int:
        return self.piece.size

    def whole(self) -> "JoinedPiece":
        return replace(self, piece=self.piece.whole())

    def batches(self) -> Iterator[pa.Table]:
        other = self.other.read()
        for rows in self.piece.batches():
            found = look_up(rows[self.key], other[self.key], other.drop_columns(self.key))
            yield pa.table([*rows.columns, *found.columns], names=[*rows.column_names, *found.column_names])


def joined_pieces(table: TableFile, other: TableFile, key: str) -> list[JoinedPiece]:
    """The table's pieces, with the other columns of the first row of `other` that has the same key."""
    return [JoinedPiece(piece, other, key) for piece in table.pieces()]
