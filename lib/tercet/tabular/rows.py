"""Blocks of CSV bytes: where rows end in them, and their columns as text."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from pyarrow import csv

from tercet.tabular.cells import filled_rows, without_blank_rows

_SENTINEL = "\x02end\x03"
_QUOTED = rb'"(?:[^"]++|"")*+"'


class BadRows(Exception):
    """A block that is not whole, well-formed rows."""

    def __init__(self, fault: str, offset: int = 0) -> None:
        super().__init__(fault, offset)
        self.fault, self.offset = fault, offset


def _count_lines(codes: np.ndarray) -> int:
    step = 1 << 16  # A mask as large as the block would be fresh memory each time, which is slow to get.
    return sum(int(np.count_nonzero(codes[at : at + step] == ord("\n"))) for at in range(0, len(codes), step))


def _within_field(separator: str) -> bytes:
    return rb"[^\r\n%s]" % re.escape(separator.encode())


def row_pattern(separator: str) -> bytes:
    """One row with its line end, as Arrow reads it: a quote opens a quoted field only at the field's start."""
    within = _within_field(separator)
    return rb'(?:[^"\r\n]++|(?<!%s)%s|(?<=%s)")*+(?:\r\n?|\n)' % (within, _QUOTED, within)


@dataclass(frozen=True)
class RowFormat:
    """How a file's rows are laid out, and which of their fields are wanted."""

    separator: str
    width: int
    positions: Mapping[str, int]

    def last_row_end(self, block: bytes) -> int:
        """Exactly where the last whole row ends, in a block that starts with a row. Slower than parsing."""
        rows = re.match(rb"(?:%s)*+" % row_pattern(self.separator), block)
        return rows.end() if rows else 0

    def likely_row_start(self, window: bytes) -> int | None:
        """The first place in a window from anywhere in the file at which several well-formed rows follow."""
        separator = re.escape(self.separator.encode())
        field = rb'(?:"(?:[^"\r\n]++|"")*+"|[^"\r\n%s]*+)' % separator
        found = re.search(rb"\n(?:%s(?:%s%s){%d}\r?\n){3}" % (field, separator, field, self.width - 1), window)
        return found.start() + 1 if found else None

    def parse(self, *parts: bytes | memoryview) -> pa.Table:
        """The wanted columns of bytes that start with a row. Raises `BadRows` unless they also end with one.

        A sentinel row is put after them: it comes out as a row of its own only if no quote was open.
        """
        # In Arrow's own memory, which its reading thread can release without the interpreter's lock.
        pieces = (*parts, b"\n", self.separator.join([_SENTINEL] * self.width).encode(), b"\n")
        block = pa.allocate_buffer(sum(map(len, pieces)))
        writer = pa.FixedSizeBufferWriter(block)
        for piece in pieces:
            writer.write(piece)
        table = self._cells(block)
        if table.column(0)[-1:].cast(pa.binary()).to_pylist() != [_SENTINEL.encode()]:
            raise self._open_quote(block)
        codes = np.frombuffer(block, np.uint8)
        if _count_lines(codes) > table.num_rows + 1:
            self._refuse_swallowed_rows(block.to_pybytes())
        if codes.max() > 127:  # Quicker than Arrow's check of each value.
            try:
                table.validate(full=True)
            except pa.ArrowInvalid:
                raise UnicodeError from None
        if len(without_blank_rows(table)) < len(table):
            # A row with text only in other columns is not blank: it goes on, to be counted with a reason.
            everything = replace(self, positions={str(position): position for position in range(self.width)})
            table = table.filter(filled_rows(everything._cells(block)))
        table = table.slice(0, table.num_rows - 1)
        return pa.table({name: table[str(position)] for name, position in self.positions.items()})

    def _cells(self, block: pa.Buffer) -> pa.Table:
        try:
            return self._read(block)
        except pa.ArrowInvalid:
            return self._read_without_blank_lines(block)

    def _read(self, block: pa.Buffer, on_ragged: Callable[[csv.InvalidRow], str] | None = None) -> pa.Table:
        fields = [str(position) for position in range(self.width)]
        wanted = [str(position) for position in dict.fromkeys(self.positions.values())] or ["0"]
        return csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(use_threads=False, block_size=block.size + 1, column_names=fields),
            csv.ParseOptions(delimiter=self.separator, newlines_in_values=True, invalid_row_handler=on_ragged),
            csv.ConvertOptions(
                column_types=dict.fromkeys(wanted, pa.string()),
                include_columns=wanted,
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )

    def _read_without_blank_lines(self, block: pa.Buffer) -> pa.Table:
        """A line of only blanks and separators may have any number of fields. Any other ragged row is a fault."""
        content, ragged = block.to_pybytes(), []
        content.decode()  # The handler can be given only valid text.

        def on_ragged(row: csv.InvalidRow) -> str:
            if not row.text.strip(self.separator + " \t\x1a"):
                return "skip"
            ragged.append(row)
            return "error"

        try:
            return self._read(block, on_ragged)
        except pa.ArrowInvalid:  # Arrow's own message would quote a patient's row.
            if not ragged or _SENTINEL in ragged[0].text:
                raise self._open_quote(block) from None
            place = re.search(rb"(?<![^\r\n])%s[\r\n]" % re.escape(ragged[0].text.encode()), content)
            fault = f"has {ragged[0].actual_columns} fields where the header has {self.width}"
            raise BadRows(fault, place.start() if place else 0) from None

    def _refuse_swallowed_rows(self, block: bytes) -> None:
        """Two stray quotes would join the rows between them. A real field of several lines ends at its last quote."""
        within = _within_field(self.separator)
        field = rb'"(?:[^"\r\n]++|"")*+"|%s(?!%s)' % (_QUOTED, within)
        sound = re.match(rb'(?:[^"]++|(?<!%s)(?:%s)|(?<=%s)")*+' % (within, field, within), block)
        if sound and sound.end() < len(block):
            raise BadRows("opens a quote that is not closed at the end of a field", sound.end())

    def _open_quote(self, block: pa.Buffer) -> BadRows:
        return BadRows("opens a quote that is never closed", self.last_row_end(block.to_pybytes()))
