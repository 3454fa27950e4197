"""Tables as people save them (CSV, TSV, xlsx, Parquet), read with PyArrow and no JVM."""

from tercet.tabular.delimited import BadCut
from tercet.tabular.headers import Dialect
from tercet.tabular.sheets import read_small, write_sheet
from tercet.tabular.table import TableFile, open_table

__all__ = ["BadCut", "Dialect", "TableFile", "open_table", "read_small", "write_sheet"]
