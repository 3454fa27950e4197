"""The measurements, events and diagnoses of a hospital's own extract, under the common column names."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tercet.errors import InputError
from tercet.sources.columns import each_distinct, first_reason, plain_word
from tercet.sources.extract_cells import Decimal, about, ids, stated, stated_times, values
from tercet.sources.origins import Naming
from tercet.sources.people import OUTCOMES
from tercet.sources.reader import Kind
from tercet.study.source_tables import DiagnosesTable, EventsTable, MeasurementsTable, Table, TimedTable
from tercet.tabular.cells import Column, as_text, trimmed
from tercet.tabular.headers import header_key

_EVENT_KINDS = {
    "prescription": r"prescri|drug|medic|^meds?$|^rx$|order",
    "administration": r"administ|given|infusion",
    "procedure": r"procedur|surg|operation",
}
_SYSTEMS = {"icd9": r"(icd)?9(cm)?", "icd10": r"(icd)?10(cm|gm|am|ca)?", "snomed": r"snomed(ct)?", "text": "text"}
_HEADER_UNIT = re.compile(
    r"(.+?)\s*[(\[]\s*(.*[%°].*|\S+/\S+|mm ?Hg|kPa|cm ?H2O|bpm|kg|lbs?|g|cm|m[lL]|s|sec|f[lL]|pg|[mµ]M|C|F)\s*[)\]]"
)


def name_and_unit(header: str) -> tuple[str, str | None]:
    """`Potassium (mmol/L)` is a name and a unit, but `Glucose (urine)` is only a name."""
    found = _HEADER_UNIT.fullmatch(header)
    return (found[1], found[2].strip()) if found else (header, None)


def _flag(word: str) -> bool:
    if plain_word(word) not in OUTCOMES:
        raise InputError(f"'{word[:40]}' is not understood. Use true and false, or 1 and 0.")
    return bool(OUTCOMES[plain_word(word)])


def _event_kind(word: str) -> str:
    found = [kind for kind, pattern in _EVENT_KINDS.items() if re.search(pattern, plain_word(word))]
    return found[-1] if found else "other"


def _system(word: str) -> str:
    for system, pattern in _SYSTEMS.items():
        if re.fullmatch(pattern, header_key(word)):
            return system
    raise InputError(f"'{word[:40]}' is not a coding system. Use one of: {', '.join(_SYSTEMS)}.")


@dataclass(frozen=True)
class Conversion:
    """A feed's `convert`."""

    table: Table
    naming: Naming
    decimal: Decimal | None
    clock: str
    """Names the table in a saved model, whatever its file is called in new data."""

    def __call__(self, batch: pa.Table) -> dict[Kind, pa.Table]:
        return self.named(self.naming(batch))

    def named(self, rows: pa.Table) -> dict[Kind, pa.Table]:
        """Convert rows that already have the standard names."""
        common = {"time": stated_times(rows["time"])}
        for name in ("stay_id", "patient_id", "admission_id"):
            if name in rows.column_names:
                with about(self.naming.where, self.naming.headers[name]):
                    common[name] = ids(rows[name])
        if isinstance(self.table, DiagnosesTable):
            return {"diagnoses": pa.table(common | self._diagnoses(rows, self.table))}
        if rows["available_time"].null_count < len(rows):
            common["available_time"] = stated_times(rows["available_time"])
        if rows["date_only"].null_count < len(rows):
            with about(self.naming.where, self.naming.headers["date_only"]):
                common["date_only"] = each_distinct(stated(rows["date_only"]), _flag, pa.bool_()).fill_null(False)
        elif isinstance(self.table, TimedTable) and self.table.midnight_is_date is not False:
            if self.table.midnight_is_date:
                common["date_only"] = at_midnight(rows["time"])
            else:
                common["clock"] = pa.DictionaryArray.from_arrays(np.zeros(len(rows), np.int32), [self.clock])
        if isinstance(self.table, EventsTable):
            kind = each_distinct(stated(rows["kind"]), _event_kind, pa.string()).fill_null(self.table.kind or "other")
            columns = {"name": trimmed(rows["name"]), "kind": kind, "route": stated(rows["route"])}
            return {"events": pa.table(common | columns)}
        assert isinstance(self.table, MeasurementsTable)
        if self.table.wide:
            return {"measurements": self._wide(rows, pa.table(common), self.table)}
        columns = {name: stated(rows[name]) for name in ("unit", "comparator") if rows[name].null_count < len(rows)}
        return {
            "measurements": pa.table(common | columns | {"name": trimmed(rows["name"]), "value": values(rows["value"])})
        }

    def _diagnoses(self, rows: pa.Table, table: DiagnosesTable) -> dict[str, Column]:
        with about(self.naming.where, self.naming.headers["system"]):
            system = each_distinct(stated(rows["system"]), _system, pa.string())
        system = system.fill_null(table.system) if table.system else system
        skip = first_reason({"no coding system": system.is_null()})
        return {"code": stated(rows["code"]), "system": system, "skip": skip}

    def _wide(self, rows: pa.Table, common: pa.Table, table: MeasurementsTable) -> pa.Table:
        """One row for each filled cell, and a skipped one for a row that has none."""
        cells = {name[1:]: values(rows[name]) for name in rows.column_names if name.startswith(":")}
        if not cells:
            raise InputError(f"{self.naming.where} is said to be wide, but has no column of measurements.")
        as_numbers = all(column.type == pa.float64() for column in cells.values())
        units = {header_key(header): unit for header, unit in table.units.items()}
        parts, filled_rows = [], np.zeros(len(rows), bool)
        for header, column in cells.items():
            if column.type == pa.string():
                column = stated(column)
            elif not as_numbers:
                column = pc.replace_substring(as_text(column), ".", self.decimal or ".")
            filled = ~np.asarray(column.is_null(nan_is_null=True))
            filled_rows |= filled
            name, unit = name_and_unit(header)
            part = common.filter(filled).append_column("value", column.filter(filled))
            for label, text in (("name", name), ("unit", units.get(header_key(header), unit))):
                part = part.append_column(label, pa.repeat(pa.scalar(text, pa.string()), len(part)))
            parts.append(part)
        empty = common.filter(~filled_rows)
        empty = empty.append_column("name", pa.repeat(name_and_unit(next(iter(cells)))[0], len(empty)))
        parts.append(empty.append_column("skip", pa.repeat("no value in the row", len(empty))))
        return pa.concat_tables(parts, promote_options="default")


def at_midnight(times: Column) -> Column:
    """Whether each time shows a clock of exactly 00:00."""
    clock = r"(?i)^[^:]*(([ T]0?0:00|:00:00:00)(:00)?([.,]0+)? ?(Z|UTC|[-+]\d\d:?(\d\d)?)?| 12:00(:00)? ?AM)$"
    return pc.match_substring_regex(as_text(times), clock).fill_null(False)
