"""Which files an export may replace: earlier exports, and nothing else."""

import csv
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq

from tercet.errors import InputError
from tercet.location import Location
from tercet.store.contracts import contract, table_names
from tercet.warehouse.files import FORMAT_KEY, NPZ_MEMBERS

_HEADER_BYTES = 1 << 16


def suffix_of(file: Location) -> str:
    return file.name.rpartition(".")[2].lower() if "." in file.name else ""


def _is_header_of(header: list[str], table: str) -> bool:
    """Allows for the columns that a study adds, and for one that the table has gained since."""
    columns = contract(table).schema.names
    kept = [name for name in columns if name in header]
    return header[: len(columns)] == columns or (header == kept and len(kept) > max(2, len(columns) - 2))


def _is_own_csv(stream: pa.NativeFile, table: str) -> bool:
    """A CSV file has no place for a mark, so it is known by a table's header, with every name in quotes."""
    line = stream.read(_HEADER_BYTES).decode("utf-8-sig", errors="replace").partition("\n")[0]
    if not (line.startswith('"') and line.endswith('"')):
        return False
    header = next(csv.reader([line]))
    return _is_header_of(header, table) or any(header == contract(name).schema.names for name in table_names())


def _is_export(file: Location, table: str) -> bool:
    try:
        with file.open() as stream:
            if suffix_of(file) == "parquet":
                return FORMAT_KEY.encode() in (pq.read_schema(stream).metadata or {})
            if suffix_of(file) == "npz":
                return set(zipfile.ZipFile(stream).namelist()) >= {f"{name}.npy" for name in NPZ_MEMBERS}
            return _is_own_csv(stream, table)
    except (pa.ArrowException, zipfile.BadZipFile, csv.Error, OSError):
        return False


def check_target(file: Location, table: str) -> None:
    """Refuse to write the table over a file that Tercet did not export. An empty file holds nothing to lose."""
    if file.is_dir():
        raise InputError(f"{file} is a folder. Give the name of a file.")
    if file.exists() and file.size() and not _is_export(file, table):
        raise InputError(
            f"{file} exists and is no export of Tercet's, so it was left. Choose another name, or move it."
        )
