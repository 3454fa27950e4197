"""Cells of a hospital's own extract: ids, numbers, times and words for "missing"."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc

from tercet.errors import InputError
from tercet.sources.columns import each_distinct
from tercet.tabular.cells import Column, as_text, trimmed

Decimal = Literal[".", ","]
_MISSING = (
    *("NA", "N/A", "n/a", "NULL", "null", "NaN", "nan", "NaT", "None", "<NA>", "\\N", ".", "-"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"),
)
_SPACED = r"^([-+<>=≤≥ ]*[1-9]\d?\d?)\pZ(\d{3})(?:\pZ(\d{3}))?([.,]\d+)?$"


@contextmanager
def about(where: str, column: str) -> Iterator[None]:
    """Put the file and column before a message that names neither."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}, column '{column}': {error}") from None


def stated(column: Column) -> Column:
    """Trimmed text, with null for what R, pandas, SQL, SAS and Excel write for a gap. Not for names: `NA` is sodium."""
    if column.null_count == len(column):
        return pa.nulls(len(column), pa.string())
    text = trimmed(column)
    missing = pc.is_in(text, pa.array(_MISSING))
    return pc.if_else(missing, None, text) if pc.any(missing).as_py() else text


def stated_times(column: Column) -> Column:
    return column if pa.types.is_temporal(column.type) else stated(column)


def not_a_time(text: str) -> InputError:
    """The fault of a column whose times cannot be read."""
    offsets = "If times are offsets from the start of the stay, set the table's time_unit, such as hours."
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        return InputError(
            f"'{text}' is not a time, but may be a spreadsheet's count of days. Format it as a date. {offsets}"
        )
    if re.fullmatch(r"-?\d+([.,:]\d+)?", text):
        return InputError(f"'{text}' is not a time. Write times like 2020-01-31 14:05. {offsets}")
    return InputError(f"'{text[:40]}' is not a time. Write times like 2020-01-31 14:05, on a day that exists.")


def labels(column: Column) -> Column:
    """Stated text in which names that look alike are alike, whatever spaces and accents they were typed with."""
    return each_distinct(stated(column), lambda text: " ".join(unicodedata.normalize("NFC", text).split()), pa.string())


def _id(text: str) -> str | None:
    text = text.strip()
    if re.fullmatch(r"-?\d[.,]\d+E\+\d\d", text):
        raise InputError("a spreadsheet has rounded the ids to the form 1.2E+15. Export them again as text.")
    whole = re.fullmatch(r"(-?\d+)\.0", text)  # pandas writes a column of ids with gaps as floats.
    return whole[1] if whole else None if not text or text in _MISSING else text


def ids(column: Column) -> Column:
    """Ids as text, the same whichever tool wrote the table."""
    text = as_text(column)
    is_plain = pc.match_substring_regex(pc.unique(text), r"^-?[\w-]*\d[\w-]*$")
    return text if pc.all(is_plain, min_count=0).as_py() else each_distinct(text, _id, pa.string())


def without_percent(column: Column) -> tuple[Column, Column | None]:
    """Text such as `5%`, as a spreadsheet saves a percentage, without the sign; and which cells had one, if any did."""
    if column.type != pa.string() or not pc.any(pc.ends_with(column, "%")).as_py():
        return column, None
    bare = pc.replace_substring_regex(column, r"^([-+<>=≤≥ ]*[\d.,]*\d)[\s\pZ]*%$", r"\1")
    return bare, pc.not_equal(bare, column).fill_null(False)


def without_spaces(column: Column) -> Column:
    """Text in which `11 224,5` is `11224,5`. A space between thousands can mean nothing else."""
    if column.type != pa.string():
        return column
    may_have = pc.any(pc.match_substring(column, " ")).as_py() or not pc.all(pc.string_is_ascii(column)).as_py()
    return pc.replace_substring_regex(column, _SPACED, r"\1\2\3\4") if may_have else column


def values(column: Column) -> Column:
    """Text or float64. A float32 becomes the decimal that it prints as, so that 7.35 stays on an edge of 7.35."""
    if column.type == pa.float64():
        return column
    if pa.types.is_boolean(column.type) or pa.types.is_integer(column.type):
        return column.cast(pa.float64(), safe=False)
    is_number = pa.types.is_floating(column.type) or pa.types.is_decimal(column.type)
    return as_text(column).cast(pa.float64()) if is_number else without_spaces(as_text(column))
