"""One table, whichever format it is in and however many files hold it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import pyarrow as pa

from tercet.errors import InputError
from tercet.location import Location
from tercet.tabular.cells import as_text
from tercet.tabular.delimited import BATCH_BYTES, CsvPiece, open_delimited
from tercet.tabular.headers import Dialect, Wanted
from tercet.tabular.parquet import ParquetPiece, open_parquet
from tercet.tabular.streams import is_hidden
from tercet.tabular.workbook import SheetPiece, open_workbook

PIECE_BYTES = 64 << 20
_HEAD_BYTES = 1 << 19
_PARQUET = (".parquet", ".parq", ".pq")
_WORKBOOK = (".xlsx", ".xlsm")
_TEXT = tuple(kind + packing for kind in (".csv", ".tsv", ".psv", ".txt") for packing in ("", ".gz", ".zip"))
SUFFIXES = (*_TEXT, *_PARQUET, *_WORKBOOK)
_UNREAD = (".xls", ".xlsb", ".ods", ".numbers", ".sas7bdat", ".sav", ".dta", ".rds", ".json", ".bz2", ".xz", ".7z")

FilePiece = CsvPiece | ParquetPiece | SheetPiece


@dataclass(frozen=True)
class TablePiece:
    """What one task reads: a part of a large file, or several small files."""

    parts: tuple[FilePiece, ...]
    names: tuple[str, ...]

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts)

    def whole(self) -> "TablePiece":
        """What to read after `BadCut`. It is equal for all the pieces of a cut file, and any other piece is its own."""
        return replace(self, parts=tuple(part.whole() for part in self.parts))

    def batches(self, batch_bytes: int = BATCH_BYTES) -> Iterator[pa.Table]:
        """The rows, with every wanted column: one that the file lacks is null text."""
        for part in self.parts:
            for table in part.batches(batch_bytes):
                if table.num_rows:
                    absent = pa.nulls(table.num_rows, pa.string())
                    yield pa.table({name: table[name] if name in part.present else absent for name in self.names})


@dataclass(frozen=True)
class TableFile:
    """A table whose header has been read and has the required columns."""

    location: Location
    files: tuple[FilePiece, ...]
    names: tuple[str, ...]
    """The columns of every batch."""

    @property
    def headers(self) -> tuple[str, ...]:
        """All columns, as the first file spells them."""
        return self.files[0].headers

    @property
    def is_workbook(self) -> bool:
        return any(isinstance(file, SheetPiece) for file in self.files)

    @property
    def has_semicolons(self) -> bool:
        """Spreadsheets separate with these where a comma marks decimals."""
        return any(isinstance(file, CsvPiece) and file.layout.separator == ";" for file in self.files)

    def has(self, name: str) -> bool:
        """Whether a wanted column is really there."""
        return any(name in file.present for file in self.files)

    def pieces(self, piece_bytes: int = PIECE_BYTES) -> list[TablePiece]:
        """Every row once, in pieces of about that size where the format allows."""
        groups: list[list[FilePiece]] = []
        room = 0
        for file in self.files:
            parts = file.split(piece_bytes)
            if len(parts) == 1 and file.size < room:
                groups[-1].append(file)
                room -= file.size
            else:
                groups += [[part] for part in parts]
                room = piece_bytes - file.size if len(parts) == 1 else 0
        return [TablePiece(tuple(group), self.names) for group in groups]

    def head(self) -> pa.Table:
        """The first few thousand rows."""
        batches = TablePiece(self.files, self.names).batches(_HEAD_BYTES)
        return next(batches, self._empty())

    def read(self, most: int | None = None) -> pa.Table:
        """All rows, or the first `most`, in this process."""
        batches, room = [], math.inf if most is None else most
        for batch in TablePiece(self.files, self.names).batches():
            batches.append(batch if len(batch) <= room else batch[: int(room)])
            if (room := room - len(batch)) <= 0:
                break
        batches = batches or [self._empty()]
        try:
            return pa.concat_tables(batches, promote_options="permissive")
        except (pa.ArrowInvalid, pa.ArrowTypeError):  # The files disagree on a column's type.
            return pa.concat_tables(pa.table(list(map(as_text, batch.columns)), self.names) for batch in batches)

    def _empty(self) -> pa.Table:
        return pa.schema([(name, pa.string()) for name in self.names]).empty_table()


def _open_file(location: Location, wanted: Wanted, dialect: Dialect, folders: str = "") -> FilePiece:
    name = location.name.lower()
    if name.endswith(_UNREAD):
        raise InputError(f"{location} is in a format that is not read. Save it as CSV, xlsx or Parquet.")
    if name.endswith(_PARQUET):
        return open_parquet(location, wanted, folders)
    return (open_workbook if name.endswith(_WORKBOOK) else open_delimited)(location, wanted, dialect)


def open_table(
    location: Location,
    required: Iterable[str] = (),
    optional: Iterable[str] = (),
    dialect: Dialect | None = None,
    *,
    others: bool = False,
    encoded: Iterable[str] = (),
) -> TableFile:
    """Open a file, or a folder of files with the same columns. Only heads are read.

    Headers match whatever their case, spaces and underscores, and columns come back under the names given here.
    CSV and xlsx columns are text, with null for empty; Parquet's keep their types. `others` keeps the remaining
    columns too. Parquet's text columns that are named in `encoded` come as dictionaries.
    """
    dialect = dialect or Dialect()
    wanted = Wanted(tuple(required), tuple(optional), others, dialect.exact, tuple(encoded))
    if not location.exists():
        raise InputError(f"{location} does not exist. Check the path.")
    try:
        if location.is_dir():
            inside = ((file, file.address[len(location.address) + 1 :]) for file in location.walk())
            files = tuple(
                _open_file(file, wanted, dialect, path.rpartition("/")[0])
                for file, path in inside
                if path.lower().endswith(SUFFIXES) and not is_hidden(path)
            )
        else:
            files = (_open_file(location, wanted, dialect),)
    except PermissionError:
        raise InputError(f"{location} cannot be read: permission denied.") from None
    if not files:
        raise InputError(f"{location} holds no CSV, xlsx or Parquet file. Check the path.")
    names = dict.fromkeys([*wanted.names, *(name for file in files for name in file.present)])
    return TableFile(location, files, tuple(names))
